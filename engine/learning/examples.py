"""Examples from control logs: what a player saw, and what they then did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from touchline.components.intent import Actor
from touchline.components.motor import MotionTree, Motor
from touchline.components.percept import Snapshot
from touchline.components.values import Point
from touchline.engine.formats.control_log import Log, Row, StoredIntent, StoredSeat
from touchline.engine.models.schema import Value
from touchline.engine.perception import Attention, View, view_of
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW

REPLAYED = "replay"
"""The source of the ticks before a rewind, which repeat another round and teach nothing new."""


@dataclass(frozen=True, slots=True)
class Example:
    log: str
    tick: int
    actor: str
    teacher: StoredSeat
    action: str
    subjects: tuple[str, ...]
    states: Sequence[Snapshot]  # of the whole game, shared by its examples
    remembered: View | None = None  # all that is left of an example kept in a brain
    origin: Point = (0.0, 0.0)
    previous: str | None = None  # the actor's action before this one, whoever chose it
    held: int = 1  # for how many decisions running that had been chosen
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
        examples[role].append(example)
    return examples


def decisions(log: Log, scene: Scene, *, every_row: bool = False) -> Iterator[tuple[str, Example]]:
    """With each one's role, in order of time. A brain is later asked at the same moments.

    Whoever interrupts motions, as a person does, decides ten times a second while their body is
    free. Anyone else decides where a motion starts. With `every_row`, all do so all the time, even
    an actor for which nobody is deciding.
    """
    actors = {b.name: b.components for b in scene.blueprints if Actor in b.components}
    roles = {actor: parts[Actor]["role"] for actor, parts in actors.items()}
    attention, states = Attention.of(scene), [row.state for row in log.rows]
    action_sets = {
        actor: ActionSet(scene.roles[role].actions, 1.0, attention.percepts[actor].origin)
        for actor, role in roles.items()
        if scene.roles[role].actions
    }
    trees = {actor: actors[actor][Motor]["tree"] for actor in action_sets}
    previous: dict[str, tuple[str | None, int]] = {}
    for row, actor, stored, steady in _choices(log, trees, every_row or scene.table.steady):
        stored_seats = (
            each for each in log.header.seats.get(actor, []) if each.source == stored.source
        )
        if (teacher := next(stored_seats, StoredSeat("", "") if every_row else None)) is None:
            continue
        action_set, (before, held) = action_sets[actor], previous.get(actor, (None, 1))
        example = Example(
            str(log.path),
            row.tick,
            actor,
            teacher,
            action_set.names[action_set.label(stored.restore(), row.state[actor][:2])],
            attention.subjects(actor, row.state),
            states,
            origin=attention.percepts[actor].origin,
            previous=before,
            held=held,
            steady=steady,
            readings=row.readings.get(actor, {}),
        )
        previous[actor] = example.action, 1 + held * (example.action == before)
        yield roles[actor], example


def _choices(
    log: Log, trees: Mapping[str, MotionTree], all_steady: bool
) -> Iterator[tuple[Row, str, StoredIntent, bool]]:
    """Each with its row and its actor, and whether it stands for a row of a play table."""
    motions = {actor: tree.idle for actor, tree in trees.items()}
    for row in log.rows:
        ahead = [] if row.tick % ROW else log.rows[row.tick : row.tick + ROW]
        for actor in filter(trees.__contains__, row.intents if ahead else row.started):
            tree = trees[actor]
            interrupts = any(each.intents.get(actor, _NOBODY).interrupts for each in ahead or [row])
            free = all_steady or actor in row.started or motions[actor] in (tree.idle, tree.travel)
            if steady := all_steady or interrupts:
                stored = held_during(ahead, actor) if ahead and free else None
            else:
                stored = _started(row, actor)
            if stored is not None:
                yield row, actor, stored, steady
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
