"""Writes each tick to the match's journal."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import compress
from typing import Any, TypeVar

from touchline.components.columnar import WORDS
from touchline.components.intent import IDLE, Actor, Intent
from touchline.components.look import Look
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.column_store import grouped
from touchline.engine.formats.control_log import (
    LOG_VERSION,
    Header,
    Journal,
    Row,
    SparseJournal,
    StoredEntity,
    StoredIntent,
    StoredSeat,
)
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.runs.verify import environment
from touchline.engine.scenes.spawns import stored_components
from touchline.engine.schedule import ROW, SIMULATION_VERSION, Detail, System
from touchline.engine.world import derived
from touchline.systems.input.latching import Controlled

T = TypeVar("T")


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


def record(batch: MatchBatch) -> System | None:
    if all(match.journal is None for match in batch.matches):
        return None
    batch.require(Detail.ALL)
    world = batch.world
    actors = world.select(Name, Actor, MotorStatus, Tracked)
    names = world.pick(actors.items, lambda row: row[0].text)
    places = derived(lambda: grouped(actors.matches), actors)
    actor, status = world.columns(Actor), world.columns(MotorStatus)
    unlogged = world.resource(Unlogged, lambda: Unlogged(batch.matches[0])) if batch.alone else None
    describe, stored = _describer(batch), _StoredIntents()
    recording: dict[Match, Journal] = {}

    def begin(matches: Sequence[Match]) -> None:
        for match in matches:
            if match.journal is not None:
                match.journal.begin(_header(match))
                recording[match] = match.journal

    def write() -> None:
        if not recording:
            return
        rows, words, by_match = actors.rows, WORDS.values, places()
        intents = stored.of(actor.intent[rows].tolist(), actor.source[rows].tolist())
        started = (status.motion[rows] * (status.elapsed[rows] == 1)).tolist()
        starting = set(compress(actors.matches.tolist(), started))
        for match, journal in list(recording.items()):
            if match.journal is None:  # it has been taken away
                del recording[match]
                continue
            sparse = isinstance(journal, SparseJournal)
            if sparse and match.index not in starting and _is_between_rows(match):
                continue
            own = by_match.get(match.index, ())
            row = Row(
                match.tick,
                match.history[0],
                {names[at]: intents[at] for at in own},
                started={names[at]: words[started[at]] for at in own if started[at]},
                events=match.events.copy(),
                notes=match.notes.copy(),
            )
            if unlogged:
                row.spawned, row.deleted = unlogged.take()
            describe(match, row)
            journal.write(row)
            if match.outcome is not None:
                recording.pop(match).end(match.outcome)

    begin(batch.matches)
    batch.on_restart(begin)
    return write


def _is_between_rows(match: Match) -> bool:
    """Of a play table, and with more to come."""
    return 0 < match.tick % ROW < ROW - 1 and match.outcome is None


class _StoredIntents:
    """Most actors have the intent that they had a tick ago."""

    def __init__(self) -> None:
        self._before: list[tuple[Intent, int, StoredIntent]] = []

    def of(self, intents: list[Intent], sources: list[int]) -> list[StoredIntent]:
        if len(self._before) != len(intents):
            self._before = [(IDLE, -1, StoredIntent.of(IDLE, ""))] * len(intents)
        self._before = [
            was
            if was[0] is intent and was[1] == source
            else (intent, source, StoredIntent.of(intent, WORDS.values[source]))
            for was, intent, source in zip(self._before, intents, sources, strict=True)
        ]
        return [each[2] for each in self._before]


def _describer(batch: MatchBatch) -> Callable[[Match, Row], None]:
    """Adds to a row what only some scenes have."""
    scene, world = batch.scene, batch.world

    def by_match(kind: type[T]) -> Callable[[], dict[int, list[tuple[str, T]]]]:
        having = world.select(Name, kind)

        def sort() -> dict[int, list[tuple[str, T]]]:
            return {
                match: [(having.items[at][0].text, having.items[at][1]) for at in places]
                for match, places in grouped(having.matches).items()
            }

        return derived(sort, having)

    percepts, labels, bars = by_match(Percept), by_match(Label), by_match(Bar)
    controlled = world.query(Name, Controlled)  # a person's match is alone
    readouts = world.query(Label), world.query(Bar)

    def describe(match: Match, row: Row) -> None:
        if controlled:
            row.pads = {name.text: held.values for name, held in controlled}
        if scene.table.readings:
            row.readings = {
                name: it.readings.copy() for name, it in percepts().get(match.index, ())
            }
        if scene.fields:
            row.fields = {name: it.fields for name, it in percepts().get(match.index, ())}
        if any(readouts):
            row.labels = {name: it.as_shown() for name, it in labels().get(match.index, ())}
            row.bars = {name: it.as_shown() for name, it in bars().get(match.index, ())}

    return describe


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
