"""Who has the ball. Any system can pass it, by setting the name in its `Carrier`."""

import math

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.content.football.components import Carrier
from touchline.engine.column_store import NOBODY, Index
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import lengths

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
    carrier, at = world.columns(Carrier), world.columns(Spatial)

    def drop(row: tuple[Carrier, Spatial, Name]) -> None:
        if loser := batch.match_of(row[0]).find(row[0].holder, Actor):
            loser.facts.discard(HAS_BALL)

    def follow(row: tuple[Name, Actor, Spatial]) -> None:
        """The ball is loose if its carrier has gone, and follows him if he was only replaced."""
        for place in (carrier.holder[balls.rows] == row[0].text).nonzero()[0].tolist():
            hand_over(*balls.items[place])

    def hand_over(own: Carrier, _: Spatial, name: Name) -> None:
        give_ball(batch.match_of(own), name.text, own.name)

    world.watch(balls.items, removed=drop)
    world.watch(world.query(Name, Actor, Spatial), removed=follow)

    def carry() -> None:
        for place in (carrier.name[balls.rows] != carrier.holder[balls.rows]).nonzero()[0].tolist():
            hand_over(*balls.items[place])
        if len(held := balls.where(carrier.player[balls.rows])):
            dribble(held, carrier.player[held])

    def dribble(held: Index, players: Index) -> None:
        # The ball follows the run, not the facing, which a person can change between motions.
        x, y = carrier.ahead_x[held], carrier.ahead_y[held]
        vx, vy = at.vx[players], at.vy[players]
        speed, along = lengths(vx, vy), x * vx + y * vy
        turning = (speed > _RUNNING) & (along < speed * (1 - 1e-12))
        if np.count_nonzero(turning):
            sin = np.copysign(_SIN, x * vy - y * vx)
            there, speed = along >= speed * _COS, np.maximum(speed, _RUNNING)
            next_x = np.where(there, vx / speed, x * _COS - y * sin)
            next_y = np.where(there, vy / speed, x * sin + y * _COS)
            x, y = np.where(turning, next_x, x), np.where(turning, next_y, y)
            carrier.ahead_x[held], carrier.ahead_y[held] = x, y
        at.x[held] = at.x[players] + DRIBBLE_LEAD * x
        at.y[held] = at.y[players] + DRIBBLE_LEAD * y
        at.vx[held], at.vy[held] = vx, vy

    return carry
