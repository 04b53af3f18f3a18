"""Who an entity is, where it is and what it bumps into. Metres, seconds, radians; z is up."""

from dataclasses import dataclass, field

from touchline.components.columnar import columnar
from touchline.components.values import Fraction, NonNegative, Point, Positive


@dataclass(slots=True)
class Name:
    """Given to every entity when it is spawned."""

    text: str
    kinds: frozenset[str]  # its name in the scene, and every object that it inherits from


@columnar
@dataclass(slots=True)
class Spatial:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    heading: float = 0.0  # anticlockwise from +x
    vx: float = 0.0
    vy: float = 0.0


@dataclass(slots=True)
class Scatter:
    """Starts the entity at a seeded random place within these ranges."""

    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(slots=True)
class Tracked:
    """Marks an entity that actors can perceive and that logs follow."""


@columnar
@dataclass(slots=True)
class RigidBody:
    """A disc that moves on the ground plane."""

    radius: Positive
    mass: Positive
    bounce: Fraction = 0.0
    rolling_drag: NonNegative = 0.0  # m/s²
    swept: bool = False  # for small, fast bodies that would otherwise jump past an obstacle
    hits_bodies: bool = True  # when false it meets obstacles only
    carried: bool = field(default=False, init=False)  # rules place it, and it meets nothing
    force_x: float = field(default=0.0, init=False)  # N, held until it is changed
    force_y: float = field(default=0.0, init=False)


@dataclass(slots=True)
class Obstacle:
    """A fixed line through `points`, in the entity's own frame. One point makes a post."""

    radius: Positive
    points: tuple[Point, ...] = ((0.0, 0.0),)
    bounce: Fraction = 0.0
    friction: NonNegative = 0.0
