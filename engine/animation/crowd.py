"""Posing every figure of one skeleton together: sample, blend, lean, reach, lock the feet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.foot_lock import FootLock
from touchline.engine.animation.gait import Gait
from touchline.engine.animation.humanoid import Stance
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.reaching import Goals
from touchline.engine.animation.sampled_clips import BLANK, SampledClips

_LEAN = 0.13  # rad at full stick
_LEAN_LAG, _GAIT_LAG, _TURN_LAG = 0.05, 0.07, 0.06  # s
_SHARPEST = 30.0  # m/s² at which the gait follows a change of velocity
_TURN_BACK = 8.0  # rad/s at which a figure faces its body's way again after a cue
_SHARPEST_SPIN = 350.0  # rad/s²; a body can spin at once, and would fling its figure's arms
_WALKING = 0.5  # m/s by which the idle clip has given way to the gait
_SETTING_OFF = 0.18  # s that this takes at the least
_STILL = 0.15  # m/s
_FIRST_STEP = 0.3  # the phase from which a standing figure sets off: the left heel is lifting
_COAST = 0.05  # s for which a pose keeps moving once its clip has been left
_JUMP = 60.0  # m/s that means a figure has been put somewhere else


class FigureStates(NamedTuple):
    """What each figure is doing now. Vectors are in world axes, with one row a figure."""

    places: Array  # m
    velocities: Array  # m/s
    sticks: Array  # the velocity asked for, as a share of the top speed
    headings: Array
    facings: Array  # the headings that cues ask for instead; NaN where there is none
    clips: NDArray[np.int_]  # in `SampledClips`; `BLANK` to stand or travel
    restarts: NDArray[np.bool_]  # play the clip from its start, even if it is the same one


class Crowd:
    """`idle` and `travel` are each figure's clips in `sampled`, and `stoop` is everyone's.

    Its results are arrays that are rewritten in place, so views of them stay current.
    """

    def __init__(
        self,
        sampled: SampledClips,
        scales: Array,
        idle: NDArray[np.int_],
        travel: NDArray[np.int_],
        stoop: int,
    ) -> None:
        body, count = sampled.body, len(scales)
        self._sampled, self._body, self._scales = sampled, body, scales
        self._idle, self._travel, self._stoop = idle, travel, np.full(count, stoop)
        self._lock = FootLock(body, count)
        self.goals = Goals(count)
        self.rotations = np.zeros((count, len(body.skeleton), 4))
        self.joints = np.zeros((count, len(body.skeleton), 3))
        self.limbs = np.zeros((count, len(body.flesh_joints), 9), np.float32)
        self.palms = np.zeros((count, 2, 3))
        self.planted = np.zeros((count, 2), bool)

        self._places = np.full((count, 2), np.inf)
        self._velocities, self._leans = np.zeros((2, count, 2))
        self._turns, self._phases, self._travelled, self._played = np.zeros((4, count))
        self._headings, self._moving, self._faced, self._spins = np.zeros((4, count))
        self._idled: Array = 0.77 * np.arange(float(count))  # s; so nobody breathes in step
        self._clips = np.full(count, BLANK)
        self._fades = np.ones(count)  # s that the latest change of clip takes
        self._fading = np.zeros(count, bool)
        self._interval = 1.0  # s from the pose before to the one on show
        self._shown, self._before, self._left, self._drift = (
            sampled.at(self._clips, self._played) for _ in range(4)
        )

    def carry_on_from(self, earlier: "Crowd", rows: list[int]) -> None:
        """Its first figures are these of an earlier crowd, and keep their stride."""
        _copy_rows(earlier, self, np.array(rows, int))
        self._interval = earlier._interval

    def pose(self, states: FigureStates, seconds: float, *, afresh: bool = False) -> None:
        """Advance by a tick or a few. `afresh` says that it does not follow on from the last."""
        body, goals = self._body, self.goals
        fresh = afresh | (np.abs(states.places - self._places).max(axis=1) > _JUMP * seconds)
        self._places = states.places
        self._follow(states, fresh, seconds)
        speeds = np.hypot(*self._velocities.T)
        headings = self._face(states.headings + self._turns, fresh, seconds)

        goals.advance(seconds)
        stance = self._stance_at(states, speeds, headings, seconds)
        if hands := goals.shares[:, :2].any():
            upright = 1 - self._sampled.held_points[self._clips, 0]
            stance = self._sampled.over(stance, self._stoop, self._played, goals.stoop() * upright)
        stance = self._blended(stance, fresh, seconds)
        stance = self._in_world_axes(stance, headings)
        if goals.shares[:, 2:].any():
            goals.move_feet(body, stance)
        if hands:
            goals.lunge(body, stance, seconds)
        roots = states.places / self._scales[:, None]
        spans = self._lock.hold(stance, roots, speeds < _STILL, seconds)
        rotations = body.solved(stance, spans)
        if hands:
            goals.move_hands(body, rotations, stance.points[:, 0], seconds)
        self._publish(rotations, stance.points[:, 0])

    def _follow(self, states: FigureStates, fresh: NDArray[np.bool_], seconds: float) -> None:
        """Ease toward what the body does: it can reverse in a few ticks, and legs cannot."""
        if fresh.any():
            self._lock.forget(fresh)
            self.goals.settle(fresh)

        def share(lag: float) -> Array:
            return np.where(fresh, 1.0, 1 - np.exp(-seconds / lag))[:, None]

        change = (states.velocities - self._velocities) * share(_GAIT_LAG)
        allowed = _SHARPEST * seconds / np.maximum(quat.length(change), 1e-9)
        self._velocities += change * np.where(fresh[:, None], 1.0, np.minimum(allowed, 1.0))
        walking = np.minimum(np.hypot(*self._velocities.T) / _WALKING, 1.0)
        most = np.where(fresh, 1.0, seconds / _SETTING_OFF)
        self._moving += np.minimum(np.maximum(walking - self._moving, -most), most)
        acting = self._sampled.held_points[states.clips, :1]
        self._leans += (_LEAN * states.sticks * (1 - acting) - self._leans) * share(_LEAN_LAG)
        # A cued figure keeps its facing however its body turns; a diver must not spin with it.
        cued = ~np.isnan(states.facings)
        self._turns -= (states.headings - self._headings) * cued
        self._headings = states.headings
        wanted = np.where(cued, states.facings - states.headings, 0.0)
        gap = quat.wrapped(wanted - self._turns)
        most = np.where(cued | fresh, np.pi, _TURN_BACK * seconds)
        self._turns += np.minimum(np.maximum(gap * share(_TURN_LAG)[:, 0], -most), most)

    def _face(self, headings: Array, fresh: NDArray[np.bool_], seconds: float) -> Array:
        """Turn to these headings as fast as allows for stopping at them."""
        gap = quat.wrapped(headings - self._faced)
        most = _SHARPEST_SPIN * seconds
        stoppable = np.sqrt(2 * _SHARPEST_SPIN * np.abs(gap) + most**2 / 4) - most / 2
        change = np.copysign(np.minimum(np.abs(gap) / seconds, stoppable), gap) - self._spins
        self._spins = (self._spins + np.minimum(np.maximum(change, -most), most)) * ~fresh
        self._faced = np.where(fresh, headings, self._faced + self._spins * seconds)
        return self._faced

    def _stance_at(
        self, states: FigureStates, speeds: Array, headings: Array, seconds: float
    ) -> Stance:
        sampled, body = self._sampled, self._body
        changed = states.restarts | (states.clips != self._clips)
        if changed.any():
            self._leave(changed)
            self._fades[changed] = sampled.fades[states.clips[changed]]
        self._clips = states.clips
        self._played += seconds
        self._idled += seconds

        gait = Gait.at(speeds, body.leg * self._scales)
        self._phases = np.where(speeds < 0.01, _FIRST_STEP, self._phases + gait.frequency * seconds)
        bearing = np.arctan2(self._velocities[:, 1], self._velocities[:, 0]) - headings
        stance = gait.stance(body, self._phases, np.stack([np.cos(bearing), np.sin(bearing)], 1))
        moving = cubic_step(self._moving)
        if self._travel.any():
            natural = sampled.speeds[self._travel] * self._scales
            self._travelled += seconds * np.where(natural > _STILL, speeds / (natural + 1e-9), 1)
            stance = sampled.over(stance, self._travel, self._travelled, moving)
        if moving.min() < 1:
            stance = sampled.over(stance, self._idle, self._idled, 1 - moving)
        if self._clips.any():
            stance = sampled.over(stance, self._clips, self._played, np.ones(len(speeds)))
        return stance

    def _leave(self, changed: NDArray[np.bool_]) -> None:
        """Keep the pose on show and its velocity, to blend from."""
        shown, before = self._shown, self._before
        signs = np.copysign(1.0, quat.dot(shown.rotations, before.rotations))
        self._left.rotations[changed] = shown.rotations[changed]
        self._left.points[changed] = shown.points[changed]
        turned = (shown.rotations - signs * before.rotations)[changed]
        self._drift.rotations[changed] = turned / self._interval
        self._drift.points[changed] = (shown.points - before.points)[changed] / self._interval
        self._played[changed] = 0.0
        self._fading |= changed

    def _blended(self, stance: Stance, fresh: NDArray[np.bool_], seconds: float) -> Stance:
        """The cubic step from the pose that was left, coasting to rest, to the new clip."""
        self._fading &= ~fresh & (self._played < self._fades)
        if self._fading.any():
            coasted = (_COAST * (1 - np.exp(-self._played / _COAST)))[:, None, None]
            coasting = Stance(
                quat.unit(self._left.rotations + self._drift.rotations * coasted),
                self._left.points + self._drift.points * coasted,
            )
            remaining = (self._fading * (1 - cubic_step(self._played / self._fades)))[:, None]
            stance = stance.mixed(coasting, remaining, remaining)
        self._before, self._shown = self._shown, stance
        self._before.rotations[fresh] = stance.rotations[fresh]
        self._before.points[fresh] = stance.points[fresh]
        self._interval = seconds
        return stance

    def _in_world_axes(self, stance: Stance, headings: Array) -> Stance:
        body, turn = self._body, quat.about(quat.Z, headings)
        rotations = stance.rotations.copy("F")
        lean = quat.from_vector(self._leans @ np.array([[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]))
        rotations[:, 0] = quat.multiply(quat.multiply(lean, turn), rotations[:, 0])
        rotations[:, body.ankles] = quat.multiply(turn[:, None], rotations[:, body.ankles])
        return Stance(rotations, quat.rotate(turn[:, None], stance.points))

    def _publish(self, rotations: Array, pelvis: Array) -> None:
        body, scales = self._body, self._scales[:, None, None]
        turned, placed = body.placed(rotations, pelvis)
        palms = placed[:, body.wrists] - body.palm * quat.to_matrix(turned[:, body.wrists])[..., 2]
        self.rotations[:], self.joints[:] = rotations, placed * scales
        self.palms[:], self.planted[:] = palms * scales, self._lock.planted
        self.limbs[:] = body.limbs(turned, placed, self._scales)


def _copy_rows(source: object, target: object, rows: NDArray[np.int_]) -> None:
    """Every array that a crowd holds, itself or in these parts, has one row a figure."""
    if isinstance(source, np.ndarray) and isinstance(target, np.ndarray):
        target[: len(rows)] = source[rows]
    elif isinstance(source, Crowd | FootLock | Goals | Stance):
        for name in getattr(source, "__slots__", None) or vars(source):
            _copy_rows(getattr(source, name), getattr(target, name), rows)
