"""Steps the ground plane. Free discs move in numpy, and pymunk has those that may touch something.

Components are the truth: rules may move a body by setting its `Spatial`. Drive a body by force, not
velocity. Bodies move before contacts are solved, so a velocity that is set from outside carries a
body into whatever it touches.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from touchline.components.columnar import columnar, row_of
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.column_store import Column, Columns, Index, changes_in, side_by_side
from touchline.engine.dynamics.broad_phase import DiscPairs, ObstacleGrid, ObstacleSegments
from touchline.engine.dynamics.contact_space import PlacedObstacle
from touchline.engine.dynamics.space_pool import SpacePool
from touchline.engine.errors import TouchlineError
from touchline.engine.kernels import AnyRows, Kernel, each
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import to_world
from touchline.engine.support.vectors import choose, larger, lengths
from touchline.engine.world import Selection, derived

_MARGIN = 0.02  # m, for what pymunk adds to a step to part two bodies
_FEW = 64  # obstacles, against which a disc that is near one is tested exactly
_LINGER = 2  # ticks that a disc stays in pymunk after it was last near anything
_FARTHEST = 1e15  # m or N
_SETTINGS = "radius", "mass", "bounce", "rolling_drag", "swept", "hits_bodies"

BodyRow = tuple[Name, Spatial, RigidBody]
ObstacleRow = tuple[Name, Spatial, Obstacle]


@columnar
@dataclass(slots=True)
class _DiscStep:
    """Columns that only this system uses."""

    x: float = 0.0  # where the disc will be after this tick, if it touches nothing
    y: float = 0.0
    held: bool = False  # pymunk has it
    until: int = 0  # the tick after which it leaves pymunk


def step_ground(batch: MatchBatch) -> System:
    return ground_of(batch).step


def ground_of(batch: MatchBatch) -> "GroundPlane":
    return batch.world.resource(GroundPlane, lambda: GroundPlane(batch))


class GroundPlane:
    def __init__(self, batch: MatchBatch) -> None:
        self._batch, world = batch, batch.world
        self._discs = world.select(Name, Spatial, RigidBody)
        self._pairs = derived(self._pair_up, self._discs)
        self._balls = derived(self._pick_balls, self._discs)
        self._altered = changes_in(world.columns(RigidBody), *_SETTINGS)
        kinds = Spatial, RigidBody, _DiscStep
        self._at, self._rigid, self._ahead = map(world.columns, kinds)
        self._looking_ahead = Kernel(world, self._look_ahead, *kinds)
        self._rolling = Kernel(world, _roll, Spatial, RigidBody)
        self._timing = Kernel(world, self._time_swept, Spatial)
        self._hurrying = Kernel(world, self._hurry, Spatial, RigidBody)
        self._meeting = Kernel(world, self._meet, _DiscStep)
        self._closing = Kernel(world, self._close_in, RigidBody, _DiscStep)
        self._touching = Kernel(world, self._touch, _DiscStep)
        self._advancing = Kernel(world, _advance, *kinds)
        self._apart = 0.0  # m, beyond which no two discs are near
        self._slow = 0.0  # m/s, below which no swept disc can pass anything
        self._by_obstacles: set[int] = set()  # rows of the discs that may touch one in this tick
        self._by_discs: set[int] = set()  # likewise, if pymunk does not have them yet
        self._oversize: Sequence[int] = ()  # rows of the discs that are beyond the grid's reach
        self._rows: dict[int, int] = {}  # by the id of a disc's `RigidBody`
        self._places: dict[str, tuple[float, ...]] = {}  # of the obstacles
        self._grid = ObstacleGrid((), (0, 0, 0, 0), 0.0)
        self._segments: ObstacleSegments | None = None  # made when it is needed
        self._pool = SpacePool(world.store, batch.events)
        world.watch(world.query(Name, Spatial, RigidBody), self._add_disc, self._remove_disc)
        world.watch(world.query(Name, Spatial, Obstacle), self.place_obstacle, self.remove_obstacle)
        self._movable = world.pick(
            world.query(Name, Spatial, Obstacle, Tracked), lambda row: row[:3]
        )
        batch.on_restart(self._clear)
        world.on_close.append(self._close)

    def step(self) -> None:
        for obstacle in self._movable:  # such as doors
            self.place_obstacle(obstacle)
        if not self._discs.items:
            return
        if (altered := self._altered()) is not None:
            self._refit(self._discs.where(altered[self._discs.rows]))
        pairs, ahead = self._pairs(), self._ahead
        (rolling, swept), carried = self._balls(), self._rigid.carried
        self._rolling.over_with_idle(rolling, carried)
        self._looking_ahead.over(self._discs)
        self._timing.over_with_idle(swept, carried)
        self._meeting.over_pairs(*pairs.near(ahead.x, ahead.y))
        if self._by_obstacles or self._by_discs or self._oversize:
            self._admit()
        stepped = self._step_spaces() if self._pool.lent else None
        self._advancing.over(self._discs)
        if stepped:
            at, (held, states) = self._at, stepped
            for place, column in enumerate((at.x, at.y, at.vx, at.vy)):
                column[held] = states[:, place]

    def _refit(self, rows: Index) -> None:
        """Discs that are new, or whose `RigidBody` a rule has changed."""
        rigid = self._rigid
        mass, radius, bounce = rigid.mass[rows], rigid.radius[rows], rigid.bounce[rows]
        sound = (mass > 0) & (bounce >= 0) & (mass + bounce < math.inf) & (abs(radius) < _FARTHEST)
        for row in each(rows, ~sound):  # pymunk would abort
            raise TouchlineError(
                f"'{self._batch.name_at(row)}' has an impossible RigidBody; give it a finite "
                "radius, a finite mass above 0 and a bounce of 0 to 1"
            )
        self._discs.renew()
        for row in each(rows, self._ahead.held[rows]):
            self._pool.space_of(row).refit(row)

    def _look_ahead(self, at: Columns, rigid: Columns, ahead: Columns, rows: AnyRows) -> None:
        """Carried discs keep going too, until their carriers place them."""
        ahead.x[rows] = x = at.x[rows] + at.vx[rows] * TICK
        ahead.y[rows] = y = at.y[rows] + at.vy[rows] * TICK
        sound = abs(x + y + rigid.force_x[rows] + rigid.force_y[rows]) < _FARTHEST
        for row in each(rows, sound ^ True):
            raise TouchlineError(
                f"'{self._batch.name_at(row)}' was given a position, speed or force that is not a "
                "finite number; check its Motor values and whatever decides for it"
            )
        self._by_obstacles.update(each(rows, self._grid.near(x, y) > rigid.carried[rows]))

    def _time_swept(self, at: Columns, rows: AnyRows) -> None:
        vx, vy = at.vx[rows], at.vy[rows]
        self._hurrying.where(rows, vx * vx + vy * vy >= self._slow * self._slow)

    def _hurry(self, at: Columns, rigid: Columns, rows: AnyRows) -> None:
        """A swept disc may pass something that it is not near at the end of its step."""
        step, radius = lengths(at.vx[rows], at.vy[rows]) * TICK, rigid.radius[rows]
        self._by_obstacles.update(each(rows, step + radius + _MARGIN > self._grid.reach))
        for row in each(rows, (rigid.hits_bodies[rows] > rigid.carried[rows]) & (step > radius)):
            discs = self._discs
            self._by_discs.update(
                discs.where(discs.matches == self._batch.match_at(row).index).tolist()
            )

    def _meet(self, ahead: Columns, one: AnyRows, other: AnyRows) -> None:
        x, y = ahead.x[one] - ahead.x[other], ahead.y[one] - ahead.y[other]
        self._closing.where_pairs(one, other, x * x + y * y <= self._apart * self._apart)

    def _close_in(self, rigid: Columns, ahead: Columns, one: AnyRows, other: AnyRows) -> None:
        x, y = ahead.x[one] - ahead.x[other], ahead.y[one] - ahead.y[other]
        reach = rigid.radius[one] + rigid.radius[other] + _MARGIN
        near = x * x + y * y <= reach * reach
        self._touching.where_pairs(one, other, near & self._batch.matter(one))

    def _touch(self, ahead: Columns, one: AnyRows, other: AnyRows) -> None:
        for rows in (one, other):
            ahead.until[rows] = self._batch.clock.tick + _LINGER
            self._by_discs.update(each(rows, ahead.held[rows] ^ True))

    def _admit(self) -> None:
        """Hand pymunk the discs that may touch something."""
        batch, store = self._batch, self._batch.world.store
        rigid, ahead = store.cells(RigidBody), store.cells(_DiscStep)
        named = self._by_discs.union(self._narrow([*self._by_obstacles, *self._oversize]))
        self._by_obstacles.clear()
        self._by_discs.clear()
        near = [row for row in sorted(named) if not rigid.carried[row] and batch.matter(row)]
        for row in near:
            if not ahead.held[row]:
                self._pool.space_of(row).admit(row, store.name[row])
            ahead.held[row], ahead.until[row] = True, batch.clock.tick + _LINGER

    def _narrow(self, rows: list[int]) -> Sequence[int]:
        if not rows or len(self._places) > _FEW:
            return rows
        at, rigid, ahead = self._at, self._rigid, self._ahead
        if self._segments is None:
            self._segments = ObstacleSegments(self._pool.obstacles.values())
        own = np.array(rows)
        back = rigid.swept[own] * (TICK / 2)  # s, to the middle of a swept disc's path
        x, y = at.vx[own] * back, at.vy[own] * back
        reaches = rigid.radius[own] + _MARGIN + lengths(x, y)
        return each(own, self._segments.near(ahead.x[own] - x, ahead.y[own] - y, reaches))

    def _step_spaces(self) -> tuple[Index, Column]:
        """The rows of the discs that pymunk has, and their states after the tick."""
        at, rigid, ahead = self._at, self._rigid, self._ahead
        held, tick = self._pool.held(), self._batch.clock.tick
        if done := each(held, (ahead.until[held] < tick) | rigid.carried[held]):
            for row in done:
                self._dismiss(row)
            held = self._pool.held()
        for row in each(held, rigid.swept[held] & (ahead.until[held] == tick + _LINGER)):
            self._pool.space_of(row).sweep(row)
        columns = at.x, at.y, at.vx, at.vy, rigid.force_x, rigid.force_y
        states = side_by_side(columns, held)
        self._pool.step(states)
        return held, states

    def _dismiss(self, row: int) -> None:
        self._ahead.held[row] = False
        self._pool.dismiss(row)

    def _pair_up(self) -> DiscPairs:
        """Whenever a disc comes, goes or changes."""
        rigid, discs = self._rigid, self._discs
        radii, solid = rigid.radius[discs.rows], rigid.hits_bodies[discs.rows]
        if not self._grid.reach:
            scene, obstacles = self._batch.scene, self._pool.obstacles.values()
            self._grid = ObstacleGrid(obstacles, scene.bounds, _largest_radius(scene) + _MARGIN)
        self._oversize = each(discs.rows, radii + _MARGIN > self._grid.reach)
        self._apart = 2 * float(radii[solid].max(initial=0.0)) + _MARGIN
        steps = np.minimum(self._grid.reach - _MARGIN - radii, np.where(solid, radii, np.inf))
        self._slow = max(0.0, float(steps[rigid.swept[discs.rows]].min(initial=_FARTHEST)) / TICK)
        return DiscPairs(discs.index[solid], discs.matches[solid], self._apart)

    def _pick_balls(self) -> tuple[Selection, Selection]:
        """The discs that roll, and those that are swept."""
        rigid, discs, matches = self._rigid, self._discs, self._batch.world.store.match
        rolls, swept = rigid.rolling_drag[discs.rows] > 0, rigid.swept[discs.rows]
        return discs.part(rolls, matches), discs.part(swept, matches)

    def _add_disc(self, disc: BodyRow) -> None:
        self._rows[id(disc[2])] = row_of(disc[2])

    def _remove_disc(self, disc: BodyRow) -> None:
        if self._ahead.held[row := self._rows.pop(id(disc[2]))]:
            self._dismiss(row)

    def place_obstacle(self, row: ObstacleRow) -> None:
        """Put an obstacle where its `Spatial` now is. It jumps there, so move it in small steps."""
        name, at, obstacle = row
        place = at.x, at.y, at.heading
        if name.text in self._places:
            if self._places[name.text] == place:
                return
            self.remove_obstacle(row)
        placed = PlacedObstacle(
            name.text, [to_world(at, each) for each in obstacle.points], obstacle
        )
        if not placed.is_possible():  # pymunk would abort
            raise TouchlineError(
                f"'{name.text}' has an impossible Obstacle; give it finite points, and a finite "
                "radius, bounce and friction of 0 or more"
            )
        self._places[name.text], self._segments = place, None
        if self._grid.reach:  # until there is a disc, nothing is marked
            self._grid.mark(placed)
        self._pool.add_obstacle(placed)

    def remove_obstacle(self, row: ObstacleRow) -> None:
        del self._places[row[0].text]
        self._segments = None
        self._pool.remove_obstacle(row[0].text)

    def _clear(self, matches: Sequence[Match]) -> None:
        for match in matches:
            while space := self._pool.lent.get(match.index):
                self._dismiss(space.rows[-1])

    def _close(self) -> None:
        self._clear(self._batch.matches)
        self._pool.close()


def _largest_radius(scene: Scene) -> float:
    """As the content gives it, so that a disc which grows in one match changes no other."""
    discs = (each.components.get(RigidBody) for each in scene.blueprints)
    return max((float(disc["radius"]) for disc in discs if disc), default=0.0)


def _roll(at: Columns, rigid: Columns, rows: AnyRows) -> None:
    vx, vy = at.vx[rows], at.vy[rows]
    drag = choose(rigid.carried[rows], 0.0, rigid.rolling_drag[rows])
    kept = larger(1 - drag * TICK / larger(lengths(vx, vy), 1e-30), 0.0)
    at.vx[rows], at.vy[rows] = vx * kept, vy * kept


def _advance(at: Columns, rigid: Columns, ahead: Columns, rows: AnyRows) -> None:
    gain = choose(rigid.carried[rows], 0.0, TICK / rigid.mass[rows])
    at.x[rows], at.y[rows] = ahead.x[rows], ahead.y[rows]
    at.vx[rows] += rigid.force_x[rows] * gain
    at.vy[rows] += rigid.force_y[rows] * gain
