"""All the state of a game of football. The systems beside this file keep none."""

import math
from dataclasses import dataclass, field
from random import Random

from touchline.components.spatial import Spatial
from touchline.components.values import NonNegative, Point, Positive


@dataclass(slots=True)
class Ball:
    """It starts at the feet of the striker who owns it, or else of the first who has none."""

    ends_match: bool = True  # when false, the game's own rules act on its `Attack.outcome`


@dataclass(slots=True)
class Carrier:
    """Who has a ball. A system passes it by setting `name`."""

    name: str = ""  # empty while it is loose
    holder: str = field(default="", init=False)  # whom it is following, until `name` takes effect
    player: Spatial | None = field(default=None, init=False)  # where that holder is
    bearing: float = field(default=0.0, init=False)  # of the ball from that player


@dataclass(slots=True)
class Attack:
    """On a ball that is in play, against the guards of one goal."""

    striker: str  # who began it
    origin: Point  # of the percepts of those who take part
    lines: tuple[float, float, float, float]  # the scene's bounds, about that origin
    restarts_at: float = math.inf  # tick; if finite, an outcome ends only this attack
    shot_at: int = 0  # tick
    before: Point = (0.0, 0.0)  # where the ball was a tick ago
    outcome: str | None = None
    winner: str = ""  # who scored, or stopped it


@dataclass(slots=True)
class Goal:
    width: Positive


@dataclass(slots=True)
class Striker:
    shot_speed: Positive  # m/s
    shot_error: NonNegative  # rad, one standard deviation
    restarts_within: Positive | None = None  # s; if given, an outcome ends only his own attack


@dataclass(slots=True)
class Guard:
    """Wins the ball by touching it."""

    reach: Positive  # m from their centre
    outcome: str


@dataclass(slots=True)
class Chance:
    """A resource: the match's draws."""

    shots: Random
    restarts: Random


@dataclass(slots=True)
class Whistle:
    """A resource: how play ended, for the eye. A game that goes on afterwards sets `outcome`."""

    outcome: str | None = None
    ticks_ago: int = 0
