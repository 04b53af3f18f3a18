"""Examples from control logs: what a player saw, and what they then did."""

import functools
import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from touchline.components.motor import MotionTree, Motor
from touchline.components.percept import Percept, Snapshot
from touchline.components.spatial import Tracked
from touchline.components.values import Point
from touchline.engine.formats.control_log import Log, Row, StoredIntent, StoredSeat
from touchline.engine.learning.snapshots import SnapshotFile, Snapshots
from touchline.engine.models.schema import Value
from touchline.engine.perception import Attention, View, view_of
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.scenes.spawns import actors_in, changes_in
from touchline.engine.schedule import ROW

REPLAYED = "replay"
"""The source of the ticks before a rewind, which repeat another round and teach nothing new."""

_NO_READINGS: Mapping[str, Value] = {}


@dataclass(frozen=True, slots=True)
class Example:
    """A small record of one decision, since there may be millions. What was seen is on file."""

    log: str
    tick: int
    actor: str
    teacher: StoredSeat
    action: str
    subjects: tuple[str, ...] = ()
    states: Snapshots | Sequence[Snapshot] = ()  # of its game
    remembered: View | None = None  # all that is left of an example kept in a brain
    origin: Point = (0.0, 0.0)
    previous: str | None = None  # the actor's action before this one, whoever chose it
    held: int = 1  # for how many decisions running that had been chosen
    steady: bool = False  # it is a row of a play table, and not the start of a motion
    readings: Mapping[str, Value] = field(default_factory=dict)
    fields: Sequence[float] = ()
    after_a_cut: bool = False

    def view(self, delay: int = 0) -> View:
        if self.remembered is not None:
            return self.remembered
        now, earlier = self.states[self.tick], self.states[max(0, self.tick - delay)]
        return view_of(self.actor, self.subjects, now, earlier, self.origin, self.fields)


class LoggedAttention:
    """What actors attended to in a log, as its entities came and went. Ask in order of time."""

    def __init__(self, log: Log, scene: Scene) -> None:
        self.entities: dict[str, Blueprint] = {}  # as at the row last asked about
        self.seats = dict(log.header.seats)  # likewise
        self._attention, self._rows = Attention(scene), log.rows
        self._changes = deque(changes_in(log, scene))

    def subjects(self, actor: str, row: Row) -> tuple[str, ...] | None:
        """`None` if it is not an actor at that tick."""
        while self._changes and self._changes[0][0] <= row.tick:
            tick, name, entity = self._changes.popleft()
            if stored := self._rows[tick].spawned.get(name):
                self.seats[name] = stored.seats
            self._attention.remove(name)
            if entity is not None and Tracked in entity.components:
                self.entities[name], values = entity, entity.components.get(Percept)
                percept = None if values is None else Percept(**values)
                self._attention.add(name, entity.kinds, percept, entity.role or "")
        playing = actor in self._attention.percepts and actor in row.intents
        return self._attention.subjects(actor, row.state) if playing else None


def logged_fields(scene: Scene, row: Row, actor: str) -> tuple[float, ...]:
    """With NaN for each that is absent."""
    stored = (*row.fields.get(actor, ()), *[None] * len(scene.fields))[: len(scene.fields)]
    return tuple(math.nan if value is None else value for value in stored)


def examples_by_role(
    log: Log, scene: Scene, file: SnapshotFile | None = None
) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = {role: [] for role in scene.roles}
    for role, example in decisions(log, scene, file=file):
        examples[role].append(example)
    return examples


