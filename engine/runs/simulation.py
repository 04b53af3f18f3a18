"""Matches without a window."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.components.resources import Forecast
from touchline.components.spatial import Tracked
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match, can_play_together, game_seed, play_together
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.rewinding import save
from touchline.engine.runs.run import Run
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW, TICK_RATE
from touchline.engine.seats import Lineup

_ROWS = 1600  # of moving things in a batch; more would outgrow the processor's cache
_RECORDED_ROWS = 200  # each game's log waits in memory until its turn
_FEWEST_ROWS = 4  # that a match counts as
_GARBAGE = 50_000  # new objects before a collection; by default there is one each tick of a crowd


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


class Ending(NamedTuple):
    seed: int
    outcome: str
    seconds: float
    journal: MemoryLog | None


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
    if most == 1:
        yield from (_play_alone(run, lineup, game, logs, on_second) for game in games)
        return

    def seed_of(number: int) -> int:
        return game_seed(run.options.seed, games[number])

    def on_ended(count: int) -> None:
        on_second(games[0] + count)

    endings = play_out(
        run.app, run.scene, [lineup], seed_of, len(games), most, bool(logs), on_ended
    )
    saved = datetime.now(UTC)
    for game, (seed, outcome, seconds, journal) in zip(games, endings, strict=True):
        if logs and journal:
            # Logs are read in the order of their dates, which must be that of the games.
            saved = max(datetime.now(UTC), saved + timedelta(milliseconds=1))
            journal.header.created = saved.isoformat(timespec="milliseconds")
            save(journal.log(), logs)
        yield Result(game, seed, outcome, seconds)


def play_out(
    app: App,
    scene: Scene,
    lineups: Sequence[Lineup],
    seed_of: Callable[[int], int],
    count: int,
    size: int,
    recorded: bool,
    on_second: Callable[[int], None] = lambda ended: None,
) -> Iterator[Ending]:
    """`count` games in order, with the lineups in turn, about `size` at a time in one world.

    As a game ends, the next with the same lineup takes its rows.
    """

    def game(number: int) -> tuple[int, MemoryLog | None]:
        return seed_of(number), MemoryLog(room=math.inf) if recorded else None

    turn = len(lineups)
    size = min(count, max(2, math.ceil(size / turn)) * turn)
    playing = list(range(size))  # by match, its game
    waiting = [iter(range(size + place, count, turn)) for place in range(turn)]
    first = [(lineups[number % turn], *game(number)) for number in playing]
    endings: dict[int, Ending] = {}
    given, idle, busy = 0, list[Match](), np.ones(size, bool)
    with _seldom_collecting(), play_together(app, scene, first) as batch:
        first.clear()
        while given < count:
            batch.step()
            for place in (busy > batch.in_play).nonzero()[0].tolist():
                idle.append(match := batch.matches[place])
                log = match.journal if isinstance(match.journal, MemoryLog) else None
                if log is not None:  # the outcome may have come after its last row
                    log.end(str(match.outcome))
                ending = Ending(match.seed, str(match.outcome), round(match.seconds, 4), log)
                endings[playing[place]], busy[place], match.journal = ending, False, None
            if idle and not batch.clock.tick % ROW:  # in step, so that brains are asked together
                following = []
                for match in idle:
                    if (number := next(waiting[match.index % turn], None)) is not None:
                        playing[match.index], busy[match.index] = number, True
                        following.append((match, *game(number)))
                idle.clear()
                if following:
                    batch.restart(following)
            if not batch.clock.tick % TICK_RATE:
                on_second(given)
            while given in endings:
                yield endings.pop(given)
                given += 1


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
