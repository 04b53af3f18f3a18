"""The clock, and the order of work within one tick."""

from collections.abc import Callable
from enum import Enum, Flag, auto

TICK_RATE = 60  # Hz
TICK = 1 / TICK_RATE  # s
ROW = 6  # ticks from one row of a scene's play table to the next

SIMULATION_VERSION = 6
"""Raised by any change to the arithmetic, after which older logs cannot be re-simulated."""

System = Callable[[], None]

FIRST, LAST = -100, 100
"""Orders for the systems that open or close a stage. Others run between them, at 0."""


class Stage(Enum):
    """One tick runs these in order. `App.add_system` says how systems are ordered within each."""

    INPUT = auto()
    """Latch devices. A press is kept until a body consumes it."""
    PERCEIVE = auto()
    """Everyone sees the same state, from before the step."""
    DECIDE = auto()
    """Deciders turn percepts into intents."""
    ACTUATE = auto()
    """Bodies accept or refuse intents, and set forces."""
    PHYSICS = auto()
    """The ground space steps."""
    POSE = auto()
    """Figures take their shape. Skipped when nobody looks, so it must not affect play."""
    RULES = auto()
    """The game judges what happened."""
    RECORD = auto()
    """The state from before the step, with its intents and the events that followed."""
    FLUSH = auto()
    """After any systems here, spawns and deletions reach the queries."""


class Detail(Flag):
    """What play itself may not depend on. A batch keeps it up only if something reads it."""

    NONE = 0
    HEADINGS = auto()
    HISTORY = auto()
    ALL = HEADINGS | HISTORY


def to_ticks(seconds: float) -> int:
    return round(seconds * TICK_RATE)
