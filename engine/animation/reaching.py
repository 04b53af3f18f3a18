"""Taking the hands and feet of many figures to their goals."""

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.humanoid import Humanoid, Stance
from touchline.engine.animation.ik import fold_limbs
from touchline.engine.animation.quaternions import Array

_MOST_LUNGE = 0.4  # m that the pelvis shifts toward a goal beyond the arm
_CLEARANCE = 0.8  # how widely a hand swings out in front of the chest on its way
_LUNGE_LAG = 0.03  # s
_FASTEST = 8.0  # m/s at which a hand or foot follows its goal
_FASTEST_SWIVEL = 12.0  # rad/s at which an elbow goes round the line from shoulder to palm
_LOWEST_PALM = 0.02  # m
_STOOP_FROM, _STOOP_TO = 0.9, 0.25  # m; the heights of a goal for no stoop, and for all of it


class Goals:
    """For each figure: left hand, right hand, left foot, right foot.

    Points are in world axes from the figure's root, for a body of the skeleton's own size.
    """

    def __init__(self, count: int) -> None:
        self.asked = np.zeros((count, 4, 3))
        self.points = np.zeros((count, 4, 3))  # following those asked for, which may jump
        self._lunges = np.zeros((count, 3))
        self._hinges = np.zeros((count, 2, 3))  # of the elbows last tick; zero with no goal
        self.wanted = np.zeros((count, 4), bool)
        self.seconds = np.ones((count, 4))
        self.shares = np.zeros((count, 4))
        self._progress = np.zeros((count, 4))

    def advance(self, seconds: float) -> None:
        gap = self.asked - self.points
        step = np.minimum(_FASTEST * seconds / np.maximum(quat.length(gap), 1e-9), 1.0)
        self.points += gap * np.where(self._progress[..., None] > 0, step, 1.0)
        self._lunges[~self.shares[:, :2].any(axis=1)] = 0.0
        self._hinges[self.shares[:, :2] == 0] = 0.0
        change = np.where(self.wanted, seconds, -seconds) / np.maximum(self.seconds, 1e-6)
        self._progress = np.minimum(np.maximum(self._progress + change, 0.0), 1.0)
        self.shares = cubic_step(self._progress)

    def settle(self, figures: NDArray[np.bool_]) -> None:
        self._progress[figures], self.points[figures] = self.wanted[figures], self.asked[figures]
        self._hinges[figures] = 0.0

    def stoop(self) -> Array:
        """From 0 to 1: how far each figure must bend for its hands to get low enough."""
        depth = cubic_step((_STOOP_FROM - self.points[:, :2, 2]) / (_STOOP_FROM - _STOOP_TO))
        stoop: Array = (depth * self.shares[:, :2]).max(axis=1)
        return stoop

    def move_feet(self, body: Humanoid, stance: Stance) -> None:
        feet = stance.points[:, 1:]
        feet += (self.points[:, 2:] - body.sole * quat.Z - feet) * self.shares[:, 2:, None]

    def lunge(self, body: Humanoid, stance: Stance, seconds: float) -> None:
        """Shift the pelvis by as much as the further hand would fall short."""
        rows = np.flatnonzero(self.shares[:, :2].any(axis=1))
        _, placed = body.placed(stance.rotations[rows], stance.points[rows, 0])
        spans = self.points[rows, :2] - placed[:, body.shoulders]
        short = quat.length(spans) - 0.97 * (body.upper_arm + body.forearm + body.palm)
        shifts = np.clip(short, 0, _MOST_LUNGE) * self.shares[rows, :2, None]
        mean = (quat.unit(spans) * shifts**2).sum(axis=1) / np.maximum(shifts.sum(axis=1), 1e-9)
        mean[:, 2] = np.minimum(mean[:, 2], 0.0)  # nobody floats up to a high goal
        self._lunges[rows] += (mean - self._lunges[rows]) * (1 - np.exp(-seconds / _LUNGE_LAG))
        stance.points[:, 0] += self._lunges

    def move_hands(self, body: Humanoid, rotations: Array, pelvis: Array, seconds: float) -> None:
        rows = np.flatnonzero(self.shares[:, :2].any(axis=1))
        local, shares = rotations[rows], self.shares[rows, :2]
        turned, placed = body.placed(local, pelvis[rows])
        lower, shares = body.forearm + body.palm, shares[..., None]
        # Easing the palm along, not the joints, cannot flip an arm however far the goal is.
        upper_axes, lower_axes = (
            quat.to_matrix(turned[:, j]) for j in (body.shoulders, body.elbows)
        )
        now = -body.upper_arm * upper_axes[..., 2] - lower * lower_axes[..., 2]
        goal = self.points[rows, :2] - placed[:, body.shoulders]
        goal *= np.minimum((body.upper_arm + lower) / np.maximum(quat.length(goal), 1e-9), 1.0)
        chest = turned[:, [body.chest]]
        clear = _CLEARANCE * quat.length(goal - now) * quat.rotate(chest, quat.X)
        spans = now + (goal - now + clear * (1 - shares)) * shares
        sunk = np.maximum(_LOWEST_PALM - (placed[:, body.shoulders] + spans)[..., 2], 0.0)
        spans[..., 2] += sunk * (shares[..., 0] > 0)
        hinges = quat.rotate(quat.between(now, spans), upper_axes[..., 1])
        most = _FASTEST_SWIVEL * seconds / np.maximum(shares, 1e-6)
        hinges = self._hinges[rows] = _swivelled(self._hinges[rows], hinges, spans, most)
        upper, elbows = fold_limbs(spans, hinges, body.upper_arm, lower, body.fullest_elbow)
        local[:, body.shoulders], local[:, body.elbows] = quat.relative(chest, upper), elbows
        local[:, body.wrists] = quat.mix(local[:, body.wrists], quat.IDENTITY, shares[..., 0])
        rotations[rows] = local


def _swivelled(before: Array, wanted: Array, spans: Array, most: Array) -> Array:
    """Hinges that have turned about `spans` toward those `wanted`, by `most` radians at most.

    The wanted hinge whirls round when a clip points an arm straight away from its goal.
    """
    axes = quat.unit(spans)
    across = quat.cross(axes, wanted)
    behind = np.arctan2(quat.dot(before, across), quat.dot(before, wanted))
    behind *= before.any(axis=-1, keepdims=True)
    left = behind - np.clip(behind, -most, most)
    hinges: Array = wanted * np.cos(left) + across * np.sin(left)
    return hinges
