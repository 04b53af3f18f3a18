"""An exact search for the nearest of some fixed points.

Many points are split into blocks, the leaves of a k-d tree, and only the blocks that lie near
enough are scanned. A scan is one matrix product, so a few thousand points make a single block.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats

_FEW = 12_000  # points, up to which scanning them all is quicker than choosing blocks
_BLOCK = 512  # points, at most
_ROUNDING = 1e-12  # of the squares that a scan sums: well above its error


class NearestPoints:
    def __init__(self, points: Floats) -> None:
        self._points = np.ascontiguousarray(points)
        self._rows = _blocks_of(self._points)
        blocks = self._points.take(self._rows, axis=0, mode="clip").swapaxes(1, 2)
        self._lows, self._highs = blocks.min(axis=2).T.copy(), blocks.max(axis=2).T.copy()
        squares = (blocks * blocks).sum(axis=1)
        self._largest = float(squares.max())
        if not math.isfinite(self._largest):
            raise ValueError("its points must be finite")
        squares[self._rows >= len(points)] = 1e300  # padding is never near
        # |p - x|² - |x|² = [x, 1]·[-2p, |p|²]
        self._terms = np.ascontiguousarray(np.concatenate([-2 * blocks, squares[:, None]], axis=1))

    def find(self, point: Sequence[float] | Floats, count: int) -> tuple[Floats, NDArray[np.intp]]:
        """The squared distances and the rows, nearest first. A tie goes to the earlier row."""
        lifted = np.array([*point, 1.0])
        point = lifted[:-1]
        square = float(point.dot(point))
        if not math.isfinite(square):
            raise ValueError("a point to search from must be finite")
        slack = _ROUNDING * (self._largest + square)
        if len(self._rows) == 1:
            scores = lifted.dot(self._terms[0])
            (rows,) = (scores <= _kth(scores, count) + slack).nonzero()
        else:
            column = point[:, None]
            outside = np.minimum(np.maximum(column, self._lows), self._highs) - column
            bounds = np.einsum("ij,ij->j", outside, outside)
            # The nearest blocks hold enough points to say how far the search must go.
            enough = min(count // self._rows.shape[1] + 2, len(bounds))
            first = bounds.argpartition(enough - 1)[:enough]
            limit = _kth((lifted @ self._terms.take(first, axis=0)).ravel(), count) + slack
            (near,) = (bounds <= limit + square).nonzero()
            scores = (lifted @ self._terms.take(near, axis=0)).ravel()
            kept = scores <= _kth(scores[scores <= limit], count) + slack
            rows = np.sort(self._rows.take(near, axis=0).ravel()[kept])
        gaps = self._points.take(rows, axis=0) - point
        squares = np.einsum("ij,ij->i", gaps, gaps)
        order = squares.argsort(kind="stable")[:count]
        return squares[order], rows[order]


def _kth(values: Floats, count: int) -> float:
    """The greatest of the `count` least."""
    return float(np.partition(values, count - 1)[count - 1])


def _blocks_of(points: Floats) -> NDArray[np.intp]:
    """The rows in each block. Rows past the last point pad the blocks to one size."""
    splits = 0 if len(points) <= _FEW else math.ceil(math.log2(len(points) / _BLOCK))
    rows = np.arange(math.ceil(len(points) / 2**splits) * 2**splits)[None]
    for _ in range(splits):
        sample = rows[:, :: max(1, rows.shape[1] // 64)]
        widest = points.take(sample, axis=0, mode="clip").var(axis=1).argmax(axis=1)
        keys = points[np.minimum(rows, len(points) - 1), widest[:, None]]
        half = rows.shape[1] // 2
        rows = np.take_along_axis(rows, keys.argpartition(half), axis=1).reshape(-1, half)
    return rows
