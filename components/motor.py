"""What a body can do, and what it is doing."""

import math
from dataclasses import dataclass, field
from typing import Literal

from touchline.components.columnar import Vocabulary, coded, columnar, with_numbers
from touchline.components.intent import IDLE, Act, Intent
from touchline.components.values import Fraction, NonNegative, Positive

CUSTOM = "custom"
"""The `Motor.kind` of a body that its game's own systems move, and that needs no `RigidBody`."""

TREES = Vocabulary()
UNLIMITED = 1e30  # m/s²


@dataclass(frozen=True, slots=True)
class Motion:
    """One node of a motion tree."""

    duration: Positive  # s
    next: tuple[str, ...]  # the motions that may follow
    speed: Fraction = 1.0  # root movement, as a share of the speed asked for (an act: carried in)
    strike: Positive | None = None  # s; then the motion raises an event of its own name
    needs: str | None = None  # a fact that the actor must have


@dataclass(frozen=True, slots=True)
class MotionTree:
    motions: dict[str, Motion]
    idle: str = "stand"
    travel: str = "run"

    def __post_init__(self) -> None:
        following = (name for motion in self.motions.values() for name in motion.next)
        for name in (self.idle, self.travel, *following):
            if name not in self.motions:
                raise ValueError(f"there is no motion '{name}'; add it under `motions`")
        for name, motion in self.motions.items():
            if not motion.next:
                raise ValueError(f"nothing can follow '{name}'; list a motion in its `next`")
            if motion.strike is not None and motion.strike > motion.duration:
                raise ValueError(f"'{name}' strikes after it has ended; lower its `strike`")

    def __hash__(self) -> int:
        return hash((*self.motions, self.idle, self.travel))


def _limit(most: float | None) -> tuple[float]:
    return (UNLIMITED if most is None else min(most, UNLIMITED),)


def _target(act: Act | None) -> tuple[float, ...]:
    """Whether there is an act, and then its target's x and y, or NaN."""
    return act is not None, *(act.target if act and act.target is not None else (math.nan,) * 2)


@columnar
@dataclass(slots=True)
class Motor:
    """A body. Every kind times its motions by `tree`; `kind` says how the root is moved."""

    tree: MotionTree = field(metadata=coded(TREES))
    kind: str = field(default="motion_tree", metadata=coded())
    max_speed: Positive = 10.0  # m/s
    max_acceleration: Positive | None = field(  # m/s²
        default=None, metadata=with_numbers(_limit, "acceleration_limit")
    )
    turn_rate: Positive = 16.0  # rad/s
    faces: str | None = field(default=None, metadata=coded())  # an entity to watch while standing
    kp: Positive = 7000.0  # N/m, of the point mass's spring
    kv: NonNegative = 700.0  # N·s/m


@columnar
@dataclass(slots=True)
class MotorStatus:
    """Written by the body, read by deciders."""

    ready: bool = field(default=True, init=False)  # the next intent starts a motion
    motion: str = field(default="", init=False, metadata=coded())
    outcome: Literal["running", "done", "refused", "interrupted"] = field(
        default="done", init=False, metadata=coded()
    )
    elapsed: int = field(default=0, init=False)  # ticks; 1 after the motion's first
    duration: int = field(default=0, init=False)  # ticks
    strike: int = field(default=0, init=False)  # the tick of the motion's event, or 0
    act: Act | None = field(  # under way, or waiting for its transition
        default=None, init=False, metadata=with_numbers(_target, "acting", "target_x", "target_y")
    )
    cause: Intent = field(default=IDLE, init=False)  # of the motion under way
    yields: bool = field(default=False, init=False)  # it is a run or a stand, and can be cut short
    root_vx: float = field(default=0.0, init=False)  # m/s, fixed when the motion starts
    root_vy: float = field(default=0.0, init=False)
