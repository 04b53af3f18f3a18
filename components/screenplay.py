"""What makes a scene one that can be directed."""

from dataclasses import dataclass


@dataclass(slots=True)
class Screenplay:
    """Commands in English. Each is given when the one before it has been carried out."""

    commands: tuple[str, ...] = ()
    ends: bool = True  # the match is then over, as `done`; or as `failed`, if one cannot be
