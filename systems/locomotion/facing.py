"""Which way bodies face."""

from functools import partial

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import FACE, POINT_X, POINT_Y, SEEKS, VELOCITY_X, VELOCITY_Y, Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.engine.column_store import Columns
from touchline.engine.kernels import AnyRows, Kernel
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.subject_table import subject_table
from touchline.engine.support.vectors import Values, bearings, choose, lengths, turned

_ARRIVED = 0.2  # m; nearer than this, the bearing of a target is noise


def turn_bodies(batch: MatchBatch) -> System:
    """Facing answers the intent at once, whatever motion is under way.

    A body faces its act's target, or else as it is asked, or the way it goes, or what it watches.
    """
    world, table = batch.world, subject_table(batch)
    codes = [WORDS.code(subject) for subject in batch.scene.subjects]
    slots = np.full(max(codes, default=0) + 2, -1)  # by the code of `Motor.faces`
    slots[codes] = range(len(codes))

    def decide(at: Columns, motor: Columns, status: Columns, actor: Columns, rows: AnyRows) -> None:
        target, face = status.act_numbers[rows, 1], actor.intent_numbers[rows, FACE]
        free = target != target  # as only NaN is
        to_target.where(rows, target == target)
        as_asked.where(rows, free & (abs(face - at.heading[rows]) > 0))
        otherwise.where(rows, free & (face != face))

    def aim(at: Columns, motor: Columns, status: Columns, rows: AnyRows) -> None:
        x, y = status.act_numbers[rows, 1] - at.x[rows], status.act_numbers[rows, 2] - at.y[rows]
        _turn(at, motor, rows, bearings(x, y))

    def obey(at: Columns, motor: Columns, actor: Columns, rows: AnyRows) -> None:
        _turn(at, motor, rows, actor.intent_numbers[rows, FACE])

    def look(motor: Columns, actor: Columns, rows: AnyRows) -> None:
        seeks = actor.intent_numbers[rows, SEEKS]
        on_its_way.where(rows, seeks > 0)
        to_subject.where(rows, (seeks == 0) & (motor.faces[rows] > 0) & batch.matter(rows))

    def go(at: Columns, motor: Columns, actor: Columns, rows: AnyRows) -> None:
        wish = actor.intent_numbers
        x, y = wish[rows, POINT_X] - at.x[rows], wish[rows, POINT_Y] - at.y[rows]
        there = lengths(x, y) < _ARRIVED
        x, y = choose(there, wish[rows, VELOCITY_X], x), choose(there, wish[rows, VELOCITY_Y], y)
        still = (x == 0) & (y == 0)
        _turn(at, motor, rows, choose(still, np.nan, bearings(x, y)))
        to_subject.where(rows, still & (motor.faces[rows] > 0))

    def watch(at: Columns, motor: Columns, rows: AnyRows) -> None:
        known = choose(motor.faces[rows] < len(slots), motor.faces[rows], -1)
        other = table.watched(rows, slots[known])
        _turn(at, motor, rows, bearings(at.x[other] - at.x[rows], at.y[other] - at.y[rows]))

    to_target = Kernel(world, aim, Spatial, Motor, MotorStatus)
    as_asked = Kernel(world, obey, Spatial, Motor, Actor)
    otherwise = Kernel(world, look, Motor, Actor)
    on_its_way = Kernel(world, go, Spatial, Motor, Actor)
    to_subject = Kernel(world, watch, Spatial, Motor)
    bodies = world.select(Motor, MotorStatus, Actor, Spatial, Percept)
    return partial(Kernel(world, decide, Spatial, Motor, MotorStatus, Actor).over, bodies)


def _turn(at: Columns, motor: Columns, rows: AnyRows, wanted: Values) -> None:
    """Unless what is wanted is not a finite number."""
    heading = at.heading[rows]
    wanted = choose(abs(wanted - heading) < np.inf, wanted, heading)
    at.heading[rows] = turned(heading, wanted, motor.turn_rate[rows] * TICK)
