"""One of the jointed figure's legs: each tick it either reaches for a place or bears weight."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import itemgetter

from touchline.engine.dynamics import inverse
from touchline.engine.dynamics.figure import ANKLE_HEIGHT, FOOT_CENTRE, HEEL, PAD, SHIN, THIGH, TOE
from touchline.engine.dynamics.jointed_gains import JointedGains
from touchline.engine.dynamics.rig import SPIN, WEIGHT, X, Y, clamp
from touchline.engine.schedule import TICK

REACH = THIGH + SHIN  # m

_SOLE = ANKLE_HEIGHT - PAD  # m from the ankle down to the centres of the heel and the toe
_TOE_REACH, _TOE_DIP = math.hypot(TOE, _SOLE), math.atan2(_SOLE, TOE)
_TOE_CLEAR = PAD + 0.015  # m
_TOUCHING = 0.006  # m
_FLAT = 0.04  # rad
_ROLLING = 15.0  # 1/s at which a foot that is down closes on its angle
_ANKLE_DAMPING = 3.0  # N·m·s/rad, in the air
_SOFTNESS = 0.035  # rad²; see `_fold`


@dataclass(slots=True)
class Leg(inverse.LimbTarget):
    foot: float = 0.0  # rad against the level
    foot_spin: float = 0.0
    x: float = 0.0  # of the ankle
    y: float = 0.0
    print_x: float = 0.0  # where it last touched the ground
    touching: bool = True
    swinging: bool = False
    kicking: bool = False
    astray_x: float = 0.0  # from the clip's ankle when it lifted; this fades
    astray_y: float = 0.0
    _ankle_torque: float = 0.0  # N·m, besides that which bears the push
    _rolling: float = 0.0  # rad/s that it should have, while it is down
    _spins: tuple[float, float] | None = None  # that the thigh and the shin were last to have
    _read: Callable[[tuple[float, ...]], tuple[float, ...]] = field(init=False)

    def __post_init__(self) -> None:
        thigh, shin, foot = self.side.thigh, self.side.shin, self.side.foot
        places = thigh, thigh + SPIN, shin, shin + SPIN, foot, foot + X, foot + Y, foot + SPIN
        self._read = itemgetter(*places)

    def read_state(self, state: tuple[float, ...]) -> None:
        thigh, upper, shin, lower, foot, x, y, spin = self._read(state)
        self.foot, self.foot_spin = foot, spin
        sin, cos, (along, up) = math.sin(foot), math.cos(foot), FOOT_CENTRE
        self.x = x - along * cos + up * sin
        self.y = y = y - along * sin - up * cos
        self.touching = y - _SOLE * cos - PAD + (TOE if sin < 0.0 else HEEL) * sin < _TOUCHING
        self.measure(thigh, upper, shin, lower)

    def reach(
        self,
        gains: JointedGains,
        x: float,
        drop: float,
        vx: float,
        sinking: float,
        least_bend: float,
    ) -> None:
        """Track an ankle that is `x` ahead of the hip and `drop` below it, and moving so."""
        drop = drop if drop > 0.2 else 0.2
        half_bend, folding = _fold(x, drop, vx, sinking)
        if 2.0 * half_bend < least_bend:
            half_bend, folding = least_bend / 2.0, 0.0
        thigh = math.atan2(x, drop) + half_bend
        thigh_spin = (drop * vx - x * sinking) / (x * x + drop * drop) + folding
        shin, shin_spin = thigh - 2.0 * half_bend, thigh_spin - 2.0 * folding

        kp, kd = gains.swing, gains.swing_damping
        upper = kp * (thigh - self.thigh) + kd * (thigh_spin - self.thigh_spin)
        lower = kp * (shin - self.shin) + kd * (shin_spin - self.shin_spin)
        if self._spins is not None:
            upper += gains.anticipation * clamp((thigh_spin - self._spins[0]) / TICK, -120.0, 120.0)
            lower += gains.anticipation * clamp((shin_spin - self._spins[1]) / TICK, -200.0, 200.0)
        self.thigh_acceleration = clamp(upper, -gains.briskest, gains.briskest)
        self.shin_acceleration = clamp(lower, -2.0 * gains.briskest, 2.0 * gains.briskest)
        self.load = self.along = self.push = self.lift = 0.0
        self._spins = thigh_spin, shin_spin

    def point(self, gains: JointedGains, angle: float, spin: float) -> None:
        """Track a lifted foot's angle. Toes pointed before the ankle rose would vault the body."""
        if self.y < _TOE_REACH + _TOE_CLEAR:
            steepest = _TOE_DIP - math.asin(max(0.0, self.y - _TOE_CLEAR) / _TOE_REACH)
            if angle < steepest:
                angle, spin = steepest, 0.0
        self._ankle_torque = gains.swing_ankle * (angle - self.foot)
        self._ankle_torque += _ANKLE_DAMPING * (spin - self.foot_spin)

    def bear(
        self,
        gains: JointedGains,
        hip_x: float,
        hip_y: float,
        load: float,
        ahead: float,
        foot: float,
    ) -> None:
        """Take weight, `ahead` m from the ankle if the foot is flat, and track the foot's angle."""
        x = self.x - hip_x
        angle, spin = self.foot, self.foot_spin
        if x < 0.0 and (short := math.hypot(x, hip_y - self.y) - 0.96 * REACH) > 0.0:
            foot -= gains.tiptoe * short  # a trailing leg that is too short rises on its toes
        self._ankle_torque = gains.stance_ankle * (foot - angle)
        self._rolling = _ROLLING * (foot - angle)
        self.lift = gains.heel_lift * (min(angle, 0.0) - foot + 0.08 * spin) if foot < 0.0 else 0.0
        if abs(angle) < _FLAT:  # then the torque only moves the pressure, as far as the toe
            ahead = clamp(ahead - self._ankle_torque / WEIGHT, HEEL, TOE)
            if ahead < TOE:
                self._ankle_torque = 0.0
        else:
            ahead = (TOE if angle < 0.0 else HEEL) * math.cos(angle) + _SOLE * math.sin(angle)
        self.load, self.lever, self.print_x, self._spins = load, x + ahead, self.x, None

    def drive(self, gains: JointedGains, hip_x: float, torso_spin: float) -> None:
        """Apply the solved torques. The motors may run to the speeds planned for the tick's end."""
        side, damping = self.side, gains.motor_damping
        thigh, shin = self.thigh_acceleration * TICK, self.shin_acceleration * TICK
        upper, lower = self.thigh_spin, self.shin_spin
        side.hip.drive(self.hip_torque, upper - torso_spin + thigh, damping)
        side.knee.drive(self.knee_torque, lower - upper + shin - thigh, damping)
        if self.load:  # the foot is so light that it would flip, if the motor let it
            bearing = (self.lever + hip_x - self.x) * self.push + self.y * self.along
            turning = self._rolling - lower - shin / 2.0
            side.ankle.drive(self._ankle_torque - bearing, turning, gains.ankle_damping)
        else:
            side.ankle.drive(self._ankle_torque, self.foot_spin - lower, _ANKLE_DAMPING)


def _fold(x: float, drop: float, vx: float, sinking: float) -> tuple[float, float]:
    """Half the knee's bend, and its rate, for an ankle `x` ahead of the hip and `drop` below."""
    span = math.hypot(x, drop)
    slack = 2.0 * (1.0 - span / REACH)  # about the square of the answer
    # A softened maximum: toward a straight knee the exact answer changes without bound.
    softened = math.hypot(slack, _SOFTNESS)
    half_bend = math.sqrt((slack + softened) / 2.0)
    stretching = (x * vx + drop * sinking) / (span * REACH)
    return half_bend * (1.0 + slack / 22.0), -stretching * half_bend / softened
