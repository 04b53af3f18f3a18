"""The jointed figure's controller: PD tracking of the clips, with feedback for balance.

A swinging foot follows the clip's path, shifted to land where the pendulum says. A leg that is down
tracks the clip softly, and adds the torques that push on the ground as planned; its hip holds the
torso. Every torque acts between two parts of the body.
"""

import math
from dataclasses import dataclass

from touchline.engine.dynamics import balance, inverse
from touchline.engine.dynamics.figure import (
    ANKLE_HEIGHT,
    FOOT_CENTRE,
    HEAD_PART,
    HEEL,
    PAD,
    SHIN,
    THIGH,
    TOE,
    TORSO,
    Figure,
)
from touchline.engine.dynamics.jointed_gains import Gains, Pace, Paces
from touchline.engine.dynamics.reaction import Slackness
from touchline.engine.dynamics.reference import SAMPLES, Sample
from touchline.engine.dynamics.rig import (
    ANGLE,
    GRAVITY,
    MASS,
    SPIN,
    VY,
    X,
    Y,
    clamp,
    eased,
)
from touchline.engine.schedule import TICK

_WEIGHT = MASS * GRAVITY
_REACH = THIGH + SHIN
_SOFTNESS = 0.035
_MID_FOOT = (HEEL + TOE) / 2
_TOE_REACH, _TOE_DIP = math.hypot(TOE, ANKLE_HEIGHT - PAD), math.atan2(ANKLE_HEIGHT - PAD, TOE)
_TOUCHING = 0.006  # m
_EARLIEST, _LATEST = 0.75, 1.3  # shares of a step between which a foot may land
_FURTHEST = 0.55  # m from the hip that a foot is placed
_PACE_LAG, _LIFT_LAG = 0.15, 0.1  # s
_FLAT = 0.04  # rad
_KICK = 0.75  # the share of the kick clip's swing that it can stay upright through
_STILL = 0.05  # m/s
_EDGE = 0.02  # m of the support that a balance target leaves free at each end
_SHOULDER, _ELBOW, _NECK, _ANKLE = (250.0, 16.0), (100.0, 6.0), (200.0, 12.0), (60.0, 2.5)
"""Stiffness in N·m/rad and damping in N·m·s/rad."""
_STANDING = {"height": 100.0, "height_damping": 18.0, "torso": 80.0, "torso_damping": 16.0}
_STANDING |= {"stance_ankle": 100.0, "traction": 0.9, "tiptoe": 0.0, "least_push": 0.5}


@dataclass(slots=True)
class _Leg(inverse.Leg):
    x: float = 0.0  # of the ankle
    y: float = 0.0
    print_x: float = 0.0  # where it last touched the ground
    touching: bool = True
    swinging: bool = False
    kicking: bool = False
    astray_x: float = 0.0  # from the clip's ankle when it lifted; this fades
    astray_y: float = 0.0
    ankle_torque: float = 0.0  # N·m, besides that which bears the push
    spins: tuple[float, float] | None = None  # that the thigh and the shin were last to have


