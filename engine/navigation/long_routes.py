"""Routes over a lattice that is too large to search point by point.

The lattice is cut into square tiles, and each connected piece of a tile is a patch. A way is found
from patch to patch, and then from point to point among the patches beside that way.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.ground import OPEN, STEPS, WALLED, Nodes, way_to

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TILE = 16  # points each way
_BESIDE = 2  # patches to each side of the coarse way, among which the fine one may run

_Patches = NDArray[np.int32]
"""A number for each lattice point, which is 0 where it is walled."""


def long_way(
    states: NDArray[np.uint8], unknown: float, start: int, ends: Nodes, misses: Floats
) -> Nodes | None:
    """To the cheapest of the reachable `ends` that miss by least. Open ground costs 1 a metre."""
    from scipy.sparse.csgraph import dijkstra

    patches = _patches(states)
    flat, links = patches.reshape(-1), _links(patches)
    costs = np.full(links.shape[0], unknown)
    costs[patches[states == OPEN]] = 1.0
    links.data *= costs[links.indices]
    totals, before = dijkstra(links, indices=flat[start], return_predecessors=True)
    reachable = (flat[ends] > 0) & np.isfinite(totals[flat[ends]])
    if not reachable.any():
        return None
    ends = ends[reachable & (misses == misses[reachable].min())]
    last = int(flat[ends[totals[flat[ends]].argmin()]])
    chosen = np.zeros(len(costs), bool)
    chosen[way_to(last, before)] = True
    for _ in range(_BESIDE):
        chosen |= links @ chosen > 0
    return _way_among(chosen[flat].nonzero()[0], states, unknown, start, ends[flat[ends] == last])


def _patches(states: NDArray[np.uint8]) -> _Patches:
    from scipy import ndimage

    rows, columns = states.shape
    passable = np.pad(states != WALLED, ((0, -rows % _TILE), (0, -columns % _TILE)))
    tiles = passable.reshape(len(passable) // _TILE, _TILE, -1, _TILE)
    parted = np.pad(tiles, ((0, 0), (0, 1), (0, 0), (0, 1)))  # so that no patch leaves its tile
    numbers = ndimage.label(parted.reshape(len(tiles) * (_TILE + 1), -1))[0]
    numbers = numbers.reshape(parted.shape)[:, :-1, :, :-1].reshape(passable.shape)
    return np.ascontiguousarray(numbers[:rows, :columns])


def _links(patches: _Patches) -> "csr_array":
    """How many tiles apart the patches are that touch, or that are diagonally one patch apart."""
    from scipy.sparse import csr_array

    count = int(patches.max()) + 1

    def onward(numbers: _Patches) -> csr_array:
        one, other = numbers[_TILE - 1 : -1 : _TILE], numbers[_TILE::_TILE]
        touching = (one > 0) & (other > 0)
        pairs = one[touching], other[touching]
        return csr_array((np.ones(len(pairs[0]), bool), pairs), (count, count))

    up, right = onward(patches), onward(patches.T)
    diagonal = sum(across @ up + up @ across for across in (right, right.T))
    links = (up + right).astype(float) + math.sqrt(2) * diagonal
    return csr_array(links + links.T)


def _way_among(
    nodes: Nodes, states: NDArray[np.uint8], unknown: float, start: int, ends: Nodes
) -> Nodes:
    """Dijkstra over these nodes alone, which must hold a way."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    columns, count = states.shape[1], len(nodes)
    numbers = np.full(states.size + columns + 1, -1, np.int32)  # the extra ones lie off the lattice
    numbers[nodes] = np.arange(count)
    costs = np.append(np.where(states.reshape(-1)[nodes] == OPEN, 1.0, unknown), np.inf)
    column = nodes % columns
    targets = np.empty((count, len(STEPS)), np.int32)
    weights = np.empty(targets.shape)
    for index, (down, right) in enumerate(STEPS):
        within = (column + right >= 0) & (column + right < columns)
        targets[:, index] = np.where(within, numbers[nodes + down * columns + right], -1)
        weight = costs[targets[:, index]]
        if down and right:  # no corner is cut
            corners = weights[:, STEPS.index((down, 0))], weights[:, STEPS.index((0, right))]
            weight = math.sqrt(2) * np.maximum(weight, np.maximum(*corners))
        weights[:, index] = weight
    firsts = np.arange(0, targets.size + 1, len(STEPS), dtype=np.int32)
    graph = csr_array((weights.reshape(-1), targets.reshape(-1) % count, firsts), (count, count))
    totals, before = dijkstra(graph, indices=numbers[start], return_predecessors=True)
    return nodes[way_to(int(numbers[ends[totals[numbers[ends]].argmin()]]), before)]
