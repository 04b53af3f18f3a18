"""The navigator's memory of the ground: a lattice of points that are open, walled or unknown."""

import functools
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.senses import Points

SPACING = 0.5  # m
CLEARANCE = 0.38  # m; over half a diagonal, so that no step between open points crosses a wall
MAX_EXTENT = 2400.0  # m across, which holds the largest floor plan
TOO_FAR = f"its map would be over {MAX_EXTENT:,.0f} m across"
NEARBY = 32.0  # m each way from a character; on a large map, most work is kept within it
STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]
UNKNOWN, OPEN, WALLED = 0, 1, 2

Nodes = NDArray[np.intp]
"""Indices into the flattened lattice. They last until it next grows."""

_LARGE = 50_000  # points, which can all be searched in about 20 ms
_GROWTH, _LARGE_GROWTH = 8, 64  # points added beyond what must fit
MOST_POINTS = round(MAX_EXTENT / SPACING) + 4 * _LARGE_GROWTH  # each way
_CORNERS = np.array([[0], [1], [1j], [1 + 1j]])


@dataclass(slots=True)
class Ground:
    """It grows to hold what is marked on it, and always keeps a rim of unknown points."""

    origin: complex = 0j  # of row 0, column 0; rows go along y
    states: NDArray[np.uint8] = field(default_factory=lambda: np.zeros((0, 0), np.uint8))
    walls: int = 0  # how many times walls have been added

    @property
    def is_large(self) -> bool:
        return self.states.size > _LARGE

    def can_cover(self, *points: complex) -> bool:
        if self.states.size:
            far = self.origin + SPACING * complex(*self.states.shape[::-1])
            points = (*points, self.origin, far)
        return bool(np.ptp([np.real(points), np.imag(points)], axis=1).max() <= MAX_EXTENT)

    def cover(self, low: complex, high: complex) -> None:
        """Grow, if need be, to hold the rectangle with these corners."""
        if not self.states.size:
            self.origin = complex(round(low.real), round(low.imag))
        low, high = (low - self.origin) / SPACING, (high - self.origin) / SPACING
        rows, columns = self.states.shape
        lacking = (3 - low.imag, high.imag + 4 - rows, 3 - low.real, high.real + 4 - columns)
        if max(lacking) > 0:
            growth = _LARGE_GROWTH if self.is_large else _GROWTH
            below, above, left, right = (math.ceil(n) + growth if n > 0 else 0 for n in lacking)
            if max(rows + below + above, columns + left + right) > MOST_POINTS:
                raise InputError(f"a walker has gone too far: {TOO_FAR}; keep its goals nearer")
            self.states = np.pad(self.states, ((below, above), (left, right)))
            self.origin -= SPACING * complex(left, below)

    def part(self, centre: complex, reach: float) -> "Ground":
        """A view of the square that reaches this far each way. It has no rim, and must not grow."""
        local, steps = (centre - self.origin) / SPACING, round(reach / SPACING)
        rows, columns = (
            slice(max(0, round(middle) - steps), max(0, round(middle) + steps + 1))
            for middle in (local.imag, local.real)
        )
        states, corner = self.states[rows, columns], complex(columns.start, rows.start)
        return Ground(self.origin + SPACING * corner, states, int((states == WALLED).any()))

    def holds(self, points: Points) -> NDArray[np.bool_]:
        local, (rows, columns) = (points - self.origin) / SPACING, self.states.shape
        x, y = local.real, local.imag
        return np.asarray((x >= 0) & (x <= columns - 1) & (y >= 0) & (y <= rows - 1))

    def cover_points(self, points: Points) -> None:
        x, y = points.real, points.imag
        self.cover(complex(x.min(), y.min()), complex(x.max(), y.max()))

    def nodes(self, points: Points) -> Nodes:
        """The nearest to each point, which must be covered."""
        local = (points - self.origin) * (1 / SPACING) + (0.5 + 0.5j)
        return self._flat(local.imag.astype(np.intp), local.real.astype(np.intp))

    def points(self, nodes: Nodes) -> Points:
        rows, columns = np.divmod(nodes, self.states.shape[1])
        points: Points = self.origin + SPACING * (columns + 1j * rows)
        return points

    def state_at(self, point: complex) -> int:
        self.cover(point, point)
        return int(self.states.flat[self.nodes(np.array([point]))[0]])

    def nodes_near(self, points: Points) -> Nodes:
        """Those on which a body would be too near to any of the points."""
        local = (points - self.origin) * (1 / SPACING)
        corners = np.floor(local.real) + 1j * np.floor(local.imag) + _CORNERS
        near = corners[np.abs(corners - local) < CLEARANCE / SPACING]
        return self._flat(near.imag.astype(np.intp), near.real.astype(np.intp))

    def mark_walls(self, points: Points) -> bool:
        """Returns whether any was news."""
        if not len(points):
            return False
        self.cover_points(points)
        nodes, states = self.nodes_near(points), self.states.reshape(-1)
        if (states[nodes] == WALLED).all():
            return False
        states[nodes] = WALLED
        self.walls += 1
        return True

    def mark_cells(self, blocked: NDArray[np.bool_]) -> None:
        """Mark the outline of a grid's walls, given as `blocked_cells` gives them."""
        self.cover(-1 - 1j, complex(*blocked.shape[::-1]) - (1 + 1j))
        halves = blocked.repeat(2, axis=0).repeat(2, axis=1)[1:-1, 1:-1]
        own, others = halves[:-1, :-1], (halves[1:, :-1], halves[:-1, 1:], halves[1:, 1:])
        outline = (own != others[0]) | (own != others[1]) | (own != others[2])
        row, column = round(-self.origin.imag / SPACING), round(-self.origin.real / SPACING)
        self.states[row : row + len(outline), column : column + outline.shape[1]][outline] = WALLED
        self.walls += 1

    def mark_open(self, points: Points) -> bool:
        self.cover_points(points)
        nodes, states = self.nodes(points), self.states.reshape(-1)
        news = nodes[states[nodes] == UNKNOWN]
        states[news] = OPEN
        return bool(len(news))

    def _flat(self, rows: Nodes, columns: Nodes) -> Nodes:
        nodes: Nodes = rows * self.states.shape[1] + columns
        return nodes


