"""Players and ball as sliding discs.

The recordings that clones learn from were played under these exact laws, in this order within a
tick: kicks and pushes, movement, drag, contacts. pymunk's solver gives other rebounds, on which a
clone of a person would misjudge the ball.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from touchline.components.spatial import Name, Spatial
from touchline.content.duel.components import Court, Disc, Kicker, with_balls
from touchline.engine.column_store import NOBODY, Columns, Index, pairs
from touchline.engine.events import Event
from touchline.engine.kernels import AnyRows, Kernel
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import lengths
from touchline.engine.world import derived

_HEARD = 0.5  # m/s; a gentler contact is no event, or dribbling would raise one at every tick


class _Pairs(NamedTuple):
    """Every two discs of a match of which the first can move, in the order that they are parted."""

    first: Index  # rows
    second: Index
    match: Index
    places: Index  # of both among the discs, as [pair, 2]
    passer: Index  # the row of the other if one is a ball, and otherwise `NOBODY`


def slide_discs(batch: MatchBatch) -> System:
    def slide(at: Columns, disc: Columns, rows: AnyRows) -> None:
        at.x[rows] += at.vx[rows] * TICK
        at.y[rows] += at.vy[rows] * TICK
        at.vx[rows] *= disc.speed_kept[rows]
        at.vy[rows] *= disc.speed_kept[rows]

    def choose_moving(disc: Columns, rows: AnyRows) -> None:
        sliding.where(rows, disc.kg[rows] > 0)

    sliding = Kernel(batch.world, slide, Spatial, Disc)
    return partial(Kernel(batch.world, choose_moving, Disc).over, batch.world.select(Disc, Spatial))


def part_discs(batch: MatchBatch) -> System:
    """Parting two may push one into a third, so each pass takes every match's next contact."""
    world = batch.world
    discs, balls = world.select(Name, Disc, Spatial), world.select(Court)
    at, disc, kicker = world.columns(Spatial), world.columns(Disc), world.columns(Kicker)

    def list_pairs() -> _Pairs:
        fixed = disc.kg[discs.rows] == 0
        one, other = pairs(discs.matches, discs.matches)
        order = np.lexsort((other, fixed[other], one, discs.matches[one]))
        order = order[(~fixed[one] & (fixed[other] | (one < other)))[order]]
        places = np.column_stack([one[order], other[order]])
        first, second = discs.index[places].T.copy()
        passer = np.where(np.isin(second, balls.index), first, NOBODY)
        passer = np.where(np.isin(first, balls.index), second, passer)
        return _Pairs(first, second, discs.matches[places[:, 0]], places, passer)

    listed = derived(list_pairs, discs, balls)

    def touching(first: Index, second: Index) -> Index:
        x, y = at.x.take(first) - at.x.take(second), at.y.take(first) - at.y.take(second)
        apart = lengths(x, y)
        near = (apart < disc.radius.take(first) + disc.radius.take(second)) & (apart > 0)
        return np.flatnonzero(near)

    def part() -> None:
        every = listed()
        found = touching(every.first, every.second)
        while len(found):
            if not len(found := found[kicker.clear_until[every.passer[found]] <= batch.clock.tick]):
                return
            matches = every.match.take(found)
            earliest = np.ones(len(found), bool)
            earliest[1:] = matches[1:] != matches[:-1]
            found, matches = found[earliest], matches[earliest]
            speeds = collide(every.first.take(found), every.second.take(found))
            for each in (speeds > _HEARD).nonzero()[0].tolist():
                one, other = (discs.items[place][0].text for place in every.places[found[each]])
                batch.matches[matches[each]].events.append(
                    Event("contact", one, other, speeds.item(each))
                )
            reached = np.full(len(batch.matches), len(every.match))
            reached[matches] = found
            later = (np.arange(len(every.match)) > reached.take(every.match)).nonzero()[0]
            found = later.take(touching(every.first.take(later), every.second.take(later)))

    def collide(one: Index, other: Index) -> Floats:
        """Returns the speeds at which they were closing."""
        x, y = at.x[one] - at.x[other], at.y[one] - at.y[other]
        apart, masses = lengths(x, y), disc.kg[other]
        overlap, x, y = disc.radius[one] + disc.radius[other] - apart, x / apart, y / apart
        share = np.where(masses, masses / (masses + disc.kg[one]), 1.0)
        closing: Floats = (at.vx[other] - at.vx[one]) * x + (at.vy[other] - at.vy[one]) * y
        closing = np.maximum(closing, 0.0)
        change = closing * (1 + disc.bounce[one] * disc.bounce[other])
        for rows, own in ((one, share), (other, share - 1)):
            moved, sped = own * overlap, own * change
            at.x[rows] += moved * x
            at.y[rows] += moved * y
            at.vx[rows] += sped * x
            at.vy[rows] += sped * y
        return closing

    return part


def keep_in_court(batch: MatchBatch) -> System:
    """Walls and nets stop the ball, and the boards beyond them stop the players."""
    world = batch.world
    balls = world.select(Name, Court, Disc, Spatial)
    players = world.select(Kicker, Disc, Spatial)
    meetings = with_balls(players, balls)
    at, disc, court = world.columns(Spatial), world.columns(Disc), world.columns(Court)

    def lay_edges() -> tuple[Index, Floats, Floats]:
        """The rows of the balls and then of the players, and how far out each can go."""
        own, theirs = meetings()
        rows = np.r_[balls.index, own]
        x = np.r_[court.walls_x[balls.index], court.boards_x[theirs]]
        y = np.r_[court.walls_y[balls.index], court.boards_y[theirs]]
        return rows, x - disc.radius[rows], y - disc.radius[rows]

    edges = derived(lay_edges, players, balls)

    def keep_in() -> None:
        rows, most_x, most_y = edges()
        beyond = (np.abs(at.x.take(rows)) > most_x) | (np.abs(at.y.take(rows)) > most_y)
        if not len(places := beyond.nonzero()[0]):
            return
        if len(rolling := places[places < len(balls)]):
            rebound(rolling)
        if len(running := places[len(rolling) :]):
            stop(rows[running], most_x[running], most_y[running], 0.0)

    def rebound(places: Index) -> None:
        rows = balls.index.take(places)
        length, width, mouth = court.walls_x[rows], court.walls_y[rows], court.goal_mouth[rows]
        radius, aside = disc.radius[rows], np.abs(at.y[rows])
        netted = (np.abs(at.x[rows]) > length) & (aside < mouth + radius)
        most_x = np.where(netted, court.net[rows], np.where(aside < mouth, np.inf, length))
        bounce = disc.bounce[rows] * np.where(netted, court.net_bounce[rows], 1.0)
        speeds = stop(rows, most_x - radius, np.where(netted, mouth, width) - radius, bounce)
        for each in (speeds > _HEARD).nonzero()[0].tolist():
            event = Event("contact", balls.items[places[each]][0].text, "wall", speeds.item(each))
            batch.match_at(rows[each]).events.append(event)

    def stop(rows: Index, most_x: Floats, most_y: Floats, restitution: Floats | float) -> Floats:
        """Returns the speed at which each met an edge, or 0."""
        speeds = np.zeros(len(rows))
        for place, velocity, most in ((at.x, at.vx, most_x), (at.y, at.vy, most_y)):
            where, going = place[rows], velocity[rows]
            meets = (np.abs(where) > most) & (going * where > 0)
            place[rows] = np.minimum(np.maximum(where, -most), most)
            velocity[rows] = np.where(meets, -restitution * going, going)
            speeds = np.where(meets, np.abs(going), speeds)
        return speeds

    return keep_in
