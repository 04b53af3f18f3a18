"""The two bodies that are a single disc on the ground."""

from collections.abc import Callable

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import POINT_X, POINT_Y, SEEKS, VELOCITY_X, VELOCITY_Y, Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.column_store import Column, Rows
from touchline.engine.dynamics.point_mass import sprung
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import limited
from touchline.engine.world import World


def move_motion_trees(batch: MatchBatch) -> System:
    """The root follows the motion under way."""
    bodies, push = _bodies_of(batch.world, "motion_tree"), _pusher(batch.world)
    status = batch.world.columns(MotorStatus)

    def move() -> None:
        rows = bodies()
        push(rows, status.root_vx[rows], status.root_vy[rows])

    return move


def move_point_masses(batch: MatchBatch) -> System:
    """The spring answers the intent at every tick, except while an act has the body."""
    world = batch.world
    bodies, push = _bodies_of(world, "point_mass"), _pusher(world)
    at, motor, status = world.columns(Spatial), world.columns(Motor), world.columns(MotorStatus)
    actor, body = world.columns(Actor), world.columns(RigidBody)

    def move() -> None:
        rows = bodies()
        wish, acting = actor.intent_numbers[rows], status.act_numbers[:, 0][rows] > 0
        spring = motor.kp[rows] * wish[:, SEEKS] * ~acting, motor.kv[rows], body.mass[rows]
        wanted_x = np.where(acting, status.root_vx[rows], wish[:, VELOCITY_X])
        wanted_y = np.where(acting, status.root_vy[rows], wish[:, VELOCITY_Y])
        vx = sprung(wish[:, POINT_X] - at.x[rows], wanted_x, at.vx[rows], *spring)
        vy = sprung(wish[:, POINT_Y] - at.y[rows], wanted_y, at.vy[rows], *spring)
        push(rows, *limited(vx, vy, motor.max_speed[rows]))

    return move


def _bodies_of(world: World, kind: str) -> Callable[[], Rows]:
    bodies = world.select(Motor, MotorStatus, Spatial, RigidBody)
    motor, code = world.columns(Motor), WORDS.code(kind)

    def rows() -> Rows:
        matching = motor.kind[bodies.rows] == code
        return bodies.rows if np.count_nonzero(matching) == len(bodies) else bodies.where(matching)

    return rows


def _pusher(world: World) -> Callable[[Rows, Column, Column], None]:
    """Sets the force that gives a velocity in one tick, or as near as each body can."""
    at, motor, body = world.columns(Spatial), world.columns(Motor), world.columns(RigidBody)

    def push(rows: Rows, vx: Column, vy: Column) -> None:
        most = motor.max_acceleration_numbers[rows] * TICK
        change_x, change_y = limited(vx - at.vx[rows], vy - at.vy[rows], most)
        per_change = body.mass[rows] / TICK
        body.force_x[rows], body.force_y[rows] = change_x * per_change, change_y * per_change

    return push
