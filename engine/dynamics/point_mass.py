"""A mass on a damped spring (Metoyer and Hodgins)."""

from typing import TypeVar

from touchline.components.intent import Hold, Move, Seek
from touchline.components.motor import UNLIMITED, Motor
from touchline.components.spatial import Spatial
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import capped

_Values = TypeVar("_Values", float, Floats)


def sprung(
    gap: _Values, wanted: _Values, velocity: _Values, kp: _Values, kv: _Values, mass: _Values
) -> _Values:
    """Along one axis, the velocity after a tick of kp·(position error) + kv·(velocity error)."""
    return velocity + TICK / mass * (kp * gap + kv * (wanted - velocity))


def advance_alone(move: Move, at: Spatial, motor: Motor, mass: float) -> None:
    """One tick of a point mass that touches nothing, outside any match."""
    x, y, vx, vy = at.x, at.y, at.vx, at.vy
    to_x, to_y = move.point if isinstance(move, Seek) else (x, y)
    wanted_x, wanted_y = (0.0, 0.0) if isinstance(move, Hold) else move.velocity
    spring = motor.kp, motor.kv, mass
    next_x, next_y = (
        sprung(to_x - x, wanted_x, vx, *spring),
        sprung(to_y - y, wanted_y, vy, *spring),
    )
    next_x, next_y = capped(next_x, next_y, motor.max_speed)
    more_x, more_y = capped(next_x - vx, next_y - vy, (motor.max_acceleration or UNLIMITED) * TICK)
    at.x, at.y, at.vx, at.vy = x + vx * TICK, y + vy * TICK, vx + more_x, vy + more_y


def spring_lag(motor: Motor) -> float:
    """The seconds by which the body trails a moving point whose velocity it is not told."""
    return motor.kv / motor.kp
