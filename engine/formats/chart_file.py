"""A navigator's map as JSON. `docs/navigation.md` describes the file."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from touchline.engine.errors import InputError
from touchline.engine.formats.files import read_text, replacing
from touchline.engine.navigation.ground import MAX_EXTENT, SPACING, WALLED, Ground
from touchline.engine.navigation.places import Chart, Place

CHART_VERSION = 1
_SYMBOLS = "?.#"  # unknown, open, walled
_MOST_POINTS = round(2 * MAX_EXTENT / SPACING)  # each way

_Coordinate = Annotated[float, Meta(ge=-MAX_EXTENT, le=MAX_EXTENT)]
_Point = tuple[_Coordinate, _Coordinate]


class _Stamp(Struct):
    format: Literal["touchline-map"]
    version: int


class _Place(Struct, omit_defaults=True):
    name: str
    centre: _Point
    size: _Point = (0.0, 0.0)
    heading: float = 0.0


class _Passage(Struct):
    joins: tuple[str, str]
    centre: _Point
    width: float


class _File(_Stamp):
    found: int
    places: list[_Place]
    passages: list[_Passage]  # for people and other programs; they are worked out again on loading
    origin: _Point
    ground: Annotated[list[str], Meta(min_length=1, max_length=_MOST_POINTS)]


def write_chart(path: Path, chart: Chart) -> None:
    check_replaceable(path)
    symbols = np.array(list(_SYMBOLS))[chart.ground.states]
    stored = _File(
        "touchline-map",
        CHART_VERSION,
        chart.found,
        [_Place(p.name, _pair(p.centre), _pair(p.size), p.heading) for p in chart.places],
        [_Passage(way.joins, _pair(way.centre), way.width) for way in chart.passages],
        _pair(chart.ground.origin),
        ["".join(row) for row in symbols],
    )
    with replacing(path) as temporary:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n")


def check_replaceable(path: Path) -> None:
    """A map may replace an earlier map, but no other file."""
    if path.exists():
        try:
            msgspec.json.decode(read_text(path), type=_Stamp)
        except msgspec.DecodeError as error:
            raise InputError(
                f"{path}: this is not a saved map, so it will not be replaced; choose another name"
            ) from error


def read_chart(path: Path) -> Chart:
    text = read_text(path)
    try:
        if (version := msgspec.json.decode(text, type=_Stamp).version) > CHART_VERSION:
            raise InputError(f"{path}: this map is of version {version}; upgrade Touchline")
        stored = msgspec.json.decode(text, type=_File)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}; give a map that Touchline saved") from error
    width = len(stored.ground[0])
    for number, row in enumerate(stored.ground):
        if len(row) != width or not 0 < width <= _MOST_POINTS or set(row) - set(_SYMBOLS):
            raise InputError(
                f"{path}, at ground[{number}]: make each row as long as the first, "
                f"from 1 to {_MOST_POINTS} of the symbols {_SYMBOLS}"
            )
    states = np.array([[_SYMBOLS.index(s) for s in row] for row in stored.ground], np.uint8)
    ground = Ground(complex(*stored.origin), states, int((states == WALLED).any()))
    places = [Place(p.name, complex(*p.centre), complex(*p.size), p.heading) for p in stored.places]
    for place in places:
        ground.cover(place.centre, place.centre)
    chart = Chart(ground, places, found=stored.found)
    chart.revise()
    return chart


def _pair(point: complex) -> tuple[float, float]:
    return round(point.real, 3), round(point.imag, 3)
