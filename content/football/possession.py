"""Who has the ball. Any system can pass it, by setting the name in its `Carrier`."""

import math
from functools import partial

from touchline.components.columnar import DETACHED, row_of
from touchline.components.intent import Actor
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.content.football.components import Carrier
from touchline.engine.column_store import NOBODY, Columns
from touchline.engine.kernels import AnyRows, Kernel, each, unequal
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import choose, lengths, signed

DRIBBLE_LEAD = 0.45  # m from a player to the ball at their feet
HAS_BALL = "ball"  # the fact that a shot needs
_DRIBBLE_TURN = 12.0  # rad/s at which the ball comes round when they change direction
_COS, _SIN = math.cos(_DRIBBLE_TURN * TICK), math.sin(_DRIBBLE_TURN * TICK)
_RUNNING = 0.2  # m/s


class Possession:
    """A resource that passes balls at once. Balls and players are given as their rows."""

    def __init__(self, batch: MatchBatch) -> None:
        self._batch = batch
        self._carrier, self._at, self._rigid, self._actor = map(
            batch.world.store.cells, (Carrier, Spatial, RigidBody, Actor)
        )

    def give_to(self, ball: int, name: str, *, in_front: bool = False) -> None:
        """If no actor has that name, it is loose. One who has just been spawned gets it later."""
        actor = self._batch.match_at(ball).find(name, Actor)
        if (player := row_of(actor) if actor else NOBODY) == DETACHED:
            self._carrier.name[ball] = name
        else:
            self.give(ball, player, in_front=in_front)

    def give(self, ball: int, player: int, *, in_front: bool = False) -> None:
        """To a player, or to `NOBODY`. It stays on the side where it is."""
        carrier, at, facts = self._carrier, self._at, self._actor.facts
        if (loser := carrier.player[ball]) != NOBODY:
            facts[loser].discard(HAS_BALL)
        carried = self._rigid.carried[ball] = player != NOBODY
        carrier.name[ball] = carrier.holder[ball] = self._batch.name_at(player) if carried else ""
        carrier.player[ball] = player
        if not carried:
            return
        facts[player].add(HAS_BALL)
        x, y = at.x[player], at.y[player]
        bearing = at.heading[player] if in_front else math.atan2(at.y[ball] - y, at.x[ball] - x)
        carrier.ahead_x[ball], carrier.ahead_y[ball] = cos, sin = (
            math.cos(bearing),
            math.sin(bearing),
        )
        if in_front:
            at.x[ball], at.y[ball] = x + DRIBBLE_LEAD * cos, y + DRIBBLE_LEAD * sin
            at.vx[ball], at.vy[ball] = at.vx[player], at.vy[player]


def possession_of(batch: MatchBatch) -> Possession:
    return batch.world.resource(Possession, lambda: Possession(batch))


def carry_balls(batch: MatchBatch) -> System:
    world, possession = batch.world, possession_of(batch)
    balls = world.select(Carrier, Spatial, Name)

    def drop(row: tuple[Carrier, Spatial, Name]) -> None:
        if loser := batch.match_of(row[0]).find(row[0].holder, Actor):
            loser.facts.discard(HAS_BALL)

    def follow(row: tuple[Name, Actor, Spatial]) -> None:
        """The ball is loose if its carrier has gone, and follows him if he was only replaced."""
        for ball in balls.where(world.columns(Carrier).holder[balls.rows] == row[0].text).tolist():
            hand_over(ball)

    def hand_over(ball: int) -> None:
        possession.give_to(ball, world.columns(Carrier).name[ball])

    def carry(carrier: Columns, rows: AnyRows) -> None:
        for ball in each(rows, unequal(carrier.name[rows], carrier.holder[rows])):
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
    carrier.ahead_x[rows] = choose(there, vx / speed, x * _COS - y * sin)
    carrier.ahead_y[rows] = choose(there, vy / speed, x * sin + y * _COS)
