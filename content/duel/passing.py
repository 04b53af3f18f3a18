"""Who gets a pass, and how it is played."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.content.duel.components import Court, Disc
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import distance_to_segment

_ARRIVES = 4.0  # m/s
_FASTEST = 10.0  # m/s
_LEADS = 0.4  # s of the receiver's run
_SHORT = 1.0  # m before the passer's own goal line, where a pass that heads for that goal stops
_LANE = 1.0  # m from its path, within which a rival blocks it
# What counts against a mate, whose merit is the cosine of their angle from the direction held.
_A_METRE, _BACK_PASS, _BLOCKED = 0.03, 0.7, 0.7

Ball = tuple[Court, Disc, Spatial]


class Pass(NamedTuple):
    direction: Point
    speed: float
    softened: bool  # so as not to be an own goal


def pass_to(ball: Ball, mate: Spatial, end: int) -> Pass:
    """`end` is the sign of x in the passer's own half."""
    court, disc, at = ball
    x, y = mate.x + _LEADS * mate.vx - at.x, mate.y + _LEADS * mate.vy - at.y
    drag = (1 - disc.speed_kept) / TICK  # m/s lost in a metre
    speed = min(_FASTEST, _ARRIVES + drag * math.sqrt(x * x + y * y))
    x, y = unit(x, y, (-end, 0.0))
    if x * end > 0:
        to_line = (end * court.walls[0] - at.x) / x
        on_target = abs(at.y + to_line * y) < court.goal_mouth
        if on_target and (most := drag * max(0.0, to_line - _SHORT)) < speed:
            return Pass((x, y), most, softened=True)
    return Pass((x, y), speed, softened=False)


def merit(
    ball: Ball, passer: Spatial, way: Point, mate: Spatial, rivals: Sequence[Spatial], end: int
) -> float:
    """Of a mate as the receiver of a pass that is meant to go that way."""
    at, x, y = ball[2], mate.x - passer.x, mate.y - passer.y
    along, across = unit(x, y, way)
    blocked = any(
        distance_to_segment((rival.x, rival.y), (at.x, at.y), (mate.x, mate.y)) < _LANE
        for rival in rivals
        if (rival.x - at.x) * x + (rival.y - at.y) * y > 0
    )
    cost = _A_METRE * math.sqrt(x * x + y * y) + _BACK_PASS * pass_to(ball, mate, end).softened
    return along * way[0] + across * way[1] - (cost + _BLOCKED * blocked)


def unit(x: float, y: float, otherwise: Point) -> Point:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else otherwise
