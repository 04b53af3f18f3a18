"""The geometry of a `WallGrid`. It may have millions of sides, so only those nearby are made."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from touchline.components.building import WallGrid
from touchline.components.sight import Eye, Silhouette
from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.senses import BodyState, Ids, Points, Touch
from touchline.engine.navigation.vision import Faces

Cells = tuple[int, int, int, int]
"""A rectangle: its least x and y, and one more than its greatest."""

TILE = 8  # cells each way


@functools.lru_cache(maxsize=4)
def blocked_cells(grid: WallGrid) -> NDArray[np.bool_]:
    """By y and x, inside a rim of wall: cell (x, y) is at [y + 1, x + 1]."""
    symbols = np.frombuffer("".join(grid.rows).encode(), np.uint8).reshape(len(grid.rows), -1)
    return np.pad(symbols == ord("#"), 1, constant_values=True)


def tiles_near(point: complex, reach: float) -> Cells:
    """The whole tiles that hold all within `reach`."""
    left, bottom = (TILE * math.floor((at - reach) / TILE) for at in (point.real, point.imag))
    right, top = (TILE * math.floor((at + reach) / TILE + 1) for at in (point.real, point.imag))
    return left, bottom, right, top


def sides_in(grid: WallGrid, cells: Cells) -> tuple[Points, Points]:
    """The starts and ends of the walls beside these cells. Open ground is on each one's right."""
    left, bottom, right, top = (max(0, edge) for edge in cells)
    blocked = blocked_cells(grid)[bottom : top + 2, left : right + 2]
    free = ~blocked[1:-1, 1:-1]
    above, below = _runs(free & blocked[2:, 1:-1]), _runs(free & blocked[:-2, 1:-1])
    before, after = (
        1j * _runs((free & beside).T).conj() for beside in (blocked[1:-1, :-2], blocked[1:-1, 2:])
    )
    sides = np.hstack([above + 1j, below[::-1], before, after[::-1] + 1]) + complex(left, bottom)
    return sides[0], sides[1]


def strips_in(grid: WallGrid, cells: Cells) -> tuple[Points, Points]:
    """The ends of the lower edge of each row of wall among these cells, the rim's included."""
    left, bottom, right, top = (max(0, edge + 1) for edge in cells)
    strips = _runs(blocked_cells(grid)[bottom:top, left:right]) + complex(left - 1, bottom - 1)
    return strips[0], strips[1]


def distance_to_wall(grid: WallGrid, point: complex) -> float:
    """Zero within one, and at most `TILE`."""
    blocked, x, y = blocked_cells(grid), math.floor(point.real) + 1, math.floor(point.imag) + 1
    if not (0 <= y < blocked.shape[0] and 0 <= x < blocked.shape[1]) or blocked[y, x]:
        return 0.0
    starts, ends = sides_in(grid, tiles_near(point, TILE))
    along = ((point - starts) / (ends - starts)).real.clip(0, 1)
    return float(np.abs(starts + along * (ends - starts) - point).min(initial=TILE))


class GridFaces:
    """What eyes see of a grid."""

    height = Silhouette().height

    def __init__(self, grid: WallGrid, id_: int) -> None:
        self._grid, self._id = grid, id_
        self._faces_in = functools.lru_cache(maxsize=1024)(self._make_faces)

    def cast_rays(self, body: BodyState, rays: Points, eye: Eye) -> tuple[Floats, Ids, list[Touch]]:
        return self._faces_in(tiles_near(body.position, eye.range)).cast_rays(body, rays, eye)

    def _make_faces(self, cells: Cells) -> Faces:
        starts, ends = sides_in(self._grid, cells)
        return Faces(self.height, np.full(len(starts), self._id, np.int32), starts, ends - starts)


def _runs(marked: NDArray[np.bool_]) -> Points:
    """Two rows, of where each run of marks starts and ends, as column + 1j × row."""
    rows, columns = np.diff(marked, axis=1, prepend=False, append=False).nonzero()
    return np.asarray((columns + 1j * rows).reshape(-1, 2).T, np.complex128)
