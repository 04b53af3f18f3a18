"""Writes each tick to the match's journal."""

from datetime import UTC, datetime

from touchline.components.intent import Actor
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name
from touchline.engine.formats.control_log import LOG_VERSION, Header, Row, StoredIntent, StoredSeat
from touchline.engine.match import Match
from touchline.engine.runs.verify import environment
from touchline.engine.schedule import SIMULATION_VERSION, System
from touchline.systems.input.latching import Controlled


def record(match: Match) -> System | None:
    journal = match.journal
    if journal is None:
        return None
    journal.begin(_header(match))
    actors = match.world.query(Name, Actor, MotorStatus)
    controlled = match.world.query(Name, Controlled)
    informed = match.world.query(Name, Percept) if match.scene.table.readings else []
    ended = False

    def write() -> None:
        nonlocal ended
        if ended:
            return
        row = Row(
            match.tick,
            match.history[0],
            {name.text: StoredIntent.of(actor.intent, actor.source) for name, actor, _ in actors},
            {name.text: held.values for name, held in controlled},
            {name.text: status.motion for name, _, status in actors if status.elapsed == 1},
            match.events.copy(),
            match.notes.copy(),
            {name.text: percept.readings.copy() for name, percept in informed},
        )
        journal.write(row)
        if match.outcome is not None:
            ended = True
            journal.end(match.outcome)

    return write


def _header(match: Match) -> Header:
    platform, libraries = environment()
    return Header(
        version=LOG_VERSION,
        simulation=SIMULATION_VERSION,
        platform=platform,
        libraries=libraries,
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        seed=match.seed,
        seats={
            actor: [StoredSeat(seat.source, seat.name) for seat in seats]
            for actor, seats in match.seats.items()
        },
        scene=match.scene.resolved,
    )
