"""What a character makes of its senses: surfaces and people, with a moment's memory of both."""

import cmath
import math
from collections.abc import ItemsView
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.senses import (
    SORT_MASK,
    Ids,
    Image,
    Points,
    Senses,
    Sort,
    column_rays,
    unit,
)

_KEPT_WITHIN = 2.5  # m; nearer surfaces are remembered once they have left the field of view
_STRETCH = 1.5  # m
_MOST_KEPT = 160  # points
_PERSON_MEMORY = 0.8  # s
_STANDING = 0.2  # m/s
_WALL, _DOOR, _CHARACTER = int(Sort.WALL), int(Sort.DOOR), int(Sort.CHARACTER)  # quicker in numpy


@dataclass(slots=True)
class SeenPerson:
    id: int
    position: complex
    radius: float
    seen_at: float  # s
    velocity: complex = 0j

    @property
    def standing(self) -> bool:
        return abs(self.velocity) < _STANDING


class Surroundings:
    """Made from `Senses` and from nothing else. This is what a DLA is given."""

    def __init__(self, senses: Senses) -> None:
        self.points: Points = np.zeros(0, np.complex128)  # on whatever is in the way, but people
        self.ids: Ids = np.zeros(0, np.int32)  # of each point
        self.people: dict[int, SeenPerson] = {}
        self.senses = senses
        self.notice(senses)

    def notice(self, senses: Senses) -> None:
        elapsed = senses.time - self.senses.time
        self.senses, self.body, self.time = senses, senses.body, senses.time
        self.here = senses.body.position
        self.facing = cmath.rect(1, senses.body.heading)
        image = senses.image
        self.rays: Points = column_rays(image.eye) * self.facing
        sorts = image.ids & SORT_MASK
        self.wall_depth: Floats = np.where(sorts == _WALL, image.depth, np.inf).min(axis=0)
        self._notice_surfaces(*nearest_in_columns(image, sorts <= _DOOR))
        self._notice_people(*nearest_in_columns(image, sorts == _CHARACTER), elapsed)
        self.offsets: Points = self.points - self.here
        self.sorts: Ids = self.ids & SORT_MASK

    def room(self, directions: Points, margin: float, offsets: Points | None = None) -> Floats:
        """How far the body can go each way and keep `margin` from surfaces (or from `offsets`)."""
        offsets = self.offsets if offsets is None else offsets
        if not len(offsets):
            return np.full(len(directions), np.inf)
        room: Floats = self._stops(directions, margin, offsets).min(axis=1)
        return room

    def first_in_the_way(self, target: complex, margin: float) -> tuple[int, float]:
        """The id of the surface that a straight walk would meet and how soon, or 0."""
        way = target - self.here
        if len(self.offsets):
            stops = self._stops(np.array([unit(way)]), margin, self.offsets)[0]
            first = stops.argmin()
            if stops[first] < abs(way):
                return int(self.ids[first]), float(stops[first])
        return 0, math.inf

    def sides(self, target: complex) -> tuple[float, float]:
        """The room to the left and to the right of the first stretch of the way to a target."""
        way = target - self.here
        local = self.offsets * unit(way).conjugate()
        across = local.imag[(local.real > 0) & (local.real < min(_STRETCH, abs(way)))]
        left, right = across[across > 0], across[across <= 0]
        return float(left.min(initial=np.inf)), -float(right.max(initial=-np.inf))

    def _stops(self, directions: Points, margin: float, offsets: Points) -> Floats:
        # A body that is already within its margin may go any way that takes it no nearer.
        reach = np.minimum(self.body.radius + margin, np.abs(offsets) - 1e-3)
        local = directions.conj()[:, None] * offsets
        overlap = reach * reach - local.imag * local.imag
        stops: Floats = local.real - np.sqrt(np.abs(overlap))
        np.putmask(stops, (overlap < 0) | (local.real < 0), np.inf)
        return stops

    def _notice_surfaces(self, depth: Floats, ids: Ids) -> None:
        eye, body = self.senses.image.eye, self.body
        hit = ids.nonzero()[0]
        points, owners = [self.here + self.rays[hit] * depth[hit]], [ids[hit]]
        if len(self.points):
            local = (self.points - self.here) * self.facing.conjugate()
            half_view = 0 if eye.blindfolded else 0.5 * eye.field_of_view
            unseen = np.abs(np.arctan2(local.imag, local.real)) >= half_view
            kept = (unseen & (np.abs(local) < _KEPT_WITHIN)).nonzero()[0][:_MOST_KEPT]
            points.append(self.points[kept])
            owners.append(self.ids[kept])
        for touch in self.senses.touches:
            if touch.id & SORT_MASK <= _DOOR:
                points.insert(1, np.array([self.here + body.radius * touch.direction]))
                owners.insert(1, np.array([touch.id], np.int32))
        self.points, self.ids = np.concatenate(points), np.concatenate(owners)

    def _notice_people(self, depth: Floats, ids: Ids, elapsed: float) -> None:
        earlier, now = self.people, self.time
        self.people = people = {}
        for id_, outline in outlines(self.here, self.rays, depth, ids):
            before = earlier.get(id_)
            centre, radius = fit_disc(self.here, outline, (before or self.body).radius)
            person = people[id_] = SeenPerson(id_, centre, radius, now)
            if before and elapsed:
                # One pixel gives only a rough place, so what it says of speed counts for less.
                trust = 0.7 if len(outline) > 1 else 0.2
                surprise = centre - before.position - before.velocity * elapsed
                person.velocity = before.velocity + trust * surprise / (now - before.seen_at)
        for id_, person in earlier.items():
            if id_ not in people and now - person.seen_at < _PERSON_MEMORY:
                person.position += person.velocity * elapsed
                people[id_] = person
        for touch in self.senses.touches:
            if touch.id & SORT_MASK == _CHARACTER and touch.id not in people:
                radius = self.body.radius
                centre = self.here + 2 * radius * touch.direction
                people[touch.id] = SeenPerson(touch.id, centre, radius, now)


def nearest_in_columns(image: Image, wanted: NDArray[np.bool_]) -> tuple[Floats, Ids]:
    """The depth and id of the nearest wanted pixel in each column."""
    depth = np.where(wanted, image.depth, np.inf)
    pixels = depth.argmin(axis=0), np.arange(depth.shape[1])
    return depth[pixels], image.ids[pixels] * wanted[pixels]


def outlines(here: complex, rays: Points, depth: Floats, ids: Ids) -> ItemsView[int, list[complex]]:
    """Each object's points, from left to right."""
    hit = ids.nonzero()[0]
    found: dict[int, list[complex]] = {}
    for id_, point in zip(ids[hit].tolist(), (here + rays[hit] * depth[hit]).tolist(), strict=True):
        found.setdefault(id_, []).append(point)
    return found.items()


def fit_disc(here: complex, outline: list[complex], radius: float) -> tuple[complex, float]:
    """The centre and radius of a round thing. With under three points, `radius` is assumed."""
    first, last = outline[0], outline[-1]
    if len(outline) == 1:
        return first + 0.8 * radius * unit(first - here), radius
    chord = last - first
    if len(outline) > 2:
        middle = (outline[len(outline) // 2] - first) / chord
        if abs(middle.imag) > 1e-6:
            centre = chord * complex(0.5, (abs(middle) ** 2 - middle.real) / (2 * middle.imag))
            return first + centre, abs(centre)
    beyond = math.sqrt(max(0.0, radius**2 - abs(chord) ** 2 / 4))
    return first + chord / 2 + 1j * unit(chord) * beyond, radius
