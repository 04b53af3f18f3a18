"""Matches without a window. Where they are played changes nothing but the time taken."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from touchline.engine.batches.parcel import pack, unpack
from touchline.engine.batches.workers import Workers
from touchline.engine.errors import InputError
from touchline.engine.formats.log_writer import LogWriter, store_log
from touchline.engine.seats import Lineup
from touchline.engine.setup import Setup

_GAMES_PER_TASK = 25  # enough to dwarf the cost of sending a task
_ONE_AT_A_TIME = threading.Lock()  # esper's state is global, and a Dask worker may have threads


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


class _Played(NamedTuple):
    result: Result
    log: tuple[str, bytes] | None  # its name and content


def simulate(setup: Setup, games: int, jobs: int = 1) -> Iterator[Result]:
    return play_series([(setup, range(games))], Workers(jobs))


def play_series(series: Sequence[tuple[Setup, range]], workers: Workers) -> Iterator[Result]:
    """The results of each setup's games, in order. Logs are always written by this process."""
    if workers.in_this_process:
        for setup, games in series:
            lineup = setup.lineup()
            yield from (play_game(setup, lineup, game, setup.recipe.logs) for game in games)
        return
    total = sum(len(games) for _, games in series)
    size = max(1, min(_GAMES_PER_TASK, total // (4 * max(2, workers.jobs))))
    tasks, folders = [], []
    for setup, games in series:
        parcel, logs = pack(setup), setup.recipe.logs
        for start in range(0, len(games), size):
            tasks.append((parcel, games[start : start + size], logs is not None))
            folders.append(logs)
    for batch, folder in zip(workers.map(_play_parcel, tasks), folders, strict=True):
        for result, log in batch:
            if folder and log:
                store_log(folder, *log)
            yield result


def check_playable(setup: Setup) -> None:
    """Refuse at once whatever would only fail, or never end, once the games had begun."""
    if setup.scene.time_limit is None:
        raise InputError(f"{setup.recipe.scene}: this scene has no time limit; give --seconds")
    setup.lineup()


def play_game(setup: Setup, lineup: Lineup, game: int, logs: Path | None = None) -> Result:
    log = LogWriter(logs) if logs else None
    with setup.match(lineup, game, log) as match:
        outcome = match.play()
    if log and log.failure:
        raise log.failure
    return Result(game, match.seed, outcome, round(match.seconds, 4))


def _play_parcel(parcel: bytes, games: range, recorded: bool) -> list[_Played]:
    played = []
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:
        series = unpack(parcel)
        for game in games:
            result = play_game(
                series.setup, series.lineup, game, Path(scratch) if recorded else None
            )
            log = None
            for path in Path(scratch).iterdir():
                log = path.stem, path.read_bytes()
                path.unlink()
            played.append(_Played(result, log))
    return played
