"""What an actor attends to."""

from dataclasses import dataclass, field

from touchline.components.columnar import columnar, with_numbers
from touchline.components.values import Point

Placement = tuple[float, float, float, float, float, float]
"""x, y, z, heading, vx, vy."""

Snapshot = dict[str, Placement]
"""Every tracked entity at one moment, by name."""

ABSENT = ""
"""Among an actor's subjects, it stands for a kind of which there is none to see."""


@columnar
@dataclass(slots=True)
class Percept:
    """Actors attend to those who share their `origin`, which lets a crowd share one brain."""

    origin: Point = field(default=(0.0, 0.0), metadata=with_numbers(tuple, "origin_x", "origin_y"))
    """Of its view, of its actions' targets and of the scene's bounds."""
    owns: tuple[str, ...] = field(
        default=(), metadata=with_numbers(lambda it: [hash(tuple(it))], "owns_hash")
    )
    """Entities that whoever attends to this actor attends to as well."""
    subjects: tuple[str, ...] = field(default=(), init=False)  # one for each of `scene.observe`
    fields: tuple[float, ...] = field(default=(), init=False)  # one for each of `scene.fields`
    readings: dict[str, str | float | None] = field(default_factory=dict, init=False)
    """The scene's `table.readings`, which a game's own system sets in `Stage.PERCEIVE`."""
