"""The one seam: whatever decides produces an `Intent`, and whatever moves consumes one."""

from collections.abc import Callable
from dataclasses import dataclass, field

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


@dataclass(frozen=True, slots=True)
class Intent:
    move: Move = field(default_factory=Hold)
    face: float | None = None  # a heading; by default the body faces the way that it is asked to go
    act: Act | None = None
    interrupts: bool = False  # it cuts a run or a stand short, where others wait for its end


IDLE = Intent()

Decider = Callable[[], Intent | None]
"""Called once a tick. `None` is no opinion, and passes the choice to the next decider."""


@dataclass(slots=True)
class Actor:
    """An entity with a seat. The first of its deciders with an opinion sets its intent."""

    role: str
    deciders: list[tuple[str, Decider]] = field(default_factory=list, init=False)  # with sources
    intent: Intent = field(default=IDLE, init=False)
    source: str = field(default="", init=False)  # of the winning decider
    seated_as: str = field(default="", init=False)  # so that a copy is known to need its own seat
    facts: set[str] = field(default_factory=set, init=False)  # kept by rules; motions may need one
