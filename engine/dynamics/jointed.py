"""The jointed figure's controller: PD tracking of the clips, with feedback for balance.

A swinging foot follows the clip's path, shifted to land where the pendulum says. A leg that is down
carries the hips at the clip's height and holds the torso at its lean. The PD laws give
accelerations, and `inverse` finds their torques, each of which acts between two parts of the body.
"""

import math

from touchline.engine.dynamics import balance, inverse, upper_body
from touchline.engine.dynamics.figure import (
    ANKLE_HEIGHT,
    HEEL,
    SOLE_WIDTH,
    TOE,
    TORSO,
    TRACK,
    Figure,
)
from touchline.engine.dynamics.jointed_gains import JointedGains, Pace, Paces
from touchline.engine.dynamics.legs import REACH, Leg
from touchline.engine.dynamics.reaction import Slackness
from touchline.engine.dynamics.reference import SAMPLES, Sample
from touchline.engine.dynamics.rig import ANGLE, GRAVITY, SPIN, VY, Footing, X, clamp, eased
from touchline.engine.schedule import TICK

_MID_FOOT, _HALF_FOOT = (TOE + HEEL) / 2, (TOE - HEEL) / 2
_EARLIEST, _LATEST = 0.75, 1.3  # shares of a step between which a foot may land
_BACK_STEP = 0.15  # the share skipped of a step that catches it going backward: a foot needs time
_LEADING = 0.18  # m; going backward, this stands in for the gain `trailing`
_FURTHEST = 0.55  # m from the hip that a foot is placed
_MOST_TRIM, _DEEPEST_SAG = 0.18, 0.1  # m
_PACE_LAG, _LIFT_LAG = 0.15, 0.1  # s
_SLOW_WALK, _NEAR_PACE, _STEADIED = 1.0, 0.3, 0.4  # m/s
_STEADYING = 0.4  # m for each m/s too fast
_KICK = 0.75  # the share of the kick clip's swing that it can stay upright through
_USUAL_PITCH = 0.25  # rad forward, at the most
_STILL = 0.05  # m/s
_LIFTED = 0.05  # m; a standing foot that comes up further than this takes a step
_WIDEST_STAND = 0.42  # m between the ankles
_EDGE = 0.015  # m of the support that a balance target leaves free at each end


