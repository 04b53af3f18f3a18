"""Sharing games among workers. Where they are played changes nothing but the time taken."""

import math
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from touchline.components.intent import Actor
from touchline.engine.errors import InputError
from touchline.engine.formats.files import remove
from touchline.engine.formats.log_writer import store_log
from touchline.engine.runs.run import Run
from touchline.engine.runs.simulation import Result, batch_size, play_games
from touchline.engine.runs.worker_payload import Origin, blaming_the_original, pack, unpack
from touchline.engine.runs.workers import Workers
from touchline.engine.seats import Lineup
from touchline.engine.support.plugin_errors import blaming_plugins

_GAMES_PER_TASK = 25  # enough to dwarf the cost of sending a task
_BATCHES_PER_TASK = 8  # a few seconds of play, between which results are written
_ACTOR_SECONDS_PER_TASK = 1500  # so that long or crowded games are not held back in dozens
_ONE_AT_A_TIME = threading.Lock()  # esper's state is global, and a Dask worker may have threads

_inherited: dict[bytes, "Series"] = {}  # by payload; a forked worker finds these ready to play


@dataclass(frozen=True, slots=True)
class Series:
    """A run with its brains read, once for all its games."""

    run: Run
    lineup: Lineup
    payload: bytes
    time_limit: float  # s

    @classmethod
    def of(cls, run: Run) -> Self:
        """Refuses whatever would only fail, or never end, once the games had begun."""
        if run.scene.time_limit is None:
            raise InputError(f"{run.options.scene}: this scene has no time limit; give --seconds")
        lineup = run.lineup()
        return cls(run, lineup, pack(run, lineup), run.scene.time_limit)

    def games_per_task(self) -> tuple[int, int]:
        """The fewest that are worth sending while there are more, and the most."""
        run = self.run
        together = batch_size(run.app, run.scene, self.lineup, recorded=bool(run.options.logs))
        if together > 1:
            return max(1, together // 8), together
        actors = sum(Actor in blueprint.components for blueprint in run.scene.blueprints)
        affordable = _ACTOR_SECONDS_PER_TASK / max(1.0, actors * self.time_limit)
        return 1, max(1, min(_GAMES_PER_TASK, int(affordable)))


class _Played(NamedTuple):
    result: Result
    log: tuple[str, bytes] | None  # its name and content


def play_series(
    work: Sequence[tuple[Series, range]], workers: Workers, on_progress: Callable[[float], None]
) -> Iterator[Result]:
    """The results of each series' games, in order. Logs are always written by this process.

    While it also plays them, `on_progress` is told how far it is: 2.5 is half way through game 2.
    """
    if workers.in_this_process:
        for series, games in work:
            run = series.run
            yield from play_games(run, series.lineup, games, run.options.logs, on_progress)
    else:
        yield from _share_out(work, workers)


def _share_out(work: Sequence[tuple[Series, range]], workers: Workers) -> Iterator[Result]:
    left = sum(len(games) for _, games in work)
    tasks, folders = [], []
    for series, games in work:
        logs, (fewest, most) = series.run.options.logs, series.games_per_task()
        origin = Origin.of(series.run, at_hand=workers.cluster is None)
        if fewest > 1 and workers.cluster is None and len(work) == 1:
            # A batch idles while its last games end, so each process gets few, equal tasks.
            count = workers.jobs * math.ceil(len(games) / (workers.jobs * most * _BATCHES_PER_TASK))
            fewest = most = max(fewest, math.ceil(len(games) / count))
        while games:
            # Tasks shrink toward the end, so that the workers finish together.
            share = left // ((4 if fewest == 1 else 1) * max(2, workers.jobs))
            size = min(most, len(games), max(fewest, share))
            tasks.append((series.payload, origin, games[:size], logs is not None))
            folders.append(logs)
            games, left = games[size:], left - size
    with (
        _shared_with_forks([series for series, _ in work]),
        workers.map(_play_task, tasks) as batches,
    ):
        for batch, folder in zip(batches, folders, strict=True):
            for result, log in batch:
                if folder and log:
                    store_log(folder, *log)
                yield result


@contextmanager
def _shared_with_forks(every: Sequence[Series]) -> Iterator[None]:
    _inherited.update({series.payload: series for series in every})
    try:
        yield
    finally:
        _inherited.clear()


def _play_task(
    payload: bytes, origin: Origin | None, games: range, recorded: bool
) -> list[_Played]:
    with _ONE_AT_A_TIME, blaming_plugins():
        if series := _inherited.get(payload):
            return _play_games(series.run, series.lineup, games, recorded)
        copy = unpack(payload, origin)
        with blaming_the_original(Path(copy.folder.name), origin):
            return _play_games(copy.run, copy.lineup, games, recorded)


def _play_games(run: Run, lineup: Lineup, games: range, recorded: bool) -> list[_Played]:
    played = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for result in play_games(run, lineup, games, Path(scratch) if recorded else None):
            log = None
            for path in Path(scratch).iterdir():
                log = path.stem, path.read_bytes()
                remove(path)
            played.append(_Played(result, log))
    return played
