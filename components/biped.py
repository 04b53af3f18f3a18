"""Settings of the simulated bodies, `hopper` and `jointed`. Other bodies ignore them."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

FALLEN, GETTING_UP = "fallen", "get_up"
"""The motions of a simulated body that has gone down. No motion tree needs to list them."""

POSES = "poses"
"""The topic of a log's notes that holds the simulated bodies' postures."""


@dataclass(slots=True)
class Biped:
    """A character that has none gets these defaults."""

    motors: bool = True  # when false it is limp, leg springs included
    strength: Annotated[float, Meta(ge=0, le=10)] = 1.0  # scales every joint's torque limit
    balance: Annotated[float, Meta(ge=-1, le=1)] = 0.0  # from the rear heel to the front toe
    balance_left: Annotated[float, Meta(ge=-1, le=1)] = 0.0  # from the right edge to the left
    gains: dict[str, tuple[float, ...]] = field(default_factory=dict)  # in place of those shipped
