"""The walking model: one gait, continuous from standing through walking to sprinting.

Everything depends on the pace, v / sqrt(g L) for a hip height L, so any size of body moves alike
at the same pace. A cycle is two steps. Its phase is 0 when the left foot is in mid-stance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.humanoid import SIDES, Humanoid, Stance
from touchline.engine.animation.keyframes import TOE_OUT
from touchline.engine.animation.quaternions import Array

GRAVITY = 9.81  # m/s²
FASTEST_PACE = 3.4  # a sprinter's 10 m/s

_STRIDE = 2.35  # leg lengths at a pace of 1; stride grows as the square root of pace
_SLOWEST_CYCLE = 5.0  # in units of sqrt(L / g); slower than this, steps shorten instead
_PACES = np.array([0.0, 0.12, 0.42, 0.62, 0.85, 1.1, 2.0, FASTEST_PACE])


class GaitShape(NamedTuple):
    """How the body moves at each row's pace. Angles are in rad and lengths in leg lengths."""

    duty: Array  # the share of a cycle for which a foot is down; below a half there is flight
    ahead: Array  # the share of the stance in which the ankle is ahead of the hip
    strike_knee: Array
    middle_knee: Array
    strike_pitch: Array  # of the foot; toes down is positive
    heel_off: Array  # the share of the stance after which the heel rises
    push_pitch: Array
    trail_pitch: Array  # added early in the swing
    lift: Array
    width: Array  # of each foot from the centre line
    sway: Array
    twist: Array  # of the pelvis
    lean: Array
    arm_swing: Array
    elbow: Array
    running: Array  # from 0 to 1


# fmt: off
_STYLES = np.array([
    # stand slow  walk  brisk jog   run   fast  sprint
    [0.72, 0.64, 0.57, 0.53, 0.40, 0.33, 0.24, 0.19],
    [0.45, 0.43, 0.40, 0.39, 0.34, 0.33, 0.32, 0.32],
    [0.16, 0.18, 0.23, 0.25, 0.30, 0.36, 0.42, 0.45],
    [0.16, 0.27, 0.38, 0.45, 0.66, 0.76, 0.82, 0.82],
    [0.00, -0.12, -0.28, -0.30, -0.14, -0.06, 0.10, 0.20],
    [0.70, 0.70, 0.68, 0.60, 0.42, 0.42, 0.42, 0.42],
    [0.00, 0.30, 0.58, 0.80, 0.95, 0.95, 1.00, 1.00],
    [0.00, 0.25, 0.46, 0.46, 0.50, 0.70, 1.00, 1.10],
    [0.00, 0.05, 0.07, 0.08, 0.17, 0.27, 0.42, 0.50],
    [0.13, 0.11, 0.085, 0.08, 0.07, 0.065, 0.06, 0.06],
    [0.00, 0.03, 0.022, 0.018, 0.012, 0.01, 0.005, 0.005],
    [0.00, 0.04, 0.09, 0.13, 0.10, 0.11, 0.14, 0.16],
    [0.00, 0.01, 0.03, 0.05, 0.08, 0.10, 0.15, 0.20],
    [0.00, 0.12, 0.32, 0.45, 0.55, 0.70, 1.00, 1.15],
    [0.20, 0.25, 0.35, 0.60, 1.35, 1.50, 1.55, 1.55],
    [0.00, 0.00, 0.00, 0.10, 0.90, 1.00, 1.00, 1.00],
])
# fmt: on
_HALF_CYCLE = np.array([0.0, 0.5])


