"""Which way bodies face."""

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import FACE, POINT_X, POINT_Y, SEEKS, VELOCITY_X, VELOCITY_Y, Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.engine.column_store import Column, Index
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.subject_table import subject_table
from touchline.engine.support.vectors import bearings, lengths, turned

_ARRIVED = 0.2  # m; nearer than this, the bearing of a target is noise


def turn_bodies(batch: MatchBatch) -> System:
    """Facing answers the intent at once, whatever motion is under way.

    A body faces its act's target, or else as it is asked, or the way it goes, or what it watches.
    """
    world, table = batch.world, subject_table(batch)
    bodies = world.select(Motor, MotorStatus, Actor, Spatial, Percept)
    at, motor, status = world.columns(Spatial), world.columns(Motor), world.columns(MotorStatus)
    actor = world.columns(Actor)
    codes = [WORDS.code(subject) for subject in batch.scene.subjects]
    slots = np.full(max(codes, default=0) + 2, -1)  # by the code of `Motor.faces`
    slots[codes] = range(len(codes))

    def turn() -> None:
        rows, index = bodies.rows, bodies.index
        wanted = actor.intent_numbers[:, FACE][rows].copy()  # NaN where it has no wish yet
        if len(free := np.isnan(wanted).nonzero()[0]):
            wanted[free] = unasked(index[free])
        if len(aiming := np.isfinite(status.act_numbers[:, 1][rows]).nonzero()[0]):
            _, x, y = status.act_numbers.take(own := index[aiming], axis=0).T
            wanted[aiming] = bearings(x - at.x[own], y - at.y[own])
        headings = at.heading[rows]
        if len(turning := (np.abs(wanted - headings) > 0).nonzero()[0]):
            steps = motor.turn_rate[own := index[turning]] * TICK
            at.heading[own] = turned(headings[turning], wanted[turning], steps)

    def unasked(rows: Index) -> Column:
        slot = slots.take(motor.faces[rows], mode="clip")
        watched = table.watched(rows, slot)
        x, y = at.x[rows], at.y[rows]
        way_x, way_y = at.x[watched] - x, at.y[watched] - y
        if np.count_nonzero(seeking := actor.intent_numbers[:, SEEKS][rows]):
            wish = actor.intent_numbers.take(rows, axis=0)
            x, y = wish[:, POINT_X] - x, wish[:, POINT_Y] - y
            there = lengths(x, y) < _ARRIVED
            x, y = np.where(there, wish[:, VELOCITY_X], x), np.where(there, wish[:, VELOCITY_Y], y)
            going = (seeking > 0) & ((x != 0) | (y != 0))
            way_x, way_y = np.where(going, x, way_x), np.where(going, y, way_y)
        return bearings(way_x, way_y)

    return turn
