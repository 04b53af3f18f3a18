"""What the team game adds to the duel: a line-up, and each player's place among their mates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from touchline.components.intent import Actor
from touchline.components.spatial import Spatial
from touchline.content.duel.discs import Court
from touchline.content.duel.rules import ENDS
from touchline.engine.match import Match
from touchline.engine.schedule import System

FORMATIONS = {  # blue's, front to back, since the first person to join gets the first place
    2: ((4, 0), (10, 0)),
    3: ((4, 1.5), (6, -3), (11, 0)),
    4: ((4, 0), (6, -3.5), (6, 3.5), (11, 0)),
    5: ((4, 0), (4.5, -4), (4.5, 4), (8, 0), (11.3, 0)),
}
_SCATTER = 0.4  # m, so that no two points begin alike
_COMPLEXIONS = (  # skin and hair
    ("#e6b48c", "#4a2c17"),
    ("#8d5a3b", "#15110f"),
    ("#f0c8a8", "#c89a4a"),
    ("#5e3b28", "#15110f"),
    ("#c98f62", "#2b1b12"),
)
_BALL_AHEAD = 0.4  # s; nearness is to where the ball is going


@dataclass(slots=True)
class Teammate:
    """What a player knows of the whole team at a glance, although it watches only the nearest."""

    nearer_ball: int = field(default=0, init=False)  # how many mates are
    nearer_goal: int = field(
        default=0, init=False
    )  # its own; not counting the one nearest the ball
    attacking: bool = field(default=False, init=False)  # no rival is as near the ball as its team


def line_up(parameters: Mapping[str, Any]) -> dict[str, Any]:
    entities = {}
    for role, end in ENDS.items():
        for number, (x, y) in enumerate(FORMATIONS[parameters["side"]], 1):
            skin, hair = _COMPLEXIONS[(number + end) % len(_COMPLEXIONS)]
            around = {
                "x": [end * x - _SCATTER, end * x + _SCATTER],
                "y": [y - _SCATTER, y + _SCATTER],
            }
            entities[f"{role}_{number}"] = {
                "is_a": f"{role}_teammate",
                "components": {"Scatter": around, "Look": {"skin": skin, "hair": hair}},
            }
    return {"entities": entities}


def rank_teammates(match: Match) -> System:
    players = match.world.query(Teammate, Actor, Spatial)
    balls = match.world.query(Court, Spatial)

    def rank() -> None:
        for court, ball in balls:
            spot = ball.x + _BALL_AHEAD * ball.vx, ball.y + _BALL_AHEAD * ball.vy
            gaps = [math.dist(spot, (at.x, at.y)) for *_, at in players]
            order = [players[n] for n in sorted(range(len(gaps)), key=gaps.__getitem__)]
            for role, end in ENDS.items():
                team = [(mate, at) for mate, actor, at in order if actor.role == role]
                for place, (mate, _) in enumerate(team):
                    mate.nearer_ball, mate.nearer_goal = place, 0
                    mate.attacking = order[0][1].role == role
                goal = end * court.walls[0], 0
                team = sorted(team[1:], key=lambda it: math.dist(goal, (it[1].x, it[1].y)))
                for place, (mate, _) in enumerate(team):
                    mate.nearer_goal = place

    rank()
    return rank
