"""Controller gains, scheduled by speed, and the content files that hold them."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import get_args

from touchline.engine.dynamics.rig import UnsoundError, clamp
from touchline.engine.errors import suggest

Schedule = Mapping[str, Sequence[float]]
"""Each gain's values, at speeds spread evenly from 0 to `TOP_SPEED`. One value is a constant."""

Ranges = Mapping[str, tuple[float, float]]
"""The least and the most that each gain may be."""

TOP_SPEED = 4.0  # m/s
BACKWARD = "backward_"  # starts the name of a gain that counts only at speeds below 0


def ranges_of(gains: type) -> dict[str, tuple[float, float]]:
    """Of a dataclass whose fields are each `Annotated[float, least, most]`."""
    return {name: get_args(kind)[1:] for name, kind in gains.__annotations__.items()}


@functools.cache
def shipped(kind: str) -> Schedule:
    text = (files("touchline.engine.dynamics") / "tuned" / f"{kind}.toml").read_text("utf-8")
    gains: Schedule = tomllib.loads(text)["object"][f"tuned_{kind}"]["components"]["Biped"]["gains"]
    return gains


def as_content(kind: str, schedule: Schedule, comment: str) -> str:
    """An object that a character can inherit its gains from."""
    rows = (f"{name} = {[float(f'{v:.4g}') for v in values]}" for name, values in schedule.items())
    header = f"[object.tuned_{kind}.components.Biped.gains]"
    return "\n".join([f"# {comment}", header, *rows, ""])


def check(schedule: Schedule, ranges: Ranges) -> None:
    for name, values in schedule.items():
        if name not in ranges:
            raise UnsoundError(f"it has no gain '{name}'; {suggest(name, ranges)}")
        least, most = ranges[name]
        if not values or not all(least <= value <= most for value in values):
            raise UnsoundError(
                f"its gain '{name}' is {list(values)}; give values from {least} to {most}"
            )


def at_speed(schedule: Schedule, speed: float) -> dict[str, float]:
    share = clamp(speed / TOP_SPEED, 0.0, 1.0)
    gains = {}
    for name, values in schedule.items():
        place = share * (len(values) - 1)
        below = int(place)
        above = min(below + 1, len(values) - 1)
        gains[name] = values[below] + (values[above] - values[below]) * (place - below)
    return gains