class Jointed(Figure):
    BACKWARD, FORWARD = 1.5, 4.2

    def __init__(self, paces: Paces, strength: float = 1.0) -> None:
        super().__init__(paces.reference.stand, strength)
        self.standing = True
        self.balance = 0.0
        """Where to stand: from -1 over the rear heel to 1 over the front toe."""
        self.gesture: tuple[Sample, Sample] | None = None
        """For the left arm and the right to track, in place of the stride."""
        self.slackness = Slackness()
        self.phase = 0.0  # the share of this step that is done
        self._paces = paces
        self._standing_gains = paces.at(0.0).gains._replace(**_STANDING)
        self._legs = self._down, self._next = _Leg(self.sides[0]), _Leg(self.sides[1])
        self._speed = self._trim = self._astray = self._error = 0.0
        self._step_time = self._step_start = self._last_pace = 0.0
        self._hip_x = self._hip_y = self._hip_vy = 0.0
        self._kick_wanted = False

    def shove(self, change: float) -> None:
        super().shove(change)
        self.slackness.hit(change)

    def kick(self) -> None:
        self._kick_wanted = True

    @property
    def airborne(self) -> bool:
        return not (self._down.touching or self._next.touching)

    def support(self) -> tuple[float, float]:
        """The rear heel and the front toe: the support polygon, seen from the side."""
        ankles = self._down.x, self._next.x
        return min(ankles) + HEEL, max(ankles) + TOE

    def joint_errors(self, speed: float) -> list[float]:
        """Hip, knee, ankle, shoulder and elbow: rad from the clip at `speed`, over both sides."""
        samples, state = self._paces.at(speed).stride.samples, self.state
        errors = [0.0] * 5
        for leg, half in ((self._down, 0), (self._next, 1)):
            clip, _ = samples[int((min(self.phase, 0.999) + half) / 2 * SAMPLES)]
            shin = clip.thigh + clip.knee
            wanted = clip.thigh - clip.lean, clip.knee, clip.foot - shin, clip.shoulder, clip.elbow
            for joint, angle in enumerate(leg.side.angles(state)):
                errors[joint] += abs(angle - wanted[joint]) / 2
        return errors

    def _control(self, speed: float, restless: bool) -> None:
        self._feel()
        stay = abs(speed) < _STILL and not restless and not self._kick_wanted
        if self.standing and not (stay and self._supported(-0.01)):
            self._set_off(speed)
        if not self.standing:
            self._keep_time(speed, stay)
        if self.standing:
            self._stand()
        else:
            self._stride(speed)

    def _feel(self) -> None:
        state = self.state
        sin, cos = math.sin(state[ANGLE]), math.cos(state[ANGLE])
        self._hip_x, self._hip_y = state[X] + TORSO * sin, state[Y] - TORSO * cos
        self._hip_vy = state[VY] + TORSO * sin * state[SPIN]
        along, up = FOOT_CENTRE
        for leg in self._legs:
            foot = leg.side.foot
            sin, cos = math.sin(state[foot]), math.cos(state[foot])
            leg.x = state[foot + X] - along * cos + up * sin
            leg.y = state[foot + Y] - along * sin - up * cos
            lowest = leg.y - (ANKLE_HEIGHT - PAD) * cos - PAD + (TOE if sin < 0 else HEEL) * sin
            leg.touching = lowest < _TOUCHING

    def _supported(self, margin: float) -> bool:
        rear, front = self.support()
        return rear + margin < balance.capture_point(self.x, self.vx) < front - margin

    def _set_off(self, speed: float) -> None:
        """Push off from the foot that is behind; but when toppling, stay on the nearer one."""
        rear, front = sorted(self._legs, key=lambda leg: leg.x)
        on_rear = speed >= 0 if self._supported(0.0) else self.vx < 0
        self._down, self._next = (rear, front) if on_rear else (front, rear)
        self.standing, self.phase = False, 0.3
        self._speed = self._trim = self._astray = self._error = self._step_time = 0.0
        self._step_start = self.x

    def _keep_time(self, speed: float, stay: bool) -> None:
        eager = self.vx - self._paces.at(self._speed).gains.eagerness * self._error
        self._speed += (clamp(eager, -3.0, 6.0) - self._speed) * TICK / _PACE_LAG
        self._step_time += TICK
        landing = self._next
        if self.phase < (_EARLIEST if landing.touching else _LATEST):
            return
        pace = (self.x - self._step_start) / self._step_time
        if abs(pace - self._last_pace) < 0.2:  # or it would wind up while the speed changes
            trim = self._paces.at(self._speed).gains.trim * clamp(speed - pace, -0.3, 0.3)
            self._trim = clamp(self._trim + trim, -1.0, 1.0)
        else:
            self._trim *= 0.7
        self._step_start, self._step_time, self._last_pace = self.x, 0.0, pace
        self._down, self._next, self.phase = landing, self._down, 0.0
        landing.swinging, landing.kicking, landing.print_x = False, False, landing.x
        if stay and self._next.touching and abs(landing.x - self._next.x) < 0.4:
            self.standing = abs(self.vx) < 0.45 and self._supported(0.03)
            self._next.swinging &= not self.standing

    def _stand(self) -> None:
        gains, stand = self._standing_gains, self._paces.reference.stand
        left, right = self._legs
        rear, front = self.support()
        target = (rear + front) / 2 + self.balance * ((front - rear) / 2 - _EDGE)
        pressure = balance.pressure_point(self.x, self.vx, target)
        share = balance.left_share(pressure, left.x + _MID_FOOT, right.x + _MID_FOOT)
        ahead = pressure - share * left.x - (1 - share) * right.x
        spread = min(0.6, max(abs(left.x - self._hip_x), abs(right.x - self._hip_x)))
        height = ANKLE_HEIGHT + math.sqrt((0.988 * _REACH) ** 2 - spread**2)
        height = min(height, self._hip_y + 0.05)
        for leg, load in ((left, share), (right, 1 - share)):
            self._bear(leg, gains, load, ahead, 0.0)
        rise = gains.height * (height - self._hip_y) - gains.height_damping * self.vy
        self._drive_legs(gains, stand.lean, rise)
        still = stand, stand._make([0.0] * len(stand))
        self._hold_upper_body(still, still, 0.0)

    def _stride(self, speed: float) -> None:
        pace = self._paces.at(self._speed)
        gains, stride, down, landing = pace.gains, pace.stride, self._down, self._next
        hurry = 1 + gains.hurry * self._astray + gains.haste * abs(self._error)
        if landing.kicking:
            hurry /= gains.kick_time
        cycles = 0.5 * hurry / pace.step_time  # a second
        self.phase += 2 * cycles * TICK
        shift = self._plan_landing(pace, speed, hurry)
        phase = min(self.phase, 0.999) / 2
        samples = (
            stride.samples[int(phase * SAMPLES)],
            stride.samples[int((phase + 0.5) * SAMPLES)],
        )
        loads = 0.0
        for leg, at, sample in ((down, phase, samples[0]), (landing, phase + 0.5, samples[1])):
            if at >= stride.duty or leg.swinging:
                self._swing(leg, pace, sample, at, cycles, shift)
            elif leg.touching:
                stood = at / stride.duty
                ahead = gains.pressure + gains.roll * (stood - 0.5)
                ahead += gains.ankle_steering * self._error
                load = 0.02 + math.sin(math.pi * stood)
                self._bear(leg, gains, load, ahead, min(0.0, sample[0].foot))
                loads += load
            else:  # it has bounced, or has yet to land: pushing would only fling it out
                x, y = clamp(leg.print_x - self._hip_x, -_FURTHEST, _FURTHEST), leg.y - 0.015
                self._reach(leg, gains, x, y, -self.vx, -0.3, sample[0].foot, 0.0)
        if loads:
            down.load, landing.load = down.load / loads, landing.load / loads

        wave, beat = math.tau * (2 * phase - stride.duty), 2 * math.tau * cycles
        dip = gains.bounce * math.cos(wave)  # deepest at mid-stance
        low = clamp(stride.hip_y - gains.crouch - dip - self._hip_y, -gains.give, gains.give)
        rise = gains.support + dip * beat * beat + gains.height * low
        rise += gains.height_damping * (gains.bounce * math.sin(wave) * beat - self.vy)
        lean = samples[0][0].lean + gains.lean + gains.lean_steering * self._error
        self._drive_legs(gains, lean + gains.rock * math.sin(wave), rise)
        left, right = samples if down is self._legs[0] else samples[::-1]
        self._hold_upper_body(left, right, cycles)

    def _plan_landing(self, pace: Pace, speed: float, hurry: float) -> float:
        """How far ahead of the clip's the next foot should land."""
        gains, pendulum = pace.gains, pace.pendulum
        over = self.x - self._down.x - gains.pressure
        _, coming = pendulum.foresee(self.phase * pace.step_time, over, self.vx, hurry)
        coming = self.vx + gains.foresight * (coming - self.vx)
        astray = min(1.5, abs(coming - pendulum.peak * self._speed))
        self._astray += 0.3 * (astray - self._astray)
        error = coming - pendulum.peak * (speed + self._trim)
        self._error = clamp(error, -1.0, 1.0)
        lead = (pendulum.neutral + pendulum.start) * coming / hurry + gains.lead
        correction = gains.placement * pendulum.leverage * hurry * error
        lead += clamp(correction, -gains.speeding, gains.braking)
        lead += self.x - self._hip_x - gains.pressure
        clip = pace.stride.samples[0][0].ankle_x / gains.cadence
        return clamp(lead, -_FURTHEST, _FURTHEST) - clip

    def _swing(
        self, leg: _Leg, pace: Pace, sample: Sample, at: float, cycles: float, shift: float
    ) -> None:
        """Carry the foot along the clip's path."""
        gains, duty, (frame, rate) = pace.gains, pace.stride.duty, sample
        swung = max(0.0, (at - duty) / (1 - duty))
        x, vx = frame.ankle_x / gains.cadence, rate.ankle_x * cycles / gains.cadence
        y = frame.ankle_y + gains.clearance * math.sin(math.pi * swung) - gains.descent * swung**4
        vy, foot = rate.ankle_y * cycles, frame.foot
        if not leg.swinging:
            leg.swinging = True
            leg.astray_x, leg.astray_y = leg.x - self._hip_x - x, leg.y - y
        if leg is self._next:
            start = max(0.0, 2 * duty - 1)
            share = clamp((self.phase - start) / (0.8 - start), 0.0, 1.0)
            x += shift * eased(share)
            vx += shift * 12 * share * (1 - share) * cycles / (0.8 - start)
            if self.phase > 1:  # it is late: reach for the ground
                y, vx, vy = y - 0.4 * (self.phase - 1), 0.0, -0.8 * cycles
            if self._kick_wanted and share < 0.3:
                leg.kicking, self._kick_wanted = True, False
            if leg.kicking:
                x, y, foot = self._kicked(x, y, foot, (self.phase - start) / (1 - start))
        leg.astray_x *= 1 - TICK / _LIFT_LAG
        leg.astray_y *= 1 - TICK / _LIFT_LAG
        x, y, vx = x + leg.astray_x, y + leg.astray_y, vx - leg.astray_x / _LIFT_LAG
        self._reach(leg, gains, x, y, vx, vy, foot, rate.foot * cycles)

    def _reach(
        self,
        leg: _Leg,
        gains: Gains,
        x: float,
        y: float,
        vx: float,
        vy: float,
        foot: float,
        foot_spin: float,
    ) -> None:
        """Track an ankle that is `x` ahead of the hip and `y` above the ground."""
        drop, sinking = max(0.2, self._hip_y - y), self._hip_vy - vy
        half_bend, folding = _fold(x, drop, vx, sinking)
        thigh = math.atan2(x, drop) + half_bend
        thigh_spin = (drop * vx - x * sinking) / (x * x + drop * drop) + folding

        shin, shin_spin = thigh - 2 * half_bend, thigh_spin - 2 * folding

        state, side, kp, kd = self.state, leg.side, gains.swing, gains.swing_damping
        upper = kp * (thigh - state[side.thigh]) + kd * (thigh_spin - state[side.thigh + SPIN])
        lower = kp * (shin - state[side.shin]) + kd * (shin_spin - state[side.shin + SPIN])
        if leg.spins is not None:
            upper += gains.anticipation * clamp((thigh_spin - leg.spins[0]) / TICK, -120, 120)
            lower += gains.anticipation * clamp((shin_spin - leg.spins[1]) / TICK, -200, 200)
        leg.thigh_acceleration = clamp(upper, -gains.briskest, gains.briskest)
        leg.shin_acceleration = clamp(lower, -2 * gains.briskest, 2 * gains.briskest)
        leg.load = leg.along = leg.push = 0.0
        leg.spins = thigh_spin, shin_spin
        # Toes that were pointed before the ankle had risen would vault the body.
        steepest = _TOE_DIP - math.asin(clamp((leg.y - PAD - 0.015) / _TOE_REACH, 0.0, 1.0))
        if foot < steepest and leg.y < _TOE_REACH + PAD + 0.015:
            foot, foot_spin = steepest, 0.0
        leg.lift = 0.0
        leg.ankle_torque = _ANKLE[0] * (foot - state[side.foot])
        leg.ankle_torque += _ANKLE[1] * (foot_spin - state[side.foot + SPIN])

    def _kicked(self, x: float, y: float, foot: float, share: float) -> tuple[float, float, float]:
        """The kick clip takes the foot over for the middle of its swing."""
        clip = self._paces.reference.kick
        frame, _ = clip[round(clamp(share / 0.7, 0.0, 1.0) * (len(clip) - 1))]
        mix = _KICK * eased(share / 0.2) * eased((0.85 - share) / 0.35)
        x, y = x + mix * (frame.ankle_x - x), y + mix * (frame.ankle_y - y)
        return x, y, foot + mix * (frame.foot - foot)

    def _bear(self, leg: _Leg, gains: Gains, load: float, ahead: float, foot: float) -> None:
        """Take weight, `ahead` m from the ankle if the foot is flat, and track the foot's angle."""
        state, x = self.state, leg.x - self._hip_x
        angle, spin = state[leg.side.foot], state[leg.side.foot + SPIN]
        if x < 0:  # a trailing leg that is too short rises on its toes
            short = math.hypot(x, self._hip_y - leg.y) - 0.96 * _REACH
            foot -= gains.tiptoe * max(0.0, short)
        leg.ankle_torque = gains.stance_ankle * (foot - angle) - gains.ankle_damping * spin
        leg.lift = gains.heel_lift * (min(angle, 0.0) - foot + 0.08 * spin) if foot < 0 else 0.0
        if abs(angle) < _FLAT:
            ahead = clamp(ahead - leg.ankle_torque / _WEIGHT, HEEL, TOE)
            leg.ankle_torque *= ahead == TOE
        else:
            ahead = (TOE if angle < 0 else HEEL) * math.cos(angle)
            ahead += (ANKLE_HEIGHT - PAD) * math.sin(angle)
        leg.load, leg.lever, leg.print_x, leg.spins = load, x + ahead, leg.x, None

    def _drive_legs(self, gains: Gains, lean: float, rise: float) -> None:
        """`rise` is the hip's acceleration upward, in m/s²."""
        state, height = self.state, max(0.3, self._hip_y)
        pitch, spin = state[ANGLE], state[SPIN]
        turning = clamp(gains.torso * (lean - pitch) - gains.torso_damping * spin, -40, 40)
        for leg in self._legs:
            leg.measure(state)
        if not (self._down.load or self._next.load):  # in the air, the idle leg rights the trunk
            self._down.thigh_acceleration -= gains.flailing * turning
        inverse.solve(self._legs, (pitch, spin, turning), height, clamp(rise, -GRAVITY, 20), gains)
        for leg in self._legs:
            side, thigh, shin = leg.side, leg.thigh_acceleration, leg.shin_acceleration
            upper, lower = state[side.thigh + SPIN], state[side.shin + SPIN]
            # The motors may run to the speeds that are planned for the end of the tick.
            side.hip.drive(leg.hip_torque, upper - spin + thigh * TICK, gains.motor_damping)
            side.knee.drive(
                leg.knee_torque, lower - upper + (shin - thigh) * TICK, gains.motor_damping
            )
            torque = leg.ankle_torque - (leg.lever + self._hip_x - leg.x) * leg.push
            side.ankle.drive(
                torque - leg.y * leg.along,
                state[side.foot + SPIN] - lower,
                gains.motor_damping / 2 if leg.load else _ANKLE[1],
            )

    def _hold_upper_body(self, left: Sample, right: Sample, tempo: float) -> None:
        """These are the joints that a hit slackens. Slack legs would only fall."""
        if self.gesture is not None:
            (left, right), tempo = self.gesture, 1.0
        state, stiffness = self.state, self.slackness.advance(TICK)
        damping = math.sqrt(stiffness)  # which keeps the damping ratio
        pitch, spin = state[ANGLE], state[SPIN]
        kp, kd, turning = _NECK[0] * stiffness, _NECK[1] * damping, state[HEAD_PART + SPIN] - spin
        self._neck.drive(kp * (0.3 * pitch - state[HEAD_PART]) - kd * turning, turning, kd)
        for side, (frame, rate) in ((self.sides[0], left), (self.sides[1], right)):
            arm, arm_spin = state[side.upper_arm], state[side.upper_arm + SPIN]
            kp, kd, turning = _SHOULDER[0] * stiffness, _SHOULDER[1] * damping, arm_spin - spin
            torque = kp * (frame.shoulder - arm + pitch) + kd * (rate.shoulder * tempo - turning)
            side.shoulder.drive(torque, turning, kd)
            kp, kd = _ELBOW[0] * stiffness, _ELBOW[1] * damping
            turning = state[side.forearm + SPIN] - arm_spin
            torque = kp * (frame.elbow - state[side.forearm] + arm)
            side.elbow.drive(torque + kd * (rate.elbow * tempo - turning), turning, kd)


def _fold(x: float, drop: float, vx: float, sinking: float) -> tuple[float, float]:
    """Half the knee's bend, and its rate, for an ankle `x` ahead of the hip and `drop` below."""
    span = math.hypot(x, drop)
    slack = 2 * (1 - span / _REACH)  # about the square of the answer
    # A softened maximum: toward a straight knee the exact answer changes without bound.
    softened = math.hypot(slack, _SOFTNESS)
    half_bend = math.sqrt((slack + softened) / 2)
    stretching = (x * vx + drop * sinking) / (span * _REACH)
    return half_bend * (1 + slack / 22), -stretching * half_bend / softened