def decisions(
    log: Log, scene: Scene, *, every_row: bool = False, file: SnapshotFile | None = None
) -> Iterator[tuple[str, Example]]:
    """With each one's role, in order of time. A brain is later asked at the same moments.

    Whoever interrupts motions, as a person does, decides ten times a second while their body is
    free. Anyone else decides where a motion starts. With `every_row`, all do so all the time, even
    an actor for which nobody is deciding. Many logs should share a `file`. What is in the log's
    cuts is left out.
    """
    states, name = Snapshots(file or SnapshotFile()), str(log.path)
    shared = functools.cache(lambda value: value)  # one copy of what many examples have alike
    trees = {who: each.components[Motor]["tree"] for who, each in actors_in(log, scene).items()}
    action_set_of = functools.cache(lambda role, at: ActionSet(scene.roles[role].actions, 1.0, at))
    attention = LoggedAttention(log, scene)
    previous: dict[tuple[str, str], tuple[str | None, int]] = {}
    cutting: set[str] = set()  # the actors whose last decision was left out
    choices = _choices(log.rows, trees, every_row or scene.table.steady, states)
    for row, actor, stored, steady in choices:
        if (subjects := attention.subjects(actor, row)) is None:
            continue
        role, origin = str(attention.entities[actor].role), attention.entities[actor].origin
        seats = (each for each in attention.seats.get(actor, []) if each.source == stored.source)
        teacher = next(seats, StoredSeat("", "") if every_row else None)
        if teacher is None or role not in scene.roles or not scene.roles[role].actions:
            continue
        action_set = action_set_of(role, origin)
        before, held = previous.get((actor, role), (None, 1))
        example = Example(
            name,
            row.tick,
            shared(actor),
            teacher,
            action_set.names[action_set.label(stored.restore(), row.state[actor][:2])],
            shared(subjects),
            states,
            origin=origin,
            previous=before,
            held=held,
            steady=steady,
            readings=row.readings.get(actor, _NO_READINGS),
            fields=logged_fields(scene, row, actor),
            after_a_cut=actor in cutting,
        )
        previous[actor, role] = example.action, 1 + held * (example.action == before)
        if any(cut.touches(actor, row.tick, row.tick + (ROW if steady else 1)) for cut in log.cuts):
            cutting.add(actor)
            continue
        cutting.discard(actor)
        yield role, example


def _choices(
    rows: Iterable[Row], trees: Mapping[str, MotionTree], all_steady: bool, states: Snapshots
) -> Iterator[tuple[Row, str, StoredIntent, bool]]:
    """Each with its row and its actor, and whether it stands for a row of a play table."""
    motions = {actor: tree.idle for actor, tree in trees.items()}
    for stride in strides(rows):
        for row in stride:
            states.append(row.state)
            if not (ahead := stride if row is stride[0] else []) and not row.started:
                continue
            for actor in filter(trees.__contains__, row.intents if ahead else row.started):
                tree = trees[actor]
                interrupts = any(it.intents.get(actor, _NOBODY).interrupts for it in ahead or [row])
                free = actor in row.started or motions[actor] in (tree.idle, tree.travel)
                if steady := all_steady or interrupts:
                    stored = held_during(ahead, actor) if ahead and (free or all_steady) else None
                else:
                    stored = _started(row, actor)
                if stored is not None:
                    yield row, actor, stored, steady
            motions.update(row.started)


def strides(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A log's rows in one pass, as many at a time as make a row of a play table."""
    left = iter(rows)
    while stride := list(itertools.islice(left, ROW)):
        yield stride


_NOBODY = StoredIntent("")


def _started(row: Row, actor: str) -> StoredIntent | None:
    """Unless it was an act that the body refused, which shows nothing that a brain should copy."""
    stored = row.intents[actor]
    return stored if actor in row.started and stored.act in (None, row.started[actor]) else None


def held_during(rows: Sequence[Row], actor: str) -> StoredIntent | None:
    """The run that is held at the end of the rows, with the last act that began in them."""
    held = rows[-1].intents.get(actor)
    if held is None:
        return None
    for row in reversed(rows):  # a held act gives way to one that is pressed
        if actor in row.started and (began := _started(row, actor)) and began.act:
            return replace(began, velocity=held.velocity, point=held.point)
    return (
        held if held.act is None and held.target is None else replace(held, act=None, target=None)
    )
