"""Which discs may touch something. It may name too many, but never too few.

It works in whole cells, so that its answer for one match does not depend on the others.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.engine.dynamics.contact_space import PlacedObstacle
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.support.vectors import lengths

CELL = 0.125  # m
_WIDEST = 4096  # cells; a larger field wraps round, which only names more discs
_STRIP, _MATCH = 2**22, 2**44  # between the keys of two strips, and of two matches

Flags = NDArray[np.bool_]


def cells_of(metres: Floats) -> Integers:
    return np.floor(metres * (1 / CELL)).astype(np.int64)


class ObstacleGrid:
    """Marks the cells that are within `reach` of an obstacle along both axes."""

    def __init__(
        self, obstacles: Collection[PlacedObstacle], bounds: Sequence[float], reach: float
    ) -> None:
        self.reach = reach
        points = np.array(
            [bounds[:2], bounds[2:], *(at for each in obstacles for at in each.points)]
        )
        spans = np.minimum((np.ptp(points, axis=0) + 4 * reach) / CELL + 1, _WIDEST)
        self._marked = np.zeros([2 ** math.ceil(math.log2(span)) for span in spans], bool)
        for each in obstacles:
            self.mark(each)

    def mark(self, placed: PlacedObstacle) -> None:
        """Each segment's whole box. Nothing is unmarked when an obstacle goes."""
        margin = self.reach + placed.obstacle.radius
        for start, end in placed.segments():
            across, up = (
                _wrapped(min(a, b) - margin, max(a, b) + margin, size)
                for a, b, size in zip(start, end, self._marked.shape, strict=True)
            )
            for columns in across:
                for rows in up:
                    self._marked[columns, rows] = True

    def near(self, x: Integers, y: Integers) -> Flags:
        width, height = self._marked.shape
        flags: Flags = self._marked[x & (width - 1), y & (height - 1)]
        return flags


class Segments:
    """The exact test, for scenes with few enough obstacles to try them all."""

    def __init__(self, obstacles: Collection[PlacedObstacle]) -> None:
        rows = [
            (*start, end[0] - start[0], end[1] - start[1], each.obstacle.radius)
            for each in obstacles
            for start, end in each.segments()
        ]
        self._x, self._y, self._dx, self._dy, self._radii = np.array(rows).reshape(-1, 5).T
        self._scales = 1 / np.maximum(self._dx * self._dx + self._dy * self._dy, 1e-30)

    def near(self, x: Floats, y: Floats, reaches: Floats) -> Flags:
        x, y = x[:, None] - self._x, y[:, None] - self._y
        along = np.minimum(np.maximum((x * self._dx + y * self._dy) * self._scales, 0.0), 1.0)
        gaps = lengths(x - along * self._dx, y - along * self._dy) - self._radii
        flags: Flags = gaps.min(axis=1, initial=math.inf) <= reaches
        return flags


def _wrapped(low: float, high: float, size: int) -> list[slice]:
    first, last = math.floor(low / CELL), math.floor(high / CELL)
    start = first % size
    stop = start + last - first + 1
    return [slice(start, stop), slice(0, stop - size)] if stop > size else [slice(start, stop)]


class Neighbours:
    """Finds the discs whose rims are within `margin` of another's in the same match.

    The ground is cut into strips twice, the second time half a strip further on, so that any such
    pair shares a strip. Sorted along it, each is compared with those that follow closely.
    """

    def __init__(self, places: Integers, matches: Integers, radii: Floats, margin: float) -> None:
        """`places` are those of the discs that count, among all that `near` is given."""
        self._twice = np.tile(places, 2)
        self._reaches = radii + margin / 2
        self._cells = math.ceil((2 * radii[places].max(initial=0.0) + margin) / CELL)
        self._shifts = np.repeat([0, self._cells], len(places))
        self._bases = np.concatenate([2 * matches[places] + cut for cut in (0, 1)]) * _MATCH

    def mark(self, near: Flags, x: Floats, y: Floats, across: Integers, up: Integers) -> None:
        """Given where the discs are, in metres and in cells."""
        strips = (across[self._twice] + self._shifts) // (2 * self._cells)
        keys = strips * _STRIP + up[self._twice] + self._bases
        order = keys.argsort()
        keys = keys[order]
        firsts, seconds = [], []
        for gap in range(1, len(keys)):
            if not len(close := (keys[gap:] - keys[:-gap] <= self._cells).nonzero()[0]):
                break
            firsts.append(close)
            seconds.append(close + gap)
        if firsts:
            one, other = self._twice[order[np.concatenate(firsts + seconds)]].reshape(2, -1)
            apart = lengths(x[one] - x[other], y[one] - y[other])
            touching = apart <= self._reaches[one] + self._reaches[other]
            near[one[touching]] = near[other[touching]] = True
