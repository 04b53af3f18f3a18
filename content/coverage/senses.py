"""What a defender reads from a play, 30 times a second: the features that index its table.

A sense works at a tracked person's scale, with the offence attacking +x and y = 0 in the middle
of the field. One is made for each defender in each play, and it may remember the play so far.
"""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from touchline.components.values import Point
from touchline.engine.models.arrays import Bits

State = tuple[float, float, float, float]
"""x, y, vx, vy."""

SAMPLE_RATE = 30  # Hz
MAP_SIZE = (16, 24)  # cells of 1 m, down the field and across it
MAP_WORDS = MAP_SIZE[0] * MAP_SIZE[1] // 64


class Reading(NamedTuple):
    features: list[float]  # weighted
    origin: Point  # from which actions are measured
    velocity: Point = (0.0, 0.0)  # of the origin
    side: float = 1.0  # -1 mirrors the actions, so that their +y is toward the near sideline
    terms: Sequence[float] = ()  # on which a table's trend depends
    bits: Bits | None = None


class Sense:
    weights: ClassVar[dict[str, float]]  # of the features, in order, by name and unit
    neighbours: ClassVar[int]
    priority: ClassVar[float] = 1.0  # of a coached example over a recorded one
    terms: ClassVar[int] = 0
    words: ClassVar[int] = 0

    def __init__(self, centre: Point, lag: float) -> None:
        self.centre = centre  # of the zone, if there is one
        self.lag = lag  # s by which the spring trails its target
        self._side = 0.0  # of the field, on which the receiver lined up

    def read(self, me: State, offence: Sequence[State]) -> Reading:
        """In man-to-man the offence is one receiver."""
        raise NotImplementedError

    def _weighted(self, *values: float) -> list[float]:
        return [value * w for value, w in zip(values, self.weights.values(), strict=True)]


def _both(name: str, unit: str, weight: float, across: float | None = None) -> dict[str, float]:
    return {f"{name} x ({unit})": weight, f"{name} y ({unit})": across or weight}


class PaperMan(Sense):
    """The paper's Figure 3, seen as in its Figure 10: with the near sideline at the top."""

    weights = (
        _both("own velocity", "m/s", 1.0)
        | _both("position from the receiver", "m", 3.0)
        | _both("velocity from the receiver", "m/s", 1.0)
    )
    neighbours = 100

    def read(self, me: State, offence: Sequence[State]) -> Reading:
        x, y, vx, vy = offence[0]
        side = self._side = self._side or math.copysign(1.0, y)
        pairs = (me[2], me[3]), (me[0] - x, me[1] - y), (me[2] - vx, me[3] - vy)
        features = self._weighted(*(value for a, b in pairs for value in (a, b * side)))
        return Reading(features, (x, y), (vx, vy), side)


