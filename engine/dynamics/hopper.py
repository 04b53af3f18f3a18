"""A body on two telescoping legs, under Raibert's three-part control.

Thrust in stance sets the height of the hop, the place where the foot lands sets the speed, and the
stance hip holds the body level. The idle leg is drawn in, and mirrors the active one.
"""

import math
from dataclasses import dataclass
from typing import Annotated

import pymunk

from touchline.engine.dynamics.gains import Schedule, at_speed, ranges_of
from touchline.engine.dynamics.rig import (
    ANGLE,
    FIELDS,
    SPIN,
    Posture,
    Rig,
    Servo,
    UnsoundError,
    X,
    Y,
    clamp,
    through_keys,
)
from touchline.engine.schedule import TICK

LEG, FOOT_RADIUS = 0.85, 0.05  # m; together they are the paper's 0.9
BODY_RADIUS, HEAD_RADIUS, HEAD_HEIGHT = 0.2, 0.13, 0.62

_SHORTEST, _DRAWN_IN, _LONGEST = 0.12, 0.6, 1.0  # m
_SLEEVE = 0.2  # m from the hip to the centre of a leg's upper half
_SPRING = 42_000.0  # N/m
_LEG_LIMIT = 12_000.0  # N; the spring is the leg's motor, so strength scales this too
_STANCE_DAMPING, _SWING_DAMPING = 60.0, 300.0  # N·s/m
_TELESCOPING = 4.0  # m/s
_HIP_LIMIT = 400.0  # N·m
_SWING_DAMPER = 150.0  # N·m·s/rad
_STANCE_TIME = 0.18  # s; half the period of the body on its spring, and a little for gravity
_TOUCHING = FOOT_RADIUS + 0.004
_LONGEST_STANCE = 0.45  # s; a hop that has died is started again from the other leg
_STANDING: Posture = (0.0, LEG + FOOT_RADIUS + 0.03, 0.0, 0.0, LEG, 0.0, _DRAWN_IN)


@dataclass(frozen=True, slots=True)
class HopperGains:
    # the foot's lead, as a share of half the ground covered in stance
    neutral: Annotated[float, 0.4, 1.4]
    placement: Annotated[float, 0.03, 0.3]  # m further for each m/s too fast
    # m/s; the most speed error that one step answers, when too slow
    speeding: Annotated[float, 0.2, 2.0]
    braking: Annotated[float, 0.2, 2.0]  # and when too fast
    trim: Annotated[float, 0.05, 0.8]  # the share of a step's speed error that is added up
    hop: Annotated[float, 0.7, 1.8]  # m/s upward at lift-off
    thrust: Annotated[float, 0.0, 0.12]  # m of spring for each m/s that the last hop lacked
    push: Annotated[float, 0.0, 0.08]  # m of spring in any case
    attitude: Annotated[float, 500, 5000]  # N·m/rad
    attitude_damping: Annotated[float, 100, 900]  # N·m·s/rad
    swing: Annotated[float, 10, 50]  # 1/s at which a leg closes on its angle
    sweep: Annotated[float, 0.0, 1.0]  # rad/s backward before landing, for each m/s


RANGES = ranges_of(HopperGains)


@dataclass(slots=True)
class _TelescopingLeg:
    hip: Servo
    spring: pymunk.DampedSpring
    sleeve: int  # where its parts are in the state
    foot: int
    rest: float  # m


