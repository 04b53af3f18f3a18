"""Named places, and the doors between them."""

from dataclasses import dataclass, field

from touchline.components.values import Point, Positive


@dataclass(slots=True)
class Room:
    """A named rectangle of ground, centred on the entity. It need not have walls."""

    size: tuple[Positive, Positive]  # m along the entity's own x and y


@dataclass(slots=True)
class Door:
    """A leaf that slides along its own +x. Place it shut, in the middle of its doorway."""

    width: Positive = 1.4  # m; how far it slides
    open: bool = False  # where it is, or is going
    locked: bool = False  # characters can neither open nor close it
    doorway: Point | None = field(default=None, init=False)  # its centre when shut
    slid: float = field(default=0.0, init=False)  # m from there
