"""Keeping planted feet still while bodies move over them, for many figures at once."""

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.humanoid import Humanoid, Stance
from touchline.engine.animation.quaternions import Array

# Lengths are for a body of the skeleton's own size.
_CONTACT = 0.012  # m; a lower foot is locked, and a free one is never lower
_LYING = 0.35  # m; with the pelvis below this, feet bear no weight
_TIDY, _STRAINED = 0.09, 0.42  # m from its place at which a foot steps when it can, or at once
_TIDY_TWIST, _MOST_TWIST = 0.45, 0.7  # rad; past the second it pivots on its ball
_MOST_SINK = 0.1  # m that the pelvis gives way before a foot must leave the ground
_SINK, _RISE = 0.9, 0.4  # m/s at which it gives way, and comes back
_STEP_SECONDS, _STEP_HEIGHT = 0.18, 0.07
_EASY_EXTENSION = 0.97  # beyond this a free leg straightens ever more slowly, and never snaps


class FootLock:
    """A foot that lands is pinned by its ball. Once free, it eases back to its animated place."""

    def __init__(self, body: Humanoid, count: int) -> None:
        self._body = body
        self.planted = np.zeros((count, 2), bool)
        self._pins = np.zeros((count, 2, 3))  # world x, y and heading
        self._strayed = np.zeros((count, 2, 3))  # from the animated foot, when last planted
        self._freed = np.ones((count, 2))  # the share of the way back
        self._stepping = np.zeros((count, 2), bool)  # lifted by the lock, not by the animation
        self._sunk = np.zeros(count)

    def forget(self, figures: NDArray[np.bool_]) -> None:
        """For figures that have jumped to another place or time."""
        self.planted[figures] = self._stepping[figures] = False
        self._freed[figures], self._sunk[figures] = 1.0, 0.0

    def hold(self, stance: Stance, roots: Array, still: NDArray[np.bool_], seconds: float) -> Array:
        """Correct a stance in world axes, in place. Returns its legs' spans.

        `roots` are the figures' places on the ground. Those that are `still` tidy their feet.
        """
        body, feet = self._body, stance.points[:, 1:]
        turned = stance.rotations[:, body.ankles]
        axes = quat.to_matrix(turned)
        animated = feet.copy()
        animated[..., :2] += roots[:, None]
        animated[..., 2] = np.arctan2(-axes[..., 0, 1], axes[..., 1, 1])
        heel_drop = body.foot * np.maximum(axes[..., 2, 0], 0.0)
        lift = np.maximum(feet[..., 2] - heel_drop, 0.0)
        down = (lift < _CONTACT) & (stance.points[:, :1, 2] > _LYING)

        self._freed = np.minimum(self._freed + seconds / _STEP_SECONDS, 1.0)
        self._stepping &= self._freed < 1
        easing = self._strayed * (1 - cubic_step(self._freed))[..., None]
        stray = np.where(self.planted[..., None], self._pins - animated, easing)
        twist = quat.wrapped(stray[..., 2])
        stray[..., 2] = np.minimum(np.maximum(twist, -_MOST_TWIST), _MOST_TWIST)
        feet[..., :2] += stray[..., :2]
        stance.rotations[:, body.ankles] = quat.multiply(quat.about(quat.Z, stray[..., 2]), turned)
        feet[..., 2] = heel_drop + lift * ~down
        spans = body.leg_spans(stance)
        shortfall = body.shortfall(spans)

        down &= ~self._stepping
        lowest = np.minimum(self._sunk + _SINK * seconds, _MOST_SINK)
        beyond = shortfall > lowest[:, None]
        needed = (shortfall * down).max(axis=1)
        down &= self.planted | ~beyond  # a landing foot waits for the pelvis to come down
        steps = down & (beyond | self._strays(stray, still))
        restarted = self.planted | down
        self._strayed = np.where(restarted[..., None], stray, self._strayed)
        self._freed[restarted] = 0.0
        self._stepping |= steps
        self.planted = down & ~steps
        self._pins = animated + stray

        arc = _STEP_HEIGHT * np.sin(np.pi * self._freed) * self._stepping
        arc = np.maximum(arc, _CONTACT) * ~self.planted
        raised = np.maximum(arc - (feet[..., 2] - heel_drop), 0.0)
        self._sunk = np.maximum(np.minimum(needed, lowest), self._sunk - _RISE * seconds)
        feet[..., 2] += raised
        stance.points[:, 0, 2] -= self._sunk
        spans[..., 2] += raised + self._sunk[:, None]
        return np.where(self.planted[..., None], spans, self._softened(spans))

    def _strays(self, stray: Array, still: NDArray[np.bool_]) -> NDArray[np.bool_]:
        distance = np.hypot(stray[..., 0], stray[..., 1])
        untidy = np.maximum(distance / _TIDY, np.abs(stray[..., 2]) / _TIDY_TWIST)
        worse = untidy.argmax(axis=1)[:, None] == (0, 1)
        at_leisure = still[:, None] & self.planted[:, ::-1] & worse & (untidy > 1)
        steps: NDArray[np.bool_] = at_leisure | (distance > _STRAINED)
        return steps

    def _softened(self, spans: Array) -> Array:
        extension = quat.length(spans) / (self._body.thigh + self._body.shin)
        room = 0.999 - _EASY_EXTENSION
        over = np.maximum(extension - _EASY_EXTENSION, 0.0)
        return spans * (1 - (over - room * np.tanh(over / room)) / np.maximum(extension, 1e-9))
