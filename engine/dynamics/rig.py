"""What the simulated bipeds share: a side view in pymunk, and joints that are safe to drive.

x is forward and y is up. Angles are anticlockwise, so a limb that hangs straight down is at 0 and
swings forward as its angle rises, and a torso leans back as its angle rises.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import pymunk

from touchline.components.values import Point
from touchline.engine.dynamics import handles
from touchline.engine.schedule import TICK

GRAVITY = 9.81  # m/s²
MASS = 100.0  # kg; a body of another mass moves alike, since its strength is scaled with it
WEIGHT = MASS * GRAVITY  # N
ANGLE, X, Y, VX, VY, SPIN, FIELDS = range(7)
"""Where a part's values are in `Rig.state`, counted from `FIELDS` times the part's number."""

Posture = Sequence[float]
"""The hip's distance ahead of the centre of mass, its height, and then the rig's own values."""

_JOINT_FRICTION = 2.0  # N·m, in a joint whose motor is off
_GROUND_REACH = 1e6  # m each way: days of running
_FRICTION = 1.2
_OWN_PARTS = pymunk.ShapeFilter(group=1)  # which pass through each other
_FALLEN_HEIGHT, _FALLEN_PITCH = 0.45, 1.2  # m and rad


class Footing(NamedTuple):
    """A cut across the support polygon, in m to the left of the line between the feet."""

    right: float
    left: float
    target: float  # for the centre of mass


class UnsoundError(ValueError):
    """A value that would spread NaN through pymunk, or make it abort the process."""


def clamp(value: float, least: float, most: float) -> float:
    """NaN passes through, to be refused where it would reach pymunk."""
    return least if value < least else most if value > most else value


class Servo:
    """A joint's motor. A positive torque turns the child anticlockwise, and the parent back."""

    __slots__ = ("_limit", "_motor", "_name", "_set_max_force", "_set_rate")

    def __init__(self, name: str, motor: pymunk.SimpleMotor, limit: float) -> None:
        if not 0 <= limit < math.inf:
            raise UnsoundError(f"the torque limit of its {name} is {limit}")
        self._name, self._motor, self._limit = name, motor, limit
        self._set_rate, self._set_max_force = handles.motor_setters(motor)
        self._set_max_force(0.0)

    def drive(self, torque: float, spin: float, damping: float) -> None:
        """Apply a PD law's torque, within the limit, to a joint that turns at `spin`.

        The motor lets go at the speed at which the law's `damping` would cancel the torque. That
        makes the damping implicit: applied outright, the same torque makes light parts chatter.
        """
        rate = spin + torque / damping
        if rate - rate:  # true only of NaN and the infinities
            raise UnsoundError(f"the torque asked of its {self._name} is {torque}")
        size = torque if torque > 0.0 else -torque
        self._set_rate(rate)
        self._set_max_force(size if size < self._limit else self._limit)

    def release(self) -> None:
        self._motor.rate, self._motor.max_force = 0.0, _JOINT_FRICTION


