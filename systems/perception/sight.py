"""Gives each seeing character an image a few times a second, a few characters at each tick."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from touchline.components.building import Door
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
from touchline.engine.schedule import TICK_RATE, System
from touchline.engine.support.geometry import to_world

_CHARACTER_HEIGHT = 1.8  # m


@dataclass(slots=True)
class Sight:
    """A character whose eyes are in use. A seat adds it with `open_eyes`."""

    eye: Eye
    senses: Senses | None = None  # replaced at each look


def open_eyes(match: Match, actor: str, default: Eye | None = None) -> Sight:
    """Call this while the seat is built, so that the match gets the system."""
    entity = match.entities[actor]
    if (sight := match.world.find(entity, Sight)) is None:
        sight = Sight(match.world.find(entity, Eye) or default or Eye())
        match.world.add(entity, sight)
    return sight


def id_of(match: Match, name: str) -> int:
    """The id that an entity has in images."""
    world, entity = match.world, match.entities[name]
    if world.find(entity, Actor):
        sort = Sort.CHARACTER
    elif world.find(entity, Door):
        sort = Sort.DOOR
    elif body := world.find(entity, RigidBody):
        sort = Sort.FURNITURE if body.hits_bodies else Sort.ITEM
    elif silhouette := world.find(entity, Silhouette):
        sort = Sort[silhouette.sort.upper()]
    else:
        obstacle = world.find(entity, Obstacle)
        sort = Sort.WALL if obstacle and len(obstacle.points) > 1 else Sort.FURNITURE
    return object_id(entity, sort)


def faces_of(at: Spatial, obstacle: Obstacle, silhouette: Silhouette | None) -> list[Face]:
    points = [complex(*to_world(at, point)) for point in obstacle.points]
    if silhouette and silhouette.filled and len(points) > 2:
        return faces_of_block(points)
    return faces_of_line(points, obstacle.radius)


class Optics:
    """A match's solids, arranged for ray casting. Whatever stops a body can be seen."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._stale = True
        self._tick = -1
        for kind in (RigidBody, Obstacle):
            match.world.watch(match.world.query(Name, Spatial, kind), self._forget, self._forget)

    def _forget(self, row: object) -> None:
        self._stale = True

    def look(self, name: str, eye: Eye) -> Senses:
        match = self._match
        if self._stale:
            self._gather()
        if self._tick != match.tick:
            self._move()
        id_, at, radius = self._bodies[name]
        body = BodyState(id_, complex(at.x, at.y), at.heading, complex(at.vx, at.vy), radius)
        return sense(match.seconds, eye, body, self._solids)

    def _gather(self) -> None:
        match, world = self._match, self._match.world
        self._stale, self._tick = False, -1
        self._bodies: dict[str, tuple[int, Spatial, float]] = {}
        self._sliding: list[tuple[int, Spatial, Obstacle, Silhouette]] = []
        self._slid_to: list[tuple[float, float, float]] | None = None
        fixed: list[tuple[int, Spatial, Obstacle, Silhouette]] = []
        discs: dict[float, list[tuple[int, Spatial, float]]] = defaultdict(list)
        for name, at, body in world.query(Name, Spatial, RigidBody):
            entity = match.entities[name.text]
            disc = self._bodies[name.text] = id_of(match, name.text), at, body.radius
            height = _CHARACTER_HEIGHT if world.find(entity, Actor) else 2 * body.radius
            given = world.find(entity, Silhouette)
            discs[given.height if given else height].append(disc)
        for name, at, obstacle in world.query(Name, Spatial, Obstacle):
            entity, id_ = match.entities[name.text], id_of(match, name.text)
            silhouette = world.find(entity, Silhouette) or Silhouette()
            if len(obstacle.points) == 1:
                post = Spatial(*to_world(at, obstacle.points[0])) if any(obstacle.points[0]) else at
                discs[silhouette.height].append((id_, post, obstacle.radius))
            else:
                group = self._sliding if world.find(entity, Tracked) else fixed
                group.append((id_, at, obstacle, silhouette))
        self._fixed = _by_height(fixed)
        self._pillars = []
        for height, members in discs.items():
            ids, places, radii = zip(*members, strict=True)
            pillars = Pillars(
                height, np.array(ids, np.int32), np.zeros(0, complex), np.array(radii)
            )
            self._pillars.append((pillars, places))

    def _move(self) -> None:
        self._tick = self._match.tick
        for pillars, places in self._pillars:
            pillars.centres = np.array([complex(at.x, at.y) for at in places])
        slid_to = [(at.x, at.y, at.heading) for _, at, _, _ in self._sliding]
        if slid_to != self._slid_to:
            self._slid_to = slid_to
            round_ones = [pillars for pillars, _ in self._pillars]
            self._solids: list[Solids] = [*self._fixed, *_by_height(self._sliding), *round_ones]


def _by_height(obstacles: list[tuple[int, Spatial, Obstacle, Silhouette]]) -> list[Faces]:
    groups: dict[float, list[tuple[int, Face]]] = defaultdict(list)
    for id_, at, obstacle, silhouette in obstacles:
        for face in faces_of(at, obstacle, silhouette):
            groups[silhouette.height].append((id_, face))
    return [Faces.of(height, faces) for height, faces in groups.items()]


def see(match: Match) -> System:
    optics = Optics(match)
    seers = match.world.query(Name, Sight)

    def look() -> None:
        for turn, (name, sight) in enumerate(seers, match.tick):
            if turn % (TICK_RATE // sight.eye.rate) == 0:
                sight.senses = optics.look(name.text, sight.eye)

    return look
