"""The two bodies that are a single disc on the ground."""

from collections.abc import Callable
from functools import partial

from touchline.components.columnar import WORDS
from touchline.components.intent import Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.column_store import Columns
from touchline.engine.dynamics.point_mass import sprung
from touchline.engine.kernels import AnyRows, Kernel
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import Values, choose, limited


def move_motion_trees(batch: MatchBatch) -> System:
    """The root follows the motion under way."""

    def follow(
        at: Columns, motor: Columns, body: Columns, status: Columns, _: Columns, rows: AnyRows
    ) -> None:
        _push(at, motor, body, rows, status.root_vx[rows], status.root_vy[rows])

    return _moving(batch, "motion_tree", follow)


def move_point_masses(batch: MatchBatch) -> System:
    """The spring answers the intent at every tick, except while an act has the body."""

    def pull(
        at: Columns, motor: Columns, body: Columns, status: Columns, actor: Columns, rows: AnyRows
    ) -> None:
        acting = status.acting[rows]
        kp = choose(acting, 0.0, motor.kp[rows] * actor.seeks[rows])
        spring = kp, motor.kv[rows], body.mass[rows]
        wanted_x = choose(acting, status.root_vx[rows], actor.wish_vx[rows])
        wanted_y = choose(acting, status.root_vy[rows], actor.wish_vy[rows])
        vx = sprung(actor.seek_x[rows] - at.x[rows], wanted_x, at.vx[rows], *spring)
        vy = sprung(actor.seek_y[rows] - at.y[rows], wanted_y, at.vy[rows], *spring)
        _push(at, motor, body, rows, *limited(vx, vy, motor.max_speed[rows]))

    return _moving(batch, "point_mass", pull)


def _moving(batch: MatchBatch, kind: str, move: Callable[..., None]) -> System:
    world, code = batch.world, WORDS.code(kind)
    kernel = Kernel(world, move, Spatial, Motor, RigidBody, MotorStatus, Actor)

    def of_that_kind(motor: Columns, rows: AnyRows) -> None:
        kernel.where(rows, motor.kind[rows] == code)

    bodies = world.select(Motor, MotorStatus, Spatial, RigidBody)
    return partial(Kernel(world, of_that_kind, Motor).over, bodies)


def _push(
    at: Columns, motor: Columns, body: Columns, rows: AnyRows, vx: Values, vy: Values
) -> None:
    """Sets the force that gives this velocity in one tick, or as near as the body can."""
    most = motor.acceleration_limit[rows] * TICK
    change_x, change_y = limited(vx - at.vx[rows], vy - at.vy[rows], most)
    per_change = body.mass[rows] / TICK
    body.force_x[rows], body.force_y[rows] = change_x * per_change, change_y * per_change
