"""What a player's own place and pace say: which run is under way, and which would leave the field.

Neither is given to the kernel. An SVM that sees its own velocity learns to carry on whatever
happens, and one that is asked beyond its examples does not know that the field ends.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Self

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from touchline.engine.learning.features import Feature
from touchline.engine.learning.svm import Floats, Integers
from touchline.engine.scenes.actions import STANDING_SPEED, ActionSet
from touchline.engine.scenes.scene import Scene

_SECTORS = 16  # of the compass; eight runs then have two each
_LOOK_AHEAD = 0.36  # s: one run, and a ball at the runner's feet
_STILL = 1 / 3  # of the player's usual pace; any slower is standing
_OUTWARD = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])  # of each side of the field
_ANYWHERE = 1e6  # fields away, since JSON has no infinity


def pace_features(role: str) -> list[Feature]:
    """The last two of a brain's features, in plain m/s."""
    return [
        Feature(name=f"own_v{axis}", kind="velocity", of=role, axis=axis, low=0, high=1, unit="m/s")
        for axis in ("x", "y")
    ]


def directions_of(scene: Scene, role: str) -> Floats:
    """A unit vector for each action that is a run, and zeros for the others."""
    actions = scene.roles[role].actions.values()
    ways = np.array([(not each.act and each.direction) or (0, 0) for each in actions], float)
    directions: Floats = ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9)
    return directions


class RunLimits(msgspec.Struct, frozen=True):
    """It reads points that begin with the player's place and end with `pace_features`."""

    still: Annotated[float, Meta(ge=0)]  # m/s
    stand: int
    runs: Annotated[list[int], Meta(min_length=1)]  # in each sector, anticlockwise from -x
    fences: list[tuple[float, float, float, float]]  # most x, y, -x, -y where each action may start

    @classmethod
    def of(cls, scene: Scene, role: str, points: Floats, labels: Integers) -> Self:
        """A run may take a clone up to a line, or as far over it as a run took its teacher."""
        speeds = np.hypot(*points[:, -2:].T)
        moving = speeds[speeds > STANDING_SPEED]
        pace = float(np.median(moving)) if len(moving) else STANDING_SPEED
        size = np.subtract(scene.bounds[2:], scene.bounds[:2])
        strides = (directions_of(scene, role) * pace * _LOOK_AHEAD / size).dot(_OUTWARD.T)
        reached = np.where(strides[labels] > 0, points[:, :2].dot(_OUTWARD.T) + strides[labels], -1)
        lines = np.maximum([1, 1, 0, 0], reached.max(axis=0))
        fences = np.where(strides > 0, lines - strides + 1e-6, _ANYWHERE)
        action_set = ActionSet(scene.roles[role].actions, 1.0)
        middles = (np.arange(_SECTORS) + 0.5) * math.tau / _SECTORS - math.pi
        runs = [action_set.toward(math.cos(angle), math.sin(angle)) for angle in middles]
        return cls(_STILL * pace, action_set.stand, runs, [tuple(row) for row in fences.tolist()])

    def fits(self, actions: int) -> bool:
        return len(self.fences) == actions and {self.stand, *self.runs} <= set(range(actions))

    def under_way(self, points: Floats) -> Integers:
        vx, vy = points[:, -2:].T
        sectors = ((np.arctan2(vy, vx) / math.tau + 0.5) * len(self.runs)).astype(int)
        runs = np.take(self.runs, sectors, mode="wrap")
        return np.where(np.hypot(vx, vy) <= self.still, self.stand, runs)

    def under_way_at(self, point: Sequence[float]) -> int:
        vx, vy, runs = point[-2], point[-1], self.runs
        if math.hypot(vx, vy) <= self.still:
            return self.stand
        return runs[int((math.atan2(vy, vx) / math.tau + 0.5) * len(runs)) % len(runs)]

    def barred(self, points: Floats) -> NDArray[np.bool_]:
        """For each point and action."""
        (right, top, left, bottom), x, y = np.transpose(self.fences), points[:, :1], points[:, 1:2]
        barred: NDArray[np.bool_] = (x > right) | (y > top) | (-x > left) | (-y > bottom)
        return barred