def spread(costs: Floats, sources: Nodes) -> tuple[Floats, Nodes, Nodes]:
    """Dijkstra over a lattice whose points cost so much a metre to enter, or infinity.

    Returns each node's cost from the nearest source, the node before it, and that source.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    rows, columns = costs.shape
    padded = np.full((rows + 2, columns + 2), np.inf)
    padded[1:-1, 1:-1] = costs * SPACING
    beside = {
        (down, right): padded[1 + down : 1 + down + rows, 1 + right : 1 + right + columns]
        for down, right in STEPS
    }
    weights = np.empty((rows, columns, len(STEPS)))
    for index, (down, right) in enumerate(STEPS):
        weight = beside[down, right]
        if down and right:  # no corner is cut
            corners = np.maximum(beside[down, 0], beside[0, right])
            weight = math.sqrt(2) * np.maximum(weight, corners)
        weights[:, :, index] = weight
    graph = csr_array((weights.reshape(-1), *_neighbours(rows, columns)), (costs.size,) * 2)
    found: tuple[Floats, Nodes, Nodes] = dijkstra(
        graph, indices=sources, min_only=True, return_predecessors=True
    )
    return found


def way_to(node: int, before: Nodes) -> Nodes:
    nodes = [node]
    while (node := int(before[node])) >= 0:
        nodes.append(node)
    return np.array(nodes[::-1])


@functools.lru_cache(maxsize=4)
def _neighbours(rows: int, columns: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The lattice's edges in compressed rows. Those that leave it cost infinity."""
    size = rows * columns
    offsets = np.array([down * columns + right for down, right in STEPS], np.int32)
    targets = (np.arange(size, dtype=np.int32)[:, None] + offsets) % size
    return targets.reshape(-1), np.arange(0, targets.size + 1, len(STEPS), dtype=np.int32)
