"""Writes each tick to the match's journal."""

from datetime import UTC, datetime
from typing import Any

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.formats.control_log import (
    LOG_VERSION,
    Header,
    Row,
    StoredEntity,
    StoredIntent,
    StoredSeat,
)
from touchline.engine.match import Match
from touchline.engine.runs.verify import environment
from touchline.engine.scenes.spawns import stored_components
from touchline.engine.schedule import SIMULATION_VERSION, System
from touchline.systems.input.latching import Controlled


class Unlogged:
    """The resource that holds the spawns and deletions since the last row.

    An entity is logged whole when it appears, and again if it gains or loses a component that
    decides how it is seen.
    """

    def __init__(self, match: Match) -> None:
        self._match = match
        self._logged = {each.name for each in match.scene.blueprints}
        self._changes: dict[str, StoredEntity | None] = {}
        for kind in (Spatial, Tracked, Look, Actor):
            match.world.watch(match.world.query(Name, kind), self._note, self._note, at_once=False)
        starters = {(each.name, entity) for entity, each in enumerate(match.scene.blueprints, 1)}
        for name, _ in sorted(starters ^ match.entities.items(), key=lambda each: each[1]):
            self._note((Name(name, frozenset()),))  # what systems did as they were built

    def take(self) -> tuple[dict[str, StoredEntity], list[str]]:
        spawned = {name: entity for name, entity in self._changes.items() if entity}
        deleted = [name for name in self._changes if name in self._logged and name not in spawned]
        self._logged.difference_update(deleted)
        self._logged.update(spawned)
        self._changes.clear()
        return spawned, deleted

    def _note(self, row: tuple[Any, ...]) -> None:
        match, name = self._match, row[0].text
        self._changes[name] = None
        if match.find(name, Spatial):
            components = match.world.components(match.entities[name])
            self._changes[name] = StoredEntity(
                sorted(components[Name].kinds),
                stored_components(components, match.app.components),
                _stored_seats(match, name),
            )


def record(match: Match) -> System | None:
    journal, world, scene = match.journal, match.world, match.scene
    if journal is None:
        return None
    journal.begin(_header(match))
    unlogged = world.resource(Unlogged, lambda: Unlogged(match))
    actors = world.pick(world.query(Name, Actor, MotorStatus, Tracked), lambda row: row[:3])
    controlled, percepts = world.query(Name, Controlled), world.query(Name, Percept)
    labels, bars = world.query(Name, Label), world.query(Name, Bar)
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
        )
        row.spawned, row.deleted = unlogged.take()
        if scene.table.readings:
            row.readings = {name.text: percept.readings.copy() for name, percept in percepts}
        if scene.fields:
            row.fields = {name.text: percept.fields for name, percept in percepts}
        if labels or bars:
            row.labels = {name.text: each.as_shown() for name, each in labels}
            row.bars = {name.text: each.as_shown() for name, each in bars}
        journal.write(row)
        if match.outcome is not None:
            ended = True
            journal.end(match.outcome)

    return write


def _stored_seats(match: Match, actor: str) -> list[StoredSeat]:
    return [StoredSeat(seat.source, seat.name) for seat in match.seats.get(actor, ())]


def _header(match: Match) -> Header:
    platform, libraries = environment()
    return Header(
        version=LOG_VERSION,
        simulation=SIMULATION_VERSION,
        platform=platform,
        libraries=libraries,
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        seed=match.seed,
        seats={actor: _stored_seats(match, actor) for actor in match.seats},
        scene=match.scene.resolved,
    )
