"""Matches without a window."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.components.resources import Forecast
from touchline.components.spatial import Tracked
from touchline.engine.formats.control_log import Journal
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match, can_play_together, game_seed, play_together
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.rewinding import save
from touchline.engine.runs.run import Run
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup

_ROWS = 2048  # of moving things in a batch; more would outgrow the processor's cache
_RECORDED_ROWS = 200  # a batch's logs wait in memory until it ends
_FEWEST_ROWS = 4  # that a match counts as
_GARBAGE = 200_000  # new objects before a collection; by default there is one each tick of a crowd


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


def simulate(run: Run, games: int) -> Iterator[Result]:
    """In this process. A `Batch` shares them out, and can resume."""
    lineup = run.lineup()
    return play_games(run, lineup, range(games), run.options.logs)


def batch_size(app: App, scene: Scene, lineup: Lineup, *, recorded: bool) -> int:
    """How many games to play in one world."""
    moving = sum(Tracked in each.components for each in scene.blueprints)
    most = (_RECORDED_ROWS if recorded else _ROWS) // max(_FEWEST_ROWS, moving)
    if most < 2 or (recorded and not fits_a_memory_log(scene)):
        return 1
    return most if can_play_together(app, scene, lineup) else 1


def play_games(
    run: Run,
    lineup: Lineup,
    games: range,
    logs: Path | None = None,
    on_second: Callable[[float], None] = lambda games: None,
) -> Iterator[Result]:
    """In order. `on_second` is told how far it is: 2.5 is half way through game 2."""
    most = batch_size(run.app, run.scene, lineup, recorded=bool(logs)) if len(games) > 1 else 1
    while games:
        size = math.ceil(len(games) / math.ceil(len(games) / most))  # so that the last is not small
        some, games = games[:size], games[size:]
        if size == 1:
            yield _play_alone(run, lineup, some[0], logs, on_second)
            continue
        seeds = [game_seed(run.options.seed, game) for game in some]
        journals = [MemoryLog() if logs else None for _ in some]
        together = [(lineup, *each) for each in zip(seeds, journals, strict=True)]
        endings = play_out(run.app, run.scene, together, lambda done: on_second(some[0] + done))  # noqa: B023
        for game, seed, journal, ending in zip(some, seeds, journals, endings, strict=True):
            if logs and journal:
                save(journal.log(), logs)
            yield Result(game, seed, *ending)


def play_out(
    app: App,
    scene: Scene,
    games: Sequence[tuple[Lineup, int, Journal | None]],
    on_second: Callable[[float], None] = lambda done: None,
) -> list[tuple[str, float]]:
    """The outcome and the seconds of each. `on_second` is told how many have ended."""
    endings, waiting = [("", 0.0)] * len(games), np.ones(len(games), bool)
    with _seldom_collecting(), play_together(app, scene, games) as batch:
        while left := int(np.count_nonzero(waiting)):
            batch.step()
            for index in (waiting & ~batch.in_play).nonzero()[0].tolist():
                match, waiting[index] = batch.matches[index], False
                endings[index] = str(match.outcome), round(match.seconds, 4)
            if not batch.clock.tick % TICK_RATE:
                on_second(len(games) - left)
    return endings


def _play_alone(
    run: Run, lineup: Lineup, game: int, logs: Path | None, on_second: Callable[[float], None]
) -> Result:
    """Its log is written as it goes, for a crowd's game may take minutes."""
    log = LogWriter(logs) if logs else None
    with _seldom_collecting(), run.match(lineup, game, log) as match:
        while (outcome := match.outcome) is None:
            match.step()
            if not match.tick % TICK_RATE:
                on_second(game + _share_played(match))
    if log and log.failure:
        raise log.failure
    return Result(game, match.seed, outcome, round(match.seconds, 4))


def _share_played(match: Match) -> float:
    expected = match.seconds + match.world.resource(Forecast).seconds_left
    return match.seconds / min(expected, match.scene.time_limit or math.inf)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A match leaves few cycles until it ends, and seeking them costs a crowd a tenth more."""
    usual = gc.get_threshold()
    gc.set_threshold(_GARBAGE)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
