"""What a player's own place and pace say: which run is under way, and which would leave the field.

Neither is given to the kernel. An SVM that sees its own velocity learns to carry on whatever
happens, and one that is asked beyond its examples does not know that the field ends.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Integers


@dataclass(frozen=True, slots=True)
class RunLimits:
    """It reads points that begin with the player's place and end with its velocity in m/s."""

    still: float  # m/s
    stand: int
    runs: list[int]  # in each sector, anticlockwise from -x
    fences: list[tuple[float, float, float, float]]  # most x, y, -x, -y where each action may start

    def __post_init__(self) -> None:
        if not (self.still >= 0 and self.runs):
            raise ValueError("expected a `still` of 0 or more, and some `runs`")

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
