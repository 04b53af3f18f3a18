"""The paint on an American-football field, which is too regular to list by hand."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from touchline.components.values import Point
from touchline.content.coverage.tracking.tables import FIELD, YARD

_SIDELINE = FIELD[1] * YARD / 2  # m from the middle
_HASHES = (2.82, _SIDELINE - 0.75)  # m from the middle to the inner end of each row
_HASH_LENGTH = 0.6  # m
_NUMERAL_FOOT = _SIDELINE - 12 * YARD
_NUMERAL_SIZE = (1.0, 1.8)  # m
_PAINT = "#dcebdc"

# Each is one stroke through a grid of 0 to 8 each way, with x and then y for every point.
_DIGITS = {
    "0": "20 01 07 28 68 87 81 60 20",
    "1": "26 58 50",
    "2": "07 28 68 87 85 02 00 80",
    "3": "08 88 35 65 84 81 60 20 01",
    "4": "60 68 02 82",
    "5": "88 08 05 65 84 81 60 20 01",
}


def gridiron(scrimmage: float) -> dict[str, Any]:
    """The entities of a field whose line of scrimmage, `scrimmage` m past midfield, is x = 0."""
    paint = {"yard_lines": _dashes(_yard_lines(), 0.05), "numerals": _dashes(_numerals(), 0.13)}
    return {
        "field": {"is_a": "gridiron", "components": {"Spatial": {"x": -scrimmage}}, "parts": paint},
        "line_of_scrimmage": {"is_a": "line_of_scrimmage"},
        "line_to_gain": {"is_a": "line_to_gain"},
    }


def _dashes(ends: Iterator[Point], radius: float) -> dict[str, Any]:
    points = [(round(x, 2), round(y, 2), 0) for x, y in ends]
    look = {"shape": "dashes", "colour": _PAINT, "radius": radius, "points": points}
    return {"components": {"Look": look}}


def _yard_lines() -> Iterator[Point]:
    for yards in range(-50, 51):
        x = yards * YARD
        if yards % 5 == 0:
            yield from ((x, -_SIDELINE), (x, _SIDELINE))
            continue
        for inner in _HASHES:
            for side in (1, -1):
                yield from ((x, side * inner), (x, side * (inner + _HASH_LENGTH)))


def _numerals() -> Iterator[Point]:
    """They straddle their line, and are read from the nearer sideline."""
    width, height = _NUMERAL_SIZE
    for yards in range(-40, 41, 10):
        for left, digit in zip((-0.45 - width, 0.45), str(50 - abs(yards)), strict=True):
            points = [(int(u) / 8, int(v) / 8) for u, v in map(tuple, _DIGITS[digit].split())]
            for stroke in pairwise(points):
                for way in (1, -1):
                    for u, v in stroke:
                        yield (
                            yards * YARD + way * (left + u * width),
                            way * (v * height - _NUMERAL_FOOT),
                        )
