"""Steps the ground plane. Free discs move in numpy, and pymunk has those that may touch something.

Components are the truth: rules may move a body by setting its `Spatial`. Drive a body by force, not
velocity. Bodies move before contacts are solved, so a velocity that is set from outside carries a
body into whatever it touches.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.column_store import Column, Index, grown
from touchline.engine.dynamics.broad_phase import Neighbours, ObstacleGrid, Segments, cells_of
from touchline.engine.dynamics.contact_space import BodyRow, ContactSpace, PlacedObstacle
from touchline.engine.errors import TouchlineError
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import to_world
from touchline.engine.support.vectors import lengths
from touchline.engine.world import derived

_MARGIN = 0.02  # m, for what pymunk adds to a step to part two bodies
_FEW = 64  # obstacles, against which a disc near one is tested exactly
_LINGER = 2  # ticks that a disc stays in pymunk after it was last near anything

ObstacleRow = tuple[Name, Spatial, Obstacle]


class _Sizes(NamedTuple):
    """What follows from which discs there are."""

    neighbours: Neighbours
    radii: Column
    swept: Column
    slack: Column  # m that a swept disc can move in a tick and still be seen on the grid
    any_darts: bool  # a swept disc hits other discs


def step_ground(batch: MatchBatch) -> System:
    return ground_of(batch).step


def ground_of(batch: MatchBatch) -> "GroundPlane":
    return batch.world.resource(GroundPlane, lambda: GroundPlane(batch))


class GroundPlane:
    """Each match gets a `ContactSpace` of its own when it first needs one."""

    def __init__(self, batch: MatchBatch) -> None:
        self._batch, world = batch, batch.world
        self._at, self._rigid = world.columns(Spatial), world.columns(RigidBody)
        self._discs = world.select(Name, Spatial, RigidBody)
        self._sizes = derived(self._measure, self._discs)
        self._rows: dict[int, int] = {}  # by the id of a disc's `RigidBody`
        self._bodies: dict[int, BodyRow] = {}  # by row
        self._obstacles: dict[str, tuple[tuple[float, ...], PlacedObstacle]] = {}  # with places
        self._grid = ObstacleGrid((), (0, 0, 0, 0), 0.0)
        self._segments: Segments | None = None  # made when it is needed
        self._spaces: dict[int, ContactSpace] = {}  # by match
        self._busy: dict[int, ContactSpace] = {}  # those with discs in them
        self._until: Column = np.zeros(0, np.int64)  # by row: when it leaves pymunk, or 0 if out
        world.watch(world.query(Name, Spatial, RigidBody), self._add_disc, self._remove_disc)
        world.watch(world.query(Name, Spatial, Obstacle), self.place_obstacle, self.remove_obstacle)
        self._movable = world.pick(
            world.query(Name, Spatial, Obstacle, Tracked), lambda row: row[:3]
        )
        batch.on_restart(self._clear)

    def step(self) -> None:
        for obstacle in self._movable:  # such as doors
            self.place_obstacle(obstacle)
        if not self._discs.items:
            return
        at, rigid, rows = self._at, self._rigid, self._discs.rows
        free = ~rigid.carried[rows]  # the others keep going until their carriers place them
        vx, vy = at.vx[rows], at.vy[rows]
        if np.count_nonzero(drag := rigid.rolling_drag[rows] * free):
            kept = np.maximum(0.0, 1 - drag * TICK / np.maximum(lengths(vx, vy), 1e-30))
            at.vx[rows], at.vy[rows] = vx, vy = vx * kept, vy * kept
        x, y = at.x[rows] + vx * TICK, at.y[rows] + vy * TICK
        gain = free * TICK / rigid.mass[rows]
        next_vx, next_vy = vx + rigid.force_x[rows] * gain, vy + rigid.force_y[rows] * gain
        if not math.isfinite(x.dot(next_vx) + y.dot(next_vy)):
            raise self._not_finite(x * next_vx + y * next_vy)
        self._admit_near(x, y, vx, vy, free)
        touching = self._step_spaces() if self._busy else None
        at.x[rows], at.y[rows], at.vx[rows], at.vy[rows] = x, y, next_vx, next_vy
        if touching:
            held, states = touching
            at.x[held], at.y[held], at.vx[held], at.vy[held] = states.T

    def _admit_near(self, x: Column, y: Column, vx: Column, vy: Column, free: Column) -> None:
        """Hand pymunk the discs that may touch something on their way to x, y."""
        batch, discs, sizes = self._batch, self._discs, self._sizes()
        across, up = cells_of(x), cells_of(y)
        near = self._grid.near(across, up)
        if len(swept := (sizes.swept & free).nonzero()[0]):
            steps = lengths(vx[swept], vy[swept]) * TICK
            near[swept] |= steps > sizes.slack[swept]
        if len(self._obstacles) <= _FEW and len(some := near.nonzero()[0]):
            self._segments = self._segments or Segments([it for _, it in self._obstacles.values()])
            reaches = sizes.radii[some] + lengths(vx[some], vy[some]) * TICK + _MARGIN
            near[some] = self._segments.near(x[some], y[some], reaches)
        sizes.neighbours.mark(near, x, y, across, up)
        if len(swept) and sizes.any_darts:
            # Such a disc could pass through another, so its whole match is handed over.
            darting = self._rigid.hits_bodies[discs.index[swept]] & (steps > sizes.radii[swept])
            near |= np.isin(discs.matches, discs.matches[swept[darting]])
        if not np.count_nonzero(near):
            return
        near &= free if batch.alone else free & batch.playing(discs)  # nobody sees the others
        rows = discs.where(near)
        for row in rows[self._until[rows] == 0].tolist():
            match = batch.match_at(row)
            if match.index not in self._spaces:
                obstacles = (placed for _, placed in self._obstacles.values())
                self._spaces[match.index] = ContactSpace(obstacles, match.events)
            self._busy[match.index] = self._spaces[match.index]
            self._busy[match.index].admit(row, self._bodies[row])
        self._until[rows] = batch.clock.tick + _LINGER

    def _step_spaces(self) -> tuple[Index, Column] | None:
        """The rows of the discs that pymunk has, and their x, y, vx and vy after the tick."""
        at, rigid, held = self._at, self._rigid, self._held()
        leaving = (self._until[held] < self._batch.clock.tick) | rigid.carried[held]
        if np.count_nonzero(leaving):
            for row in held[leaving].tolist():
                self._dismiss(row)
            if not len(held := self._held()):
                return None
        for row in held[rigid.swept[held]].tolist():
            _, place, body = self._bodies[row]
            if math.hypot(place.vx, place.vy) * TICK > body.radius:
                self._busy[self._batch.match_at(row).index].sweep(row, place)
        columns = at.x, at.y, at.vx, at.vy, rigid.force_x, rigid.force_y
        states = np.array([column[held] for column in columns]).T
        stepped, start = np.empty((len(held), 4)), 0
        for space in self._busy.values():
            own = slice(start, start := start + len(space.rows))
            stepped[own] = space.step(states[own])
        return held, stepped

    def _held(self) -> Index:
        return np.array([row for space in self._busy.values() for row in space.rows], np.intp)

    def _dismiss(self, row: int) -> None:
        match = self._batch.match_at(row).index
        self._until[row] = 0
        self._busy[match].dismiss(row)
        if not self._busy[match].rows:
            del self._busy[match]

    def _measure(self) -> _Sizes:
        rigid, discs = self._rigid, self._discs
        self._until = grown(self._until, self._batch.world.store.capacity)
        radii, solid = rigid.radius[discs.index], rigid.hits_bodies[discs.rows].nonzero()[0]
        if (reach := radii.max() + _MARGIN) > self._grid.reach:
            obstacles = [placed for _, placed in self._obstacles.values()]
            self._grid = ObstacleGrid(obstacles, self._batch.scene.bounds, reach)
        neighbours = Neighbours(solid, discs.matches, radii, _MARGIN)
        swept = rigid.swept[discs.index]
        return _Sizes(neighbours, radii, swept, self._grid.reach - radii, bool(swept[solid].any()))

    def _add_disc(self, disc: BodyRow) -> None:
        row = self._rows[id(disc[2])] = row_of(disc[2])
        self._bodies[row] = disc

    def _remove_disc(self, disc: BodyRow) -> None:
        del self._bodies[row := self._rows.pop(id(disc[2]))]
        if row < len(self._until) and self._until[row]:
            self._dismiss(row)
        for space in self._spaces.values():
            space.forget(row)

    def place_obstacle(self, row: ObstacleRow) -> None:
        """Put an obstacle where its `Spatial` now is. It jumps there, so move it in small steps."""
        name, at, obstacle = row
        place = at.x, at.y, at.heading
        if name.text in self._obstacles:
            if self._obstacles[name.text][0] == place:
                return
            self.remove_obstacle(row)
        placed = PlacedObstacle(
            name.text, [to_world(at, each) for each in obstacle.points], obstacle
        )
        self._obstacles[name.text], self._segments = (place, placed), None
        if self._grid.reach:  # until there is a disc, nothing is marked
            self._grid.mark(placed)
        for space in self._spaces.values():
            space.add_obstacle(placed)

    def remove_obstacle(self, row: ObstacleRow) -> None:
        del self._obstacles[row[0].text]
        self._segments = None
        for space in self._spaces.values():
            space.remove_obstacle(row[0].text)

    def _clear(self, matches: Sequence[Match]) -> None:
        for match in matches:
            self._busy.pop(match.index, None)
            if space := self._spaces.pop(match.index, None):
                self._until[space.rows] = 0

    def _not_finite(self, values: Column) -> TouchlineError:
        name = self._discs.items[int(np.isfinite(values).argmin())][0].text
        return TouchlineError(
            f"'{name}' was given a position, speed or force that is not a "
            "finite number; check its Motor values and whatever decides for it"
        )
