"""Hit and react (Zordan and Hodgins): a struck joint goes slack for a time, then firms up again."""

import math
from dataclasses import dataclass

from touchline.components.values import Point
from touchline.engine.support.geometry import capped

SLACK_TIME, RECOVERY_TIME = 0.15, 0.45  # s; the notes' t_c and t_e

_LEAST_STIFFNESS = 0.08  # as a share of the usual
_FIRM_HIT = 0.6  # m/s; a change of speed that takes the stiffness half-way to its least
_HARDEST = 6.0  # m/s
_DAMPING = 0.7  # of the critical

# The trunk, the head and the arms: rad/s for each m/s of a blow, the natural frequency in rad/s at
# full stiffness, and the limit in rad. The head and the arms are left behind, so they swing back.
_PARTS = (1.5, 20.0, 0.85), (-1.3, 26.0, 0.6), (-3.0, 17.0, 1.5)


@dataclass(slots=True)
class Slackness:
    """What is left of the stiffness of the joints that were hit."""

    stiffness: float = 1.0
    _least: float = 1.0
    _since: float = SLACK_TIME + RECOVERY_TIME

    def hit(self, change: float) -> None:
        """By a blow that changes the body's speed by so many m/s. Harder is slacker."""
        least = _LEAST_STIFFNESS + (1 - _LEAST_STIFFNESS) / (1 + (change / _FIRM_HIT) ** 2)
        if least < self.stiffness:
            self.stiffness = self._least = least
            self._since = 0.0

    def advance(self, seconds: float) -> float:
        if self.stiffness < 1.0:
            self._since += seconds
            recovered = max(0.0, self._since - SLACK_TIME) / RECOVERY_TIME
            self.stiffness = min(1.0, self._least + (1 - self._least) * recovered)
        return self.stiffness


class HitRecovery:
    """An upper body's departure from its clip, as PD-held joints that a blow sets swinging.

    Each part's angle is complex, in rad: how far its far end has gone along the world's x and y.
    """

    def __init__(self) -> None:
        self.angles = [0j] * len(_PARTS)
        self._spins = [0j] * len(_PARTS)
        self._slackness = Slackness()

    @property
    def settled(self) -> bool:
        return self._slackness.stiffness == 1 and max(map(abs, self.angles)) < 0.002

    def hit(self, change: Point) -> None:
        """By a blow that changes the chest's velocity by so many m/s."""
        blow = complex(*capped(*change, _HARDEST))
        for part, (swing, _, _) in enumerate(_PARTS):
            self._spins[part] += swing * blow
        self._slackness.hit(math.hypot(*change))

    def advance(self, seconds: float) -> None:
        firmness = math.sqrt(self._slackness.advance(seconds))
        for part, (_, frequency, limit) in enumerate(_PARTS):
            rate, angle = frequency * firmness, self.angles[part]
            spin = self._spins[part] - seconds * rate * rate * angle
            spin /= 1 + 2 * _DAMPING * rate * seconds
            angle += seconds * spin
            if abs(angle) > limit:
                angle, spin = angle * limit / abs(angle), 0j
            self.angles[part], self._spins[part] = angle, spin
