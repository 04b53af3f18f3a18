"""Text and bars on the screen. Logs keep them, so replays show them too.

On a tracked entity they float above it. On any other they are listed under the score.
"""

from dataclasses import dataclass

from touchline.components.values import Colour


@dataclass(slots=True)
class Label:
    text: str = ""  # empty, it is hidden
    colour: Colour = "#ffffff"


@dataclass(slots=True)
class Bar:
    value: float = 1.0
    full: float = 1.0  # the value that fills it
    colour: Colour = "#5fd068"

    @property
    def share(self) -> float:
        """How much of it is filled, from 0 to 1."""
        return min(1.0, max(0.0, self.value / self.full)) if self.full else 0.0
