"""The jointed figure's controller: PD tracking of the clips, with feedback for balance.

A swinging foot follows the clip's path, shifted to land where the pendulum says. A leg that is down
carries the hips at the clip's height and holds the torso at its lean. The PD laws give
accelerations, and `inverse` finds their torques, each of which acts between two parts of the body.
"""

import math

from touchline.engine.dynamics import balance, inverse, upper_body
from touchline.engine.dynamics.figure import ANKLE_HEIGHT, HEEL, TOE, TORSO, Figure
from touchline.engine.dynamics.jointed_gains import STANDING, Gains, Pace, Paces
from touchline.engine.dynamics.legs import REACH, Leg
from touchline.engine.dynamics.reaction import Slackness
from touchline.engine.dynamics.reference import SAMPLES, Sample
from touchline.engine.dynamics.rig import ANGLE, GRAVITY, SPIN, VY, X, Y, clamp, eased
from touchline.engine.schedule import TICK

_MID_FOOT = (HEEL + TOE) / 2
_EARLIEST, _LATEST = 0.75, 1.3  # shares of a step between which a foot may land
_FURTHEST = 0.55  # m from the hip that a foot is placed
_MOST_TRIM = 0.18  # m
_PACE_LAG, _LIFT_LAG = 0.15, 0.1  # s
_KICK = 0.75  # the share of the kick clip's swing that it can stay upright through
_USUAL_PITCH = 0.25  # rad forward, at the most
_STILL = 0.05  # m/s
_LIFTED = 0.05  # m; a standing foot that comes up further than this takes a step
_WIDEST_STAND = 0.42  # m between the ankles
_EDGE = 0.015  # m of the support that a balance target leaves free at each end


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
        self._standing_gains = paces.at(0.0).gains._replace(**STANDING)
        self._legs = self._down, self._next = Leg(self.sides[0]), Leg(self.sides[1])
        self._speed = self._trim = self._astray = self._error = 0.0
        self._step_time = self._step_start = self._last_pace = 0.0
        self._hip_x = self._hip_y = self._hip_vy = 0.0
        self._stumble = 0.0  # rad by which the trunk is pitching too far forward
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
        if self.standing:
            planted = max(self._down.y, self._next.y) < ANKLE_HEIGHT + _LIFTED
            if not (stay and planted and self._supported(-0.01)):
                self._set_off(speed)
        if not self.standing:
            self._keep_time(speed, stay)
            self.standing = stay and abs(self.vx) < 0.6 and self._can_stand()
        if self.standing:
            self._stand()
        else:
            self._stride(speed)

    def _feel(self) -> None:
        state = self.state
        sin, cos = math.sin(state[ANGLE]), math.cos(state[ANGLE])
        self._hip_x, self._hip_y = state[X] + TORSO * sin, state[Y] - TORSO * cos
        self._hip_vy = state[VY] + TORSO * sin * state[SPIN]
        for leg in self._legs:
            leg.feel(state)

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
        if stay or abs(pace - self._last_pace) > 0.2:  # it would wind up while the speed changes
            self._trim *= 0.4 if stay else 0.8
        else:
            trim = self._paces.at(self._speed).gains.trim * clamp(speed - pace, -0.3, 0.3)
            self._trim = clamp(self._trim + trim, -_MOST_TRIM, _MOST_TRIM)
        self._step_start, self._step_time, self._last_pace = self.x, 0.0, pace
        self._down, self._next, self.phase = landing, self._down, 0.0
        landing.swinging, landing.kicking, landing.print_x = False, False, landing.x

    def _can_stand(self) -> bool:
        down, other = self._down, self._next
        planted = all(
            leg.touching and not leg.swinging and abs(self.state[leg.side.foot]) < 0.35
            for leg in self._legs
        )
        return planted and abs(down.x - other.x) < _WIDEST_STAND and self._supported(0.015)

    def _stand(self) -> None:
        gains, stand = self._standing_gains, self._paces.reference.stand
        left, right = self._legs
        rear, front = self.support()
        target = (rear + front) / 2 + self.balance * ((front - rear) / 2 - _EDGE)
        pressure = balance.pressure_point(self.x, self.vx, target)
        share = balance.left_share(pressure, left.x + _MID_FOOT, right.x + _MID_FOOT)
        if left.touching != right.touching:
            share = float(left.touching)
        ahead = pressure - share * left.x - (1 - share) * right.x
        spread = min(0.6, max(abs(left.x - self._hip_x), abs(right.x - self._hip_x)))
        height = ANKLE_HEIGHT + math.sqrt((0.988 * REACH) ** 2 - spread**2)
        height = min(height, self._hip_y + 0.05)
        for leg, load in ((left, share), (right, 1 - share)):
            if load:
                leg.bear(gains, self._hip_x, self._hip_y, load, ahead, 0.0)
            else:
                self._put_down(leg, gains, 0.0)
        rise = gains.height * (height - self._hip_y) - gains.height_damping * self.vy
        self._drive_legs(gains, stand.lean, rise)
        self._hold_upper_body(((stand, stand), (stand, stand)), 0.0)

    def _stride(self, speed: float) -> None:
        pace = self._paces.at(self._speed)
        gains, stride, down, landing = pace.gains, pace.stride, self._down, self._next
        hurry = 1 + gains.hurry * self._astray + gains.haste * abs(self._error)
        if not down.swinging:
            hurry += gains.overrun * clamp(self._hip_x - down.x - gains.trailing, 0.0, 0.3)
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
                leg.bear(gains, self._hip_x, self._hip_y, load, ahead, min(0.0, sample[0].foot))
                loads += load
            else:  # it has bounced, or has yet to land: pushing would only fling it out
                self._put_down(leg, gains, sample[0].foot)
        if loads:
            down.load, landing.load = down.load / loads, landing.load / loads

        wave, beat = math.tau * (2 * phase - stride.duty), 2 * math.tau * cycles
        dip = gains.bounce * math.cos(wave)  # deepest at mid-stance
        crouch = gains.crouch + gains.ducking * self._stumble
        low = clamp(stride.hip_y - crouch - dip - self._hip_y, -gains.give, gains.give)
        rise = gains.support + dip * beat * beat + gains.height * low
        rise += gains.height_damping * (gains.bounce * math.sin(wave) * beat - self.vy)
        lean = samples[0][0].lean + gains.lean + gains.lean_steering * self._error
        self._drive_legs(gains, lean + gains.rock * math.sin(wave), rise)
        self._hold_upper_body(samples if down is self._legs[0] else samples[::-1], cycles)

    def _put_down(self, leg: Leg, gains: Gains, foot: float) -> None:
        x = clamp(leg.print_x - self._hip_x, -_FURTHEST, _FURTHEST)
        leg.reach(gains, x, self._hip_y - ANKLE_HEIGHT + 0.01, -self.vx, self._hip_vy + 0.3, 0.0)
        leg.point(foot, 0.0)

    def _plan_landing(self, pace: Pace, speed: float, hurry: float) -> float:
        """How far ahead of the clip's the next foot should land."""
        gains, pendulum = pace.gains, pace.pendulum
        over = self.x - self._down.x - gains.pressure
        _, coming = pendulum.foresee(self.phase * pace.step_time, over, self.vx, hurry)
        coming = self.vx + gains.foresight * (coming - self.vx)
        astray = min(1.5, abs(coming - pendulum.peak * self._speed))
        self._astray += 0.3 * (astray - self._astray)
        error = coming - pendulum.peak * speed
        self._error = clamp(error, -1.0, 1.0)
        pitching = -self.state[ANGLE] - 0.08 * self.state[SPIN] - _USUAL_PITCH
        self._stumble += 0.3 * (clamp(pitching, 0.0, 0.6) - self._stumble)
        lead = (pendulum.neutral + pendulum.start) * coming / hurry + gains.lead
        correction = gains.placement * pendulum.leverage * hurry * error
        lead += clamp(correction, -gains.speeding, gains.braking)
        lead -= self._trim * (1 - max(0.0, self._error))  # when it is too fast, braking comes first
        lead += self.x - self._hip_x - gains.pressure + gains.catching * self._stumble
        clip = pace.stride.samples[0][0].ankle_x / gains.cadence
        return clamp(lead, -_FURTHEST, _FURTHEST) - clip

    def _swing(
        self, leg: Leg, pace: Pace, sample: Sample, at: float, cycles: float, shift: float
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
            # A foot that lands already sweeping back trips the body less.
            sweep = gains.retraction * self.vx * eased((self.phase - 0.6) / 0.3)
            x, vx = x + sweep * (1 - self.phase) / (2 * cycles), vx - sweep
            if self._kick_wanted and share < 0.3:
                leg.kicking, self._kick_wanted = True, False
            if leg.kicking:
                x, y, foot = self._kicked(x, y, foot, (self.phase - start) / (1 - start))
        leg.astray_x *= 1 - TICK / _LIFT_LAG
        leg.astray_y *= 1 - TICK / _LIFT_LAG
        x, y, vx = x + leg.astray_x, y + leg.astray_y, vx - leg.astray_x / _LIFT_LAG
        bend = gains.landing_knee if leg is self._next and self.phase > 0.5 else 0.0
        leg.reach(gains, x, self._hip_y - y, vx, self._hip_vy - vy, bend)
        leg.point(foot, rate.foot * cycles)

    def _kicked(self, x: float, y: float, foot: float, share: float) -> tuple[float, float, float]:
        """The kick clip takes the foot over for the middle of its swing."""
        clip = self._paces.reference.kick
        frame, _ = clip[round(clamp(share / 0.7, 0.0, 1.0) * (len(clip) - 1))]
        mix = _KICK * eased(share / 0.2) * eased((0.85 - share) / 0.35)
        x, y = x + mix * (frame.ankle_x - x), y + mix * (frame.ankle_y - y)
        return x, y, foot + mix * (frame.foot - foot)

    def _drive_legs(self, gains: Gains, lean: float, rise: float) -> None:
        """`rise` is the hip's acceleration upward, in m/s²."""
        pitch, spin, height = self.state[ANGLE], self.state[SPIN], max(0.3, self._hip_y)
        turning = gains.torso * (lean - pitch) - gains.torso_damping * spin
        turning = clamp(turning, -gains.righting, gains.righting)
        if not (self._down.load or self._next.load):  # in the air, the idle leg rights the trunk
            self._down.thigh_acceleration -= gains.flailing * turning
        inverse.solve(self._legs, (pitch, spin, turning), height, clamp(rise, -GRAVITY, 20), gains)
        for leg in self._legs:
            leg.drive(gains, self._hip_x)

    def _hold_upper_body(self, arms: tuple[Sample, Sample], tempo: float) -> None:
        if self.gesture is not None:
            arms, tempo = self.gesture, 1.0
        upper_body.hold(self, arms, tempo, self.slackness.advance(TICK))
