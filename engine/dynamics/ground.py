"""The ground plane: one pymunk space, written and read in one batch each tick."""

import itertools
import math
from dataclasses import dataclass

import pymunk
from pymunk.batch import BodyFields

from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial
from touchline.engine.dynamics import handles
from touchline.engine.errors import TouchlineError
from touchline.engine.events import Event
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import to_world

_READ = BodyFields.POSITION | BodyFields.VELOCITY
_AT_REST = (0.0,) * 6  # a batch ends with pymunk's own static body, which must stay where it is

_BODIES, _OBSTACLES = 0b01, 0b10
_SLOP = 0.002  # m; pymunk's default is meant for pixels
_BITE = 0.001  # m; a swept body is set this far into what it hits, so that pymunk sees a contact

BodyRow = tuple[Name, Spatial, RigidBody]
ObstacleRow = tuple[Name, Spatial, Obstacle]


@dataclass(slots=True, eq=False)
class _GroundBody:
    spatial: Spatial
    rigid: RigidBody
    body: pymunk.Body
    shape: pymunk.Circle


class GroundSpace:
    """Components are the truth: rules may move a body by setting its `Spatial`.

    Drive a body by force, not velocity. pymunk moves bodies before it solves contacts, so a
    velocity that is set from outside carries a body into whatever it touches.
    """

    def __init__(self, events: list[Event]) -> None:
        self._space = pymunk.Space(threaded=False)
        self._space.collision_slop = _SLOP
        self._owners: dict[pymunk.Shape, str] = {}
        self._discs: dict[str, _GroundBody] = {}
        self._free: list[_GroundBody] = []  # in the space's own order
        self._carried: list[_GroundBody] = []
        self._fixtures: dict[str, tuple[tuple[float, ...], list[pymunk.Shape]]] = {}  # with places
        self._space.on_collision(begin=_report_contact, data=(self._owners, events))
        self._write = handles.writer(self._space, _READ | BodyFields.FORCE)
        self._read = handles.reader(self._space, _READ)

    def add_body(self, row: BodyRow) -> None:
        name, spatial, rigid = row
        body = pymunk.Body(rigid.mass, math.inf)
        body.position = spatial.x, spatial.y
        shape = pymunk.Circle(body, rigid.radius)
        shape.elasticity = rigid.bounce
        shape.friction = 1.0 if rigid.rolling_drag else 0.0  # walkers slide along what they touch
        mask = _BODIES | _OBSTACLES if rigid.hits_bodies else _OBSTACLES
        shape.filter = pymunk.ShapeFilter(categories=_BODIES, mask=mask)
        self._space.add(body, shape)
        self._owners[shape] = name.text
        disc = self._discs[name.text] = _GroundBody(spatial, rigid, body, shape)
        self._free.append(disc)

    def remove_body(self, row: BodyRow) -> None:
        disc = self._discs.pop(row[0].text)
        if disc not in self._carried:
            self._take_out(disc)
        self._carried.remove(disc)
        del self._owners[disc.shape]

    def place_obstacle(self, row: ObstacleRow) -> None:
        """Put an obstacle where its `Spatial` now is. It jumps there, so move it in small steps."""
        name, spatial, obstacle = row
        place = spatial.x, spatial.y, spatial.heading
        if name.text in self._fixtures:
            if self._fixtures[name.text][0] == place:
                return
            self.remove_obstacle(row)
        shapes = self._add_obstacle(spatial, obstacle)
        self._fixtures[name.text] = place, shapes
        self._owners.update(dict.fromkeys(shapes, name.text))

    def remove_obstacle(self, row: ObstacleRow) -> None:
        for shape in self._fixtures.pop(row[0].text)[1]:
            self._space.remove(shape)
            del self._owners[shape]

    def step(self) -> None:
        if self._carried:
            self._coast()
        values: list[float] = []
        picked_up = []
        for disc in self._free:
            at, rigid = disc.spatial, disc.rigid
            if rigid.rolling_drag:
                _slow(at, rigid.rolling_drag)
            if rigid.swept and math.hypot(at.vx, at.vy) * TICK > rigid.radius:
                self._sweep(at, rigid.radius, disc.shape)
            if rigid.carried:
                picked_up.append(disc)
            values += (at.x, at.y, at.vx, at.vy, rigid.force_x, rigid.force_y)
        if not math.isfinite(sum(values)):
            raise self._not_finite(values)
        values += _AT_REST
        self._write(values)
        self._space.step(TICK)
        state = iter(self._read(4 * len(self._free)))
        for disc, x, y, vx, vy in zip(self._free, state, state, state, state):  # noqa: B905
            at = disc.spatial
            at.x, at.y, at.vx, at.vy = x, y, vx, vy
        for disc in picked_up:
            self._take_out(disc)

    def _coast(self) -> None:
        """Carried bodies keep going until their carriers place them, or else rejoin the space."""
        let_go = []
        for disc in self._carried:
            if disc.rigid.carried:
                at = disc.spatial
                at.x += at.vx * TICK
                at.y += at.vy * TICK
            else:
                let_go.append(disc)
        for disc in let_go:
            self._carried.remove(disc)
            self._space.add(disc.body, disc.shape)
            self._free.append(disc)

    def _take_out(self, disc: _GroundBody) -> None:
        self._space.remove(disc.shape, disc.body)
        self._free[self._free.index(disc)] = self._free[-1]  # as Chipmunk fills the gap
        self._free.pop()
        self._carried.append(disc)

    def _sweep(self, spatial: Spatial, radius: float, shape: pymunk.Circle) -> None:
        """Shorten a fast body's step so that it ends at the first thing in its way."""
        dx, dy = spatial.vx * TICK, spatial.vy * TICK
        start, end = (spatial.x, spatial.y), (spatial.x + dx, spatial.y + dy)
        # A space's own segment query culls by the bare line, and so misses glancing hits.
        reach = math.hypot(dx, dy) + radius
        near = self._space.bb_query(pymunk.BB.newForCircle(start, reach), shape.filter)
        first = None
        for other in near:
            hit = other.segment_query(start, end, radius) if other is not shape else None
            if hit and hit.normal.dot((dx, dy)) < 0 and (first is None or hit.alpha < first.alpha):
                first = hit
        if first:
            spatial.x -= (1 - first.alpha) * dx + _BITE * first.normal.x
            spatial.y -= (1 - first.alpha) * dy + _BITE * first.normal.y

    def _add_obstacle(self, spatial: Spatial, obstacle: Obstacle) -> list[pymunk.Shape]:
        points = [to_world(spatial, point) for point in obstacle.points]
        ground = self._space.static_body
        shapes: list[pymunk.Shape] = [
            pymunk.Segment(ground, start, end, obstacle.radius)
            for start, end in itertools.pairwise(points)
        ]
        if len(points) == 1:
            shapes.append(pymunk.Circle(ground, obstacle.radius, points[0]))
        for shape in shapes:
            shape.elasticity, shape.friction = obstacle.bounce, obstacle.friction
            shape.filter = pymunk.ShapeFilter(categories=_OBSTACLES)
        self._space.add(*shapes)
        return shapes

    def _not_finite(self, values: list[float]) -> TouchlineError:
        index = next((i for i, value in enumerate(values) if not math.isfinite(value)), 0)
        name = self._owners[self._free[index // 6].shape]
        return TouchlineError(
            f"'{name}' was given a position, speed or force that is not a "
            "finite number; check its Motor values and whatever decides for it"
        )


def _slow(spatial: Spatial, drag: float) -> None:
    if speed := math.hypot(spatial.vx, spatial.vy):
        kept = max(0.0, 1 - drag * TICK / speed)
        spatial.vx *= kept
        spatial.vy *= kept


def _report_contact(
    arbiter: pymunk.Arbiter, _: pymunk.Space, data: tuple[dict[pymunk.Shape, str], list[Event]]
) -> None:
    owners, events = data
    first, second = arbiter.bodies
    closing_speed = abs((first.velocity - second.velocity).dot(arbiter.normal))
    one, other = (owners[shape] for shape in arbiter.shapes)
    events.append(Event("contact", one, other, closing_speed))
