"""Every body's timing: a new motion starts when the last has ended, or an intent interrupts it."""

from itertools import compress
from operator import is_not

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import (
    ACTS,
    INTERRUPTS,
    POINT_X,
    POINT_Y,
    SEEKS,
    VELOCITY_X,
    VELOCITY_Y,
    Actor,
)
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation.motion_tree import first_step, motion_tables
from touchline.engine.column_store import Column, Index
from touchline.engine.events import Event
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import System
from touchline.engine.support.vectors import limited

_CREEP = 0.05  # m/s; any slower is standing
_RUNNING, _DONE = WORDS.code("running"), WORDS.code("done")


def sequence_motions(batch: MatchBatch) -> System:
    world = batch.world
    bodies = world.select(MotorStatus, Motor, Actor, Spatial, Name)
    status, motor = world.columns(MotorStatus), world.columns(Motor)
    actor, at = world.columns(Actor), world.columns(Spatial)

    def advance() -> None:
        rows = bodies.rows
        if len(starting := who_starts().nonzero()[0]):
            start(starting, bodies.index[starting])
        status.elapsed[rows] = elapsed = status.elapsed[rows] + 1
        for place in (elapsed == status.strike[rows]).nonzero()[0].tolist():
            own, *_, name = bodies.items[place]
            batch.match_of(own).events.append(Event(own.motion, name.text))
        if len(ended := bodies.where(elapsed >= status.duration[rows])):
            status.ready[ended] = True
            status.outcome[ended[status.outcome[ended] == _RUNNING]] = _DONE

    def who_starts() -> Column:
        starts: Column = status.ready[bodies.rows]
        interrupts = actor.intent_numbers[:, INTERRUPTS][bodies.rows]
        if np.count_nonzero(interrupts):
            places = (interrupts * status.yields[bodies.rows]).nonzero()[0]
            own, starts = bodies.index[places], starts.copy()
            now, then = actor.intent[own].tolist(), status.cause[own].tolist()
            for each in compress(range(len(now)), map(is_not, now, then)):
                starts[places[each]] |= now[each] != then[each]
        return starts

    def start(places: Index, rows: Index) -> None:
        tables, trees = motion_tables(), motor.tree[rows]
        wish = actor.intent_numbers.take(rows, axis=0)
        vx, vy = wish[:, VELOCITY_X], wish[:, VELOCITY_Y]
        if np.count_nonzero(wish[:, SEEKS]):
            # Close the gap over a stride and a half: in one, the body's lag makes it overshoot.
            rate = wish[:, SEEKS] / (1.5 * tables.strides[trees])
            vx = vx + (wish[:, POINT_X] - at.x[rows]) * rate
            vy = vy + (wish[:, POINT_Y] - at.y[rows]) * rate
        vx, vy = limited(vx, vy, motor.max_speed[rows])
        moves = (vx * vx + vy * vy > _CREEP * _CREEP).astype(np.intp)
        motions = tables.gaits[trees, status.motion[rows], moves]
        yields = tables.plain[trees, motions]
        status.outcome[rows] = _RUNNING
        for each in (wish[:, ACTS] + status.act_numbers[:, 0][rows]).nonzero()[0].tolist():
            own, its_motor, its_actor, place, _ = bodies.items[places[each]]
            if name := _take_up_act(own, its_motor, its_actor):
                motions[each], yields[each] = WORDS.code(name), False
                vx[each], vy[each] = place.vx, place.vy
        speeds = tables.speeds[trees, motions]
        status.motion[rows], status.yields[rows] = motions, yields
        status.ready[rows], status.elapsed[rows] = False, 0
        status.cause[rows] = actor.intent[rows]
        status.duration[rows] = tables.durations[trees, motions]
        status.strike[rows] = tables.strikes[trees, motions]
        status.root_vx[rows], status.root_vy[rows] = vx * speeds, vy * speeds

    return advance


def _take_up_act(status: MotorStatus, motor: Motor, actor: Actor) -> str | None:
    """The next motion on the way to the act that is asked for or waiting, if there is one."""
    tree, current, under_way = motor.tree, status.motion, status.act
    act = actor.intent.act or (under_way if under_way and under_way.name != current else None)
    name = None
    if act is not None:
        wanted = tree.motions.get(act.name)
        if wanted and (wanted.needs is None or wanted.needs in actor.facts):
            name = first_step(tree, current if current in tree.motions else tree.idle, act.name)
        if name is None:
            status.outcome = "refused"
    status.act = act if name is not None else None
    return name