class RouteMan(Sense):
    """Indexed by how the pair lined up and what the receiver has done since.

    The defender's own drift is left out, so an error cannot feed on itself: wherever it has been
    pushed, the table still says where it belongs.
    """

    weights = (
        _both("offset at the snap", "m", 0.5, 1.0)
        | _both("receiver's travel", "m", 0.3)
        | _both("receiver's recent velocity", "m/s", 0.5)
        | {"time since the snap (s)": 1.0}
    )
    neighbours = 500
    priority = 4.0
    terms = 32

    _MEMORIES = (0.25, 0.7, 1.8)  # s over which the receiver's velocity is averaged
    _CLOSING = 1.5  # s in which a cushion shrinks by 63%, until examples say otherwise

    def __init__(self, centre: Point, lag: float) -> None:
        super().__init__(centre, lag)
        self._samples = 0
        self._recent = [(0.0, 0.0)] * len(self._MEMORIES)

    def read(self, me: State, offence: Sequence[State]) -> Reading:
        x, y, vx, vy = offence[0]
        if not self._samples:
            self._side = side = math.copysign(1.0, y)
            self._start = x, y
            self._snap = me[0] - x, (me[1] - y) * side, me[2], me[3] * side
        side, seconds = self._side, self._samples / SAMPLE_RATE
        self._samples += 1
        velocity = vx, vy * side
        self._recent = [
            (a + share * (velocity[0] - a), b + share * (velocity[1] - b))
            for (a, b), memory in zip(self._recent, self._MEMORIES, strict=True)
            for share in (1 - math.exp(-1 / (SAMPLE_RATE * memory)),)
        ]
        travel = x - self._start[0], (y - self._start[1]) * side
        depth, width = self._snap[:2]
        left = math.exp(-seconds / self._CLOSING)
        return Reading(
            self._weighted(depth, width, *travel, *self._recent[0], seconds),
            (x + self.lag * vx + left * depth, y + self.lag * vy + left * width * side),
            (vx, vy),
            side,
            self._terms(seconds, travel, velocity),
        )

    def _terms(self, seconds: float, travel: Point, velocity: Point) -> list[float]:
        """Each is bounded, and starts from nothing at the snap."""
        quick, middling, slow = self._recent
        settled, settling = 1 - math.exp(-seconds), seconds * math.exp(-seconds)
        depth = max(0.0, self._snap[0])
        playing_off = min(1.0, max(0.0, (depth - 2) / 4))
        return [
            *(value * phase for phase in (settled, settling) for value in (1.0, *self._snap)),
            *velocity,
            *quick,
            *middling,
            *slow,
            *(playing_off * value for value in (*velocity, *middling, *slow)),
            (abs(self._start[1]) - 12) / 5 * settled,  # room to the sideline
            abs(quick[1]),
            abs(middling[1]),
            math.hypot(*quick),
            math.hypot(*middling),
            -min(depth, max(0.0, travel[0] / 2)),  # the cushion that has been eaten
            *(5 * math.tanh(value / 5) for value in travel),
        ]


class PaperZone(Sense):
    """The paper's Figure 4: a bit for each cell of the zone that the offence has run through."""

    weights = _both("own velocity", "m/s", 1.0) | _both("position from the centre", "m", 3.0)
    neighbours = 10
    words = MAP_WORDS
    brush: ClassVar[int] = 0  # cells on each side of a runner that are marked too

    def __init__(self, centre: Point, lag: float) -> None:
        super().__init__(centre, lag)
        self.cells = np.zeros(MAP_SIZE, np.bool_)
        self.corner: Point | None = None  # of the map, at its least x and y

    def read(self, me: State, offence: Sequence[State]) -> Reading:
        if self.corner is None:
            x, y = self._map_centre(offence)
            self.corner = x - MAP_SIZE[0] / 2, y - MAP_SIZE[1] / 2
        for x, y, _, _ in offence:
            row, column = math.floor(x - self.corner[0]), math.floor(y - self.corner[1])
            self.cells[self._stroke(row), self._stroke(column)] = True
        features = self._weighted(me[2], me[3], me[0] - self.centre[0], me[1] - self.centre[1])
        return Reading(features, self.centre, bits=np.packbits(self.cells).view("<u8"))

    def _map_centre(self, offence: Sequence[State]) -> Point:
        return self.centre

    def _stroke(self, cell: int) -> slice:
        return slice(max(0, cell - self.brush), max(0, cell + self.brush + 1))


class FormationZone(PaperZone):
    """The map is pinned to the formation and drawn broadly, so that a shift changes little."""

    weights = _both("own velocity", "m/s", 0.2) | _both("position from the centre", "m", 0.5)
    brush = 1

    _AHEAD = 5.0  # m from the middle of the formation to the middle of the map
    _REACH = 16.0  # m to either side of the zone within which a player counts as its formation

    def _map_centre(self, offence: Sequence[State]) -> Point:
        near = [state[:2] for state in offence if abs(state[1] - self.centre[1]) < self._REACH]
        if not near:
            return self.centre
        x, y = np.mean(near, axis=0).tolist()
        return x + self._AHEAD, y


SENSES: dict[tuple[str, str], type[Sense]] = {
    ("man", "default"): RouteMan,
    ("man", "paper"): PaperMan,
    ("zone", "default"): FormationZone,
    ("zone", "paper"): PaperZone,
}
"""By coverage and method. Saved tables depend on them: to change one, add another."""
