"""Where to put a foot, and where to press on it: the body as a linear inverted pendulum."""

import math
from dataclasses import dataclass
from typing import Self

from touchline.engine.dynamics.rig import GRAVITY, clamp

_HEIGHT = 1.0  # m, of the centre of mass
_TOPPLING = math.sqrt(GRAVITY / _HEIGHT)  # 1/s
_STEERING = 1.5  # how far the pressure goes past the capture point, for each m that this is astray


@dataclass(frozen=True, slots=True)
class Pendulum:
    """A step in which the body swings over its foot for a time, and coasts for the rest.

    Times are in seconds from the landing, and places in metres ahead of the foot.
    """

    start: float
    end: float
    rate: float  # 1/s
    neutral: float  # s; the lead, for each m/s, that leaves the speed as it was
    leverage: float  # s; the further lead that takes off 1 m/s
    peak: float  # the speed between swings, as a share of the average

    @classmethod
    def of(cls, step_time: float, stance_time: float, loaded: float) -> Self:
        """`loaded` is the share of the stance in which the foot bears most of its load."""
        swing = min(step_time, loaded * stance_time)
        rate = _TOPPLING * math.sqrt(step_time / swing)  # a shorter stance presses harder
        neutral = math.tanh(rate * swing / 2) / rate
        start = max(0.0, (stance_time - swing) / 2)
        leverage = 1 / (rate * math.sinh(rate * swing))
        peak = step_time / (2 * neutral + step_time - swing)
        return cls(start, start + swing, rate, neutral, leverage, peak)

    def foresee(self, time: float, x: float, v: float, hurry: float) -> float:
        """The speed at which the next swing starts, if the clock runs `hurry` fast."""
        if time < self.start:
            x, time = x + v * (self.start - time) / hurry, self.start
        if time < self.end:
            turn = self.rate * (self.end - time) / hurry
            v = x * self.rate * math.sinh(turn) + v * math.cosh(turn)
        return v


def capture_point(x: float, v: float) -> float:
    """Where pressing on the ground would bring the body to rest."""
    return x + v / _TOPPLING


def pressure_point(x: float, v: float, target: float) -> float:
    """Where to press so that the centre of mass comes to rest over `target`."""
    capture = capture_point(x, v)
    return capture + _STEERING * (capture - target)


def toppling(x: float, pressure: float) -> float:
    """The m/s² at which the body falls away from where it presses."""
    return _TOPPLING**2 * (x - pressure)


def left_share(pressure: float, left: float, right: float) -> float:
    """How much of the weight the left foot takes, given where the middle of each foot is."""
    gap = left - right
    # Feet that are side by side share alike, however small the gap.
    return clamp(0.5 + (pressure - (left + right) / 2) * gap / (gap * gap + 0.002), 0.08, 0.92)
