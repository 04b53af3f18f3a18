"""The kick-off and the goal."""

import math
from dataclasses import dataclass, field
from typing import Literal

from touchline.components.intent import Act, Actor, Intent
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.content.duel.discs import Court, Disc, Kicker
from touchline.engine.match import Match
from touchline.engine.schedule import System

ENDS = {"red": -1, "blue": 1}  # the sign of x in each side's own half


@dataclass(slots=True)
class Restart:
    """The kick-off with which a point begins. It is a component of the ball."""

    side: Literal["red", "blue"]
    taken: bool = field(default=False, init=False)


def tell_phase(match: Match) -> System:
    kick_offs = match.world.query(Restart)
    players = match.world.query(Kicker, Actor, Percept)

    def tell() -> None:
        for (kick_off,) in kick_offs:
            for _, actor, percept in players:
                whose = "my" if actor.role == kick_off.side else "their"
                phase = "play" if kick_off.taken else f"{whose}_kickoff"
                percept.readings["phase"] = "goal" if match.outcome in ENDS else phase

    return tell


def referee(match: Match) -> System:
    balls = match.world.query(Restart, Court, Spatial)
    players = match.world.query(Kicker, Actor, Disc, Spatial)

    def judge() -> None:
        for kick_off, court, ball in balls:
            if not kick_off.taken:
                for _, actor, disc, at in players:
                    kicks_off = actor.role == kick_off.side
                    _hold_back(at, disc.radius, ENDS.get(actor.role, 0), court.circle, kicks_off)
                kick_off.taken = bool(ball.vx or ball.vy)
            if abs(ball.x) > court.walls[0]:
                match.finish("red" if ball.x > 0 else "blue")

    return judge


def celebrate(match: Match) -> System:
    players = match.world.query(Kicker, Actor)
    joy = Intent(act=Act("celebrate"), face=-math.pi / 2, interrupts=True)  # toward the camera

    def after_a_goal() -> None:
        for _, actor in players:
            if actor.role == match.outcome:
                actor.intent = joy

    return after_a_goal


def _hold_back(at: Spatial, radius: float, end: int, circle: float, kicks_off: bool) -> None:
    """The barrier is the halfway line, bulging round the circle away from the side kicking off."""
    place, distance = complex(at.x, at.y), math.hypot(at.x, at.y)
    beyond = at.x * end < 0
    if not kicks_off and distance < circle + radius:
        _stop(at, place / distance if distance else end, circle + radius - distance)
    if not kicks_off or abs(at.y) >= circle:
        _stop(at, end, radius - at.x * end)
    elif beyond and distance:
        _stop(at, -place / distance, distance - (circle - radius))
    elif corner := place - complex(0, math.copysign(circle, at.y)):
        _stop(at, corner / abs(corner), radius - abs(corner))


def _stop(at: Spatial, outward: complex, depth: float) -> None:
    if depth > 0:
        inward = max(0.0, -at.vx * outward.real - at.vy * outward.imag)
        at.x, at.y = at.x + depth * outward.real, at.y + depth * outward.imag
        at.vx, at.vy = at.vx + inward * outward.real, at.vy + inward * outward.imag
