"""The shape of a figure at this moment. Only pictures and exports read it.

A game directs a figure by setting `cue` and `goals` from a system in `Stage.POSE` with
`order=FIRST`. Both stay until they are changed.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from touchline.components.values import Point, Point3

Effector = Literal["left_hand", "right_hand", "left_foot", "right_foot"]


class Paint(IntEnum):
    """Which of a `Look`'s colours a limb takes."""

    COLOUR = 0
    TRIM = 1
    SKIN = 2
    HAIR = 3
    BOOT = 4


@dataclass(frozen=True, slots=True)
class Cue:
    """A clip to play in place of the motion tree's. Unless it loops, its last pose is held."""

    clip: str
    mirrored: bool = False
    heading: float | None = None  # to face meanwhile, in place of the body's own


@dataclass(frozen=True, slots=True)
class Reach:
    """Where a palm, or the ball of a foot, should be. The body stoops and leans to get it there."""

    point: Point3  # in the world
    seconds: float = 0.3  # that it takes to get there, and to come back


@dataclass(slots=True)
class Pose:
    """Points are in world axes, measured from the ground below the root."""

    skeleton: str = "humanoid"
    height: Annotated[float, Meta(ge=0.2, le=20)] | None = None  # m; by default the skeleton's
    clips: dict[str, str] = field(default_factory=dict)  # by motion, where the names differ

    cue: Cue | None = field(default=None, init=False)
    rehearsed: tuple[Cue, ...] = field(default=(), init=False)
    """Cues to fit to the skeleton before play, since each takes longer than a frame."""
    goals: dict[Effector, Reach] = field(default_factory=dict, init=False)
    blows: list[Point] = field(default_factory=list, init=False)
    """Add a change of velocity, in m/s, to make the upper body reel that way once."""

    limbs: NDArray[np.float32] = field(
        default_factory=lambda: np.zeros((0, 9), np.float32), init=False
    )
    """One row a limb: start x, y, z and radius; end x, y, z and radius; then its `Paint`."""
    joints: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 3)), init=False)
    """Where each joint is, in the skeleton's order."""
    rotations: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 4)), init=False)
    """Each joint's quaternion, relative to its parent."""
    palms: NDArray[np.float64] = field(default_factory=lambda: np.zeros((2, 3)), init=False)
    """Left, then right: where a carried thing is drawn."""
    planted: NDArray[np.bool_] = field(default_factory=lambda: np.ones(2, bool), init=False)
    """Whether the left and the right foot are locked to the ground."""
