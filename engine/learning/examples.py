"""Examples from control logs: what a player saw, and the motion that they then started."""

from collections.abc import Sequence
from dataclasses import dataclass

from touchline.components.intent import Actor
from touchline.components.percept import Snapshot
from touchline.components.spatial import Tracked
from touchline.engine.actions import Repertoire
from touchline.engine.formats.control_log import Log, Sitter
from touchline.engine.frames.scene import Scene
from touchline.engine.perception import View, candidates, subjects_of, view_of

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

    def view(self, delay: int = 0) -> View:
        if self.remembered is not None:
            return self.remembered
        earlier = self.states[max(0, self.tick - delay)]
        return view_of(self.actor, self.subjects, self.states[self.tick], earlier)


def examples_by_role(log: Log, scene: Scene) -> dict[str, list[Example]]:
    """One example wherever a motion starts, since that is when a brain is asked."""
    roles = {b.name: b.components[Actor]["role"] for b in scene.blueprints if Actor in b.components}
    repertoires = {name: Repertoire(role.actions, 1.0) for name, role in scene.roles.items()}
    tracked = [(b.name, b.kinds) for b in scene.blueprints if Tracked in b.components]
    pools = candidates(scene.observe, tracked)
    states = [row.state for row in log.rows]
    examples: dict[str, list[Example]] = {role: [] for role in scene.roles}
    for row in log.rows:
        for actor, motion in row.started.items():
            stored = row.intents[actor]
            sitters = log.header.seats.get(actor, [])
            teacher = next((each for each in sitters if each.source == stored.source), None)
            if actor not in roles or teacher is None or not repertoires[roles[actor]].actions:
                continue
            if teacher.source == REPLAYED:
                continue
            if stored.act is not None and stored.act != motion:
                continue  # refused, so it shows nothing that a brain should copy
            present = {kind: [n for n in pool if n in row.state] for kind, pool in pools.items()}
            repertoire = repertoires[roles[actor]]
            action = repertoire.names[repertoire.label(stored.restore(), row.state[actor][:2])]
            subjects = subjects_of(actor, present, row.state)
            examples[roles[actor]].append(
                Example(str(log.path), row.tick, actor, teacher, action, subjects, states)
            )
    return examples
