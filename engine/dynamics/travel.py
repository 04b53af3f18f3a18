"""What a side view leaves out: turning and moving sideways. These are modelled, not simulated."""

import math

from touchline.components.intent import Move, Seek, Steer
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.dynamics.rig import GRAVITY, clamp
from touchline.engine.geometry import capped
from touchline.engine.schedule import TICK

SIDE_STEP = 1.5  # m/s, at the most
FLOORED = 2.2  # m/s; a sideways jolt that takes a body off its feet

_SIDE_ACCELERATION = 3.0  # m/s²
_CORNERING = 4.0  # m/s²
_CARRYING = 2.5  # m/s²
_PIVOT = 5.0  # rad/s
_FORESIGHT = 0.45  # s; about a step, which is how late a biped answers
_HOMING = 1.5  # 1/s
_BRAKING = 1.3  # m/s² that an approach allows for
_ROLL_RATE = 9.0  # 1/s
_REELING = 2.5  # rad/s of roll for each m/s of a sideways jolt


def asked_velocity(move: Move, at: Spatial, top_speed: float, near_enough: float) -> Point:
    if isinstance(move, Steer):
        return capped(*move.velocity, top_speed)
    if not isinstance(move, Seek):
        return 0.0, 0.0
    (x, y), (vx, vy) = move.point, move.velocity
    x, y = x - at.x + _FORESIGHT * (vx - at.vx), y - at.y + _FORESIGHT * (vy - at.vy)
    gap = math.hypot(x, y)
    if gap < near_enough and not (vx or vy):
        return 0.0, 0.0
    x, y = capped(_HOMING * x, _HOMING * y, math.sqrt(2 * _BRAKING * gap))
    return capped(vx + x, vy + y, top_speed)


def can_face(heading: float, wish: Point, backward: float) -> bool:
    """Whether it can move nearly as it wishes while it faces that way."""
    cos, sin = math.cos(heading), math.sin(heading)
    ahead, aside = wish[0] * cos + wish[1] * sin, wish[1] * cos - wish[0] * sin
    return ahead > -backward - 0.3 and abs(aside) < SIDE_STEP + 0.3


class Sideways:
    """A body's heading, its speed to the left, and its roll to the left."""

    def __init__(self, heading: float) -> None:
        self.heading = heading
        self.speed = self.roll = self._rolling = 0.0

    def jolt(self, change: float) -> None:
        self.speed += change
        self._rolling += _REELING * clamp(change, -FLOORED, FLOORED)

    def step(self, heading: float, speed: float, forward: float) -> float:
        """One tick toward a heading and a sideways speed, while it runs at `forward`.

        Going forward it corners. Going backward it spins round and keeps its course, so that speed
        passes from one axis to the other. Returns the m/s² by which that carries it forward.
        """
        most = TICK * (_PIVOT if forward < _CORNERING / _PIVOT else _CORNERING / forward)
        turn = clamp(math.remainder(heading - self.heading, math.tau), -most, most)
        most = TICK * _SIDE_ACCELERATION
        change = clamp(clamp(speed, -SIDE_STEP, SIDE_STEP) - self.speed, -most, most)
        self.heading = math.remainder(self.heading + turn, math.tau)
        self.speed += change - min(0.0, forward) * turn
        lean = 0.6 * (change + max(0.0, forward) * turn) / (TICK * GRAVITY)
        self._rolling += TICK * _ROLL_RATE * (_ROLL_RATE * (lean - self.roll) - 2 * self._rolling)
        self.roll += TICK * self._rolling
        return clamp(self.speed * turn / TICK, -_CARRYING, _CARRYING)

    def slide(self) -> None:
        """One tick on the ground."""
        self.speed *= 0.88
        self.roll *= 0.88
        self._rolling = 0.0
