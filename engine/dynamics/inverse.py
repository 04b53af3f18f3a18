"""Inverse dynamics: the torques that give the jointed figure the accelerations that it wants.

The model is simpler than the figure. The trunk, head and arms are one rigid body, and each foot is
a weight at its ankle. The tracking's feedback makes up the difference.
"""

import math
from dataclasses import dataclass

from touchline.engine.dynamics.figure import HIP_LIMIT, SHIN, THIGH, Side
from touchline.engine.dynamics.jointed_gains import JointedGains
from touchline.engine.dynamics.rig import GRAVITY, WEIGHT, clamp

# Each as mass in kg, first moment in kg·m and moment of inertia in kg·m², about its upper joint.
_TRUNK_MASS, _TRUNK_MOMENT, _TRUNK_INERTIA = 66.0, 21.1, 10.5
# A bone's first moment is given as the kg at its far end that would have the same.
_UPPER_MASS, _UPPER_WEIGHTING, _UPPER_INERTIA = 10.0, 5.0, 0.64
_LOWER_MASS, _LOWER_WEIGHTING, _LOWER_INERTIA = 7.0, 4.5, 0.7

_STRAIGHTEST = -0.12  # rad; a knee that is down is kept from locking
_GUARD = 28.0  # 1/s at which it is slowed as it nears that
_SURGE = 89.0  # kg; the push along the ground that the hip needs for each m/s²


@dataclass(slots=True)
class LimbTarget:
    """A leg that bears `load` keeps its ankle still. Any other turns as its accelerations say."""

    side: Side
    load: float = 0.0  # its share of the push on the ground
    lever: float = 0.0  # m from the hip forward to where it pushes
    lift: float = 0.0  # m/s² at which its ankle rises, with the heel
    thigh_acceleration: float = 0.0  # rad/s², against the vertical
    shin_acceleration: float = 0.0
    hip_torque: float = 0.0  # N·m
    knee_torque: float = 0.0
    along: float = 0.0  # N that the ground gives back, forward
    push: float = 0.0  # and upward
    thigh: float = 0.0  # rad against the vertical, as last measured
    shin: float = 0.0
    thigh_spin: float = 0.0
    shin_spin: float = 0.0
    # From the hip to the knee and from the knee to the ankle, and the squares of their spins.
    _bones: tuple[float, float, float, float, float, float] = (0.0,) * 6

    def measure(self, thigh: float, upper: float, shin: float, lower: float) -> None:
        """Given the thigh's angle and spin, and the shin's."""
        self.thigh, self.shin = thigh, shin
        self.thigh_spin, self.shin_spin = upper, lower
        ux, uy = THIGH * math.sin(thigh), -THIGH * math.cos(thigh)
        wx, wy = SHIN * math.sin(shin), -SHIN * math.cos(shin)
        self._bones = ux, uy, wx, wy, upper * upper, lower * lower

    def follow(self, ax: float, ay: float) -> float:
        """Stay planted under a hip that accelerates so. Returns what of `ay` is out of reach."""
        ux, uy, wx, wy, upper, lower = self._bones
        bx, by = ux * upper + wx * lower - ax, uy * upper + wy * lower - ay + self.lift
        x, y = ux + wx, uy + wy
        bend = ux * wy - uy * wx
        bend = bend if bend < -0.03 else -0.03
        wanted = -(bx * x + by * y) / bend
        room, opening = _STRAIGHTEST - self.shin + self.thigh, self.shin_spin - self.thigh_spin
        most = _GUARD * (_GUARD * room - 2.0 * opening)
        knee = wanted if wanted < most else most
        thigh = (by * x - bx * y - knee * (wx * x + wy * y)) / (x * x + y * y)
        self.thigh_acceleration, self.shin_acceleration = thigh, thigh + knee
        return (wanted - knee) * bend / (y if y < -0.3 else -0.3)

    def carry(self, ax: float, ay: float) -> tuple[float, float]:
        """Set the torques that would move it in the air. Returns the force that it needs."""
        ux, uy, wx, wy, upper, lower = self._bones
        thigh, shin = self.thigh_acceleration, self.shin_acceleration
        ay += GRAVITY
        kx, ky = -uy * thigh - ux * upper, ux * thigh - uy * upper  # the knee, from the hip
        high, low = _UPPER_WEIGHTING, _LOWER_WEIGHTING
        fx = _LOWER_MASS * (ax + kx) - low * (wy * shin + wx * lower)
        fy = _LOWER_MASS * (ay + ky) + low * (wx * shin - wy * lower)
        self.knee_torque = knee = _LOWER_INERTIA * shin + low * (wx * (ay + ky) - wy * (ax + kx))
        self.hip_torque = (
            knee + ux * fy - uy * fx + _UPPER_INERTIA * thigh + high * (ux * ay - uy * ax)
        )
        return fx + _UPPER_MASS * ax + high * kx, fy + _UPPER_MASS * ay + high * ky

    def press(self, along: float, push: float, height: float) -> None:
        """Add the torques that bear this force from the ground."""
        ux, uy, _, _, _, _ = self._bones
        self.along, self.push = along, push
        self.hip_torque -= self.lever * push + height * along
        self.knee_torque -= (self.lever - ux) * push + (height + uy) * along
        # A knee that counted on more than the hip can give would fold.
        if abs(self.hip_torque) > HIP_LIMIT:
            excess = self.hip_torque - math.copysign(HIP_LIMIT, self.hip_torque)
            self.hip_torque -= excess
            self.knee_torque -= excess * (height + uy) / height


