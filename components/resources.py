"""What a match has one of. Systems reach these through `World.resource`, or through `Match`."""

import math
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Clock:
    tick: int = 0
    shown: bool = True  # false when another tick will follow before the next picture


@dataclass(slots=True)
class Notes:
    """Plain data that systems keep in the log, by topic."""

    current: dict[str, Any] = field(default_factory=dict)
    recorded: dict[str, Any] | None = None  # while a log is re-simulated, its notes for this tick


@dataclass(slots=True)
class Forecast:
    """For showing progress, where a match is likely to end long before its time limit."""

    seconds_left: float = math.inf
