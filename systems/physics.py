"""Steps the ground plane. Free discs move in numpy, and pymunk has those that may touch something.

Components are the truth: rules may move a body by setting its `Spatial`. Drive a body by force, not
velocity. Bodies move before contacts are solved, so a velocity that is set from outside carries a
body into whatever it touches.
"""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from touchline.components.columnar import columnar, row_of
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.column_store import NOBODY, Column, Columns, Index, changes_in
from touchline.engine.dynamics.broad_phase import DiscPairs, ObstacleGrid, ObstacleSegments
from touchline.engine.dynamics.contact_space import BodyRow, ContactSpace, PlacedObstacle
from touchline.engine.errors import TouchlineError
from touchline.engine.kernels import AnyRows, Kernel, each
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import to_world
from touchline.engine.support.vectors import choose, larger, lengths
from touchline.engine.world import derived

_MARGIN = 0.02  # m, for what pymunk adds to a step to part two bodies
_FEW = 64  # obstacles, against which a disc that is near one is tested exactly
_LINGER = 2  # ticks that a disc stays in pymunk after it was last near anything
_STATIC = array("q", [NOBODY])
_FARTHEST = 1e15  # m or N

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
    """Each match gets a `ContactSpace` of its own when it first needs one."""

    def __init__(self, batch: MatchBatch) -> None:
        self._batch, world = batch, batch.world
        self._discs = world.select(Name, Spatial, RigidBody)
        self._pairs = derived(self._pair_up, self._discs)
        self._altered = changes_in(
            world.columns(RigidBody), "radius", "mass", "bounce", "rolling_drag", "hits_bodies"
        )
        kinds = Spatial, RigidBody, _DiscStep
        self._looking_ahead = Kernel(world, self._look_ahead, *kinds)
        self._rolling = Kernel(world, _roll, Spatial, RigidBody)
        self._hurrying = Kernel(world, self._hurry, Spatial, RigidBody)
        self._meeting = Kernel(world, self._meet, RigidBody, _DiscStep)
        self._touching = Kernel(world, self._touch, _DiscStep)
        self._advancing = Kernel(world, _advance, *kinds)
        self._by_obstacles: set[int] = set()  # rows of the discs that may touch one in this tick
        self._by_discs: set[int] = set()  # likewise, if pymunk does not have them yet
        self._rows: dict[int, int] = {}  # by the id of a disc's `RigidBody`
        self._bodies: dict[int, BodyRow] = {}  # by row
        self._obstacles: dict[str, tuple[tuple[float, ...], PlacedObstacle]] = {}  # with places
        self._grid = ObstacleGrid((), (0, 0, 0, 0), 0.0)
        self._segments: ObstacleSegments | None = None  # made when it is needed
        self._spaces: dict[int, ContactSpace] = {}  # by match
        self._busy: dict[int, ContactSpace] = {}  # those with discs in them
        world.watch(world.query(Name, Spatial, RigidBody), self._add_disc, self._remove_disc)
        world.watch(world.query(Name, Spatial, Obstacle), self.place_obstacle, self.remove_obstacle)
        self._movable = world.pick(
            world.query(Name, Spatial, Obstacle, Tracked), lambda row: row[:3]
        )
        batch.on_restart(self._clear)
        world.on_close.append(lambda: self._clear(batch.matches))

    def step(self) -> None:
        for obstacle in self._movable:  # such as doors
            self.place_obstacle(obstacle)
        if not self._discs.items:
            return
        if (altered := self._altered()) is not None:
            self._refit(self._discs.where(altered[self._discs.rows]))
        pairs, ahead = self._pairs(), self._batch.world.columns(_DiscStep)
        self._looking_ahead.over(self._discs)
        self._meeting.over_pairs(*pairs.near(ahead.x, ahead.y))
        if self._by_obstacles or self._by_discs:
            self._admit()
        held, states = self._step_spaces() if self._busy else (None, None)
        self._advancing.over(self._discs)
        if states is not None:
            at = self._batch.world.columns(Spatial)
            at.x[held], at.y[held], at.vx[held], at.vy[held] = states.T

    def _refit(self, rows: Index) -> None:
        """Discs that are new, or whose `RigidBody` a rule has changed."""
        rigid = self._batch.world.columns(RigidBody)
        sound = (rigid.mass[rows] > 0) & (abs(rigid.radius[rows]) < _FARTHEST)
        for row in each(rows, ~sound):
            raise TouchlineError(
                f"'{self._batch.name_at(row)}' has an impossible RigidBody; "
                "give it a finite radius and a mass above 0"
            )
        self._discs.renew()
        for row in rows.tolist() if self._spaces else ():
            if space := self._spaces.get(self._batch.match_at(row).index):
                space.refit(row, self._bodies[row][2])

    def _look_ahead(self, at: Columns, rigid: Columns, ahead: Columns, rows: AnyRows) -> None:
        free = rigid.carried[rows] == 0  # the others keep going until their carriers place them
        self._rolling.where(rows, free & (rigid.rolling_drag[rows] > 0))
        ahead.x[rows] = x = at.x[rows] + at.vx[rows] * TICK
        ahead.y[rows] = y = at.y[rows] + at.vy[rows] * TICK
        sound = abs(x + y + rigid.force_x[rows] + rigid.force_y[rows]) < _FARTHEST
        for row in each(rows, sound == 0):
            raise TouchlineError(
                f"'{self._batch.name_at(row)}' was given a position, speed or force that is not a "
                "finite number; check its Motor values and whatever decides for it"
            )
        self._by_obstacles.update(each(rows, free & self._grid.near(x, y)))
        self._hurrying.where(rows, free & rigid.swept[rows])

    def _hurry(self, at: Columns, rigid: Columns, rows: AnyRows) -> None:
        """A swept disc may pass something that it is not near at the end of its step."""
        step, radius = lengths(at.vx[rows], at.vy[rows]) * TICK, rigid.radius[rows]
        self._by_obstacles.update(each(rows, step + radius > self._grid.reach))
        for row in each(rows, rigid.hits_bodies[rows] & (step > radius)):
            discs = self._discs
            self._by_discs.update(
                discs.where(discs.matches == self._batch.match_at(row).index).tolist()
            )

    def _meet(self, rigid: Columns, ahead: Columns, one: AnyRows, other: AnyRows) -> None:
        x, y = ahead.x[one] - ahead.x[other], ahead.y[one] - ahead.y[other]
        reach = rigid.radius[one] + rigid.radius[other] + _MARGIN
        near = x * x + y * y <= reach * reach
        self._touching.where_pairs(one, other, near & self._batch.matter(one))

    def _touch(self, ahead: Columns, one: AnyRows, other: AnyRows) -> None:
        for rows in (one, other):
            ahead.until[rows] = self._batch.clock.tick + _LINGER
            self._by_discs.update(each(rows, ahead.held[rows] == 0))

    def _admit(self) -> None:
        """Hand pymunk the discs that may touch something, and the obstacles that they may touch."""
        batch, carried = self._batch, self._batch.world.store.cells(RigidBody).carried
        ahead = batch.world.store.cells(_DiscStep)
        near: list[tuple[int, PlacedObstacle | None]] = [
            (row, None) for row in sorted(self._by_discs)
        ]
        rows = sorted(self._by_obstacles)
        near += (
            self._narrow(rows)
            if rows and len(self._obstacles) <= _FEW
            else [(row, None) for row in rows]
        )
        self._by_obstacles.clear()
        self._by_discs.clear()
        for row, obstacle in near:
            match = batch.match_at(row)
            if carried[row] or not batch.matter(row):
                continue
            if (space := self._spaces.get(match.index)) is None:
                space = self._spaces[match.index] = ContactSpace(match.events)
            if obstacle:
                space.add_obstacle(obstacle)
            elif not space.has_every_obstacle and len(self._obstacles) > _FEW:
                space.has_every_obstacle = True
                for _, placed in self._obstacles.values():
                    space.add_obstacle(placed)
            if not ahead.held[row]:
                self._busy[match.index] = space
                space.admit(row, self._bodies[row])
            ahead.held[row], ahead.until[row] = True, batch.clock.tick + _LINGER

    def _narrow(self, rows: list[int]) -> list[tuple[int, PlacedObstacle]]:
        at, rigid, ahead = map(self._batch.world.columns, (Spatial, RigidBody, _DiscStep))
        if self._segments is None:
            self._segments = ObstacleSegments([placed for _, placed in self._obstacles.values()])
        own = np.array(rows)
        swept = lengths(at.vx[own], at.vy[own]) * rigid.swept[own] * TICK
        near = self._segments.near(ahead.x[own], ahead.y[own], rigid.radius[own] + _MARGIN + swept)
        return [(rows[place], placed) for place, placed in near]

    def _step_spaces(self) -> tuple[Index, Column | None]:
        """The rows of the discs that pymunk has, and their x, y, vx and vy after the tick."""
        at, rigid, ahead = map(self._batch.world.columns, (Spatial, RigidBody, _DiscStep))
        held = self._held()
        done = (ahead.until[held] < self._batch.clock.tick) | rigid.carried[held]
        if len(leaving := held[done & (held != NOBODY)]):
            for row in leaving.tolist():
                self._dismiss(row)
            if not len(held := self._held()):
                return held, None
        for row in held[rigid.swept[held]].tolist():
            _, place, body = self._bodies[row]
            if math.hypot(place.vx, place.vy) * TICK > body.radius:
                self._busy[self._batch.match_at(row).index].sweep(row, place)
        columns = at.x, at.y, at.vx, at.vy, rigid.force_x, rigid.force_y
        states = np.array([column[held] for column in columns]).T.copy()
        start = 0
        for space in self._busy.values():
            start, own = start + len(space.rows) + 1, states[start : start + len(space.rows) + 1]
            own[-1] = 0.0
            space.step(own)
        return held[discs := held != NOBODY], states[discs, :4]

    def _held(self) -> Index:
        """The rows of each space's discs, and after them `NOBODY` for its static body."""
        parts = [part for space in self._busy.values() for part in (space.rows, _STATIC)]
        return np.frombuffer(b"".join(parts), np.int64)

    def _dismiss(self, row: int) -> None:
        match = self._batch.match_at(row).index
        self._batch.world.columns(_DiscStep).held[row] = False
        self._busy[match].dismiss(row)
        if not self._busy[match].rows:
            del self._busy[match]

    def _pair_up(self) -> DiscPairs:
        """Whenever a disc comes, goes or changes. The grid must reach as far as the largest."""
        rigid, discs = self._batch.world.columns(RigidBody), self._discs
        radii, solid = rigid.radius[discs.rows], rigid.hits_bodies[discs.rows]
        if (reach := float(radii.max()) + _MARGIN) > self._grid.reach:
            obstacles = [placed for _, placed in self._obstacles.values()]
            self._grid = ObstacleGrid(obstacles, self._batch.scene.bounds, reach)
        apart = 2 * radii[solid].max(initial=0.0) + _MARGIN
        return DiscPairs(discs.index[solid], discs.matches[solid], apart)

    def _add_disc(self, disc: BodyRow) -> None:
        row = self._rows[id(disc[2])] = row_of(disc[2])
        self._bodies[row] = disc

    def _remove_disc(self, disc: BodyRow) -> None:
        del self._bodies[row := self._rows.pop(id(disc[2]))]
        if self._batch.world.columns(_DiscStep).held[row]:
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
            if space.has_every_obstacle:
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
                self._batch.world.columns(_DiscStep).held[space.rows.tolist()] = False
                space.close()


def _roll(at: Columns, rigid: Columns, rows: AnyRows) -> None:
    vx, vy = at.vx[rows], at.vy[rows]
    kept = larger(1 - rigid.rolling_drag[rows] * TICK / larger(lengths(vx, vy), 1e-30), 0.0)
    at.vx[rows], at.vy[rows] = vx * kept, vy * kept


def _advance(at: Columns, rigid: Columns, ahead: Columns, rows: AnyRows) -> None:
    gain = choose(rigid.carried[rows], 0.0, TICK / rigid.mass[rows])
    at.x[rows], at.y[rows] = ahead.x[rows], ahead.y[rows]
    at.vx[rows] += rigid.force_x[rows] * gain
    at.vy[rows] += rigid.force_y[rows] * gain
