"""A scripted duellist, for practice and for tests. Places are complex numbers, x + iy."""

import cmath
import math
from dataclasses import dataclass
from random import Random

from touchline.engine.perception import View
from touchline.engine.scripts import Wish

_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_TOUCHING = 0.85  # m between centres, from which a kick will soon reach
_COASTING = 0.3  # s for which its own speed carries it on


@dataclass
class Chaser:
    """Gets behind the ball, and kicks it at the goal."""

    SUBJECTS = 3

    random: Random
    attacks: float  # 1 toward +x, as red does, or -1
    goal: float = 9.25  # m from the centre

    def __post_init__(self) -> None:
        self._kicking = False

    def __call__(self, view: View) -> Wish:
        red, red_way, blue, blue_way, ball, ball_way = map(complex, view[0:12:2], view[1:12:2])
        at, velocity = (red, red_way) if self.attacks > 0 else (blue, blue_way)
        ball += 0.2 * ball_way
        line = cmath.rect(1, cmath.phase(self.attacks * (self.goal + 0.5) - ball))
        offset = (at - ball) / line  # real: past the ball, toward the goal
        if offset.real < -abs(offset.imag):
            aim = ball - 0.45 * line
        else:  # go round it
            aim = ball + line * complex(-1, math.copysign(0.8, offset.imag))
        way = aim - at - _COASTING * velocity
        self._kicking = not self._kicking and abs(offset) < _TOUCHING and offset.real < -0.3
        if self._kicking:
            return f"{compass_point(way)}_kick"
        return way.real, way.imag


def compass_point(way: complex) -> str:
    return _COMPASS[round(cmath.phase(way) / math.tau * 8) % 8]
