"""The kick-off and the goal."""

import math

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import Act, Actor, Intent
from touchline.components.percept import Percept
from touchline.components.spatial import Scatter, Spatial
from touchline.content.duel.components import (
    ENDS,
    Court,
    Disc,
    Kicker,
    Restart,
    ends_of,
    with_balls,
)
from touchline.engine.column_store import Column, Index
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import System
from touchline.engine.support.vectors import lengths
from touchline.engine.world import World, derived

_PLAY, _MINE, _THEIRS, _GOAL = map(WORDS.code, ("play", "my_kickoff", "their_kickoff", "goal"))


def tell_phase(batch: MatchBatch) -> System:
    world = batch.world
    players, balls = world.select(Kicker, Actor, Percept), world.select(Restart)
    meetings = with_balls(players, balls)
    roles = derived(lambda: _role_codes(world, meetings()[0]), players, balls)
    kicker, restart, percept = world.columns(Kicker), world.columns(Restart), world.columns(Percept)

    def tell() -> None:
        rows, theirs = meetings()
        whose = np.where(restart.side.take(theirs) == roles(), _MINE, _THEIRS)
        phases = np.where(restart.taken.take(theirs), _PLAY, whose)
        if np.count_nonzero(batch.in_play) < len(batch.matches):
            scored = np.array([match.outcome in ENDS for match in batch.matches])
            phases[scored.take(world.store.match.take(rows))] = _GOAL
        for each in (phases != kicker.phase.take(rows)).nonzero()[0].tolist():
            kicker.phase[rows[each]] = phases[each]
            percept.readings[rows[each]]["phase"] = WORDS.values[phases[each]]

    return tell


def referee(batch: MatchBatch) -> System:
    world = batch.world
    players, balls = (
        world.select(Kicker, Actor, Disc, Spatial),
        world.select(Restart, Court, Spatial),
    )
    meetings = with_balls(players, balls)
    roles = derived(lambda: _role_codes(world, meetings()[0]), players, balls)
    ends = derived(lambda: ends_of(world, meetings()[0]), players, balls)
    at, restart, court = world.columns(Spatial), world.columns(Restart), world.columns(Court)

    def skip_kick_off(row: tuple[Restart, Scatter]) -> None:
        """A ball that has been placed is in play."""
        row[0].taken = True

    world.watch(world.query(Restart, Scatter), skip_kick_off)

    def judge() -> None:
        own = balls.rows
        if np.count_nonzero(restart.taken[own]) < len(balls):
            rows, theirs = meetings()
            waiting = (~restart.taken.take(theirs)).nonzero()[0]
            rows, theirs = rows.take(waiting), theirs.take(waiting)
            kicks_off = restart.side.take(theirs) == roles().take(waiting)
            _hold_back(world, rows, ends().take(waiting), court.circle.take(theirs), kicks_off)
            restart.taken[own] |= (at.vx[own] != 0) | (at.vy[own] != 0)
        if np.count_nonzero(over := np.abs(at.x[own]) > court.walls_x[own]):
            for row in balls.where(over & batch.playing(balls)).tolist():
                batch.match_at(row).finish("red" if at.x[row] > 0 else "blue")

    return judge


def celebrate(batch: MatchBatch) -> System | None:
    if not batch.alone:
        return None  # nobody sees what follows a goal
    match, players = batch.matches[0], batch.world.query(Kicker, Actor)
    joy = Intent(act=Act("celebrate"), face=-math.pi / 2, interrupts=True)  # toward the camera

    def after_a_goal() -> None:
        for _, actor in players if match.outcome else ():
            if actor.role == match.outcome:
                actor.intent = joy

    return after_a_goal


def _role_codes(world: World, players: Index) -> Index:
    return np.array([*map(WORDS.code, world.columns(Actor).role.take(players))], np.intp)


def _hold_back(world: World, rows: Index, ends: Floats, circle: Floats, kicks_off: Column) -> None:
    """The barrier is the halfway line, bulging round the circle away from the side kicking off."""
    at, radius = world.columns(Spatial), world.columns(Disc).radius.take(rows)
    x, y = at.x.take(rows), at.y.take(rows)
    distance = lengths(x, y)
    if not np.count_nonzero((x * ends < radius) | (distance < circle + radius)):
        return

    def stop(who: Column, way_x: Floats, way_y: Floats, depth: Floats) -> None:
        """Moves them out of a barrier, in a direction of any length."""
        length = lengths(way_x, way_y)
        if np.count_nonzero(who := who & (depth > 0) & (length > 0)):
            own, way_x, way_y = rows[who], way_x[who] / length[who], way_y[who] / length[who]
            inward = np.maximum(-at.vx[own] * way_x - at.vy[own] * way_y, 0.0)
            at.x[own] += depth[who] * way_x
            at.y[own] += depth[who] * way_y
            at.vx[own] += inward * way_x
            at.vy[own] += inward * way_y

    stop(~kicks_off, np.where(distance, x, ends), y, circle + radius - distance)
    in_circle, beyond = kicks_off & (np.abs(y) < circle), x * ends < 0
    stop(~in_circle, ends, np.zeros(len(rows)), radius - at.x.take(rows) * ends)
    stop(in_circle & beyond, -x, -y, distance - (circle - radius))
    from_corner = y - np.copysign(circle, y)
    stop(in_circle & ~beyond, x, from_corner, radius - lengths(x, from_corner))
