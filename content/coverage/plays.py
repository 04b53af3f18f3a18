"""A play: the route that each player runs. Metres from the ball, with the offence attacking +x."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from touchline.components.values import NonNegative, Point
from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing
from touchline.engine.models.arrays import Floats
from touchline.engine.scenes.toml_file import read_table
from touchline.engine.scenes.validation import build
from touchline.engine.schedule import TICK, to_ticks

MAX_SECONDS = 10.0
MAX_POINTS = 1000
_FARTHEST = 200.0  # m
_STEP = 0.1  # m between the points at which a runner's pace is worked out
_ROUNDING = 13  # steps over which a corner is cut
_THRUST, _BRAKING, _GRIP = 6.0, 9.0, 11.0  # m/s²
_STRETCH, _PACE = 0.12, 0.08  # shares by which a variation changes a route's depth and speed


@dataclass(frozen=True, slots=True)
class Route:
    """One point is only a place to line up."""

    points: tuple[Point, ...]
    speed: Annotated[float, Meta(ge=0.5, le=12)] = 8.0  # m/s at full pace
    rate: Annotated[float, Meta(ge=1, le=1000)] | None = None  # Hz, if the points are samples
    jitter: tuple[NonNegative, NonNegative] = (0.0, 0.0)  # m either way that a variation moves it

    def __post_init__(self) -> None:
        if not 0 < len(self.points) <= MAX_POINTS or np.abs(self.points).max() > _FARTHEST:
            raise ValueError(f"give 1 to {MAX_POINTS} `points`, within {_FARTHEST:g} m of the ball")

    def moved(self, x: float, y: float) -> "Route":
        return replace(self, points=tuple((px + x, py + y) for px, py in self.points))

    def timetable(self) -> tuple[Floats, Floats]:
        """Times, and the places reached at them."""
        points = np.array(self.points)
        if self.rate is not None:
            return np.arange(len(points)) / self.rate, points
        along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
        if along[-1] < 3 * _STEP:
            return np.zeros(1), points[:1]
        marks = np.linspace(0, along[-1], round(along[-1] / _STEP) + 1)
        places = np.column_stack([_rounded(np.interp(marks, along, axis)) for axis in points.T])
        return _run_along(places, self.speed), places

    def path(self, seconds: float) -> Floats:
        """x, y, vx and vy at each tick."""
        times, places = self.timetable()
        ticks = np.arange(to_ticks(seconds) + 2) * TICK
        at = np.column_stack([np.interp(ticks, times, axis) for axis in places.T])
        return np.hstack([at[:-1], np.diff(at, axis=0) / TICK])


@dataclass(frozen=True, slots=True)
class Play:
    routes: dict[str, Route]  # by actor
    source: Literal["synthetic", "drawn", "tracked"] = "drawn"
    about: str = ""
    seconds: Annotated[float, Meta(ge=0.1, le=MAX_SECONDS)] = 3.0  # until the throw
    target: str = "receiver"  # to whom it is thrown
    slide: NonNegative = 0.0  # m either way that a variation moves everyone across the field
    mirror: bool = False  # a variation may run it on the other side

    def __post_init__(self) -> None:
        if self.target not in self.routes:
            raise ValueError(f"the target '{self.target}' has no route; add one under `routes`")

    def varied(self, random: Random) -> "Play":
        """Another running of a synthetic play. Others are run as they stand."""
        if self.source != "synthetic":
            return self
        side = random.choice((1, -1)) if self.mirror else 1
        slide = random.uniform(-self.slide, self.slide)
        routes = {}
        for name, route in self.routes.items():
            x, y = (random.uniform(-most, most) for most in route.jitter)
            stretch, start = 1 + random.uniform(-_STRETCH, _STRETCH), route.points[0][0]
            points = tuple(
                (start + (px - start) * stretch + x, (py + y + slide) * side)
                for px, py in route.points
            )
            routes[name] = Route(points, route.speed * (1 + random.uniform(-_PACE, _PACE)))
        return replace(self, routes=routes)


def read_play(path: Path) -> tuple[str, Play]:
    """The one `[play.NAME]` of a file."""
    plays = read_table(path).table("play")
    if len(plays) != 1:
        raise InputError(f"{path}: there are {len(plays)} plays here; give one [play.NAME] table")
    (name,) = plays
    return name, build(Play, plays.table(name))


def write_play(path: Path, routes: Mapping[str, Route], seconds: float, target: str) -> None:
    """A drawn play, named after its file."""
    lines = [f"[play.{_quoted(path.stem)}]", f"seconds = {seconds:.2f}"]
    lines.append(f"target = {_quoted(target)}")
    for name, route in routes.items():
        points = ", ".join(f"[{x:.2f}, {y:.2f}]" for x, y in route.points)
        pace = f"speed = {route.speed:.2f}" if route.rate is None else f"rate = {route.rate}"
        lines.append(f"routes.{_quoted(name)} = {{ {pace}, points = [{points}] }}")
    with replacing(path) as temporary:
        temporary.write_text("\n".join(lines) + "\n", "utf-8")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # TOML refuses JSON's surrogate pairs


def _rounded(values: Floats) -> Floats:
    """A moving mean. Logs hold its bits, and `np.convolve`'s depend on the processor."""
    padded = np.pad(values, _ROUNDING // 2, "reflect", reflect_type="odd")
    means = np.zeros(len(values))
    for start in range(_ROUNDING):
        means = _multiply_add(padded[start : start + len(values)], 1 / _ROUNDING, means)
    return means


def _multiply_add(values: Floats, factor: float, addend: Floats) -> Floats:
    """With both rounding errors added back, to agree with logs from processors that fuse them."""
    (a, b), (c, d) = _halves(values), _halves(np.array(factor))
    product = values * factor
    total = product + addend
    added = total - product
    lost_in_sum = (product - (total - added)) + (addend - added)
    return total + (lost_in_sum + (a * c - product + a * d + b * c + b * d))


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Dekker's split into two parts of 26 bits, whose products are exact."""
    scaled = values * (2**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _run_along(places: Floats, top_speed: float) -> Floats:
    """When a runner reaches each place, if he starts and ends at rest and slows for each cut."""
    steps = np.diff(places, axis=0)
    lengths = np.maximum(np.linalg.norm(steps, axis=1), 1e-6)
    headings = [math.atan2(y, x) for x, y in steps.tolist()]  # numpy's differs with AVX-512
    turns = np.abs(np.diff(np.unwrap(headings)))
    cornering = _GRIP * lengths[1:] / np.maximum(turns, 1e-9)
    squares = np.concatenate([[0], np.clip(cornering, 0.25, top_speed**2), [0]])
    along = np.concatenate([[0], lengths.cumsum()])
    # v² can rise or fall by only 2·a·s over a distance s.
    squares = np.minimum.accumulate(squares - 2 * _THRUST * along) + 2 * _THRUST * along
    braking = 2 * _BRAKING * along
    squares = np.minimum.accumulate((squares + braking)[::-1])[::-1] - braking
    speeds = np.sqrt(np.maximum(squares, 1e-4))
    return np.concatenate([[0], (2 * lengths / (speeds[:-1] + speeds[1:])).cumsum()])
