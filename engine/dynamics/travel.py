"""What a side view leaves out: turning and moving sideways. These are modelled, not simulated."""

import math

from touchline.components.intent import Move, Seek, Steer
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.dynamics import balance
from touchline.engine.dynamics.rig import GRAVITY, Footing, Rig, clamp
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import capped, rotated

SIDE_STEP = 1.5  # m/s, at the most
FLOORED = 2.2  # m/s; a sideways jolt that takes a body off its feet

_SIDE_CHANGE = 3.0 * TICK  # m/s in a tick
_SHUFFLING = 0.05  # m/s sideways at which its feet must move
_CENTRING = 0.9  # what a tick of stepping leaves of its shift
_LEANING = 0.6 / (TICK * GRAVITY)  # rad of roll for each m/s gained sideways in a tick
_CORNERING = 4.0  # m/s²
_CARRYING = 2.5  # m/s²
_PIVOT = 5.0  # rad/s
_FORESIGHT = 0.45  # s; about a step, which is how late a biped answers
_HOMING = 1.5  # 1/s
_BRAKING = 1.3  # m/s² that an approach allows for
_ROLL_RATE = 9.0  # 1/s
_REELING = 2.5  # rad/s of roll for each m/s of a sideways jolt


def asked_velocity(
    move: Move, at: Spatial, top_speed: float, near_enough: float, agility: float
) -> Point:
    """`agility` is the rig's: it scales how hard it chases a point."""
    if isinstance(move, Steer):
        return capped(*move.velocity, top_speed)
    if not isinstance(move, Seek):
        return 0.0, 0.0
    (x, y), (vx, vy) = move.point, move.velocity
    ahead, homing = agility * _FORESIGHT, agility * _HOMING
    x, y = x - at.x + ahead * (vx - at.vx), y - at.y + ahead * (vy - at.vy)
    gap = math.hypot(x, y)
    if gap < near_enough and not (vx or vy):
        return 0.0, 0.0
    x, y = capped(homing * x, homing * y, math.sqrt(2 * agility * _BRAKING * gap))
    return capped(vx + x, vy + y, top_speed)


def heading_for(wish: Point, face: float | None, backward: float) -> float:
    """It faces as asked if it can then move nearly as it wishes. Otherwise it turns and runs."""
    if face is not None:
        ahead, aside = rotated(*wish, -face)
        if ahead > -backward - 0.3 and abs(aside) < SIDE_STEP + 0.3:
            return face
    return math.atan2(wish[1], wish[0])


class Sideways:
    """A body's heading, its speed to the left, and its roll to the left."""

    def __init__(self, heading: float) -> None:
        self.heading = heading
        self.speed = self.roll = self._rolling = 0.0
        self.shift = 0.0  # m by which it stands to the left of the line between its feet

    def jolt(self, change: float) -> None:
        self.speed += change
        self._rolling += _REELING * clamp(change, -FLOORED, FLOORED)

    def steer(self, rig: Rig, wish: Point, heading: float) -> None:
        """One tick toward a velocity and a heading, of this model and then of the side view.

        Going forward it corners. Going backward it spins round and keeps its course, so that speed
        passes from one axis to the other.
        """
        (vx, vy), forward = wish, rig.vx
        ahead, aside = rotated(vx, vy, -self.heading)
        most = TICK * (_PIVOT if forward < _CORNERING / _PIVOT else _CORNERING / forward)
        turn = clamp(math.remainder(heading - self.heading, math.tau), -most, most)
        self.heading = math.remainder(self.heading + turn, math.tau)

        footing = None if vx or vy else rig.footing()
        if footing and footing.right < balance.capture_point(self.shift, self.speed) < footing.left:
            self._sway(footing)
            lean, restless = 0.0, False
        else:
            wanted = clamp(aside, -SIDE_STEP, SIDE_STEP)
            change = clamp(wanted - self.speed, -_SIDE_CHANGE, _SIDE_CHANGE)
            cornering, spinning = (forward * turn, 0.0) if forward > 0.0 else (0.0, forward * turn)
            self.speed += change - spinning
            self.shift *= _CENTRING
            lean, restless = _LEANING * (change + cornering), abs(self.speed) > _SHUFFLING
        self._rolling += TICK * _ROLL_RATE * (_ROLL_RATE * (lean - self.roll) - 2.0 * self._rolling)
        self.roll += TICK * self._rolling
        carried = clamp(self.speed * turn / TICK, -_CARRYING, _CARRYING)
        rig.step(ahead, restless=restless, carried=carried)

    def slide(self) -> None:
        """One tick on the ground."""
        self.speed *= 0.88
        self.roll *= 0.88
        self.shift *= 0.88
        self._rolling = 0.0

    def _sway(self, footing: Footing) -> None:
        """The side view's way of standing, as a pendulum that presses within the feet."""
        pressure = balance.pressure_point(self.shift, self.speed, footing.target)
        self.speed += TICK * balance.toppling(
            self.shift, clamp(pressure, footing.right, footing.left)
        )
        self.shift += TICK * self.speed
