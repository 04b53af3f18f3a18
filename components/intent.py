"""The one seam: whatever decides produces an `Intent`, and whatever moves consumes one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from touchline.components.columnar import coded, columnar, noting_use, with_numbers
from touchline.components.values import Point


@dataclass(frozen=True, slots=True)
class Hold:
    """Come to a stop."""


@dataclass(frozen=True, slots=True)
class Steer:
    velocity: Point


@dataclass(frozen=True, slots=True)
class Seek:
    point: Point
    velocity: Point = (0.0, 0.0)  # of the point; without it a body trails a moving target


Move = Hold | Steer | Seek


@dataclass(frozen=True, slots=True)
class Act:
    """Start the motion called `name`, such as a shot at `target`."""

    name: str
    target: Point | None = None

    def __post_init__(self) -> None:
        if self.target is not None:  # it may come as an array, which has no truth
            object.__setattr__(self, "target", (float(self.target[0]), float(self.target[1])))


@dataclass(frozen=True, slots=True)
class Intent:
    move: Move = field(default_factory=Hold)
    face: float | None = None  # a heading; by default the body faces the way that it is asked to go
    act: Act | None = None
    interrupts: bool = False  # it cuts a run or a stand short, where others wait for its end


IDLE = Intent()

Decider = Callable[[], Intent | None]
"""Called once a tick. `None` is no opinion, and passes the choice to the next decider."""


INTENT_NUMBERS = "seeks", "seek_x", "seek_y", "wish_vx", "wish_vy", "face", "acts", "interrupts"
"""Columns of `Actor`, from its intent. `face` is NaN if it has none, or depends on where it is."""


def intent_numbers(intent: Intent) -> tuple[float, ...]:
    move, face = intent.move, intent.face
    seeks = isinstance(move, Seek)
    x, y = move.point if isinstance(move, Seek) else (0.0, 0.0)
    vx, vy = move.velocity if isinstance(move, Seek | Steer) else (0.0, 0.0)
    if face is None or not math.isfinite(face):
        face = math.atan2(vy, vx) if (vx or vy) and not seeks else math.nan
    return seeks, x, y, vx, vy, face, intent.act is not None, intent.interrupts


@columnar
@dataclass(slots=True)
class Actor:
    """An entity with a seat. The first of its deciders with an opinion sets its intent."""

    role: str
    deciders: list[tuple[str, Decider]] = field(  # with sources
        default_factory=list, init=False, metadata=noting_use()
    )
    intent: Intent = field(
        default=IDLE, init=False, metadata=with_numbers(intent_numbers, *INTENT_NUMBERS)
    )
    source: str = field(default="", init=False, metadata=coded())  # of the winning decider
    seated_as: str = field(default="", init=False)  # so that a copy is known to need its own seat
    facts: set[str] = field(default_factory=set, init=False)  # kept by rules; motions may need one
