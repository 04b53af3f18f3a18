"""Scripted defenders. Each knows where it wants to be, so it can also stand in for a coach."""

import math
from random import Random
from typing import ClassVar

from touchline.components.values import Point
from touchline.engine.perception import View
from touchline.engine.scripts import STAND, Wish

_GAIN = 2.5  # m/s of closing speed for each metre out of place
_EAGER = 2.0  # m/s short of the speed that it wants, at which it sprints


class Positional:
    def __call__(self, view: View) -> Wish:
        """Its only choices are to sprint and to stand, so it takes whichever is nearer its need."""
        (x, y), (vx, vy) = self.place(view), self.drift(view)
        vx, vy = vx + _GAIN * (x - view[0]), vy + _GAIN * (y - view[1])
        push = vx + 2 * (vx - view[2]), vy + 2 * (vy - view[3])
        return push if math.hypot(*push) > 2 * _EAGER else STAND

    def place(self, view: View) -> Point:
        raise NotImplementedError

    def drift(self, view: View) -> Point:
        return 0.0, 0.0


class Shadow(Positional):
    """Keeps `cushion` m down the field from the receiver, and `inside` m toward the middle.

    It never comes forward: from further off, it waits for the receiver to close the gap.
    """

    SUBJECTS = 2

    def __init__(self, random: Random, cushion: float, inside: float) -> None:
        self._cushion, self._inside = cushion, inside
        self._side = 0.0
        self._depth: float | None = None  # at which it lined up

    def place(self, view: View) -> Point:
        x, y, vx, vy = view[4:8]
        self._side = self._side or math.copysign(1.0, y)
        lead = 0.1  # s, for what it sees late or drags behind it
        self._depth = view[0] if self._depth is None else self._depth
        depth = max(self._depth, x + lead * vx + self._cushion)
        return depth, y + lead * vy - self._side * self._inside

    def drift(self, view: View) -> Point:
        waiting = self._depth is not None and view[4] + self._cushion < self._depth - 1
        return 0.0 if waiting else view[6], view[7]


class ReadTheHalfback(Positional):
    """The linebacker's three rules. It drops to its zone until the halfback shows his route."""

    SUBJECTS = 3
    DROP = (5.5, 8.0)
    LANDMARKS: ClassVar = {"wide": (2.0, 14.5), "stop": (7.5, 16.5), "angle": (11.0, 6.0)}

    def __init__(self, random: Random) -> None:
        self._start: Point | None = None
        self._route: str | None = None

    def place(self, view: View) -> Point:
        x, y, _, vy = view[8:12]
        self._start = start = self._start or (x, y)
        depth, width = x - start[0], y - start[1]
        if self._route is None:
            if width > 6.0:
                self._route = "wide"
            elif vy < -1.0:
                self._route = "angle"
            elif depth > 4.0 and width < 3.0:
                self._route = "stop"
        return self.DROP if self._route is None else self.LANDMARKS[self._route]
