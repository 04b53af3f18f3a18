"""What an actor attends to."""

from dataclasses import dataclass, field

Placement = tuple[float, float, float, float, float, float]
"""x, y, z, heading, vx, vy."""

Snapshot = dict[str, Placement]
"""Every tracked entity at one moment, by name."""


@dataclass(slots=True)
class Percept:
    subjects: tuple[str, ...] = field(default=(), init=False)  # one for each of `scene.observe`
