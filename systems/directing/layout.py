"""Where things are: rooms, the ways between them, spots, and ground that is free to stand on."""

import cmath
import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from touchline.components.building import Door, Room, WallGrid
from touchline.components.intent import Actor
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.navigation.wall_cells import distance_to_wall
from touchline.engine.planning.knowledge import Spot
from touchline.engine.scenes.shapes import AXES, Array, rotation
from touchline.engine.support.geometry import to_world
from touchline.systems.directing.part_tree import tree_of
from touchline.systems.navigation.building import building_of, doorway_of

OUTDOORS = "*outdoors"
"""The room of whatever is in no other."""

ELBOW_ROOM = 0.36  # m from a character's centre to anything solid
_PERSONAL_SPACE = 0.75  # m between the centres of two who stand
_BERTH = 1.15  # m at which one walks round another
_BESIDE = 0.7  # m from an object's side to a spot there
_BY = 1.42  # m from an object's centre that such a spot keeps within, if the object's size allows
_SMALL = 0.35  # m; from anything larger, a stated distance is measured from its side
_ROUND = {"front": 1, "back": -1, "left": 1 - 1j, "right": 1 + 1j, "beside": 1 + 1j}
_SAMPLE = 0.25  # m between the points at which a room's edge is searched for openings


class SceneLayout:
    """Ground positions are complex numbers, as they are for the navigator."""

    def __init__(self, match: Match) -> None:
        self._match, world = match, match.world
        self._tree, self._building = tree_of(match), building_of(match)
        self.rooms = self._building.rooms
        self.spots: dict[str, Array] = {}
        self._people = world.query(Name, Spatial, Actor, RigidBody)
        for kind in (Room, Door, Obstacle):
            world.watch(world.query(kind), self._forget_building, self._forget_building)

    def _forget_building(self, row: object) -> None:
        for cached in ("ways", "_walls"):
            vars(self).pop(cached, None)

    @cached_property
    def _walls(self) -> NDArray[np.complex128]:
        """The starts, the ends and the radii of the fixed obstacles' segments."""
        lines = [
            [complex(*to_world(at, point)) for point in obstacle.points] + [obstacle.radius]
            for name, at, obstacle in self._match.world.query(Name, Spatial, Obstacle)
            if self._match.find(name.text, Tracked) is None
        ]
        walls = [
            (start, end, radius)
            for *points, radius in lines
            for start, end in itertools.pairwise(points * 2 if len(points) == 1 else points)
        ]
        return np.array(walls, complex).reshape(-1, 3).T

    @cached_property
    def ways(self) -> dict[str, tuple[complex, complex, str, str]]:
        """Each door and opening: its middle, its normal, and the rooms ahead and behind."""
        ways = {}
        for name, (ahead, behind) in self._building.joins.items():
            door, at = self._match.get(name, Door), self._match.get(name, Spatial)
            middle, normal = complex(*doorway_of(door, at)), cmath.rect(1, at.heading) * 1j
            ways[name] = middle, normal, ahead or OUTDOORS, behind or OUTDOORS
        for room in self.rooms:
            for middle, normal, beyond in self._openings(room):
                if f"*{beyond}/{room}" not in ways:
                    ways.setdefault(f"*{room}/{beyond}", (middle, normal, beyond, room))
        return ways

    def approach(self, way: str, who: str) -> tuple[complex, complex, str]:
        """A way's middle, its normal on someone's side, and the room beyond it."""
        middle, normal, ahead, behind = self.ways[way]
        return (middle, normal, behind) if ahead in self.rooms_of(who) else (middle, -normal, ahead)

    def position(self, name: str) -> Array:
        if name in self.spots:
            return self.spots[name]
        if name in self.ways or name == OUTDOORS:
            middle = self.ways[name][0] if name in self.ways else 0j
            return np.array([middle.real, middle.imag, 0.0])
        return self._tree.member(name).position

    def ground(self, name: str) -> complex:
        return complex(*self.position(name)[:2])

    def rooms_of(self, name: str) -> tuple[str, ...]:
        """A way is in both of the rooms that it joins."""
        return self.ways[name][2:] if name in self.ways else (self.room_at(self.ground(name)),)

    def room_at(self, point: complex) -> str:
        return self._building.room_at((point.real, point.imag)) or OUTDOORS

    def clearance(self, point: complex) -> float:
        """The distance to the nearest fixed obstacle."""
        starts, ends, radii = self._walls
        along, offset = ends - starts, point - starts
        shares = np.clip(
            (offset * along.conjugate()).real / np.maximum(abs(along) ** 2, 1e-12), 0, 1
        )
        grids = (distance_to_wall(grid, point) for (grid,) in self._match.world.query(WallGrid))
        nearest = min(grids, default=math.inf)
        return float((abs(offset - shares * along) - radii.real).min(initial=nearest))

    def is_free(self, point: complex, walker: str, margin: float = ELBOW_ROOM) -> bool:
        others = (complex(at.x, at.y) for name, at, _, _ in self._people if name.text != walker)
        crowded = any(abs(other - point) < _PERSONAL_SPACE for other in others)
        return not crowded and self.clearance(point) >= margin

    def free_near(
        self, centre: complex, radius: float, walker: str, rooms: Iterable[str]
    ) -> complex | None:
        """The walker's nearest place on the smallest ring, from `radius` up, that has any."""
        here, rooms = self.ground(walker), set(rooms)
        bearing = cmath.phase(here - centre)
        turns = sorted(np.linspace(-math.pi, math.pi, 17)[1:].tolist(), key=abs)
        for ring in np.arange(radius, radius + 3.0, 0.15).tolist():
            for turn in turns:
                point = centre + cmath.rect(ring, bearing + turn)
                if self.room_at(point) in rooms and self.is_free(point, walker):
                    return point
        return None

    def round_people(self, walker: str, goal: complex) -> list[complex]:
        """A point to go by, if the goal is just behind someone. A reflex cannot see which side."""
        here = self.ground(walker)
        for name, at, _, _ in self._people:
            person = complex(at.x, at.y)
            local = (person - here) / (goal - here or 1)
            in_line = 0 < local.real < 1 and abs(local.imag * (goal - here)) < _PERSONAL_SPACE
            if name.text != walker and in_line and abs(person - goal) < 2 * _BERTH:
                across = 1j * cmath.rect(_BERTH, cmath.phase(goal - here))
                sides = [p for p in (person + across, person - across) if self.is_free(p, walker)]
                return sorted(sides, key=lambda p: -min(self.clearance(p), 1.0) + abs(p - goal))[:1]
        return []

    def locate(self, spot: Spot) -> Array:
        """One that a character just misses, for a wall or a bench, is nudged clear of it."""
        place = self._place(spot)
        if any(name.text == spot.mover for name, *_ in self._people):
            wanted = complex(*place[:2])
            nudges = (cmath.rect(r / 10, t * math.pi / 8) for r in range(5) for t in range(16))
            points = (wanted + nudge for nudge in nudges)
            point = next((p for p in points if self.clearance(p) >= ELBOW_ROOM), wanted)
            place[:2] = point.real, point.imag
        return place

    def _place(self, spot: Spot) -> Array:
        if spot.anchor in self.ways and spot.anchor != spot.mover and spot.direction in _ROUND:
            return self._by_a_way(spot)
        if spot.direction != "beside":
            return self._toward(spot, spot.direction)
        home, mover = self.rooms_of(spot.anchor), self.ground(spot.mover)
        extent = self._tree.extent(spot.anchor)
        long = (extent.high - extent.low)[:2].max() > 4 * _SMALL

        def drawback(side: str) -> tuple[bool, bool, float]:
            point = complex(*self._toward(spot, side)[:2])
            usable = self.room_at(point) in home and self.is_free(point, spot.mover)
            length = float(np.abs(extent.toward(side)).sum())
            awkward = length > 2 * _SMALL if long else side in ("front", "back")
            return not usable, awkward, abs(point - mover)

        return self._toward(spot, min(("left", "right", "front", "back"), key=drawback))

    def _by_a_way(self, spot: Spot) -> Array:
        """A door's front is the side that one comes to first. Its left is one's own, facing it."""
        middle, normal, ahead, behind = self.ways[spot.anchor]
        reached = list(self.rooms_of(spot.mover))
        for room in reached:
            joined = (way[2:] for way in self.ways.values() if room in way[2:])
            reached += {other: None for pair in joined for other in pair if other not in reached}
        if next((room for room in reached if room in (ahead, behind)), ahead) == behind:
            normal = -normal
        offset = _ROUND[spot.direction]
        along = offset.imag * (spot.distance or 1.0)
        out = _BESIDE if along else offset.real * (spot.distance or 1.0)
        point = middle + normal * complex(out, along)
        if spot.direction == "beside" and not self.is_free(point, spot.mover):
            point = middle + normal * complex(out, -along)
        return np.array([point.real, point.imag, self.position(spot.mover)[2]])

    def _toward(self, spot: Spot, direction: str) -> Array:
        axes = self._tree.member(spot.axes).axes if spot.axes else np.eye(3)
        unit = np.array(AXES[direction], float)
        if spot.angle is not None:
            unit = rotation(0, 0, -spot.angle if direction == "right" else spot.angle)[:, 0]
        origin = self.position(spot.anchor)
        if spot.anchor == spot.mover:
            return np.asarray(origin + axes @ unit * (spot.distance or 1.0))
        extent = self._tree.extent(spot.anchor)
        side = float(np.abs(extent.toward(direction)).sum())
        reach = side + _BESIDE
        if side + ELBOW_ROOM <= _BY:
            reach = min(reach, _BY)
        if spot.distance is not None:
            reach = max(spot.distance + side * (side > _SMALL), side + ELBOW_ROOM)
        place = origin + axes @ (extent.centroid + unit * reach)
        if not unit[2]:
            place[2] = self.position(spot.mover)[2]
        return np.asarray(place)

    def _openings(self, room: str) -> Iterator[tuple[complex, complex, str]]:
        """The stretches of a room's edge that have neither wall nor door, widest first."""
        place = self.rooms[room]
        doors = self._match.world.query(Door, Spatial)
        doorways = [(complex(*doorway_of(door, at)), door.width) for door, at in doors]
        found = []
        for side in (1, 1j, -1, -1j):
            size = place.size
            depth, width = (size.real, size.imag) if side.real else (size.imag, size.real)
            normal = side * cmath.rect(1, place.heading)
            steps = np.linspace(-width / 2, width / 2, min(400, int(width / _SAMPLE)) + 2).tolist()
            edge = [place.centre + normal * complex(depth / 2, step) for step in steps]

            def beyond(point: complex, normal: complex = normal) -> str:
                shut = any(abs(point - middle) < span for middle, span in doorways)
                passable = not shut and self.clearance(point) >= ELBOW_ROOM
                return self.room_at(point + 0.3 * normal) if passable else room

            for other, run in itertools.groupby(edge, beyond):
                if other != room:
                    points = list(run)
                    found.append((len(points), (points[0] + points[-1]) / 2, normal, other))
        for _, middle, normal, other in sorted(found, key=lambda opening: -opening[0]):
            yield middle, normal, other
