"""Going back in a match. A physics space cannot be copied exactly, so it is played again."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.intent import Decider, Intent
from touchline.engine.formats.control_log import CORRECTION, Journal, Log, Row
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.learning.examples import REPLAYED
from touchline.engine.match import UNSEEN, Match
from touchline.engine.plugins import App
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.schedule import Stage
from touchline.engine.seats import Lineup, Seat

_SETTLING = 12  # ticks before the moment in which figures are posed, so that they have their stride
_REPLAY = Seat(REPLAYED, "Replay", lambda match, actor: lambda: None)


def repeating(rows: Sequence[Row], seat: Seat = _REPLAY) -> Seat:
    """While the rows last, it repeats their intents: all, or those that came from a given seat.

    That seat then plays on.
    """

    def build(match: Match, actor: str) -> Decider:
        live = seat.build(match, actor)

        def decide() -> Intent | None:
            if match.tick >= len(rows):
                return live()
            stored = rows[match.tick].intents.get(actor)
            return stored.restore() if stored and seat.source in (stored.source, REPLAYED) else None

        return decide

    return replace(seat, build=build)


def write_log(log: Log, folder: Path) -> LogWriter:
    writer = LogWriter(folder)
    writer.begin(log.header)
    for row in log.rows:
        writer.write(row)
    writer.end(log.outcome or "abandoned")
    return writer


def save(log: Log, folder: Path) -> Path:
    writer = write_log(log, folder)
    if writer.failure:
        raise writer.failure
    return writer.path


def corrections_in(log: Log) -> dict[str, int]:
    """For each actor that was taken over, the first tick at which that started a motion."""
    first: dict[str, int] = {}
    for row in log.rows:
        for actor in row.started:
            if row.intents[actor].source == CORRECTION:
                first.setdefault(actor, row.tick)
    return first


def resume(
    app: App,
    log: Log,
    tick: int,
    lineup: Lineup,
    journal: Journal | None = None,
    stages: Collection[Stage] = UNSEEN,
) -> Match:
    """The log's match as it stood before `tick`, with `lineup` to play on from there."""
    scene, earlier = recorded_scene(app, log, playable=True), repeating(log.rows[:tick])
    seats = {key: [earlier, *lineup.get(key, ())] for key in (*scene.roles, *lineup)}
    match = Match(app, scene, seats, log.header.seed, journal=journal, stages=stages)
    while match.tick < tick:
        match.step(posed=match.tick >= tick - _SETTLING)
    return match
