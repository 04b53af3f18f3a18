"""Examples from control logs: what a player saw, and what they then did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from touchline.components.intent import Actor
from touchline.components.motor import Motor
from touchline.components.percept import Snapshot
from touchline.components.values import Point
from touchline.engine.actions import Repertoire
from touchline.engine.formats.control_log import Log, Row, Sitter, StoredIntent
from touchline.engine.frames.scene import Scene
from touchline.engine.models.schema import Value
from touchline.engine.perception import Attention, View, view_of
from touchline.engine.schedule import ROW

REPLAYED = "replay"
"""The source of the ticks before a rewind, which repeat another round and teach nothing."""


@dataclass(frozen=True, slots=True)
class Example:
    log: str
    tick: int
    actor: str
    teacher: Sitter
    action: str
    subjects: tuple[str, ...]
    states: Sequence[Snapshot]  # of the whole game, shared by its examples
    remembered: View | None = None  # all that is left of an example kept in a brain
    origin: Point = (0.0, 0.0)
    previous: str | None = None  # the actor's action before this one, whoever chose it
    steady: bool = False  # it is a row of a play table, and not the start of a motion
    readings: Mapping[str, Value] = field(default_factory=dict)

    def view(self, delay: int = 0) -> View:
        if self.remembered is not None:
            return self.remembered
        earlier = self.states[max(0, self.tick - delay)]
        return view_of(self.actor, self.subjects, self.states[self.tick], earlier, self.origin)


def examples_by_role(log: Log, scene: Scene) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = {role: [] for role in scene.roles}
    for role, example in decisions(log, scene):
        if example.teacher.source != REPLAYED:
            examples[role].append(example)
    return examples


def decisions(log: Log, scene: Scene, *, every_row: bool = False) -> Iterator[tuple[str, Example]]:
    """With each one's role, in order of time. A brain is later asked at the same moments.

    Whoever interrupts motions, as a person does, decides ten times a second while their body is
    free. Anyone else decides where a motion starts. With `every_row`, all do so all the time.
    """
    actors = {b.name: b.components for b in scene.blueprints if Actor in b.components}
    roles = {actor: parts[Actor]["role"] for actor, parts in actors.items()}
    attention = Attention.of(scene)
    repertoires = {
        actor: Repertoire(scene.roles[role].actions, 1.0, attention.percepts[actor].origin)
        for actor, role in roles.items()
        if scene.roles[role].actions
    }
    trees = {actor: parts[Motor]["tree"] for actor, parts in actors.items()}
    states, always = [row.state for row in log.rows], every_row or scene.table.steady
    motions: dict[str, str] = {}
    previous: dict[str, str] = {}
    for row in log.rows:
        ahead = () if row.tick % ROW else log.rows[row.tick : row.tick + ROW]
        for actor in row.intents if ahead else row.started:
            if actor not in repertoires:
                continue
            steady = always or (ahead[-1] if ahead else row).intents.get(actor, _NOBODY).interrupts
            if steady and ahead:
                free = always or motions.get(actor) in (
                    None,
                    trees[actor].idle,
                    trees[actor].travel,
                )
                stored = held_during(ahead, actor) if free or actor in row.started else None
            else:
                stored = None if steady else _started(row, actor)
            sitters = log.header.seats.get(actor, []) if stored else []
            teacher = next((one for one in sitters if stored and one.source == stored.source), None)
            if stored is None or teacher is None:
                continue
            repertoire = repertoires[actor]
            action = repertoire.names[repertoire.label(stored.restore(), row.state[actor][:2])]
            yield (
                roles[actor],
                Example(
                    str(log.path),
                    row.tick,
                    actor,
                    teacher,
                    action,
                    attention.subjects(actor, row.state),
                    states,
                    origin=attention.percepts[actor].origin,
                    previous=previous.get(actor),
                    steady=steady,
                    readings=row.readings.get(actor, {}),
                ),
            )
            previous[actor] = action
        motions.update(row.started)


_NOBODY = StoredIntent("")


def _started(row: Row, actor: str) -> StoredIntent | None:
    """Unless it was an act that the body refused, which shows nothing that a brain should copy."""
    stored = row.intents[actor]
    return stored if actor in row.started and stored.act in (None, row.started[actor]) else None


def held_during(rows: Sequence[Row], actor: str) -> StoredIntent | None:
    """The run that is held at the end of the rows, with any act that began in them."""
    held = rows[-1].intents.get(actor)
    if held is None:
        return None
    for row in rows:
        if actor in row.intents and (began := _started(row, actor)) and began.act:
            return replace(began, velocity=held.velocity, point=held.point)
    return replace(held, act=None, target=None)
