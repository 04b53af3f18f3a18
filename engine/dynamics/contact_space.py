"""A pymunk space that holds every obstacle, and those discs of a match that may touch something."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import pymunk

from touchline.components.spatial import Obstacle
from touchline.components.values import Point
from touchline.engine.column_store import Columns
from touchline.engine.dynamics import handles
from touchline.engine.events import Event
from touchline.engine.schedule import TICK

_BODIES, _OBSTACLES = 0b01, 0b10
_SLOP = 0.002  # m; pymunk's default is meant for pixels
_BITE = 0.001  # m; a swept body is set this far into what it hits, so that pymunk sees a contact


@dataclass(frozen=True, slots=True)
class PlacedObstacle:
    name: str
    points: list[Point]  # in the world
    obstacle: Obstacle

    def segments(self) -> Iterable[tuple[Point, Point]]:
        """A post is one of no length."""
        return pairwise(self.points * 2 if len(self.points) == 1 else self.points)

    def is_possible(self) -> bool:
        values = self.obstacle.radius, self.obstacle.bounce, self.obstacle.friction
        return min(values) >= 0 and math.isfinite(sum(values) + sum(map(sum, self.points)))


class _Disc:
    """A pymunk body, which stands for one entity after another."""

    def __init__(self) -> None:
        self.body = pymunk.Body(1.0, math.inf)
        self.shape = pymunk.Circle(self.body, 1.0)
        self._fitted: tuple[float, ...] = ()

    def fit(self, rigid: Columns, row: int) -> None:
        rolls, solid = rigid.rolling_drag[row] > 0, rigid.hits_bodies[row]
        wanted = rigid.mass[row], rigid.radius[row], rigid.bounce[row], rolls, solid
        if wanted != self._fitted:
            mass, radius, bounce, _, _ = self._fitted = wanted
            handles.set_size(self.body, self.shape, mass, radius)
            friction = 1.0 if rolls else 0.0  # walkers slide along what they touch
            meets = _BODIES | _OBSTACLES if solid else _OBSTACLES
            handles.set_surface(self.shape, bounce, friction, _BODIES, meets)


class ContactSpace:
    """Once it has no discs it is as good as new, to the last bit, and any match may use it.

    `rigid` and `at` are the cells of `RigidBody` and `Spatial`.
    """

    def __init__(self, rigid: Columns, at: Columns, obstacles: Iterable[PlacedObstacle]) -> None:
        self.events: list[Event] = []  # of the match that is using it
        self.rows = array("q")  # of the discs in it, in the space's own order
        self.space = pymunk.Space(threaded=False)
        self.space.collision_slop = _SLOP
        self.space.on_collision(begin=self._report_contact)
        self._rigid, self._at = rigid, at
        self._places: dict[int, int] = {}  # by row, in `rows`
        self._discs: dict[int, _Disc] = {}  # by row
        self._spare: list[_Disc] = []
        self._names: dict[pymunk.Shape, str] = {}
        self._fixtures: dict[str, list[pymunk.Shape]] = {}
        for each in obstacles:
            self.add_obstacle(each)

    def admit(self, row: int, name: str) -> None:
        self._discs[row] = disc = self._spare.pop() if self._spare else _Disc()
        self._places[row] = len(self.rows)
        disc.fit(self._rigid, row)
        self._names[disc.shape] = name
        handles.put_in(self.space, disc.body, disc.shape, (self._at.x[row], self._at.y[row]))
        self.rows.append(row)

    def refit(self, row: int) -> None:
        """Bring a disc that is in it up to date with its `RigidBody`."""
        self._discs[row].fit(self._rigid, row)

    def dismiss(self, row: int) -> None:
        self._spare.append(disc := self._discs.pop(row))
        handles.take_out(self.space, disc.body, disc.shape)
        place, last = self._places[row], self.rows[-1]
        self.rows[place], self._places[last] = last, place  # as Chipmunk fills the gap
        del self.rows[-1], self._places[row]

    def add_obstacle(self, placed: PlacedObstacle) -> None:
        obstacle = placed.obstacle
        shapes: list[pymunk.Shape] = [
            pymunk.Segment(None, start, end, obstacle.radius)
            for start, end in pairwise(placed.points)
        ]
        if len(placed.points) == 1:
            shapes.append(pymunk.Circle(None, obstacle.radius, placed.points[0]))
        for shape in shapes:
            handles.set_surface(shape, obstacle.bounce, obstacle.friction, _OBSTACLES, _BODIES)
            handles.fix_to_ground(self.space, shape)
        self._fixtures[placed.name] = shapes
        self._names.update(dict.fromkeys(shapes, placed.name))

    def remove_obstacle(self, name: str) -> None:
        for shape in self._fixtures.pop(name):
            handles.take_off_ground(self.space, shape)
            del self._names[shape]

    def close(self) -> None:
        """The garbage collector would be late, for it cannot see how large a space is."""
        handles.free(self.space)

    def sweep(self, row: int) -> None:
        """Shorten a fast disc's step so that it ends at the first thing in its way."""
        at, shape = self._at, self._discs[row].shape
        x, y, dx, dy = at.x[row], at.y[row], at.vx[row] * TICK, at.vy[row] * TICK
        if (step := math.hypot(dx, dy)) <= (radius := self._rigid.radius[row]):
            return
        # A space's own segment query culls by the bare line, and so misses glancing hits.
        near = handles.shapes_near(self.space, shape, (x, y), step + radius)
        hits = (handles.first_hit(other, (x, y), (x + dx, y + dy), radius) for other in near)
        if ahead := [hit for hit in hits if hit and hit[1] * dx + hit[2] * dy < 0]:
            share, normal_x, normal_y = min(ahead)
            at.x[row] -= (1 - share) * dx + _BITE * normal_x
            at.y[row] -= (1 - share) * dy + _BITE * normal_y

    def _report_contact(self, arbiter: pymunk.Arbiter, *_: object) -> None:
        one, other, closing_speed = handles.contact_of(arbiter)
        self.events.append(Event("contact", self._names[one], self._names[other], closing_speed))
