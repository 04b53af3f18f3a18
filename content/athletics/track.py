"""A straight running track, which is too long and too regular to list by hand."""

from collections.abc import Mapping
from typing import Any

from touchline.components.values import Point3

_START, _END = -200, 3000  # m
_LANE, _LANES = 1.22, 5  # m, and how many
_EDGE = _LANE * _LANES / 2
_FENCE = 7.0  # m from the runner's lane


def lay_track(parameters: Mapping[str, Any]) -> dict[str, Any]:
    lines = [(x, _LANE * lane - _EDGE, 0.0) for lane in range(_LANES + 1) for x in (_START, _END)]
    marks = [(x, y, 0.0) for x in range(_START, _END, 10) for y in (-_EDGE, _EDGE)]
    length = 3 * (_END - _START)  # grass darkens toward its edges
    looks = {
        "infield": {
            "shape": "grass",
            "colour": "#3f9a45",
            "trim": "#358a3d",
            "size": [length, 400, 2],
        },
        "track": {
            "shape": "line",
            "colour": "#b4523c",
            "radius": _EDGE + 0.3,
            "points": _along(0, 0),
        },
        "lanes": {"shape": "dashes", "radius": 0.025, "points": lines},
        "marks": {"shape": "dashes", "radius": 0.04, "points": marks},
        "boards": {
            "shape": "board",
            "colour": "#14264d",
            "trim": "#ffffff",
            "text": "TOUCHLINE",
            "points": _along(_FENCE, 0) + _along(_FENCE, 0.9)[::-1],
        },
    }
    entities = {name: {"components": {"Spatial": {}, "Look": look}} for name, look in looks.items()}
    return {"entities": entities}


def _along(y: float, z: float) -> list[Point3]:
    return [(_START, y, z), (_END, y, z)]
