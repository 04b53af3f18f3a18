"""A mass on a damped spring (Metoyer and Hodgins), and the force that follows a root motion."""

from touchline.components.intent import Move, Seek, Steer
from touchline.components.motor import Motor
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import capped


def spring_force(move: Move, at: Spatial, motor: Motor, mass: float) -> Point:
    """kp·(position error) + kv·(velocity error) in newtons, within the body's limits."""
    pull_x = pull_y = vx = vy = 0.0
    if isinstance(move, Seek):
        pull_x, pull_y = motor.kp * (move.point[0] - at.x), motor.kp * (move.point[1] - at.y)
        vx, vy = move.velocity
    elif isinstance(move, Steer):
        vx, vy = move.velocity
    gain = TICK / mass
    next_vx = at.vx + gain * (pull_x + motor.kv * (vx - at.vx))
    next_vy = at.vy + gain * (pull_y + motor.kv * (vy - at.vy))
    return force_to_reach(*capped(next_vx, next_vy, motor.max_speed), at, motor, mass)


def force_to_reach(vx: float, vy: float, at: Spatial, motor: Motor, mass: float) -> Point:
    """The force that gives this velocity in one tick, or as near as the body's acceleration can."""
    ax, ay = (vx - at.vx) / TICK, (vy - at.vy) / TICK
    if motor.max_acceleration is not None:
        ax, ay = capped(ax, ay, motor.max_acceleration)
    return mass * ax, mass * ay


def advance_alone(move: Move, at: Spatial, motor: Motor, mass: float) -> None:
    """One tick of a point mass that touches nothing, in the ground space's order of sums."""
    force_x, force_y = spring_force(move, at, motor, mass)
    at.x += at.vx * TICK
    at.y += at.vy * TICK
    at.vx += force_x / mass * TICK
    at.vy += force_y / mass * TICK


def spring_lag(motor: Motor) -> float:
    """The seconds by which the body trails a moving point whose velocity it is not told."""
    return motor.kv / motor.kp
