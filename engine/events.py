"""Things that happen during a tick."""

from msgspec import Struct


class Event(Struct, frozen=True, omit_defaults=True):
    """Kept in order until the next tick, and stored in the log as it is."""

    name: str
    actor: str = ""
    other: str = ""
    strength: float = 0.0  # for a contact, the closing speed in m/s


class Events(list[Event]):
    """The resource that holds those of the latest tick."""