class Rig(ABC):
    """A biped alone on level ground. Only gravity, the ground and `shove` act on it from outside.

    Part 0 is the torso.
    """

    BACKWARD: ClassVar[float]  # m/s, the most that it can be asked for
    FORWARD: ClassVar[float]
    AGILITY: ClassVar[float] = 1.0  # how briskly it changes speed, beside the hopper
    HIP: ClassVar[float]  # m from the hip up to the torso's centre

    def __init__(self, strength: float, substeps: int, iterations: int) -> None:
        self.space = pymunk.Space(threaded=False)
        self.space.gravity = 0, -GRAVITY
        self.space.iterations = iterations
        self.space.collision_slop = 0.002
        ends = (-_GROUND_REACH, -1), (_GROUND_REACH, -1)
        ground = pymunk.Segment(self.space.static_body, *ends, 1)
        ground.friction = _FRICTION
        self.space.add(ground)
        self.parts: list[pymunk.Body] = []
        self.state: tuple[float, ...] = ()
        self.x = self.vx = self.vy = 0.0  # of the centre of mass
        self.height = 0.0  # of the hip
        self.toppled = self.limp = False
        self._strength, self._shove, self._carried = strength, 0.0, 0.0
        self._read = handles.reader(self.space)
        self._substeps = (handles.stepper(self.space, TICK / substeps),) * substeps
        self._servos: list[Servo] = []
        self._shares: list[float] = []  # of the whole mass

    def step(self, speed: float, *, restless: bool = False, carried: float = 0.0) -> None:
        """One tick toward a speed in m/s. A `restless` body keeps stepping, even on the spot.

        While the side view itself turns, what was sideways speed becomes forward speed, at
        `carried` m/s².
        """
        if not math.isfinite(speed + carried):
            raise UnsoundError(f"the speed asked of it is {speed + carried}")
        if carried != self._carried:
            self.space.gravity, self._carried = (carried, -GRAVITY), carried
        speed = clamp(speed, -self.BACKWARD, self.FORWARD)
        if not self.limp:
            self._control(speed, restless)
        if self._shove:
            torso = self.parts[0]
            torso.apply_impulse_at_world_point((MASS * self._shove, 0), torso.position)
            self._shove = 0.0
        for substep in self._substeps:
            substep()
        self._sense()

    def shove(self, change: float) -> None:
        """Strike the torso's centre as the next tick starts, to change the speed by `change`."""
        if not math.isfinite(change):
            raise UnsoundError(f"the shove given to it is {change}")
        self._shove += change

    def go_limp(self) -> None:
        if not self.limp:
            self._prepare_to_fall()
        self.limp = True
        for servo in self._servos:
            servo.release()

    @abstractmethod
    def posture(self) -> Posture: ...

    @abstractmethod
    def rising(self, lying: Posture, share: float) -> Posture:
        """The clip by which it gets up, blended from how it lay, with `share` of it played."""

    def footing(self) -> Footing | None:
        """Under its centre of mass, if it is standing still."""
        return None

    def kick(self) -> None:  # noqa: B027
        """Swing a leg at a ball, if it has the legs for it."""

    @abstractmethod
    def _control(self, speed: float, restless: bool) -> None: ...

    @abstractmethod
    def _prepare_to_fall(self) -> None:
        """Add the pads and stops that only a limp body reaches; each slows every step."""

    def _add_part(self, mass: float, moment: float, at: Point, angle: float = 0.0) -> pymunk.Body:
        part = pymunk.Body(mass, moment)
        part.position, part.angle = at, angle
        self.space.add(part)
        self.parts.append(part)
        self._shares.append(mass / MASS)
        return part

    def _add_pad(self, part: pymunk.Body, radius: float, at: Point = (0.0, 0.0)) -> None:
        """Somewhere that a part can touch the ground."""
        pad = pymunk.Circle(part, radius, at)
        pad.friction, pad.filter = 1.0, _OWN_PARTS
        self.space.add(pad)

    def _add_joint(
        self, name: str, parent: pymunk.Body, child: pymunk.Body, at: Point, limit: float
    ) -> Servo:
        motor = pymunk.SimpleMotor(child, parent, 0.0)
        servo = Servo(name, motor, limit * self._strength)
        self.space.add(motor, pymunk.PivotJoint(parent, child, at))
        self._servos.append(servo)
        return servo

    def _sense(self) -> None:
        self.state = state = self._read(6 * len(self.parts))
        shares, times = self._shares, operator.mul
        self.x = sum(map(times, shares, state[X::FIELDS]))
        self.vx = sum(map(times, shares, state[VX::FIELDS]))
        self.vy = sum(map(times, shares, state[VY::FIELDS]))
        self.height = state[Y] - self.HIP * math.cos(state[ANGLE])
        self.toppled = self.height < _FALLEN_HEIGHT or abs(state[ANGLE]) > _FALLEN_PITCH


def eased(share: float) -> float:
    """From 0 to 1, and flat at both ends."""
    return 0.0 if share < 0.0 else 1.0 if share > 1.0 else share * share * (3.0 - 2.0 * share)


def through_keys(keys: Sequence[Posture], share: float) -> list[float]:
    """A posture on the way through evenly spaced keys."""
    place = clamp(share, 0.0, 1.0) * (len(keys) - 1)
    before = min(int(place), len(keys) - 2)
    mix = eased(place - before)
    return [a + (b - a) * mix for a, b in zip(keys[before], keys[before + 1], strict=True)]