class Hopper(Rig):
    """Its posture goes on: the body's angle, then each leg's angle and length, left first."""

    BACKWARD, FORWARD, HIP = 2.5, 4.5, 0.0

    def __init__(self, schedule: Schedule, strength: float) -> None:
        super().__init__(strength, substeps=3, iterations=8)
        hip = 0.0, _STANDING[1]
        body = self._add_part(84.0, 8.0, hip)
        self._legs = self._add_leg(body, LEG), self._add_leg(body, _DRAWN_IN)
        self._active, self._idle = self._legs
        self._schedule = schedule
        self._gains = HopperGains(**at_speed(schedule, 0.0))
        self._in_stance = False
        self._thrust, self._trim = 0.05, 0.0
        self._stance_time = self._step_time = self._step_start = self._last_pace = 0.0
        self._sense()

    def posture(self) -> Posture:
        state = self.state
        values = [state[X] - self.x, state[Y], math.remainder(state[ANGLE], math.tau)]
        for leg in self._legs:
            angle = values[2] + state[leg.sleeve + ANGLE] - state[ANGLE]
            values += angle, self._length(leg)
        return values

    def rising(self, lying: Posture, share: float) -> Posture:
        tucked = 0.0, 0.3, 0.6 * lying[2], 0.7, 0.32, -0.7, 0.32
        squatting = 0.0, 0.52, 0.1 * lying[2], 0.3, 0.5, -0.3, 0.5
        return through_keys([lying, tucked, squatting, _STANDING], share)

    def _prepare_to_fall(self) -> None:
        self._add_pad(self.parts[0], BODY_RADIUS)
        self._add_pad(self.parts[0], HEAD_RADIUS, (0.02, HEAD_HEIGHT))
        for leg in self._legs:
            leg.spring.stiffness, leg.spring.damping = 0.0, _STANCE_DAMPING

    def _control(self, speed: float, restless: bool) -> None:
        state, active = self.state, self._active
        self._step_time += TICK
        touching = state[active.foot + Y] < _TOUCHING
        if self._in_stance:
            self._stance_time += TICK
            if (not touching and self.vy > 0.0) or self._stance_time > _LONGEST_STANCE:
                self._lift_off(speed)
        elif touching and self.vy < 0.0:
            self._in_stance, self._stance_time = True, 0.0
            active.spring.damping = _STANCE_DAMPING

        gains, active, idle = self._gains, self._active, self._idle
        if self._in_stance:
            level = gains.attitude * state[ANGLE] + gains.attitude_damping * state[SPIN]
            active.hip.drive(
                level, state[active.sleeve + SPIN] - state[SPIN], gains.attitude_damping
            )
            self._set_length(active, LEG + self._thrust if self.vy > 0.0 else LEG)
        else:
            error = clamp(self.vx - speed - self._trim, -gains.speeding, gains.braking)
            lead = gains.neutral * self.vx * _STANCE_TIME / 2.0 + gains.placement * error
            self._swing(active, math.asin(clamp(lead / LEG, -0.7, 0.7)), -gains.sweep * self.vx)
            self._set_length(active, min(LEG, active.rest + _TELESCOPING * TICK))
        self._swing(idle, -state[active.sleeve + ANGLE], -state[active.sleeve + SPIN])
        self._set_length(idle, max(_DRAWN_IN, idle.rest - _TELESCOPING * TICK))

    def _lift_off(self, speed: float) -> None:
        pace = (self.x - self._step_start) / self._step_time
        self._gains = gains = HopperGains(**at_speed(self._schedule, abs(pace)))
        if abs(pace - self._last_pace) < 0.15:  # or it would wind up while the speed changes
            self._trim = clamp(self._trim + gains.trim * clamp(speed - pace, -0.3, 0.3), -0.8, 0.8)
        self._thrust = clamp(gains.push + gains.thrust * (gains.hop - self.vy), 0.0, 0.13)
        self._step_start, self._step_time, self._last_pace = self.x, 0.0, pace
        self._active.spring.damping = _SWING_DAMPING
        self._active, self._idle, self._in_stance = self._idle, self._active, False

    def _swing(self, leg: _TelescopingLeg, angle: float, spin: float) -> None:
        state = self.state
        wanted = self._gains.swing * (angle - state[leg.sleeve + ANGLE]) + spin
        now = state[leg.sleeve + SPIN]
        leg.hip.drive(_SWING_DAMPER * (wanted - now), now - state[SPIN], _SWING_DAMPER)

    def _set_length(self, leg: _TelescopingLeg, rest: float) -> None:
        if rest != leg.rest:
            if not math.isfinite(rest):
                raise UnsoundError(f"the length asked of its leg is {rest}")
            leg.spring.rest_length = leg.rest = rest

    def _length(self, leg: _TelescopingLeg) -> float:
        state = self.state
        return math.hypot(state[leg.foot + X] - state[X], state[leg.foot + Y] - state[Y])

    def _add_leg(self, body: pymunk.Body, length: float) -> _TelescopingLeg:
        height, first = body.position.y, FIELDS * len(self.parts)
        sleeve = self._add_part(6.0, 0.4, (0.0, height - _SLEEVE))
        foot = self._add_part(2.0, math.inf, (0.0, height - length))
        self._add_pad(foot, FOOT_RADIUS)
        hip = self._add_joint("hip", body, sleeve, (0.0, height), _HIP_LIMIT)
        travel = (0, _SLEEVE - _SHORTEST), (0, _SLEEVE - _LONGEST)
        spring = pymunk.DampedSpring(
            sleeve, foot, (0, _SLEEVE), (0, 0), length, _SPRING, _SWING_DAMPING
        )
        spring.max_force = _LEG_LIMIT * self._strength
        self.space.add(pymunk.GrooveJoint(sleeve, foot, *travel, (0, 0)), spring)
        return _TelescopingLeg(hip, spring, first, first + FIELDS, length)
