"""All the state of a duel or a team game. The systems beside this file keep none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from touchline.components.columnar import coded, columnar, with_numbers
from touchline.components.intent import Actor
from touchline.components.values import Fraction, NonNegative, Point, Positive
from touchline.engine.column_store import Index, pairs
from touchline.engine.models.arrays import Floats
from touchline.engine.world import Selection, World, derived

KICK, PASS = "arm", "pass"  # the acts
ENDS = {"red": -1, "blue": 1}  # the sign of x in each side's own half


def _or_zero(point: Point | None) -> Point:
    return point or (0.0, 0.0)


@columnar
@dataclass(slots=True)
class Disc:
    radius: Positive  # m
    bounce: Fraction  # a contact's restitution is the product of the two
    mass: Positive | None = field(default=None, metadata=with_numbers(lambda kg: [kg or 0.0], "kg"))
    """Without one it is fixed."""
    speed_kept: Fraction = 1.0  # each tick


@columnar
@dataclass(slots=True)
class Kicker:
    """Holding the kick or the pass arms it. It strikes once, and must be let go to arm again."""

    push: Positive  # m/s²
    armed_push: Positive  # m/s²
    kick: Positive  # m/s, added to the ball's
    reach: NonNegative  # m between the two rims
    pass_reach: NonNegative = 0.0  # m, likewise
    armed: bool = field(default=False, init=False)
    holding: str | None = field(default=None, init=False, metadata=coded())  # the act
    clear_until: int = field(default=0, init=False)  # on the clock; so long, its pass misses it
    phase: str | None = field(default=None, init=False, metadata=coded())  # as it was last told


@columnar
@dataclass(slots=True)
class Court:
    """The ball's own component. Lengths are in metres from the centre spot."""

    walls: Point = field(metadata=with_numbers(_or_zero, "walls_x", "walls_y"))
    goal_mouth: Positive  # to each post
    net: Positive  # to its back
    net_bounce: Fraction
    boards: Point = field(metadata=with_numbers(_or_zero, "boards_x", "boards_y"))
    """They stop the players, who pass through the walls."""
    circle: Positive


@columnar
@dataclass(slots=True)
class Restart:
    """The kick-off with which a point begins. It is a component of the ball."""

    side: Literal["red", "blue"] = field(metadata=coded())
    taken: bool = field(default=False, init=False)


@columnar
@dataclass(slots=True)
class Teammate:
    """What a player knows of the whole team at a glance, although it watches only the nearest."""

    nearer_ball: int = field(default=0, init=False)  # how many mates are
    nearer_goal: int = field(default=0, init=False)  # its own goal; the one on the ball is left out
    attacking: bool = field(default=False, init=False)  # the player nearest the ball is of its team


def with_balls(players: Selection, balls: Selection) -> Callable[[], tuple[Index, Index]]:
    """Gives the rows of each player and of its match's ball, oldest player first."""

    def pair() -> tuple[Index, Index]:
        player, ball = pairs(players.matches, balls.matches)
        return players.index.take(player), balls.index.take(ball)

    return derived(pair, players, balls)


def ends_of(world: World, players: Index) -> Floats:
    """0 for a role that is of neither side."""
    return np.array([ENDS.get(role, 0) for role in world.columns(Actor).role.take(players)], float)
