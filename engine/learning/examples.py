"""Examples from control logs: what a player saw, and the motion that they then started."""

from collections.abc import Sequence
from dataclasses import dataclass

from touchline.components.intent import Actor
from touchline.components.percept import Snapshot
from touchline.components.values import Point
from touchline.engine.actions import Repertoire
from touchline.engine.formats.control_log import Log, Sitter
from touchline.engine.frames.scene import Scene
from touchline.engine.perception import Attention, View, view_of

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

    def view(self, delay: int = 0) -> View:
        if self.remembered is not None:
            return self.remembered
        earlier = self.states[max(0, self.tick - delay)]
        return view_of(self.actor, self.subjects, self.states[self.tick], earlier, self.origin)


def examples_by_role(log: Log, scene: Scene) -> dict[str, list[Example]]:
    """One example wherever a motion starts, since that is when a brain is asked."""
    roles = {b.name: b.components[Actor]["role"] for b in scene.blueprints if Actor in b.components}
    attention = Attention.of(scene)
    origins = {actor: attention.percepts[actor].origin for actor in roles}
    repertoires = {
        actor: Repertoire(scene.roles[role].actions, 1.0, origins[actor])
        for actor, role in roles.items()
    }
    states = [row.state for row in log.rows]
    examples: dict[str, list[Example]] = {role: [] for role in scene.roles}
    for row in log.rows:
        for actor, motion in row.started.items():
            stored = row.intents[actor]
            sitters = log.header.seats.get(actor, [])
            teacher = next((each for each in sitters if each.source == stored.source), None)
            if actor not in roles or teacher is None or not repertoires[actor].actions:
                continue
            if teacher.source == REPLAYED:
                continue
            if stored.act is not None and stored.act != motion:
                continue  # refused, so it shows nothing that a brain should copy
            repertoire, origin = repertoires[actor], origins[actor]
            action = repertoire.names[repertoire.label(stored.restore(), row.state[actor][:2])]
            subjects = attention.subjects(actor, row.state)
            examples[roles[actor]].append(
                Example(
                    str(log.path), row.tick, actor, teacher, action, subjects, states, origin=origin
                )
            )
    return examples
