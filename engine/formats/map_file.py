"""A navigator's map as JSON. `docs/navigation.md` describes the file."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from touchline.engine.errors import InputError
from touchline.engine.formats.documents import decode, decode_versioned
from touchline.engine.formats.files import MB, replacing
from touchline.engine.formats.text import read_text
from touchline.engine.navigation.ground import MAX_EXTENT, MOST_POINTS, WALLED, Ground
from touchline.engine.navigation.places import Place, PlaceGraph

MAP_VERSION = 1
MAX_BYTES = 64 * MB
MAX_PLACES = 500_000
_SYMBOLS = "?.#"  # unknown, open, walled
_STATES = bytes.maketrans(_SYMBOLS.encode(), bytes(range(len(_SYMBOLS))))
_WRITTEN = bytes.maketrans(bytes(range(len(_SYMBOLS))), _SYMBOLS.encode())

_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Length = Annotated[float, Meta(ge=-MAX_EXTENT, le=MAX_EXTENT)]
_Point = tuple[_Coordinate, _Coordinate]


class _Stamp(Struct):
    format: Literal["touchline-map"]
    version: int


class _StoredPlace(Struct, omit_defaults=True):
    name: str
    centre: _Point
    size: tuple[_Length, _Length] = (0.0, 0.0)
    heading: float = 0.0


class _StoredPassage(Struct):
    joins: tuple[str, str]
    centre: _Point
    width: float


class _File(_Stamp):
    found: Annotated[int, Meta(ge=0, le=10**9)]
    places: Annotated[list[_StoredPlace], Meta(max_length=MAX_PLACES)]
    passages: list[_StoredPassage]  # for other readers; they are worked out again on loading
    origin: _Point
    ground: Annotated[list[str], Meta(min_length=1, max_length=MOST_POINTS)]


def write_graph(path: Path, graph: PlaceGraph) -> None:
    check_replaceable(path)
    stored = _File(
        "touchline-map",
        MAP_VERSION,
        graph.found,
        [_StoredPlace(p.name, _pair(p.centre), _pair(p.size), p.heading) for p in graph.places],
        [_StoredPassage(way.joins, _pair(way.centre), way.width) for way in graph.passages],
        _pair(graph.ground.origin),
        [row.tobytes().translate(_WRITTEN).decode() for row in graph.ground.states],
    )
    with replacing(path) as temporary:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n")


def check_replaceable(path: Path) -> None:
    """A map may replace an earlier map, but no other file."""
    if path.exists():
        try:
            decode(read_text(path, MAX_BYTES), _Stamp)
        except (InputError, ValueError) as error:
            raise InputError(
                f"{path}: this is not a saved map, so it will not be replaced; choose another name"
            ) from error


def read_graph(path: Path) -> PlaceGraph:
    try:
        stored = decode_versioned(read_text(path, MAX_BYTES), _File, MAP_VERSION, path, "map")
    except ValueError as error:
        raise InputError(f"{path}: {error}; give a map that Touchline saved") from error
    width = len(stored.ground[0])
    for number, row in enumerate(stored.ground):
        if len(row) != width or not 0 < width <= MOST_POINTS or row.strip(_SYMBOLS):
            raise InputError(
                f"{path}, at ground[{number}]: make each row as long as the first, "
                f"from 1 to {MOST_POINTS} of the symbols {_SYMBOLS}"
            )
    states = np.array([bytearray(row, "ascii").translate(_STATES) for row in stored.ground])
    ground = Ground(complex(*stored.origin), states, int((states == WALLED).any()))
    places = [Place(p.name, complex(*p.centre), complex(*p.size), p.heading) for p in stored.places]
    try:
        for place in places:
            ground.cover(place.centre, place.centre)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    graph = PlaceGraph(ground, places, found=stored.found)
    graph.revise()
    return graph


def _pair(point: complex) -> tuple[float, float]:
    return round(point.real, 3), round(point.imag, 3)