class Jointed(Figure):
    BACKWARD, FORWARD = 1.5, 4.2
    AGILITY = 1.5

    def __init__(self, paces: Paces, strength: float) -> None:
        super().__init__(paces.reference.stand, strength)
        self.standing = True
        self.balance = 0.0
        """Where to stand: from -1 over the rear heel to 1 over the front toe."""
        self.balance_left = 0.0
        """And across the support there: from -1 at its right edge to 1 at its left."""
        self.gesture: tuple[Sample, Sample] | None = None
        """For the left arm and the right to track, in place of the stride."""
        self.slackness = Slackness()
        self.phase = 0.0  # the share of this step that is done
        self._paces, self._pace = paces, paces.at(0.0)
        self._legs = self._down, self._next = Leg(self.sides[0]), Leg(self.sides[1])
        self._speed = self._trim = self._astray = self._error = 0.0
        self._step_time = self._step_start = 0.0
        self._last_paces = 0.0, 0.0  # m/s, in the two steps before this
        self._hip_x = self._hip_vy = 0.0
        self._stumble = 0.0  # rad by which the trunk is pitching too far forward
        self._launching = 0.0  # up to 1, in the first step forward from a stand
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

    def footing(self) -> Footing | None:
        if not self.standing:
            return None
        # Beyond the ends of one foot, the polygon's edge slants across to the other.
        stagger = abs(self._down.x - self._next.x) + 1e-9
        left, right = (
            (TRACK + SOLE_WIDTH) / 2
            - TRACK * clamp((abs(self.x - leg.x - _MID_FOOT) - _HALF_FOOT) / stagger, 0.0, 1.0)
            for leg in self._legs
        )
        return Footing(-right, left, _between(-right, left, self.balance_left))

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
        self._read_state()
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

    def _read_state(self) -> None:
        state = self.state
        ahead = TORSO * math.sin(state[ANGLE])
        self._hip_x, self._hip_vy = state[X] + ahead, state[VY] + ahead * state[SPIN]
        self._down.read_state(state)
        self._next.read_state(state)

    def _supported(self, margin: float) -> bool:
        rear, front = self.support()
        return rear + margin < balance.capture_point(self.x, self.vx) < front - margin

    def _set_off(self, speed: float) -> None:
        """Push off from the foot that is behind; but when toppling, stay on the nearer one."""
        rear, front = sorted(self._legs, key=lambda leg: leg.x)
        willing = self._supported(0.0)
        on_rear = speed >= 0 if willing else self.vx < 0
        self._down, self._next = (rear, front) if on_rear else (front, rear)
        self._pace = self._paces.at(0.0)
        rocked_back = not willing and on_rear
        self.standing = False
        self.phase = _BACK_STEP if rocked_back else self._pace.gains.launch_phase
        self._launching = clamp(speed, 0.0, 1.0) if willing else 0.0
        self._speed = self._trim = self._astray = self._error = self._step_time = 0.0
        self._step_start = self.x

    def _keep_time(self, speed: float, stay: bool) -> None:
        gains = self._pace.gains
        eager = self.vx - gains.eagerness * self._error
        self._speed += (clamp(eager, -3.0, 6.0) - self._speed) * TICK / _PACE_LAG
        self._pace = self._paces.at(self._speed)
        self._step_time += TICK
        landing = self._next
        if self.phase < (_EARLIEST if landing.touching else _LATEST):
            return
        pace = (self.x - self._step_start) / self._step_time
        # It would wind up while the speed changes. A limp is no change, so steps count in pairs.
        before, last = self._last_paces
        if stay or abs(pace - before) > 0.3:
            self._trim *= 0.4 if stay else 0.8
        else:
            trim = gains.trim * clamp(speed - (pace + last) / 2, -0.3, 0.3)
            self._trim = clamp(self._trim + trim, -_MOST_TRIM, _MOST_TRIM)
        self._step_start, self._step_time, self._last_paces = self.x, 0.0, (last, pace)
        self._down, self._next = landing, self._down
        self.phase = self._launching = 0.0
        landing.swinging, landing.kicking, landing.print_x = False, False, landing.x

    def _can_stand(self) -> bool:
        down, other = self._down, self._next
        planted = all(
            leg.touching and not leg.swinging and abs(leg.foot) < 0.35 for leg in self._legs
        )
        return planted and abs(down.x - other.x) < _WIDEST_STAND and self._supported(0.015)

    def _stand(self) -> None:
        gains, stand = self._paces.standing, self._paces.reference.stand
        left, right = self._legs
        target = _between(*self.support(), self.balance)
        pressure = balance.pressure_point(self.x, self.vx, target)
        share = balance.left_share(pressure, left.x + _MID_FOOT, right.x + _MID_FOOT)
        if left.touching != right.touching:
            share = float(left.touching)
        ahead = pressure - share * left.x - (1 - share) * right.x
        spread = min(0.6, max(abs(left.x - self._hip_x), abs(right.x - self._hip_x)))
        height = ANKLE_HEIGHT + math.sqrt((0.988 * REACH) ** 2 - spread**2)
        height = min(height, self.height + 0.05)
        for leg, load in ((left, share), (right, 1 - share)):
            if load:
                leg.bear(gains, self._hip_x, self.height, load, ahead, 0.0)
            else:
                self._put_down(leg, gains, 0.0)
        rise = gains.height * (height - self.height) - gains.height_damping * self.vy
        self._drive_legs(gains, stand.lean, rise)
        self._hold_upper_body(((stand, stand), (stand, stand)), 0.0)

    def _stride(self, speed: float) -> None:
        pace = self._pace
        gains, stride, down, landing = pace.gains, pace.stride, self._down, self._next
        hurry = 1.0 + gains.hurry * self._astray + gains.haste * abs(self._error)
        if not down.swinging:
            behind = self._hip_x - down.x
            backing = self.vx < 0.0 and behind < 0.0
            overrun = -behind - _LEADING if backing else behind - gains.trailing
            hurry += gains.overrun * clamp(overrun, 0.0, 0.3)
        if landing.kicking:
            hurry /= gains.kick_time
        cycles = 0.5 * hurry / pace.step_time  # a second
        self.phase += 2.0 * cycles * TICK
        shift = self._plan_landing(pace, speed, hurry)
        phase = 0.5 * (self.phase if self.phase < 0.999 else 0.999)
        samples = (
            stride.samples[int(phase * SAMPLES)],
            stride.samples[int((phase + 0.5) * SAMPLES)],
        )
        crouch = gains.crouch + gains.ducking * self._stumble
        sag = clamp(stride.hip_y - crouch - gains.give - self.height, 0.0, _DEEPEST_SAG)
        loads, stance = 0.0, pace.duty + gains.lingering * sag
        for leg, at, sample in ((down, phase, samples[0]), (landing, phase + 0.5, samples[1])):
            if at >= stance or leg.swinging:
                self._swing(leg, pace, at, cycles, shift)
            elif leg.touching:
                stood = at / stance
                ahead = gains.pressure + gains.roll * (stood - 0.5)
                ahead += gains.ankle_steering * self._error + self._steadying(speed)
                load = 0.02 + math.sin(math.pi * stood)
                heel_up = clamp(sample[0].foot, -math.pi, 0.0)
                leg.bear(gains, self._hip_x, self.height, load, ahead, heel_up)
                loads += load
            else:  # it has bounced, or has yet to land: pushing would only fling it out
                self._put_down(leg, gains, sample[0].foot)
        if loads:
            down.load, landing.load = down.load / loads, landing.load / loads

        wave, beat = math.tau * (2.0 * phase - pace.duty), 2.0 * math.tau * cycles
        dip = gains.bounce * math.cos(wave)  # deepest at mid-stance
        low = clamp(stride.hip_y - crouch - dip - self.height, -gains.give, gains.give)
        rise = gains.support + dip * beat * beat + gains.height * low + gains.heaving * sag
        rise += gains.height_damping * (gains.bounce * math.sin(wave) * beat - self.vy)
        rise -= gains.launch_drop * self._launching
        lean = samples[0][0].lean + gains.lean + gains.lean_steering * self._error
        lean += gains.rock * math.sin(wave) + gains.launch_lean * self._launching
        self._drive_legs(gains, lean, rise)
        self._hold_upper_body(samples if down is self._legs[0] else samples[::-1], cycles)

    def _steadying(self, speed: float) -> float:
        """How much further ahead to press. A slow walk wanders unless its ankles steer harder.

        They do so only once it is near its pace: in a start, that much steering would trip it.
        """
        share, (before, last) = 1.0 - abs(speed - _SLOW_WALK), self._last_paces
        if share <= 0.0 or max(abs(before - speed), abs(last - speed)) > _NEAR_PACE:
            return 0.0
        return share * _STEADYING * clamp(self._error, -_STEADIED, _STEADIED)

    def _put_down(self, leg: Leg, gains: JointedGains, foot: float) -> None:
        x = clamp(leg.print_x - self._hip_x, -_FURTHEST, _FURTHEST)
        leg.reach(gains, x, self.height - ANKLE_HEIGHT + 0.01, -self.vx, self._hip_vy + 0.3, 0.0)
        leg.point(gains, foot, 0.0)

    def _plan_landing(self, pace: Pace, speed: float, hurry: float) -> float:
        """How far ahead of the clip's the next foot should land."""
        gains, pendulum = pace.gains, pace.pendulum
        over = self.x - self._down.x - gains.pressure
        coming = pendulum.foresee(self.phase * pace.step_time, over, self.vx, hurry)
        coming = self.vx + gains.foresight * (coming - self.vx)
        astray = clamp(abs(coming - pendulum.peak * self._speed), 0.0, 1.5)
        self._astray += 0.3 * (astray - self._astray)
        error = coming - pendulum.peak * speed
        self._error = clamp(error, -1.0, 1.0)
        pitching = -self.state[ANGLE] - 0.08 * self.state[SPIN] - _USUAL_PITCH
        self._stumble += 0.3 * (clamp(pitching, 0.0, 0.6) - self._stumble)
        lead = (pendulum.neutral + pendulum.start) * coming / hurry + gains.lead
        correction = gains.placement * pendulum.leverage * hurry * error
        lead += clamp(correction, -gains.speeding, gains.braking)
        lead -= gains.launch * self._launching
        lead -= self._trim * (1.0 - clamp(self._error, 0.0, 1.0))  # if too fast, brake first
        lead += self.x - self._hip_x - gains.pressure + gains.catching * self._stumble
        clip = pace.stride.samples[0][0].ankle_x / gains.cadence
        return clamp(lead, -_FURTHEST, _FURTHEST) - clip

    def _swing(self, leg: Leg, pace: Pace, at: float, cycles: float, shift: float) -> None:
        """Carry the foot along the clip's path."""
        gains, duty = pace.gains, pace.duty
        swung = (at - duty) / (1.0 - duty) if at > duty else 0.0
        frame, rate = pace.stride.samples[int((at + gains.preview * (1.0 - swung)) * SAMPLES)]
        x, vx = frame.ankle_x / gains.cadence, rate.ankle_x * cycles / gains.cadence
        arc = math.sin(math.pi * swung)
        y = frame.ankle_y + gains.clearance * arc - gains.descent * swung**4
        vy, foot = rate.ankle_y * cycles, frame.foot
        if not leg.swinging:
            leg.swinging = True
            leg.astray_x, leg.astray_y = leg.x - self._hip_x - x, leg.y - y
        if leg is self._next:
            start = 2.0 * duty - 1.0 if duty > 0.5 else 0.0
            share = clamp((self.phase - start) / (0.8 - start), 0.0, 1.0)
            x += shift * eased(share)
            vx += shift * 12.0 * share * (1.0 - share) * cycles / (0.8 - start)
            if self.phase > 1.0:  # it is late: reach for the ground
                y, vx, vy = y - 0.4 * (self.phase - 1.0), 0.0, -0.8 * cycles
            # A foot that lands already sweeping back trips the body less.
            sweep = gains.retraction * self.vx * eased((self.phase - 0.6) / 0.3)
            x, vx = x + sweep * (1.0 - self.phase) / (2.0 * cycles), vx - sweep
            if self._kick_wanted and share < 0.3:
                leg.kicking, self._kick_wanted = True, False
            if leg.kicking:
                x, y, foot = self._kicked(x, y, foot, (self.phase - start) / (1.0 - start))
        leg.astray_x *= 1.0 - TICK / _LIFT_LAG
        leg.astray_y *= 1.0 - TICK / _LIFT_LAG
        x, y, vx = x + leg.astray_x, y + leg.astray_y, vx - leg.astray_x / _LIFT_LAG
        bend = gains.landing_knee if leg is self._next and self.phase > 0.5 else 0.0
        leg.reach(gains, x, self.height - y, vx, self._hip_vy - vy, bend)
        # In mid-swing the ankle keeps the clip's bend; near the ground, the sole keeps its slope.
        foot += arc * (leg.shin - frame.thigh - frame.knee)
        leg.point(gains, foot, rate.foot * cycles)

    def _kicked(self, x: float, y: float, foot: float, share: float) -> tuple[float, float, float]:
        """The kick clip takes the foot over for the middle of its swing."""
        clip = self._paces.reference.kick
        frame, _ = clip[round(clamp(share / 0.7, 0.0, 1.0) * (len(clip) - 1))]
        mix = _KICK * eased(share / 0.2) * eased((0.85 - share) / 0.35)
        x, y = x + mix * (frame.ankle_x - x), y + mix * (frame.ankle_y - y)
        return x, y, foot + mix * (frame.foot - foot)

    def _drive_legs(self, gains: JointedGains, lean: float, rise: float) -> None:
        """`rise` is the hip's acceleration upward, in m/s²."""
        pitch, spin, height = self.state[ANGLE], self.state[SPIN], clamp(self.height, 0.3, 2.0)
        turning = gains.torso * (lean - pitch) - gains.torso_damping * spin
        turning = clamp(turning, -gains.righting, gains.righting)
        if not (self._down.load or self._next.load):  # in the air, the idle leg rights the trunk
            self._down.thigh_acceleration -= gains.flailing * turning
        inverse.solve(
            self._legs, (pitch, spin, turning), height, clamp(rise, -GRAVITY, 20.0), gains
        )
        self._down.drive(gains, self._hip_x, spin)
        self._next.drive(gains, self._hip_x, spin)

    def _hold_upper_body(self, arms: tuple[Sample, Sample], tempo: float) -> None:
        if self.gesture is not None:
            arms, tempo = self.gesture, 1.0
        upper_body.hold(self, arms, tempo, self.slackness.advance(TICK))


def _between(least: float, most: float, share: float) -> float:
    """From just inside one edge of the support, at -1, to just inside the other."""
    return (least + most) / 2 + share * ((most - least) / 2 - _EDGE)
