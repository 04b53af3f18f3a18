"""The logical map: places, and the passages between them, read off the ground that is known.

A place forms around the middle of any roomy stretch of ground and reaches to where the ground
narrows, so its borders fall in doorways. Once found it keeps its name.
"""

import cmath
import heapq
import math
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.ground import NEARBY, OPEN, SPACING, WALLED, Ground, Nodes, spread
from touchline.engine.navigation.senses import Points

NARROW = 1.6  # m; a passage that is no wider is a doorway
_ROOMY = 2 * SPACING  # m from any wall
_ALLEY = 4  # lattice points; narrow ground that is this far from roomy ground is a place itself
_APART = 9.0  # m between the middles of two places on one stretch


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    centre: complex
    size: complex = 0j  # of the rectangle that was given this name; none for a place found by sight
    heading: float = 0.0

    def holds(self, points: Points) -> NDArray[np.bool_]:
        local = (points - self.centre) * cmath.rect(1, -self.heading)
        return (np.abs(local.real) <= self.size.real / 2) & (
            np.abs(local.imag) <= self.size.imag / 2
        )


@dataclass(frozen=True, slots=True)
class Passage:
    joins: tuple[str, str]
    centre: complex
    width: float  # m, to the nearest half metre


@dataclass(slots=True)
class PlaceGraph:
    """Everything that a navigator knows. It is what gets shown, saved and given in advance."""

    ground: Ground = field(default_factory=Ground)
    places: list[Place] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    owners: NDArray[np.intp] = field(default_factory=lambda: np.zeros((0, 0), np.intp))
    """For each lattice point as of the last `revise`, the index of its place, or −1."""
    origin: complex = 0j  # of `owners`
    found: int = 0  # places so far, for numbering the next

    def place_named(self, name: str) -> Place | None:
        return next((place for place in self.places if place.name == name), None)

    def place_at(self, point: complex) -> Place | None:
        local = (point - self.origin) / SPACING
        row, column = round(local.imag), round(local.real)
        near = self.owners[
            max(0, row - 1) : max(0, row + 2), max(0, column - 1) : max(0, column + 2)
        ]
        if near.shape != (3, 3):
            return None
        index = near[1, 1] if near[1, 1] >= 0 else near.max()
        return self.places[index] if index >= 0 else None

    def way(self, start: complex, goal: complex, barred: Collection[Passage] = ()) -> list[str]:
        """The places on the shortest known way, from passage to passage. Empty if there is none."""
        first, last = self.place_at(start), self.place_at(goal)
        if first is None or last is None:
            return []
        exits: dict[str, list[tuple[int, str]]] = {}
        for index, passage in enumerate(self.passages):
            if passage not in barred:
                for place, beyond in (passage.joins, passage.joins[::-1]):
                    exits.setdefault(place, []).append((index, beyond))
        # A* over the passages. Each entry: estimate, metres so far, last passage, places so far.
        frontier = [(abs(goal - start), 0.0, -1, [first.name])]
        taken = set()
        while frontier:
            _, metres, index, places = heapq.heappop(frontier)
            if places[-1] == last.name:
                return places
            if (index, places[-1]) not in taken:
                taken.add((index, places[-1]))
                here = self.passages[index].centre if index >= 0 else start
                for onward, beyond in exits.get(places[-1], ()):
                    centre = self.passages[onward].centre
                    further = metres + abs(centre - here)
                    estimate = further + abs(goal - centre)
                    heapq.heappush(frontier, (estimate, further, onward, [*places, beyond]))
        return []

    def ground_of(self, names: Collection[str]) -> Points:
        """The lattice points that belong to these places."""
        indices = [index for index, place in enumerate(self.places) if place.name in names]
        rows, columns = np.isin(self.owners, indices).nonzero()
        return np.asarray(self.origin + SPACING * (columns + 1j * rows), np.complex128)

    def revise(self, here: complex | None = None) -> None:
        """Bring the places and passages up to date with the ground.

        On a large map only the part round `here` is read, and passages elsewhere are forgotten.
        """
        if not self.ground.is_large:
            self._read_ground()
        elif here is not None:
            part = self.ground.part(here, NEARBY)
            held = part.holds(np.array([place.centre for place in self.places], np.complex128))
            near = PlaceGraph(part, found=self.found)
            far: list[Place] = []
            for place, is_held in zip(self.places, held.tolist(), strict=True):
                (near.places if is_held or place.size else far).append(place)
            near._read_ground()
            self.places, self.passages, self.found = near.places + far, near.passages, near.found
            self.owners, self.origin = near.owners, near.origin

    def _read_ground(self) -> None:
        from scipy import ndimage

        ground = self.ground
        known = ground.states == OPEN
        if not known.any():
            return
        clear: Floats = np.full(known.shape, _APART)
        if ground.walls:
            clear = ndimage.distance_transform_edt(ground.states != WALLED, sampling=SPACING)
        everywhere = ground.points(np.arange(known.size))
        named = [place for place in self.places if place.size]
        owners = np.full(known.size, -1)
        for index, place in enumerate(named):
            near = self._around(place.centre, abs(place.size) / 2)
            owners[near[place.holds(everywhere[near]) & known.reshape(-1)[near]]] = index
        unnamed = known & (owners < 0).reshape(known.shape)
        stretches = _stretches(unnamed, known & (clear >= _ROOMY))
        found = self._middles(stretches, clear.reshape(-1), everywhere)
        middles = np.array([place.centre for place in found], np.complex128)
        owners[ground.nodes(middles)] = len(named) + np.arange(len(found))
        if (owners >= 0).any():
            # Narrow ground is dear, so that two places meet where it is narrowest.
            costs = np.where(known, np.clip(clear, SPACING, 3 * SPACING) ** -3, np.inf)
            sources = spread(costs, (owners >= 0).nonzero()[0])[2]
            owners = np.where(sources >= 0, owners[np.maximum(sources, 0)], -1)
        self.places = named + found
        self.owners, self.origin = owners.reshape(known.shape), ground.origin
        self.passages = self._passages(clear.reshape(-1), everywhere)

    def _around(self, centre: complex, reach: float) -> Nodes:
        """The lattice points of a square that holds all within `reach` of the centre."""
        local, steps = (centre - self.ground.origin) / SPACING, math.ceil(reach / SPACING) + 1
        height, width = self.ground.states.shape
        rows, columns = (
            np.arange(max(0, round(middle) - steps), min(end, round(middle) + steps + 1))
            for middle, end in ((local.imag, height), (local.real, width))
        )
        nodes: Nodes = (rows[:, None] * width + columns).reshape(-1)
        return nodes

    def _middles(self, stretches: Nodes, clear: Floats, everywhere: Points) -> list[Place]:
        """The places found so far that are still distinct, and new ones where there are none."""
        free = stretches > 0
        places: list[Place] = []

        def claim(place: Place, node: int) -> None:
            places.append(place)
            near = self._around(place.centre, _APART)
            near = near[stretches[near] == stretches[node]]
            free[near[np.abs(everywhere[near] - place.centre) < _APART]] = False

        for place in self.places:
            if not place.size and free[node := int(self.ground.nodes(np.array([place.centre]))[0])]:
                claim(place, node)
        candidates = free.nonzero()[0]
        roomiest = np.argsort(-np.minimum(clear[candidates], 4), kind="stable")
        for node in candidates[roomiest].tolist():
            if free[node]:
                self.found += 1
                claim(Place(f"place {self.found}", complex(everywhere[node])), node)
        return places

    def _passages(self, clear: Floats, everywhere: Points) -> list[Passage]:
        from scipy import ndimage

        owners, columns = self.owners.reshape(-1), self.owners.shape[1]
        border = np.zeros(len(owners), bool)
        pairs = []
        for step in (1, columns):
            one, other = owners[:-step], owners[step:]
            nodes = ((one != other) & (one >= 0) & (other >= 0)).nonzero()[0]
            border[nodes] = True
            pairs += [(node, node + step) for node in nodes.tolist()]
        pieces = ndimage.label(border.reshape(self.owners.shape), np.ones((3, 3)))[0].reshape(-1)
        borders: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for pair in pairs:
            key = (*sorted((owners[pair[0]], owners[pair[1]])), pieces[pair[0]])
            borders.setdefault(key, []).append(pair)
        passages = []
        for (first, second, _), crossings in borders.items():
            ends = np.array(crossings)
            width = max(2 * clear[ends].min(axis=1).max(), SPACING * (len(ends) + 1))
            names = self.places[first].name, self.places[second].name
            passages.append(Passage(names, complex(everywhere[ends].mean()), round(2 * width) / 2))
        return passages


def _stretches(ground: NDArray[np.bool_], roomy: NDArray[np.bool_]) -> Nodes:
    """A number for each connected stretch of roomy ground and each long alley; elsewhere 0."""
    from scipy import ndimage

    alleys = ground & ~ndimage.maximum_filter(roomy, 2 * _ALLEY - 1)
    pieces = ndimage.label(alleys)[0]
    alleys &= (np.bincount(pieces.reshape(-1)) >= _ALLEY)[pieces]
    stretches: Nodes = ndimage.label(ground & roomy | alleys)[0].reshape(-1)
    return stretches
