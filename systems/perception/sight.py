"""Gives each seeing character an image a few times a second, a few characters at each tick."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from touchline.components.building import Door, WallGrid
from touchline.components.intent import Actor
from touchline.components.sight import Eye, Silhouette
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.navigation.senses import BodyState, Senses, Sort, object_id
from touchline.engine.navigation.vision import (
    Face,
    Faces,
    Pillars,
    Solids,
    faces_of_block,
    faces_of_line,
    sense,
)
from touchline.engine.navigation.wall_cells import GridFaces
from touchline.engine.schedule import TICK_RATE, System
from touchline.engine.support.geometry import to_world

_CHARACTER_HEIGHT = 1.8  # m


@dataclass(slots=True)
class Sight:
    """A character whose eyes are in use. A seat adds it with `open_eyes`."""

    eye: Eye
    senses: Senses | None = None  # replaced at each look


def open_eyes(match: Match, actor: str, default: Eye | None = None) -> Sight:
    if (sight := match.find(actor, Sight)) is None:
        sight = Sight(match.find(actor, Eye) or default or Eye())
        match.world.add(match.entities[actor], sight)
    return sight


def id_of(match: Match, name: str) -> int:
    """The id that an entity has in images."""
    if match.find(name, Actor):
        sort = Sort.CHARACTER
    elif match.find(name, Door):
        sort = Sort.DOOR
    elif match.find(name, WallGrid):
        sort = Sort.WALL
    elif body := match.find(name, RigidBody):
        sort = Sort.FURNITURE if body.hits_bodies else Sort.ITEM
    elif silhouette := match.find(name, Silhouette):
        sort = Sort[silhouette.sort.upper()]
    else:
        obstacle = match.find(name, Obstacle)
        sort = Sort.WALL if obstacle and len(obstacle.points) > 1 else Sort.FURNITURE
    return object_id(match.entities[name], sort)


def faces_of(at: Spatial, obstacle: Obstacle, silhouette: Silhouette | None) -> list[Face]:
    points = [complex(*to_world(at, point)) for point in obstacle.points]
    if silhouette and silhouette.filled and len(points) > 2:
        return faces_of_block(points)
    return faces_of_line(points, obstacle.radius)


_Disc = tuple[int, Spatial, float]  # its id, its centre and its radius
_Wall = tuple[int, Spatial, Obstacle, Silhouette]


class Optics:
    """A resource: a match's solids, arranged for ray casting. Whatever stops a body can be seen.

    Solids of one height are cast against together. Each is keyed by the `id` of its query's row.
    """

    def __init__(self, match: Match) -> None:
        self._match, world = match, match.world
        self._tick = -1  # for which `_solids` holds
        self._discs: defaultdict[float, dict[int, _Disc]] = defaultdict(dict)
        self._fixed: defaultdict[float, dict[int, _Wall]] = defaultdict(dict)
        self._sliding: dict[int, _Wall] = {}
        self._pillars: dict[float, Pillars] = {}  # of the heights that have not changed
        self._faces: dict[float, list[Faces]] = {}  # likewise
        self._slid_to: list[tuple[int, float, float, float]] | None = None
        self._grids = world.pick(
            world.query(Name, WallGrid), lambda row: GridFaces(row[1], id_of(match, row[0].text))
        )
        world.watch(world.query(Name, Spatial, RigidBody), self._add_body, self._remove)
        world.watch(world.query(Name, Spatial, Obstacle), self._add_obstacle, self._remove)

    def look(self, name: str, eye: Eye) -> Senses:
        match = self._match
        if self._tick != match.tick:
            self._move()
        at, radius = match.get(name, Spatial), match.get(name, RigidBody).radius
        place, velocity = complex(at.x, at.y), complex(at.vx, at.vy)
        body = BodyState(id_of(match, name), place, at.heading, velocity, radius)
        return sense(match.seconds, eye, body, self._solids)

    def _add_body(self, row: tuple[Name, Spatial, RigidBody]) -> None:
        match, (name, at, body) = self._match, row
        height = _CHARACTER_HEIGHT if match.find(name.text, Actor) else 2 * body.radius
        height = (match.find(name.text, Silhouette) or Silhouette(height)).height
        self._discs[height][id(row)] = id_of(match, name.text), at, body.radius
        self._pillars.pop(height, None)

    def _add_obstacle(self, row: tuple[Name, Spatial, Obstacle]) -> None:
        match, (name, at, obstacle) = self._match, row
        id_, silhouette = id_of(match, name.text), match.find(name.text, Silhouette) or Silhouette()
        if len(obstacle.points) == 1:
            post = Spatial(*to_world(at, obstacle.points[0])) if any(obstacle.points[0]) else at
            self._discs[silhouette.height][id(row)] = id_, post, obstacle.radius
            self._pillars.pop(silhouette.height, None)
        elif match.find(name.text, Tracked):
            self._sliding[id(row)] = id_, at, obstacle, silhouette
        else:
            self._fixed[silhouette.height][id(row)] = id_, at, obstacle, silhouette
            self._faces.pop(silhouette.height, None)

    def _remove(self, row: object) -> None:
        self._sliding.pop(id(row), None)
        for solids, arrays in ((self._discs, self._pillars), (self._fixed, self._faces)):
            for height, members in solids.items():
                if members.pop(id(row), None):
                    arrays.pop(height, None)

    def _move(self) -> None:
        self._tick = self._match.tick
        self._solids: list[Solids] = [*self._grids]
        for height, walls in self._fixed.items():
            if height not in self._faces:
                self._faces[height] = _by_height(walls.values())
            self._solids += self._faces[height]
        slid_to = [(id_, at.x, at.y, at.heading) for id_, at, _, _ in self._sliding.values()]
        if slid_to != self._slid_to:
            self._slid_to, self._slid = slid_to, _by_height(self._sliding.values())
        self._solids += self._slid
        for height, discs in self._discs.items():
            if discs:
                centres = np.array([complex(at.x, at.y) for _, at, _ in discs.values()])
                if height not in self._pillars:
                    ids, _, radii = zip(*discs.values(), strict=True)
                    arrays = np.array(ids, np.int32), centres, np.array(radii)
                    self._pillars[height] = Pillars(height, *arrays)
                self._pillars[height].centres = centres
                self._solids.append(self._pillars[height])


def _by_height(walls: Iterable[_Wall]) -> list[Faces]:
    groups: dict[float, list[tuple[int, Face]]] = defaultdict(list)
    for id_, at, obstacle, silhouette in walls:
        for face in faces_of(at, obstacle, silhouette):
            groups[silhouette.height].append((id_, face))
    return [Faces.of(height, faces) for height, faces in groups.items()]


def see(match: Match) -> System:
    optics = match.world.resource(Optics, lambda: Optics(match))
    seers = match.world.query(Name, Sight)

    def look() -> None:
        for turn, (name, sight) in enumerate(seers, match.tick):
            if turn % (TICK_RATE // sight.eye.rate) == 0:
                sight.senses = optics.look(name.text, sight.eye)

    return look
