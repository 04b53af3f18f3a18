"""Which discs may touch something. It may name too many, but never too few."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from touchline.engine.column_store import Index, pairs
from touchline.engine.dynamics.contact_space import PlacedObstacle
from touchline.engine.models.arrays import Floats
from touchline.engine.support.vectors import Values, lengths

CELL = 0.125  # m
_WIDEST = 4096  # cells; a larger field wraps round, which only names more discs
_ALL_PAIRS = 32  # discs in a match, up to which each is tried against every other
_STRIP, _MATCH = 2**22, 2**44  # between the keys of two strips, and of two matches


class ObstacleGrid:
    """Marks the cells that are within `reach` of an obstacle along both axes."""

    def __init__(
        self, obstacles: Collection[PlacedObstacle], bounds: Sequence[float], reach: float
    ) -> None:
        self.reach = reach
        xs, ys = zip(
            bounds[:2], bounds[2:], *(at for it in obstacles for at in it.points), strict=True
        )
        spans = (min((max(each) - min(each) + 4 * reach) / CELL + 2, _WIDEST) for each in (xs, ys))
        self._marked = np.zeros([2 ** math.ceil(math.log2(span)) for span in spans], bool)
        self._cells, (self._last_x, self._last_y) = (
            self._marked.data,
            (it - 1 for it in self._marked.shape),
        )
        for each in obstacles:
            self.mark(each)

    def mark(self, placed: PlacedObstacle) -> None:
        """Each segment's whole box. Nothing is unmarked when an obstacle goes."""
        margin, (width, height) = self.reach + placed.obstacle.radius, self._marked.shape
        for (x, y), (end_x, end_y) in placed.segments():
            for columns in _wrapped(min(x, end_x) - margin, max(x, end_x) + margin, width):
                for rows in _wrapped(min(y, end_y) - margin, max(y, end_y) + margin, height):
                    self._marked[columns, rows] = True

    def near(self, x: Values, y: Values) -> Any:
        if type(x) is not np.ndarray:
            return self._cells[int(x / CELL) & self._last_x, int(y / CELL) & self._last_y]
        across, up = (x * (1 / CELL)).astype(np.int64), (y * (1 / CELL)).astype(np.int64)
        return self._marked.ravel()[
            (across & self._last_x) * (self._last_y + 1) + (up & self._last_y)
        ]


def _wrapped(low: float, high: float, size: int) -> list[slice]:
    first, last = int(low / CELL), int(high / CELL)
    start = first % size
    stop = start + last - first + 1
    return [slice(start, stop), slice(0, stop - size)] if stop > size else [slice(start, stop)]


class ObstacleSegments:
    """The exact test, for scenes with few enough obstacles to try them all."""

    def __init__(self, obstacles: Collection[PlacedObstacle]) -> None:
        rows = [
            (x, y, to[0] - x, to[1] - y, each.obstacle.radius)
            for each in obstacles
            for (x, y), to in each.segments()
        ]
        self._x, self._y, self._dx, self._dy, self._radii = (
            np.array(rows).reshape(-1, 5, 1).swapaxes(0, 1).copy()
        )
        self._scales = 1 / np.maximum(self._dx * self._dx + self._dy * self._dy, 1e-30)

    def near(self, x: Floats, y: Floats, reaches: Floats) -> Any:
        """For each point, whether it is within its reach of an obstacle."""
        x, y = x - self._x, y - self._y
        along = np.minimum(np.maximum((x * self._dx + y * self._dy) * self._scales, 0.0), 1.0)
        gaps = lengths(x - along * self._dx, y - along * self._dy) - self._radii
        return np.logical_or.reduce(gaps <= reaches)


class DiscPairs:
    """Lists the pairs of discs in the same match that may be within `reach` of each other.

    In a crowd the ground is cut into strips twice, the second time half a strip further on, so that
    any such pair shares a strip. Sorted along it, each is paired with those that follow closely.
    """

    def __init__(self, rows: Index, matches: Index, reach: float) -> None:
        self._all: tuple[Index, Index] | None = None
        if np.bincount(matches).max(initial=0) <= _ALL_PAIRS:
            one, other = pairs(matches, matches)
            self._all = rows[one[one < other]], rows[other[one < other]]
            return
        self._twice, self._cells = np.tile(rows, 2), math.ceil(reach / CELL)
        self._order = np.arange(len(self._twice))
        self._shifts = np.repeat([0, self._cells], len(rows))
        self._bases = np.concatenate([2 * matches, 2 * matches + 1]) * _MATCH

    def near(self, x: Floats, y: Floats) -> tuple[Index, Index]:
        """Their rows, given columns of where every row is."""
        if self._all is not None:
            return self._all
        across, up = (np.floor(each[self._twice] / CELL).astype(np.int64) for each in (x, y))
        keys = (across + self._shifts) // (2 * self._cells) * _STRIP + up + self._bases
        # Discs move little in a tick, and a merge sort is quick on what is nearly in order.
        self._order = order = self._order[keys[self._order].argsort(kind="stable")]
        keys = keys[order]
        close = (keys[1:] - keys[:-1] <= self._cells).nonzero()[0]
        firsts, seconds, gap = [close], [close + 1], 1
        while len(close):
            close = close[close < len(keys) - (gap := gap + 1)]
            close = close[keys[close + gap] - keys[close] <= self._cells]
            firsts.append(close)
            seconds.append(close + gap)
        return self._twice[order[np.concatenate(firsts)]], self._twice[
            order[np.concatenate(seconds)]
        ]