def solve(
    legs: tuple[LimbTarget, LimbTarget],
    trunk: tuple[float, float, float],
    height: float,
    ay: float,
    gains: JointedGains,
) -> None:
    """Set each leg's torques, given the trunk's angle, spin and acceleration and the hip's `ay`.

    The forward acceleration is not free: it is the one at which the ground's push has no moment
    left over. Where that would need more grip than there is, it presses harder, and
    beyond that the trunk gives way.
    """
    first, second = legs
    if not (first.load or second.load):
        first.carry(0.0, -GRAVITY)
        second.carry(0.0, -GRAVITY)
        return
    angle, spin, turning = trunk
    cx, cy = -_TRUNK_MOMENT * math.sin(angle), _TRUNK_MOMENT * math.cos(angle)
    lever = first.load * first.lever + second.load * second.lever
    ax = -lever * (GRAVITY + ay) / height
    main, other = legs if first.load >= second.load else (second, first)
    if beyond := main.follow(ax, ay):
        ay = max(-GRAVITY, ay - gains.yielding * beyond)
        main.follow(ax, ay)
    if other.load:
        other.follow(ax, ay)
    (first_x, first_y), (second_x, second_y) = first.carry(ax, ay), second.carry(ax, ay)
    ay += GRAVITY
    fx = _TRUNK_MASS * ax - cy * turning - cx * spin * spin + first_x + second_x
    fy = _TRUNK_MASS * ay + cx * turning - cy * spin * spin + first_y + second_y
    moment = _TRUNK_INERTIA * turning + cx * ay - cy * ax + first.hip_torque + second.hip_torque
    # One step of Newton's method will do, on an equation that is all but linear.
    along = fx + _SURGE * (moment - lever * fy - height * fx) / (12.0 + _SURGE * height)
    gripping = clamp(abs(along) / gains.traction, 0.0, gains.hardest_grip * WEIGHT)
    fy = max(fy, gains.least_push * WEIGHT, gripping)
    along = clamp(along, -gains.traction * fy, gains.traction * fy)
    for leg in legs:
        if leg.load:
            # Each pushes toward the hip, as far as it can: between two feet, that cancels out.
            toward = (lever - leg.lever) * fy / height
            leg.press(leg.load * (along + toward), leg.load * fy, height)
