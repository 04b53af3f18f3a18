"""Which way bodies face."""

import math

from touchline.components.intent import Actor, Hold, Seek
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import turned_toward

_ARRIVED = 0.2  # m; nearer than this, the bearing of a target is noise


def turn_bodies(match: Match) -> System:
    """Facing answers the intent at once, whatever motion is under way."""
    bodies = match.world.query(Motor, MotorStatus, Actor, Spatial, Percept)
    history = match.history
    slots = {subject: slot for slot, subject in enumerate(match.scene.subjects)}

    def turn() -> None:
        for motor, status, actor, at, percept in bodies:
            intent = actor.intent
            wanted, move = intent.face, intent.move
            if status.act is not None and (target := status.act.target) is not None:
                wanted = math.atan2(target[1] - at.y, target[0] - at.x)
            elif wanted is None and not isinstance(move, Hold):
                x, y = _way_to(move, at) if isinstance(move, Seek) else move.velocity
                wanted = math.atan2(y, x) if x or y else None
            if wanted is None and motor.faces is not None:
                watched = history[0].get(percept.subjects[slots[motor.faces]])
                wanted = math.atan2(watched[1] - at.y, watched[0] - at.x) if watched else None
            if wanted is not None and wanted != at.heading:
                at.heading = turned_toward(at.heading, wanted, motor.turn_rate * TICK)

    return turn


def _way_to(seek: Seek, at: Spatial) -> Point:
    x, y = seek.point[0] - at.x, seek.point[1] - at.y
    return seek.velocity if math.hypot(x, y) < _ARRIVED else (x, y)
