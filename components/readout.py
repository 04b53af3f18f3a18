"""Text and bars on the screen. Logs keep them, so replays show them too.

On a tracked entity they float above it. On any other they are listed under the score.
"""

import re
from dataclasses import dataclass

from touchline.components.values import Colour


@dataclass(slots=True)
class Label:
    text: str = ""  # empty, it is hidden
    colour: Colour = "#ffffff"

    def as_shown(self) -> "Label":
        return Label(" ".join(str(self.text).split()), _valid(self.colour, Label().colour))


@dataclass(slots=True)
class Bar:
    value: float = 1.0
    full: float = 1.0  # the value that fills it
    colour: Colour = "#5fd068"

    def as_shown(self) -> "Bar":
        """Its `value` is the share that is filled."""
        share = min(1.0, max(0.0, float(self.value / self.full))) if self.full else 0.0
        return Bar(share, 1.0, _valid(self.colour, Bar().colour))


def _valid(colour: object, default: str) -> str:
    """Content's colours are checked when it is read, but a game's code may set any."""
    return str(colour) if re.fullmatch("#[0-9a-fA-F]{6}", str(colour)) else default
