"""Every body's timing: a new motion starts when the last has ended, or an intent interrupts it."""

import math

from touchline.components.intent import Actor, Move, Seek, Steer
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point
from touchline.engine.animation.motion_tree import first_step
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks
from touchline.engine.support.geometry import capped

_CREEP = 0.05  # m/s; any slower is standing


def sequence_motions(match: Match) -> System:
    bodies = match.world.query(MotorStatus, Motor, Actor, Spatial, Name)
    watched = match.world.pick(bodies, lambda row: (row[0], row[2]))
    events = match.events

    def advance() -> None:
        for index, (status, actor) in enumerate(watched):
            if status.ready or (
                actor.intent.interrupts and status.yields and actor.intent != status.cause
            ):
                _, motor, _, at, _ = bodies[index]
                _start_motion(status, motor, actor, at)
            status.elapsed += 1
            if status.elapsed == status.strike:
                *_, name = bodies[index]
                events.append(Event(status.motion, name.text))
            if status.elapsed >= status.duration:
                status.ready = True
                if status.outcome == "running":
                    status.outcome = "done"

    return advance


def _start_motion(status: MotorStatus, motor: Motor, actor: Actor, at: Spatial) -> None:
    tree = motor.tree
    current = status.motion or tree.idle
    waiting = status.act if status.act and status.act.name != status.motion else None
    act = actor.intent.act or waiting
    name = None
    if act is not None and (wanted := tree.motions.get(act.name)) is not None:
        allowed = wanted.needs is None or wanted.needs in actor.facts
        name = first_step(tree, current, act.name) if allowed else None
    status.outcome = "refused" if act is not None and name is None else "running"
    status.act = act if name is not None else None

    if name is not None:
        vx, vy = at.vx, at.vy
    else:
        vx, vy = _asked_velocity(actor.intent.move, at, motor)
        gait = tree.travel if math.hypot(vx, vy) > _CREEP else tree.idle
        name = first_step(tree, current, gait) or tree.motions[current].next[0]

    motion = tree.motions[name]
    status.motion, status.ready, status.elapsed = name, False, 0
    status.cause = actor.intent
    status.yields = status.act is None and name in (tree.idle, tree.travel)
    status.duration = max(1, to_ticks(motion.duration))
    status.strike = max(1, to_ticks(motion.strike)) if motion.strike else 0
    status.root_vx, status.root_vy = vx * motion.speed, vy * motion.speed


def _asked_velocity(move: Move, at: Spatial, motor: Motor) -> Point:
    if isinstance(move, Steer):
        return capped(*move.velocity, motor.max_speed)
    if isinstance(move, Seek):
        # Close the gap over a stride and a half: in one, the body's lag makes it overshoot.
        seconds = 1.5 * motor.tree.motions[motor.tree.travel].duration
        vx = move.velocity[0] + (move.point[0] - at.x) / seconds
        vy = move.velocity[1] + (move.point[1] - at.y) / seconds
        return capped(vx, vy, motor.max_speed)
    return 0.0, 0.0
