"""What `[skeleton.NAME]` and `[clip.NAME]` hold. `docs/motion.md` describes each key.

Lengths are in metres, with x forward, y left and z up. A turn is a rotation vector in degrees.
"""

import itertools
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from touchline.components.values import Point3, Positive

MAX_CLIP_SECONDS = 600

Degrees = Annotated[float, Meta(ge=-360, le=360)]
Turn = tuple[Degrees, Degrees, Degrees]
Seconds = Annotated[float, Meta(ge=0, le=MAX_CLIP_SECONDS)]


@dataclass(frozen=True, slots=True)
class LimbShape:
    """A capsule that moves with a joint."""

    paint: Literal["colour", "trim", "skin", "hair", "boot"]
    ends: tuple[Point3, Point3]
    radii: tuple[Positive, Positive]


@dataclass(frozen=True, slots=True)
class JointPlan:
    offset: Point3
    parent: str | None = None
    least: Turn = (-180, -180, -180)
    most: Turn = (180, 180, 180)
    tip: Point3 | None = None
    flesh: tuple[LimbShape, ...] = ()

    def __post_init__(self) -> None:
        if any(least > most for least, most in zip(self.least, self.most, strict=True)):
            raise ValueError("`least` is above `most`; swap them")


@dataclass(frozen=True, slots=True)
class SkeletonPlan:
    """Each joint named `left_…` also makes its mirror image."""

    height: Positive
    joints: dict[str, JointPlan]


@dataclass(frozen=True, slots=True)
class Key:
    time: Seconds
    pelvis: Point3 | None = None
    left_foot: tuple[float, float, float, Degrees] | None = None  # its ball's x, y, lift; its pitch
    right_foot: tuple[float, float, float, Degrees] | None = None
    turn: dict[str, Turn] = field(default_factory=dict)  # `elbows` is both, given as the left


@dataclass(frozen=True, slots=True)
class ClipPlan:
    keys: tuple[Key, ...] = ()
    file: str | None = None  # a BVH file, beside the content file
    seconds: tuple[Seconds, Seconds] | None = None  # the part of the file to use
    loop: bool = False
    fade: Annotated[float, Meta(gt=0, le=5)] = 0.2  # s that it takes to blend in

    def __post_init__(self) -> None:
        if bool(self.keys) == (self.file is not None):
            raise ValueError("a clip needs either `keys` or a `file`; give one of them")
        if any(a.time >= b.time for a, b in itertools.pairwise(self.keys)):
            raise ValueError("the keys' times do not rise; put them in order")
        if self.seconds is not None and self.seconds[0] >= self.seconds[1]:
            raise ValueError("`seconds` is empty; give [from, to]")
