"""Every body's timing: a new motion starts when the last has ended, or an intent interrupts it."""

from functools import partial

from touchline.components.columnar import WORDS
from touchline.components.intent import Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Spatial
from touchline.engine.animation.motion_tree import first_step, motion_tables
from touchline.engine.column_store import Columns
from touchline.engine.events import Event
from touchline.engine.kernels import AnyRows, Kernel, each, unequal
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import System
from touchline.engine.support.vectors import choose, lengths, limited

_CREEP = 0.05  # m/s; any slower is standing
_RUNNING, _DONE = WORDS.code("running"), WORDS.code("done")


def sequence_motions(batch: MatchBatch) -> System:
    world = batch.world
    fields = world.store.fields(MotorStatus), world.store.fields(Motor), world.store.fields(Actor)

    def advance(status: Columns, actor: Columns, rows: AnyRows) -> None:
        interrupted.where(rows, status.yields[rows] & actor.interrupts[rows])
        started.where(rows, status.ready[rows])
        status.elapsed[rows] = elapsed = status.elapsed[rows] + 1
        for row in each(rows, elapsed == status.strike[rows]):
            event = Event(WORDS.values[status.motion[row]], batch.name_at(row))
            batch.match_at(row).events.append(event)
        ended.where(rows, elapsed >= status.duration[rows])

    def start(status: Columns, motor: Columns, actor: Columns, at: Columns, rows: AnyRows) -> None:
        status.outcome[rows] = _RUNNING
        for row in each(rows, actor.acts[rows] | status.acting[rows]):
            _take_up_act(*fields, row)
        tables, tree, acting = motion_tables(), motor.tree[rows], status.acting[rows]
        # Close a gap over a stride and a half: in one, the body's lag makes it overshoot.
        rate = actor.seeks[rows] / (1.5 * tables.strides[tree])
        vx = actor.wish_vx[rows] + (actor.seek_x[rows] - at.x[rows]) * rate
        vy = actor.wish_vy[rows] + (actor.seek_y[rows] - at.y[rows]) * rate
        vx, vy = limited(vx, vy, motor.max_speed[rows])
        first = tree * tables.words
        gait = tables.gaits[2 * (first + status.motion[rows]) + (lengths(vx, vy) > _CREEP)]
        status.motion[rows] = motion = choose(acting, status.motion[rows], gait)
        place = first + motion
        status.yields[rows] = choose(acting, False, tables.plain[place])
        status.ready[rows], status.elapsed[rows], status.cause[rows] = False, 0, actor.intent[rows]
        status.duration[rows], status.strike[rows] = tables.durations[place], tables.strikes[place]
        speed = tables.speeds[place]
        status.root_vx[rows] = choose(acting, at.vx[rows], vx) * speed
        status.root_vy[rows] = choose(acting, at.vy[rows], vy) * speed

    interrupted = Kernel(world, _interrupt, MotorStatus, Actor)
    started = Kernel(world, start, MotorStatus, Motor, Actor, Spatial)
    ended = Kernel(world, _end, MotorStatus)
    bodies = world.select(MotorStatus, Motor, Actor, Spatial)
    return partial(Kernel(world, advance, MotorStatus, Actor).over, bodies)


def _interrupt(status: Columns, actor: Columns, rows: AnyRows) -> None:
    status.ready[rows] |= unequal(actor.intent[rows], status.cause[rows])


def _end(status: Columns, rows: AnyRows) -> None:
    status.ready[rows], outcome = True, status.outcome[rows]
    status.outcome[rows] = choose(outcome == _RUNNING, _DONE, outcome)


def _take_up_act(status: Columns, motor: Columns, actor: Columns, row: int) -> None:
    """If an act is asked for or waiting, and is allowed, set the next motion on the way to it."""
    tree, current, under_way = motor.tree[row], status.motion[row], status.act[row]
    act = actor.intent[row].act or (under_way if under_way and under_way.name != current else None)
    name = None
    if act is not None:
        wanted = tree.motions.get(act.name)
        if wanted and (wanted.needs is None or wanted.needs in actor.facts[row]):
            name = first_step(tree, current if current in tree.motions else tree.idle, act.name)
        if name is None:
            status.outcome[row] = "refused"
    status.act[row], status.motion[row] = (None, current) if name is None else (act, name)
