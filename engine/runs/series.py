"""Sharing games among workers. Where they are played changes nothing but the time taken."""

import itertools
import math
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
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

_BATCHES_PER_TASK = 8  # enough to dwarf sending a task, and a batch's idling as its last games end
_ACTOR_SECONDS = 1500  # of the games that follow each other in a task, so that long ones go singly
_ONE_AT_A_TIME = threading.Lock()  # esper's state is global, and a Dask worker may have threads

_inherited: dict[bytes, "Series"] = {}  # by payload; a forked worker finds these ready to play


@dataclass(frozen=True)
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

    @cached_property
    def size(self) -> int:
        """How many games are played in one world."""
        run = self.run
        return batch_size(run.app, [(run.scene, self.lineup)], recorded=bool(run.options.logs))

    def games_per_task(self) -> int:
        """At most: a few seconds of play, between which results are written."""
        actors = sum(Actor in blueprint.components for blueprint in self.run.scene.blueprints)
        affordable = _ACTOR_SECONDS / max(1.0, actors * self.time_limit)
        return self.size * max(1, min(_BATCHES_PER_TASK, int(affordable)))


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


def task_sizes(work: Sequence[tuple[int, int]], cores: int) -> Iterator[tuple[int, int]]:
    """Given each series' games and the most for a task: each task's series, and its games.

    Tasks are dealt to the cores in turns. Each turn shares all that is left equally, as far as a
    task may hold it, so tasks are few and the cores finish together.
    """
    left, turn = sum(games for games, _ in work), itertools.cycle(range(cores))
    share = 0
    for series, (games, most) in enumerate(work):
        while games:
            if next(turn) == 0:
                share = math.ceil(left / cores)
            size = min(games, most, share)
            yield series, size
            games, left = games - size, left - size


def _share_out(work: Sequence[tuple[Series, range]], workers: Workers) -> Iterator[Result]:
    origins = [Origin.of(series.run, at_hand=workers.cluster is None) for series, _ in work]
    left, tasks, folders = [games for _, games in work], [], []
    limits = [(len(games), series.games_per_task()) for series, games in work]
    for at, count in task_sizes(limits, workers.cores):
        series, games, left[at] = work[at][0], left[at][:count], left[at][count:]
        folders.append(logs := series.run.options.logs)
        tasks.append((series.payload, origins[at], games, series.size, logs is not None))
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
    payload: bytes, origin: Origin | None, games: range, size: int, recorded: bool
) -> list[_Played]:
    with _ONE_AT_A_TIME, blaming_plugins():
        if series := _inherited.get(payload):
            return _play_games(series.run, series.lineup, games, size, recorded)
        copy = unpack(payload, origin)
        with blaming_the_original(Path(copy.folder.name), origin):
            return _play_games(copy.run, copy.lineup, games, size, recorded)


def _play_games(run: Run, lineup: Lineup, games: range, size: int, recorded: bool) -> list[_Played]:
    played = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for result in play_games(
            run, lineup, games, Path(scratch) if recorded else None, size=size
        ):
            log = None
            for path in Path(scratch).iterdir():
                log = path.stem, path.read_bytes()
                remove(path)
            played.append(_Played(result, log))
    return played
