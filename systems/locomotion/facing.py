"""Which way bodies face."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from touchline.components.columnar import WORDS, columnar
from touchline.components.intent import Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.engine.column_store import Columns
from touchline.engine.kernels import AnyRows, Kernel
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.subject_table import subject_table
from touchline.engine.support.vectors import bearings, choose, lengths, turned

_ARRIVED = 0.2  # m; nearer than this, the bearing of a target is noise


@columnar
@dataclass(slots=True)
class _Facing:
    """A column that only this system uses."""

    wanted: float = 0.0  # a heading, or NaN for none


def turn_bodies(batch: MatchBatch) -> System:
    """Facing answers the intent at once, whatever motion is under way.

    A body faces its act's target, or else as it is asked, or the way it goes, or what it watches.
    """
    world, table = batch.world, subject_table(batch)
    codes = [WORDS.code(subject) for subject in batch.scene.subjects]
    slots = np.full(max(codes, default=0) + 2, -1)  # by the code of `Motor.faces`, or beyond
    slots[codes] = range(len(codes))

    def decide(
        facing: Columns, at: Columns, status: Columns, actor: Columns, rows: AnyRows
    ) -> None:
        facing.wanted[rows] = face = actor.face[rows]
        target = status.target_x[rows]
        aiming = target == target  # as only NaN is not
        to_target.where(rows, aiming)
        otherwise.where(rows, (face != face) > aiming)
        turning.where(rows, abs(facing.wanted[rows] - at.heading[rows]) > 0)

    def aim(facing: Columns, at: Columns, status: Columns, rows: AnyRows) -> None:
        x, y = status.target_x[rows] - at.x[rows], status.target_y[rows] - at.y[rows]
        facing.wanted[rows] = bearings(x, y)

    def look(motor: Columns, actor: Columns, rows: AnyRows) -> None:
        seeks = actor.seeks[rows]
        on_its_way.where(rows, seeks)
        to_subject.where(rows, ((motor.faces[rows] > 0) > seeks) & batch.matter(rows))

    def go(facing: Columns, at: Columns, motor: Columns, actor: Columns, rows: AnyRows) -> None:
        x, y = actor.seek_x[rows] - at.x[rows], actor.seek_y[rows] - at.y[rows]
        there = lengths(x, y) < _ARRIVED
        x, y = choose(there, actor.wish_vx[rows], x), choose(there, actor.wish_vy[rows], y)
        still = (x == 0) & (y == 0)
        facing.wanted[rows] = choose(still, np.nan, bearings(x, y))
        to_subject.where(rows, still & (motor.faces[rows] > 0))

    def watch(facing: Columns, at: Columns, motor: Columns, rows: AnyRows) -> None:
        other = table.watched(rows, slots.take(motor.faces[rows], mode="clip"))
        facing.wanted[rows] = bearings(at.x[other] - at.x[rows], at.y[other] - at.y[rows])

    to_target = Kernel(world, aim, _Facing, Spatial, MotorStatus)
    otherwise = Kernel(world, look, Motor, Actor)
    on_its_way = Kernel(world, go, _Facing, Spatial, Motor, Actor)
    to_subject = Kernel(world, watch, _Facing, Spatial, Motor)
    turning = Kernel(world, _turn, _Facing, Spatial, Motor)
    bodies = world.select(Motor, MotorStatus, Actor, Spatial, Percept)
    return partial(Kernel(world, decide, _Facing, Spatial, MotorStatus, Actor).over, bodies)


def _turn(facing: Columns, at: Columns, motor: Columns, rows: AnyRows) -> None:
    at.heading[rows] = turned(at.heading[rows], facing.wanted[rows], motor.turn_rate[rows] * TICK)
