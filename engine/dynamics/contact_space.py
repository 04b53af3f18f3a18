"""The pymunk space of one match. It holds the discs that may touch something, and obstacles."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import pymunk
from pymunk.batch import BodyFields

from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial
from touchline.components.values import Point
from touchline.engine.dynamics import handles
from touchline.engine.events import Event
from touchline.engine.schedule import TICK

_FIELDS = BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.FORCE
_BODIES, _OBSTACLES = 0b01, 0b10
_SLOP = 0.002  # m; pymunk's default is meant for pixels
_BITE = 0.001  # m; a swept body is set this far into what it hits, so that pymunk sees a contact

BodyRow = tuple[Name, Spatial, RigidBody]


@dataclass(frozen=True, slots=True)
class PlacedObstacle:
    name: str
    points: list[Point]  # in the world
    obstacle: Obstacle

    def segments(self) -> Iterable[tuple[Point, Point]]:
        """A post is one of no length."""
        return pairwise(self.points * 2 if len(self.points) == 1 else self.points)


class ContactSpace:
    def __init__(self, events: list[Event]) -> None:
        self.rows = array("q")  # of the discs in it, in the space's own order
        self._places: dict[int, int] = {}  # by row, in that order
        self.has_every_obstacle = False  # or else only those that a disc has come near
        self._space = pymunk.Space(threaded=False)
        self._space.collision_slop = _SLOP
        self._ground = self._space.static_body  # which pymunk adds at first use
        self._owners: dict[pymunk.Shape, str] = {}
        self._discs: dict[int, tuple[pymunk.Body, pymunk.Circle]] = {}  # that have ever been in it
        self._fixtures: dict[str, list[pymunk.Shape]] = {}
        self._space.on_collision(begin=_report_contact, data=(self._owners, events))
        self.step = handles.exchanger(self._space, _FIELDS, TICK)
        """Takes x, y, vx, vy and force for each of `rows`, and then a row of zeros."""

    def admit(self, row: int, disc: BodyRow) -> None:
        if row not in self._discs:
            name, _, rigid = disc
            body = pymunk.Body(rigid.mass, math.inf)
            _set_surface(shape := pymunk.Circle(body, rigid.radius), rigid)
            self._discs[row], self._owners[shape] = (body, shape), name.text
        handles.put_in(self._space, *self._discs[row], (disc[1].x, disc[1].y))
        self._places[row] = len(self.rows)
        self.rows.append(row)

    def refit(self, row: int, rigid: RigidBody) -> None:
        """Bring a disc up to date with its component, if it has ever been here."""
        if row in self._discs:
            body, shape = self._discs[row]
            body.mass = rigid.mass
            shape.unsafe_set_radius(rigid.radius)
            _set_surface(shape, rigid)

    def dismiss(self, row: int) -> None:
        handles.take_out(self._space, *self._discs[row])
        place, last = self._places[row], self.rows[-1]
        self.rows[place], self._places[last] = last, place  # as Chipmunk fills the gap
        del self.rows[-1], self._places[row]

    def forget(self, row: int) -> None:
        """A disc that is not in it, and whose row may go to another."""
        if row in self._discs:
            del self._owners[self._discs.pop(row)[1]]

    def add_obstacle(self, placed: PlacedObstacle) -> None:
        """Unless it is there already."""
        if placed.name in self._fixtures:
            return
        obstacle, ground = placed.obstacle, self._ground
        shapes: list[pymunk.Shape] = [
            pymunk.Segment(ground, start, end, obstacle.radius)
            for start, end in pairwise(placed.points)
        ]
        if len(placed.points) == 1:
            shapes.append(pymunk.Circle(ground, obstacle.radius, placed.points[0]))
        for shape in shapes:
            handles.set_surface(shape, obstacle.bounce, obstacle.friction, _OBSTACLES, _BODIES)
        self._space.add(*shapes)
        self._fixtures[placed.name] = shapes
        self._owners.update(dict.fromkeys(shapes, placed.name))

    def remove_obstacle(self, name: str) -> None:
        for shape in self._fixtures.pop(name, ()):
            self._space.remove(shape)
            del self._owners[shape]

    def close(self) -> None:
        """The garbage collector would be late, for it cannot see how large a space is."""
        handles.free(self._space)

    def sweep(self, row: int, at: Spatial) -> None:
        """Shorten a fast disc's step so that it ends at the first thing in its way."""
        shape = self._discs[row][1]
        dx, dy, radius = at.vx * TICK, at.vy * TICK, shape.radius
        start, end = (at.x, at.y), (at.x + dx, at.y + dy)
        # A space's own segment query culls by the bare line, and so misses glancing hits.
        reach = math.hypot(dx, dy) + radius
        near = self._space.bb_query(pymunk.BB.newForCircle(start, reach), shape.filter)
        first = None
        for other in near:
            hit = other.segment_query(start, end, radius) if other is not shape else None
            if hit and hit.normal.dot((dx, dy)) < 0 and (first is None or hit.alpha < first.alpha):
                first = hit
        if first:
            at.x -= (1 - first.alpha) * dx + _BITE * first.normal.x
            at.y -= (1 - first.alpha) * dy + _BITE * first.normal.y


def _set_surface(shape: pymunk.Circle, rigid: RigidBody) -> None:
    friction = 1.0 if rigid.rolling_drag else 0.0  # walkers slide along what they touch
    meets = _BODIES | _OBSTACLES if rigid.hits_bodies else _OBSTACLES
    handles.set_surface(shape, rigid.bounce, friction, _BODIES, meets)


def _report_contact(
    arbiter: pymunk.Arbiter, _: pymunk.Space, data: tuple[dict[pymunk.Shape, str], list[Event]]
) -> None:
    owners, events = data
    one, other, closing_speed = handles.contact_of(arbiter)
    events.append(Event("contact", owners[one], owners[other], closing_speed))