@dataclass(frozen=True, slots=True)
class Gait:
    """One row for each speed."""

    stride: Array  # leg lengths that a cycle covers
    frequency: Array  # cycles a second
    style: GaitShape

    @classmethod
    def at(cls, speeds: Array, legs: Array | float) -> "Gait":
        """For speeds in m/s and hip heights in m."""
        beat = np.sqrt(legs / GRAVITY)
        pace = speeds * beat / legs
        stride = np.minimum(
            _STRIDE * np.sqrt(np.minimum(pace, FASTEST_PACE)), _SLOWEST_CYCLE * pace
        )
        frequency = np.maximum(pace / np.maximum(stride, 1e-9), 1 / _SLOWEST_CYCLE) / beat
        place = np.interp(pace, _PACES, np.arange(len(_PACES)))
        lower = np.minimum(place.astype(int), len(_PACES) - 2)
        rows = _STYLES[:, lower] + (_STYLES[:, lower + 1] - _STYLES[:, lower]) * (place - lower)
        return cls(stride, frequency, GaitShape(*rows[..., None]))

    def footing(self, phases: Array) -> tuple[Array, Array, Array]:
        """For each foot: the landings so far, and the shares of its stance and its swing done."""
        duty = self.style.duty
        landings, since = np.divmod(phases[:, None] - _HALF_CYCLE + duty / 2, 1.0)
        return landings, np.minimum(since / duty, 1.0), np.maximum((since - duty) / (1 - duty), 0.0)

    def progress(self, swung: Array) -> Array:
        """The share of the way to its next print that a swinging foot has come."""
        eased = cubic_step(swung)
        return eased + 0.4 * self.style.running * (swung - eased)

    def stance(self, body: Humanoid, phases: Array, course: Array | None = None) -> Stance:
        """In the figure's own frame. `course` is its unit direction of travel there: (rows, 2)."""
        style, stride = self.style, self.stride[:, None] * body.leg
        course = np.tile([1.0, 0.0], (len(phases), 1)) if course is None else course
        forward = course[:, :1]
        _, stood, swung = self.footing(phases)
        cycle = 2 * np.pi * phases[:, None]

        travel = style.duty * stride
        along = travel * (style.ahead - stood) + stride * self.progress(swung)
        along -= (stride - travel) * swung
        pitch = style.strike_pitch * (1 - cubic_step(stood / 0.2))
        pitch += (
            style.push_pitch * np.maximum((stood - style.heel_off) / (1 - style.heel_off), 0.0) ** 2
        )
        pitch += (style.strike_pitch - style.push_pitch) * cubic_step((swung - 0.1) / 0.85)
        pitch += style.trail_pitch * np.sin(np.pi * swung**0.6) ** 2
        pitch *= 0.65 + 0.35 * forward  # going backward or sideways, feet stay flatter

        points = np.zeros((len(phases), 3, 3), order="F")
        points[:, 1:, 0] = along * forward + body.ball[0, 0]
        points[:, 1:, 1] = along * course[:, 1:] + style.width * body.leg * SIDES
        points[:, 1:, 2] = style.lift * body.leg * np.sin(np.pi * swung**0.9)
        points[:, 1:, 2] += body.foot * np.maximum(-np.sin(pitch), 0.0)  # on the heel
        points[:, :1, 1] = style.sway * body.leg * np.cos(cycle)
        points[:, :1, 2] = self._pelvis_height(body, travel, cycle)

        turns = self._upper_body(body, cycle, forward)
        rotations = quat.from_vector(turns)
        outward = quat.about(quat.Z, TOE_OUT * SIDES)
        rotations[:, body.ankles] = quat.multiply(outward, quat.about(quat.Y, pitch))
        return Stance(rotations, points)

    def _pelvis_height(self, body: Humanoid, travel: Array, cycle: Array) -> Array:
        """A wave through the heights that give the knee its angles at landing and mid-stance."""
        style = self.style
        reach = body.thigh + body.shin
        standing = body.skeleton.offsets[0, 2] - reach
        middle = reach * np.cos(style.middle_knee / 2)
        slant = (reach * np.cos(style.strike_knee / 2)) ** 2 - (style.ahead * travel) ** 2
        landing = np.sqrt(np.maximum(slant, 0.0)) + body.foot * 0.3 * np.abs(style.strike_pitch)
        wave = (middle - landing) / (1 - np.cos(2 * np.pi * style.duty))
        height: Array = standing + middle + wave * (np.cos(2 * cycle) - 1)
        return height

    def _upper_body(self, body: Humanoid, cycle: Array, forward: Array) -> Array:
        style = self.style
        turns = np.zeros((len(cycle), len(body.skeleton), 3), order="F")
        swing = np.sin(cycle + 0.35 * style.running) * forward  # 1 with the right leg ahead
        twist, drop = style.twist * swing, 0.5 * style.twist * np.cos(cycle)
        lean = style.lean * forward
        turns[:, 0] = np.hstack([drop, lean, twist])
        turns[:, body.spine] = np.hstack([-drop, 0.3 * lean, -twist])
        turns[:, body.chest, 2:] = -twist * (0.5 + style.running)
        turns[:, body.head] = np.hstack([0 * drop, -lean, twist * (0.5 + style.running)])
        arms = style.arm_swing * swing * SIDES
        turns[:, body.shoulders, 0] = (0.1 + 0.1 * style.running) * SIDES
        turns[:, body.shoulders, 1] = 0.06 + 0.2 * style.running - arms
        turns[:, body.shoulders, 2] = -0.2 * style.running * SIDES
        turns[:, body.elbows, 1] = -style.elbow - 0.35 * arms
        return turns
