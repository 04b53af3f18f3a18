"""Orders are to things what intents are to actors: the log keeps them, and replays obey them."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Number

T = TypeVar("T")
_Point3 = tuple[Number, Number, Number]

ORDERS, ORDERED_POSES, SAID = "orders", "stagecraft", "said"
"""Topics in a log row's notes. The last holds the commands that were accepted in that tick."""


class _Order(Struct, frozen=True, array_like=True, tag=str.lower):
    name: str  # of an entity


class Move(_Order, frozen=True):
    by: _Point3  # m, in the world's axes


class Turn(_Order, frozen=True):
    by: _Point3  # rad about its own axes, as far as its joint allows


class Scale(_Order, frozen=True):
    to: _Point3


class Carry(_Order, frozen=True):
    holder: str
    offset: _Point3  # from the ground below the holder, in the holder's axes


class Release(_Order, frozen=True):
    velocity: tuple[Number, Number] = (0.0, 0.0)


class PlayClip(_Order, frozen=True, tag="play"):
    clip: str  # held until the next; empty for none


class TouchThing(_Order, frozen=True, tag="touch"):
    """For this tick only."""

    limb: str
    point: _Point3


class Signal(_Order, frozen=True):
    event: str


class Finish(_Order, frozen=True):
    outcome: str


Order = Move | Turn | Scale | Carry | Release | PlayClip | TouchThing | Signal | Finish


class Poses(Struct, omit_defaults=True):
    """All that a picture of one tick needs, so that a replay can be wound anywhere."""

    clips: dict[str, str] = {}
    holding: dict[str, str] = {}  # by holder
    touches: list[TouchThing] = []


def read_note(notes: dict[str, Any], topic: str, kind: Any, default: T) -> T:
    """A note, whether this match made it or it comes from a log."""
    if topic not in notes:
        return default
    try:
        note: T = msgspec.convert(msgspec.to_builtins(notes[topic]), kind)
    except msgspec.ValidationError as error:
        raise InputError(f"the log's {topic} are damaged ({error}); record it again") from error
    return note
