"""Matches without a window."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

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
from touchline.engine.schedule import ROW, TICK_RATE
from touchline.engine.seats import Lineup
from touchline.engine.support.garbage import seldom_collecting

_ROWS = 1600  # of moving things in a batch; more would outgrow the processor's cache
_RECORDED_ROWS = 200  # each game's log waits in memory until its turn
_FEWEST_ROWS = 4  # that a match counts as

J = TypeVar("J", bound=Journal | None)
Setting = tuple[Scene, Lineup]


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


class Ending(NamedTuple, Generic[J]):
    seed: int
    outcome: str
    seconds: float
    journal: J


def simulate(run: Run, games: int) -> Iterator[Result]:
    """In this process. A `Batch` shares them out, and can resume."""
    lineup = run.lineup()
    return play_games(run, lineup, range(games), run.options.logs)


def batch_size(app: App, settings: Sequence[Setting], *, recorded: bool = False) -> int:
    """How many games to play in one world. It builds a trial match for each distinct setting."""
    scene = settings[0][0]
    moving = sum(Tracked in each.components for each in scene.blueprints)
    most = (_RECORDED_ROWS if recorded else _ROWS) // max(_FEWEST_ROWS, moving)
    if most < 2 or (recorded and not fits_a_memory_log(scene)):
        return 1
    if any(other.resolved != scene.resolved for other, _ in settings if other is not scene):
        return 1
    distinct = {id(lineup): lineup for _, lineup in settings}.values()
    return most if all(can_play_together(app, scene, each) for each in distinct) else 1


def play_games(
    run: Run,
    lineup: Lineup,
    games: range,
    logs: Path | None = None,
    on_second: Callable[[float], None] = lambda games: None,
    size: int | None = None,
) -> Iterator[Result]:
    """In order. `on_second` is told how far it is: 2.5 is half way through game 2.

    `size` is the `batch_size`, if that is known.
    """
    settings = [(run.scene, lineup)]
    size = 1 if len(games) < 2 else size or batch_size(run.app, settings, recorded=bool(logs))

    def seed_of(number: int) -> int:
        return game_seed(run.options.seed, games[number])

    def journal(scene: Scene) -> LogWriter | MemoryLog | None:
        """Alone, a log is written as it goes, for a crowd's game may take minutes."""
        return None if logs is None else LogWriter(logs) if size == 1 else whole_log(scene)

    def report(played: float) -> None:
        on_second(games[0] + played)

    endings = play_out(run.app, settings, seed_of, len(games), size, journal, report)
    saved = datetime.now(UTC)
    for game, (seed, outcome, seconds, log) in zip(games, endings, strict=True):
        if isinstance(log, LogWriter) and log.failure:
            raise log.failure
        if logs and isinstance(log, MemoryLog):
            # Logs are read in the order of their dates, which must be that of the games.
            saved = max(datetime.now(UTC), saved + timedelta(milliseconds=1))
            log.header.created = saved.isoformat(timespec="milliseconds")
            save(log.log(), logs)
        yield Result(game, seed, outcome, seconds)


def play_out(
    app: App,
    settings: Sequence[Setting],
    seed_of: Callable[[int], int],
    count: int,
    size: int,
    journal: Callable[[Scene], J],
    on_second: Callable[[float], None] = lambda played: None,
) -> Iterator[Ending[J]]:
    """`count` games in order, with the settings in turn, about `size` at a time in one world.

    `journal` makes each game's. With a `size` of 1, any scenes can be played.
    """

    def game(number: int) -> tuple[int, J]:
        return seed_of(number), journal(settings[number % len(settings)][0])

    play = _one_by_one if min(size, count) < 2 else partial(_together, size=size)
    with seldom_collecting():
        yield from play(app, settings, game, count, on_second)


def whole_log(scene: Scene) -> MemoryLog:
    """A `journal` for `play_out` that keeps every row in memory."""
    return MemoryLog(room=math.inf)


def _one_by_one(
    app: App,
    settings: Sequence[Setting],
    game: Callable[[int], tuple[int, J]],
    count: int,
    on_second: Callable[[float], None],
) -> Iterator[Ending[J]]:
    for number in range(count):
        seed, journal = game(number)
        with Match(app, *settings[number % len(settings)], seed, journal=journal) as match:
            while match.outcome is None:
                match.step()
                if not match.tick % TICK_RATE:
                    on_second(number + _share_played(match))
        yield _ending(match, journal)


def _together(
    app: App,
    settings: Sequence[Setting],
    game: Callable[[int], tuple[int, J]],
    count: int,
    on_second: Callable[[float], None],
    size: int,
) -> Iterator[Ending[J]]:
    """As a game ends, the next with the same setting takes its rows."""
    turn = len(settings)
    size = min(count, max(2, math.ceil(size / turn)) * turn)
    playing = [(number, *game(number)) for number in range(size)]  # by match
    waiting = [iter(range(size + place, count, turn)) for place in range(turn)]
    endings: dict[int, Ending[J]] = {}
    given, idle, busy = 0, list[Match](), np.ones(size, bool)
    lineups = [lineup for _, lineup in settings]
    with play_together(
        app, settings[0][0], [(lineups[n % turn], seed, log) for n, seed, log in playing]
    ) as batch:
        while given < count:
            batch.step()
            for place in (busy > batch.in_play).nonzero()[0].tolist():
                idle.append(match := batch.matches[place])
                number, _, journal = playing[place]
                if journal is not None:  # the outcome may have come after its last row
                    journal.end(str(match.outcome))
                endings[number], busy[place], match.journal = _ending(match, journal), False, None
            if idle and not batch.clock.tick % ROW:  # in step, so that brains are asked together
                following = []
                for match in idle:
                    if (after := next(waiting[match.index % turn], None)) is not None:
                        seed, journal = game(after)
                        playing[match.index], busy[match.index] = (after, seed, journal), True
                        following.append((match, seed, journal))
                idle.clear()
                if following:
                    batch.restart(following)
            if not batch.clock.tick % TICK_RATE:
                on_second(given)
            while given in endings:
                yield endings.pop(given)
                given += 1


def _ending(match: Match, journal: J) -> Ending[J]:
    return Ending(match.seed, str(match.outcome), round(match.seconds, 4), journal)


def _share_played(match: Match) -> float:
    expected = match.seconds + match.world.resource(Forecast).seconds_left
    return match.seconds / min(expected, match.scene.time_limit or math.inf)
