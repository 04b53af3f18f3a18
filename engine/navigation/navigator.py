"""Builds the map from what is seen, knows where the character is on it, and plans the way."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.ground import (
    NEARBY,
    OPEN,
    SPACING,
    UNKNOWN,
    WALLED,
    Ground,
    Nodes,
    spread,
    way_to,
)
from touchline.engine.navigation.long_routes import long_way
from touchline.engine.navigation.places import NARROW, Passage, Place, PlaceGraph
from touchline.engine.navigation.senses import Points, Sort
from touchline.engine.navigation.steering import LEAST_MARGIN
from touchline.engine.navigation.surroundings import Surroundings
from touchline.engine.navigation.vision import Face, sight_lines

Bounds = tuple[complex, complex]

_LOOK_AHEAD = 12  # points of the route among which the next aim is chosen
_URGENT = 6  # points; a wall found further along the route can wait for the next replanning
_REPLAN_EVERY = 0.8  # s
_REVISE_EVERY = 3.0  # s
# What unknown ground costs, before and after the goal has been seen, where open ground costs 1.
_EXPLORING, _RETURNING = 1.1, 20.0
_ASTRAY = 3.0  # times dearer outside the chosen places, which are left only if they are blocked
_SURE_WITHIN = 8.0  # m; further off, rays are too far apart to show that ground is open
_AHEAD = 400  # points of the route that are shown, and searched for passages
_DETOURS = 15.0  # m that mending may add to a route on a large map, before all is planned again
_DETOURS_A_METRE = 0.04  # of the map's side, if that is more: planning it all is slower then


@dataclass(slots=True)
class PlannedRoute:
    points: Points
    remaining: Floats  # m from each point to the end
    passages: list[tuple[int, Passage]]  # in order, each with the index of its nearest point
    short: float = 0.0  # m from its end to a goal on which nobody can stand
    reached: int = 0  # the index of the point that the character is at

    @property
    def ahead(self) -> Points:
        return self.points[self.reached : self.reached + _AHEAD]


def graph_of(
    walls: Sequence[Face],
    grids: Iterable[NDArray[np.bool_]],
    rooms: Iterable[Place],
    start: complex,
) -> PlaceGraph:
    """The map of someone who knows a building. All that can be reached from `start` is open."""
    from scipy import ndimage

    graph = PlaceGraph(places=list(rooms))
    ground = graph.ground
    ground.cover(start, start)
    for room in graph.places:
        reach = abs(room.size) / 2 * (1 + 1j) if room.heading else room.size / 2
        ground.cover(room.centre - reach, room.centre + reach)
    if walls:
        lines = [np.linspace(a, b, 2 + int(abs(b - a) / 0.1)) for a, b in walls]
        ground.mark_walls(np.concatenate(lines))
    for blocked in grids:
        ground.mark_cells(blocked)
    pieces = ndimage.label(ground.states != WALLED)[0]
    ground.states[pieces == pieces.flat[_nearest_open(ground, start)]] = OPEN
    graph.revise()
    return graph


class Navigator:
    def __init__(self, graph: PlaceGraph, bounds: Bounds) -> None:
        self.graph = graph
        self.route: PlannedRoute | None = None
        self.hindrances: dict[int, Points] = {}  # by id: what has barred the way on this errand
        self._bounds = bounds  # exploration stays within them
        self._planned = self._revised = -math.inf  # s
        self._swept: tuple[complex, complex] | None = None  # the last place and facing marked from
        self._ground_changed = self._route_in_doubt = False
        self._here: complex | None = None
        self._revised_at = complex(math.inf)
        self._detours = 0.0  # m that mending has added to the route

    def can_map(self, *points: complex) -> bool:
        return self.graph.ground.can_cover(*points)

    def observe(self, around: Surroundings) -> None:
        ground, eye, here = self.graph.ground, around.senses.image.eye, around.here
        self._here = here
        self._ground_changed |= ground.is_large and abs(here - self._revised_at) > NEARBY / 3
        if ground.mark_walls(around.points[around.sorts == int(Sort.WALL)]):
            self._ground_changed = self._route_in_doubt = True
        last = self._swept
        if last is None or abs(here - last[0]) > SPACING or abs(around.facing - last[1]) > 0.4:
            self._swept = here, around.facing
            reach = 0.1 if eye.blindfolded else min(eye.range, _SURE_WITHIN)
            steps = np.arange(0, reach, 0.8 * SPACING)[:, None]
            open_for = np.minimum(sight_lines(around.senses.image), around.wall_depth)
            sure = steps < np.maximum(open_for - 0.2, 0.1)
            self._ground_changed |= ground.mark_open((here + steps * around.rays)[sure])
        if ground.walls and around.time - self._revised >= _REVISE_EVERY:
            self._revised = around.time
            self.revise()

    def revise(self) -> None:
        """Bring the logical map, and the passages on the route, up to date."""
        if self._ground_changed and (self.graph.ground.walls or self.graph.places):
            self._ground_changed = False
            self.graph.revise(self._here)
            self._revised_at = self._here or 0j
            if self.route:
                self.route.passages = self._passages_on(self.route)

    def learn(self, room: Place) -> None:
        """Take in the name of a room."""
        if self.graph.place_named(room.name) is None:
            self.graph.places.append(room)
            self._ground_changed = True
            self.revise()

    def needs_plan(self, time: float) -> bool:
        """Whether there is no route, or a wall has been found across it."""
        if self.route is None:
            return True
        if not self._route_in_doubt:
            return False
        ground, ahead = self.graph.ground, self.route.points[self.route.reached + 1 : -1]
        barred = (ground.states.reshape(-1)[ground.nodes(ahead)] == WALLED).nonzero()[0]
        self._route_in_doubt = bool(len(barred))
        return bool(len(barred) and (barred[0] < _URGENT or time - self._planned > _REPLAN_EVERY))

    def plan(self, around: Surroundings, goal: complex, within: float) -> bool:
        """Choose the places to go through, then a line across them.

        With no known way, unknown ground is assumed to be open, which leads to exploring it.
        """
        ground, here = self.graph.ground, around.here
        unknown = _RETURNING if ground.state_at(goal) == OPEN else _EXPLORING
        if not ground.walls and not self.hindrances:
            count = 2 + int(abs(goal - here) / SPACING)
            return self._take(np.linspace(here, goal, count, dtype=np.complex128), around)
        tolerance = max(within, 1.5 * SPACING)
        if ground.is_large:
            if self.route and self._mend(around, unknown):
                return True
            points = self._way_on_large_map(here, unknown, goal, tolerance)
        else:
            places = self.graph.way(here, goal, self._barred_passages())
            points = self._way_on(self._passable(here), here, unknown, goal, tolerance, places)
        if points is None:
            self.route = None
            return False
        miss = abs(complex(points[-1]) - goal)
        if ground.state_at(goal) != WALLED and miss < SPACING:
            return self._take(np.append(points, goal), around)
        return self._take(points, around, miss)

    def explore(self, around: Surroundings) -> bool:
        """Find a route to the nearest unknown ground that has room for a body."""
        from scipy import ndimage

        whole = self._passable(here := around.here)
        ground = whole.part(here, NEARBY) if whole.is_large else whole
        costs, before = self._spread(ground, here, _EXPLORING)
        nodes, way = self._unexplored(ground, np.isfinite(costs)), None
        if len(nodes):
            way = way_to(int(nodes[costs[nodes].argmin()]), before)
        elif whole.is_large:
            ground, start = whole, _nearest_open(whole, here)
            nodes = self._unexplored(whole, ndimage.maximum_filter(whole.states == OPEN, 7).ravel())
            way = long_way(whole.states, _EXPLORING, start, nodes, np.zeros(len(nodes)))
        if way is None:
            self.route = None
            return False
        return self._take(ground.points(way), around)

    def advance(self, around: Surroundings, margin: float) -> tuple[complex, float]:
        """The furthest of the next points of the route that no wall hides, and the metres left."""
        route = self.route
        assert route is not None
        if not self.graph.ground.walls and not self.hindrances:
            goal = complex(route.points[-1])
            route.reached = int(np.abs(route.points - around.here).argmin())
            return goal, abs(goal - around.here)
        offsets = route.points[route.reached : route.reached + _LOOK_AHEAD] - around.here
        ranges = np.maximum(np.abs(offsets), 1e-9)
        walls = around.offsets[around.sorts == int(Sort.WALL)]
        if self.hindrances:
            walls = np.concatenate([walls, *(p - around.here for p in self.hindrances.values())])
        for kept in (margin, LEAST_MARGIN):  # the liked margin is given up where there is no room
            in_view = (around.room(offsets / ranges, kept, walls) >= ranges - 0.02).nonzero()[0]
            if len(in_view) and in_view[-1] >= min(3, len(offsets) - 1):
                break
        candidates = in_view if len(in_view) else np.arange(min(3, len(offsets)))
        nearest = int(candidates[ranges[candidates].argmin()])
        furthest = int(in_view[-1]) if len(in_view) else nearest
        if ranges[furthest] < 0.3:  # a tight spot: the footwork will find its way to the next
            furthest = min(furthest + 1, len(offsets) - 1)
        aim = complex(route.points[route.reached + furthest])
        left = float(ranges[furthest] + route.remaining[route.reached + furthest])
        route.reached += nearest
        return aim, left

    def itinerary(self) -> list[str]:
        """The known places that the rest of the route leads through, in order."""
        ahead = self.route.ahead.tolist() if self.route else []
        return list(dict.fromkeys(p.name for p in map(self.graph.place_at, ahead) if p))

    def doorway_ahead(self) -> complex | None:
        """The narrow passage that the route is about to take, if any."""
        if route := self.route:
            for index, passage in route.passages:
                if 0 <= index - route.reached <= 4 and passage.width <= NARROW:
                    return passage.centre
        return None

    def _barred_passages(self) -> list[Passage]:
        return [
            passage
            for passage in self.graph.passages
            for points in self.hindrances.values()
            if passage.width <= NARROW and np.abs(points - passage.centre).min() < 2 * SPACING
        ]

    def _unexplored(self, ground: Ground, wanted: NDArray[np.bool_]) -> Nodes:
        from scipy import ndimage

        unknown = ndimage.binary_erosion(ground.states == UNKNOWN, np.ones((2, 2)))
        nodes, (low, high) = (unknown.reshape(-1) & wanted).nonzero()[0], self._bounds
        inside: Nodes = nodes[Place("", (low + high) / 2, high - low).holds(ground.points(nodes))]
        return inside

    def _passable(self, here: complex) -> Ground:
        """The ground, with hindrances as walls."""
        ground = self.graph.ground
        for points in (np.array([here]), *self.hindrances.values()):
            ground.cover_points(points)
        if self.hindrances:
            ground = replace(ground, states=ground.states.copy())
            ground.mark_walls(np.concatenate([*self.hindrances.values()]))
        return ground

    def _spread(
        self, ground: Ground, here: complex, unknown: float, places: Sequence[str] = ()
    ) -> tuple[Floats, Nodes]:
        costs = np.array([unknown, 1.0, np.inf])[ground.states]
        if places:
            costs *= _ASTRAY
            costs.reshape(-1)[ground.nodes(self.graph.ground_of(places))] /= _ASTRAY
        return spread(costs, np.array([_nearest_open(ground, here)]))[:2]

    def _way_on(
        self,
        ground: Ground,
        here: complex,
        unknown: float,
        goal: complex,
        tolerance: float,
        places: Sequence[str] = (),
    ) -> Points | None:
        costs, before = self._spread(ground, here, unknown, places)
        reached = np.isfinite(costs).nonzero()[0]
        misses = np.abs(ground.points(reached) - goal)
        if misses.min() > tolerance:
            return None
        return ground.points(way_to(int(reached[misses.argmin()]), before))

    def _way_on_large_map(
        self, here: complex, unknown: float, goal: complex, tolerance: float
    ) -> Points | None:
        ground, self._detours = self._passable(here), 0.0
        if abs(goal - here) < NEARBY:
            points = self._way_on(ground.part(here, 1.5 * NEARBY), here, unknown, goal, tolerance)
            if points is not None and len(points) * SPACING < 2 * NEARBY:  # none outside is shorter
                return points
        around_goal = ground.part(goal, tolerance + SPACING)
        ends = around_goal.points(np.arange(around_goal.states.size))
        ends = ends[np.abs(ends - goal) <= tolerance]
        start, misses = _nearest_open(ground, here), np.abs(ends - goal)
        way = long_way(ground.states, unknown, start, ground.nodes(ends), misses)
        return None if way is None else ground.points(way)

    def _mend(self, around: Surroundings, unknown: float) -> bool:
        """Rejoin the route beyond the walls that cross it, if that can be done nearby."""
        route, whole = self.route, self._passable(around.here)
        assert route is not None
        ahead, remaining = route.points[route.reached : -1], route.remaining[route.reached :]
        barred = (whole.states.reshape(-1)[whole.nodes(ahead)] == WALLED).nonzero()[0]
        side = SPACING * math.sqrt(whole.states.size)
        for reach in (NEARBY / 2, NEARBY, 3 * NEARBY):
            ground = whole.part(around.here, reach)
            onward = ground.holds(ahead).nonzero()[0]
            onward = onward[onward > barred.max(initial=0)]
            costs, before = self._spread(ground, around.here, unknown)
            nodes = ground.nodes(ahead[onward])
            # Of ways that are as good as each other, the one that rejoins last is straightest.
            totals = costs[nodes] + (_EXPLORING + 0.01) * remaining[onward]
            if np.isfinite(totals).any():
                best = int(totals.argmin())
                detour = ground.points(way_to(int(nodes[best]), before))
                rest = route.points[route.reached + onward[best] + 1 :]
                self._detours += np.abs(np.diff(detour)).sum() + remaining[onward[best]]
                self._detours -= remaining[0]
                worth_it = self._detours < max(_DETOURS, _DETOURS_A_METRE * side)
                return worth_it and self._take(np.append(detour, rest), around, route.short)
        return False

    def _take(self, points: Points, around: Surroundings, short: float = 0.0) -> bool:
        lengths = np.append(np.abs(np.diff(points)), 0)
        self.route = PlannedRoute(points, lengths[::-1].cumsum()[::-1], [], short)
        self.route.passages = self._passages_on(self.route)
        self._planned, self._route_in_doubt = around.time, False
        return True

    def _passages_on(self, route: PlannedRoute) -> list[tuple[int, Passage]]:
        passages = self.graph.passages
        if not passages:
            return []
        large = self.graph.ground.is_large
        first, points = (route.reached, route.ahead) if large else (0, route.points)
        gaps = np.abs(np.array([passage.centre for passage in passages])[:, None] - points)
        nearest = zip(
            gaps.argmin(axis=1).tolist(), gaps.min(axis=1).tolist(), passages, strict=True
        )
        taken = [(first + index, way) for index, gap, way in nearest if gap < way.width / 2]
        return sorted(taken, key=lambda entry: entry[0])


def _nearest_open(ground: Ground, point: complex) -> int:
    steps = SPACING * np.arange(-2, 3)
    nodes = ground.nodes((point + steps + 1j * steps[:, None]).reshape(-1))
    shut = ground.states.flat[nodes] == WALLED
    return int(nodes[(np.abs(ground.points(nodes) - point) + 10 * shut).argmin()])
