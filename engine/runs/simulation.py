"""Matches without a window."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from touchline.components.resources import Forecast
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.runs.run import Run
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup

_GARBAGE = 200_000  # new objects before a collection; by default there is one each tick of a crowd


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


def simulate(run: Run, games: int) -> Iterator[Result]:
    """In this process. A `Batch` shares them out, and can resume."""
    lineup = run.lineup()
    return (play_game(run, lineup, game, run.options.logs) for game in range(games))


def play_game(
    run: Run,
    lineup: Lineup,
    game: int,
    logs: Path | None = None,
    on_second: Callable[[int, float], None] = lambda game, share: None,
) -> Result:
    """`on_second` is told how much of the game is over, for a crowd's may take minutes."""
    log = LogWriter(logs) if logs else None
    with _seldom_collecting(), run.match(lineup, game, log) as match:
        while (outcome := match.outcome) is None:
            match.step()
            if not match.tick % TICK_RATE:
                on_second(game, _share_played(match))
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
