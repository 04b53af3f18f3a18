"""Who has the ball. Any system can pass it, by setting the name in its `Carrier`."""

import math
from functools import partial

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.content.football.components import Carrier
from touchline.engine.column_store import NOBODY, Columns
from touchline.engine.kernels import AnyRows, Kernel, each
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import choose, lengths, signed

DRIBBLE_LEAD = 0.45  # m from a player to the ball at their feet
HAS_BALL = "ball"  # the fact that a shot needs
_DRIBBLE_TURN = 12.0  # rad/s at which the ball comes round when they change direction
_COS, _SIN = math.cos(_DRIBBLE_TURN * TICK), math.sin(_DRIBBLE_TURN * TICK)
_RUNNING = 0.2  # m/s


def give_ball(match: Match, ball: str, player: str, *, in_front: bool = False) -> None:
    """At once, to a player or with an empty name to nobody. It stays on the side where it is."""
    carrier = match.get(ball, Carrier)
    if loser := match.find(carrier.holder, Actor):
        loser.facts.discard(HAS_BALL)
    winner = match.find(player, Actor)
    carrier.name = carrier.holder = player if winner else ""
    match.get(ball, RigidBody).carried = winner is not None
    if winner is None:
        carrier.player = NOBODY
        return
    winner.facts.add(HAS_BALL)
    at, feet = match.get(ball, Spatial), match.get(player, Spatial)
    bearing = feet.heading if in_front else math.atan2(at.y - feet.y, at.x - feet.x)
    x, y = math.cos(bearing), math.sin(bearing)
    carrier.player, carrier.ahead_x, carrier.ahead_y = row_of(feet), x, y
    if in_front:
        at.x, at.y = feet.x + DRIBBLE_LEAD * x, feet.y + DRIBBLE_LEAD * y
        at.vx, at.vy = feet.vx, feet.vy


def carry_balls(batch: MatchBatch) -> System:
    world = batch.world
    balls = world.select(Carrier, Spatial, Name)

    def drop(row: tuple[Carrier, Spatial, Name]) -> None:
        if loser := batch.match_of(row[0]).find(row[0].holder, Actor):
            loser.facts.discard(HAS_BALL)

    def follow(row: tuple[Name, Actor, Spatial]) -> None:
        """The ball is loose if its carrier has gone, and follows him if he was only replaced."""
        for ball in balls.where(world.columns(Carrier).holder[balls.rows] == row[0].text).tolist():
            hand_over(ball)

    def hand_over(ball: int) -> None:
        give_ball(batch.match_at(ball), batch.name_at(ball), world.at_row(ball, Carrier).name)

    def carry(carrier: Columns, rows: AnyRows) -> None:
        for ball in each(rows, carrier.name[rows] != carrier.holder[rows]):
            hand_over(ball)
        dribbled.where(rows, carrier.player[rows] != NOBODY)

    def dribble(carrier: Columns, at: Columns, rows: AnyRows) -> None:
        # The ball follows the run, not the facing, which a person can change between motions.
        player = carrier.player[rows]
        at.vx[rows], at.vy[rows] = vx, vy = at.vx[player], at.vy[player]
        speed, along = lengths(vx, vy), carrier.ahead_x[rows] * vx + carrier.ahead_y[rows] * vy
        brought_round.where(rows, (speed > _RUNNING) & (along < speed * (1 - 1e-12)))
        at.x[rows] = at.x[player] + DRIBBLE_LEAD * carrier.ahead_x[rows]
        at.y[rows] = at.y[player] + DRIBBLE_LEAD * carrier.ahead_y[rows]

    world.watch(balls.items, removed=drop)
    world.watch(world.query(Name, Actor, Spatial), removed=follow)
    dribbled = Kernel(world, dribble, Carrier, Spatial)
    brought_round = Kernel(world, _bring_round, Carrier, Spatial)
    return partial(Kernel(world, carry, Carrier).over, balls)


def _bring_round(carrier: Columns, at: Columns, rows: AnyRows) -> None:
    x, y, vx, vy = carrier.ahead_x[rows], carrier.ahead_y[rows], at.vx[rows], at.vy[rows]
    speed, sin = lengths(vx, vy), signed(_SIN, x * vy - y * vx)
    there = x * vx + y * vy >= speed * _COS
    turned = (
        choose(there, vx / speed, x * _COS - y * sin),
        choose(there, vy / speed, x * sin + y * _COS),
    )
    carrier.ahead_x[rows], carrier.ahead_y[rows] = turned
