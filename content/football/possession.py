"""Who has the ball. Any system can pass it, by setting the name in its `Carrier`."""

import math

from touchline.components.intent import Actor
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.content.football.components import Carrier
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import turned_toward

DRIBBLE_LEAD = 0.45  # m from a player to the ball at their feet
HAS_BALL = "ball"  # the fact that a shot needs
_DRIBBLE_TURN = 12.0  # rad/s at which the ball comes round when they change direction


def give_ball(match: Match, ball: str, player: str) -> None:
    """At once, to a player or with an empty name to nobody."""
    carrier, at = match.get(ball, Carrier), match.get(ball, Spatial)
    if loser := match.find(carrier.holder, Actor):
        loser.facts.discard(HAS_BALL)
    winner = match.find(player, Actor)
    feet = carrier.player = match.get(player, Spatial) if winner else None
    if winner and feet:
        winner.facts.add(HAS_BALL)
        carrier.bearing = math.atan2(at.y - feet.y, at.x - feet.x)
    carrier.name = carrier.holder = player if winner else ""
    match.get(ball, RigidBody).carried = winner is not None


def carry_balls(match: Match) -> System:
    world = match.world
    balls = world.query(Carrier, Spatial, Name)

    def drop(row: tuple[Carrier, Spatial, Name]) -> None:
        if loser := match.find(row[0].holder, Actor):
            loser.facts.discard(HAS_BALL)

    def follow(row: tuple[Name, Actor, Spatial]) -> None:
        """The ball is loose if its carrier has gone, and follows him if he was only replaced."""
        for carrier, _, name in balls:
            if carrier.holder == row[0].text:
                give_ball(match, name.text, carrier.name)

    world.watch(balls, removed=drop)
    world.watch(world.query(Name, Actor, Spatial), removed=follow)

    def carry() -> None:
        for carrier, ball, name in balls:
            if carrier.name != carrier.holder:
                give_ball(match, name.text, carrier.name)
            if carrier.player is not None:
                dribble(carrier, ball, carrier.player)

    return carry


def dribble(carrier: Carrier, ball: Spatial, player: Spatial) -> None:
    # The ball follows the run, not the facing, which a person can change between motions.
    if abs(player.vx) + abs(player.vy) > 0.2:
        travel = math.atan2(player.vy, player.vx)
        carrier.bearing = turned_toward(carrier.bearing, travel, _DRIBBLE_TURN * TICK)
    ball.x = player.x + DRIBBLE_LEAD * math.cos(carrier.bearing)
    ball.y = player.y + DRIBBLE_LEAD * math.sin(carrier.bearing)
    ball.vx, ball.vy = player.vx, player.vy
