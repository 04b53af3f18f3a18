"""All the state of a game of football. The systems beside this file keep none."""

import math
from dataclasses import dataclass, field
from random import Random

from touchline.components.columnar import coded, columnar, with_numbers
from touchline.components.values import NonNegative, Point, Positive
from touchline.engine.column_store import NOBODY


@columnar
@dataclass(slots=True)
class Ball:
    """It starts at the feet of the striker who owns it, or else of the first who has none.

    With a `Scatter` it starts loose.
    """

    ends_match: bool = True  # when false, the game's own rules act on its `Attack.outcome`


@columnar
@dataclass(slots=True)
class Carrier:
    """Who has a ball. A system passes it by setting `name`."""

    name: str = ""  # empty while it is loose
    holder: str = field(default="", init=False)  # whom it is following, until `name` takes effect
    player: int = field(default=NOBODY, init=False)  # that holder's row
    ahead_x: float = field(default=1.0, init=False)  # the direction of the ball from that player
    ahead_y: float = field(default=0.0, init=False)


@columnar
@dataclass(slots=True)
class Attack:
    """On a ball that is in play, against the guards of one goal."""

    striker: str  # who began it
    origin: Point = field(default=(0.0, 0.0), metadata=with_numbers(tuple, "origin_x", "origin_y"))
    """Of the percepts of those who take part, and of the scene's bounds."""
    restarts_at: float = math.inf  # on the clock; if finite, an outcome ends only this attack
    shot_at: int = 0  # on the clock
    before_x: float = 0.0  # where the ball was a tick ago
    before_y: float = 0.0
    outcome: str | None = field(default=None, metadata=coded())
    winner: str = ""  # who scored, or stopped it


@dataclass(slots=True)
class Goal:
    width: Positive


@dataclass(slots=True)
class Striker:
    shot_speed: Positive  # m/s
    shot_error: NonNegative  # rad, one standard deviation
    restarts_within: Positive | None = None  # s; if given, an outcome ends only his own attack


@columnar
@dataclass(slots=True)
class Guard:
    """Wins the ball by touching it."""

    reach: Positive  # m from their centre
    outcome: str


class Chance(dict[str, Random]):
    """A resource: the match's draws, by purpose."""


@dataclass(slots=True)
class Whistle:
    """A resource: how play ended, for the eye. A game that goes on afterwards sets `outcome`."""

    outcome: str | None = None
    ticks_ago: int = 0
