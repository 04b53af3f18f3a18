"""One of the jointed figure's legs: each tick it either reaches for a place or bears weight."""

import math
from dataclasses import dataclass

from touchline.engine.dynamics import inverse
from touchline.engine.dynamics.figure import ANKLE_HEIGHT, FOOT_CENTRE, HEEL, PAD, SHIN, THIGH, TOE
from touchline.engine.dynamics.jointed_gains import Gains
from touchline.engine.dynamics.rig import SPIN, WEIGHT, X, Y, clamp
from touchline.engine.schedule import TICK

REACH = THIGH + SHIN  # m

_SOLE = ANKLE_HEIGHT - PAD  # m from the ankle down to the centres of the heel and the toe
_TOE_REACH, _TOE_DIP = math.hypot(TOE, _SOLE), math.atan2(_SOLE, TOE)
_TOE_CLEAR = PAD + 0.015  # m
_TOUCHING = 0.006  # m
_FLAT = 0.04  # rad
_ROLLING = 15.0  # 1/s at which a foot that is down closes on its angle
_ANKLE_STIFFNESS, _ANKLE_DAMPING = 60.0, 2.5  # N·m/rad and N·m·s/rad, in the air
_SOFTNESS = 0.035  # rad²; see `_fold`


@dataclass(slots=True)
class Leg(inverse.Limb):
    state: tuple[float, ...] = ()  # of the whole figure
    x: float = 0.0  # of the ankle
    y: float = 0.0
    print_x: float = 0.0  # where it last touched the ground
    touching: bool = True
    swinging: bool = False
    kicking: bool = False
    astray_x: float = 0.0  # from the clip's ankle when it lifted; this fades
    astray_y: float = 0.0
    _ankle_torque: float = 0.0  # N·m, besides that which bears the push
    _foot_spin: float = 0.0  # rad/s that it should have, while it is down
    _spins: tuple[float, float] | None = None  # that the thigh and the shin were last to have

    def feel(self, state: tuple[float, ...]) -> None:
        self.state, foot, (along, up) = state, self.side.foot, FOOT_CENTRE
        sin, cos = math.sin(state[foot]), math.cos(state[foot])
        self.x = state[foot + X] - along * cos + up * sin
        self.y = state[foot + Y] - along * sin - up * cos
        self.touching = self.y - _SOLE * cos - PAD + (TOE if sin < 0 else HEEL) * sin < _TOUCHING
        self.measure(state)

    def reach(
        self, gains: Gains, x: float, drop: float, vx: float, sinking: float, least_bend: float
    ) -> None:
        """Track an ankle that is `x` ahead of the hip and `drop` below it, and moving so."""
        drop = max(0.2, drop)
        half_bend, folding = _fold(x, drop, vx, sinking)
        if 2 * half_bend < least_bend:
            half_bend, folding = least_bend / 2, 0.0
        thigh = math.atan2(x, drop) + half_bend
        thigh_spin = (drop * vx - x * sinking) / (x * x + drop * drop) + folding
        shin, shin_spin = thigh - 2 * half_bend, thigh_spin - 2 * folding

        state, side, kp, kd = self.state, self.side, gains.swing, gains.swing_damping
        upper = kp * (thigh - state[side.thigh]) + kd * (thigh_spin - state[side.thigh + SPIN])
        lower = kp * (shin - state[side.shin]) + kd * (shin_spin - state[side.shin + SPIN])
        if self._spins is not None:
            upper += gains.anticipation * clamp((thigh_spin - self._spins[0]) / TICK, -120, 120)
            lower += gains.anticipation * clamp((shin_spin - self._spins[1]) / TICK, -200, 200)
        self.thigh_acceleration = clamp(upper, -gains.briskest, gains.briskest)
        self.shin_acceleration = clamp(lower, -2 * gains.briskest, 2 * gains.briskest)
        self.load = self.along = self.push = self.lift = 0.0
        self._spins = thigh_spin, shin_spin

    def point(self, angle: float, spin: float) -> None:
        """Track a lifted foot's angle. Toes pointed before the ankle rose would vault the body."""
        if self.y < _TOE_REACH + _TOE_CLEAR:
            steepest = _TOE_DIP - math.asin(max(0.0, self.y - _TOE_CLEAR) / _TOE_REACH)
            if angle < steepest:
                angle, spin = steepest, 0.0
        state, foot = self.state, self.side.foot
        self._ankle_torque = _ANKLE_STIFFNESS * (angle - state[foot])
        self._ankle_torque += _ANKLE_DAMPING * (spin - state[foot + SPIN])

    def bear(
        self, gains: Gains, hip_x: float, hip_y: float, load: float, ahead: float, foot: float
    ) -> None:
        """Take weight, `ahead` m from the ankle if the foot is flat, and track the foot's angle."""
        x = self.x - hip_x
        angle, spin = self.state[self.side.foot], self.state[self.side.foot + SPIN]
        if x < 0:  # a trailing leg that is too short rises on its toes
            foot -= gains.tiptoe * max(0.0, math.hypot(x, hip_y - self.y) - 0.96 * REACH)
        self._ankle_torque = gains.stance_ankle * (foot - angle)
        self._foot_spin = _ROLLING * (foot - angle)
        self.lift = gains.heel_lift * (min(angle, 0.0) - foot + 0.08 * spin) if foot < 0 else 0.0
        if abs(angle) < _FLAT:  # then the torque only moves the pressure, as far as the toe
            ahead = clamp(ahead - self._ankle_torque / WEIGHT, HEEL, TOE)
            if ahead < TOE:
                self._ankle_torque = 0.0
        else:
            ahead = (TOE if angle < 0 else HEEL) * math.cos(angle) + _SOLE * math.sin(angle)
        self.load, self.lever, self.print_x, self._spins = load, x + ahead, self.x, None

    def drive(self, gains: Gains, hip_x: float) -> None:
        """Apply the solved torques. The motors may run to the speeds planned for the tick's end."""
        state, side, damping = self.state, self.side, gains.motor_damping
        thigh, shin = self.thigh_acceleration * TICK, self.shin_acceleration * TICK
        upper, lower = state[side.thigh + SPIN], state[side.shin + SPIN]
        side.hip.drive(self.hip_torque, upper - state[SPIN] + thigh, damping)
        side.knee.drive(self.knee_torque, lower - upper + shin - thigh, damping)
        if self.load:  # the foot is so light that it would flip, if the motor let it
            bearing = (self.lever + hip_x - self.x) * self.push + self.y * self.along
            turning = self._foot_spin - lower - shin / 2
            side.ankle.drive(self._ankle_torque - bearing, turning, gains.ankle_damping)
        else:
            side.ankle.drive(self._ankle_torque, state[side.foot + SPIN] - lower, _ANKLE_DAMPING)


def _fold(x: float, drop: float, vx: float, sinking: float) -> tuple[float, float]:
    """Half the knee's bend, and its rate, for an ankle `x` ahead of the hip and `drop` below."""
    span = math.hypot(x, drop)
    slack = 2 * (1 - span / REACH)  # about the square of the answer
    # A softened maximum: toward a straight knee the exact answer changes without bound.
    softened = math.hypot(slack, _SOFTNESS)
    half_bend = math.sqrt((slack + softened) / 2)
    stretching = (x * vx + drop * sinking) / (span * REACH)
    return half_bend * (1 + slack / 22), -stretching * half_bend / softened
