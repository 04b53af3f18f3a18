"""What the keys do: they push a player, and arm a kick or a pass."""

import math

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import ACTS, POINT_X, POINT_Y, SEEKS, VELOCITY_X, VELOCITY_Y, Actor
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point
from touchline.content.duel.components import KICK, PASS, Court, Disc, Kicker, with_balls
from touchline.engine.column_store import Rows, grouped
from touchline.engine.events import Event
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import TICK, System, to_ticks
from touchline.engine.support.vectors import lengths
from touchline.engine.world import World, derived

_HELD = {act: WORDS.code(act) for act in (KICK, PASS)}
_PASS_ARRIVES = 4.0  # m/s
_PASS_LEADS = 0.4  # s of the receiver's run
_FASTEST_PASS = 10.0  # m/s
_PASS_CLEARS = to_ticks(0.3)  # for which the ball misses its passer, so that it can go backward
_PASS_NEARNESS = 0.03  # what a metre to a mate costs, against the cosine of the angle to them


def strike_balls(batch: MatchBatch) -> System:
    """It looks over whole columns for the few strikes of this tick, and makes those one by one."""
    world = batch.world
    players = world.select(Kicker, Actor, Disc, Spatial, Name)
    meetings = with_balls(players, world.select(Court, Disc, Spatial))
    places = derived(lambda: {row: at for at, row in enumerate(players.index.tolist())}, players)
    by_match = derived(lambda: grouped(players.matches), players)
    kicker, actor = world.columns(Kicker), world.columns(Actor)
    at, disc = world.columns(Spatial), world.columns(Disc)

    def arm() -> None:
        rows = players.rows
        acting = actor.intent_numbers[rows, ACTS].nonzero()[0]
        if not (len(acting) or np.count_nonzero(kicker.holding[rows])):
            return
        holding = np.zeros(len(players), np.intp)
        intents = actor.intent.take(players.index.take(acting)).tolist()
        holding[acting] = [_HELD.get(intent.act.name, 0) for intent in intents]
        armed = (holding != 0) & (kicker.armed[rows] | (holding != kicker.holding[rows]))
        kicker.armed[rows], kicker.holding[rows] = armed, holding
        if np.count_nonzero(armed):
            reach()

    def reach() -> None:
        rows, balls = meetings()
        x, y = at.x.take(balls) - at.x.take(rows), at.y.take(balls) - at.y.take(rows)
        apart, passing = lengths(x, y), kicker.holding.take(rows) == _HELD[PASS]
        gaps = np.where(passing, kicker.pass_reach.take(rows), kicker.reach.take(rows))
        near = apart < disc.radius.take(rows) + disc.radius.take(balls) + gaps
        for each in (near & (apart > 0) & kicker.armed.take(rows)).nonzero()[0].tolist():
            away = x.item(each) / apart.item(each), y.item(each) / apart.item(each)
            (send_pass if passing[each] else kick)(rows.item(each), balls.item(each), away)

    def kick(row: int, ball: int, away: Point) -> None:
        own, *_, name = players.items[places()[row]]
        at.vx[ball] += own.kick * away[0]
        at.vy[ball] += own.kick * away[1]
        own.armed = False
        batch.match_at(row).events.append(Event("strike", name.text, strength=own.kick))

    def send_pass(row: int, ball: int, away: Point) -> None:
        own, passer, _, start, name = players.items[places()[row]]
        match = batch.match_at(row)
        others = (players.items[place] for place in by_match()[match.index])
        mates = [it for it in others if it[1].role == passer.role and it[1] is not passer]
        if not mates:
            return
        (x,), (y,) = _ways(world, slice(row, row + 1))
        way = _unit(x, y, away)
        *_, mate, receiver = max(
            mates, key=lambda it: _fit(it[3].x - start.x, it[3].y - start.y, way)
        )
        x = mate.x + _PASS_LEADS * mate.vx - at.x.item(ball)
        y = mate.y + _PASS_LEADS * mate.vy - at.y.item(ball)
        lost = math.sqrt(x * x + y * y) * (1 - disc.speed_kept.item(ball)) / TICK  # m/s, on the way
        speed, (x, y) = min(_FASTEST_PASS, _PASS_ARRIVES + lost), _unit(x, y, way)
        at.vx[ball], at.vy[ball] = speed * x, speed * y
        own.armed, own.clear_until = False, batch.clock.tick + _PASS_CLEARS
        match.events.append(Event("strike", name.text, receiver.text, speed))

    return arm


def push_players(batch: MatchBatch) -> System:
    world = batch.world
    players = world.select(Kicker, Actor, Spatial)
    kicker, at = world.columns(Kicker), world.columns(Spatial)

    def push() -> None:
        x, y = _ways(world, rows := players.rows)
        pushes = np.where(kicker.armed[rows], kicker.armed_push[rows], kicker.push[rows])
        length = lengths(x, y)
        gains = pushes * TICK / (length + (length == 0))
        at.vx[rows] += gains * x
        at.vy[rows] += gains * y

    return push


def _ways(world: World, rows: Rows) -> tuple[Floats, Floats]:
    """The direction that each player holds, of any length."""
    numbers = world.columns(Actor).intent_numbers[rows]
    x, y, seeks = numbers[:, VELOCITY_X], numbers[:, VELOCITY_Y], numbers[:, SEEKS]
    if np.count_nonzero(seeks):
        at = world.columns(Spatial)
        x = np.where(seeks, numbers[:, POINT_X] - at.x[rows], x)
        y = np.where(seeks, numbers[:, POINT_Y] - at.y[rows], y)
    return x, y


def _fit(x: float, y: float, way: Point) -> float:
    """Of a mate at that offset, for a pass that is meant to go that way."""
    along, across = _unit(x, y, way)
    return along * way[0] + across * way[1] - _PASS_NEARNESS * math.sqrt(x * x + y * y)


def _unit(x: float, y: float, otherwise: Point) -> Point:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else otherwise
