"""The field of `football_crowd`: rows of goals, each with a keeper, defenders and attackers."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from touchline.components.values import Point
from touchline.engine.errors import InputError

MIN_CHARACTERS, MAX_CHARACTERS = 3, 12_000
_LENGTH, _WIDTH = 24.0, 20.0  # m in front of each goal
_ROW = 28.0  # m from one line of goals to the next
_KEPT = 0.83  # of each row's width, that the camera frames
_ATTACK = 15.0  # s at most
_OBJECTS = {"keeper": "goalkeeper", "offence": "attacker", "defence": "defender"}
_STARTS = {  # ranges of x and y from the goal
    "keeper": ((-2.0, -1.0), (-1.0, 1.0)),
    "offence": ((-23.0, -14.0), (-7.0, 7.0)),
    "defence": ((-11.0, -7.0), (-5.0, 5.0)),
}
_SQUAD = ("keeper", *("offence", "defence", "offence", "defence", "offence") * 2)  # of a full goal

Table = dict[str, Any]


def lay_out(parameters: Mapping[str, Any]) -> Table:
    characters = parameters["characters"]
    if not MIN_CHARACTERS <= characters <= MAX_CHARACTERS:
        raise InputError(
            f"--set characters={characters}: give from {MIN_CHARACTERS} to {MAX_CHARACTERS}"
        )
    goals = math.ceil(characters / len(_SQUAD))
    rows = max(1, round(math.sqrt(goals / 2)))
    columns = math.ceil(goals / rows)
    origins = [
        (-_ROW * row, _WIDTH * ((min(columns, goals - row * columns) - 1) / 2 - column))
        for row, column in (divmod(goal, columns) for goal in range(goals))
    ]
    entities: Table = {}
    numbers: Counter[str] = Counter()
    for goal, origin in enumerate(origins):
        for role in _SQUAD[: len(range(goal, characters, goals))]:
            numbers[role] += 1
            entities |= _character(role, numbers[role], origin)
    # With the balls after all the players, each system's rows are a slice of the columns.
    entities = dict(sorted(entities.items(), key=lambda each: each[0].startswith("ball")))
    for goal, (x, y) in enumerate(origins, 1):
        at = {"Spatial": {"x": x, "y": y}}
        entities[f"goal_{goal}"] = {"is_a": ["goal", "goalmouth"], "components": at}
    back, side = origins[-1][0] - _LENGTH, _WIDTH * columns / 2
    # The camera leaves a margin round these, in which the rest of the field fits: it holds still.
    widths = {x: _KEPT * (_WIDTH / 2 - y) for x, y in origins}  # by row, from its last goal
    keep = [
        [x + along, way * width]
        for x, width in widths.items()
        for along in (1.5, 1 - _LENGTH)
        for way in (1, -1)
    ]
    return {"entities": entities | _ground(back, side, rows), "view": {"keep": keep}}


def _character(role: str, number: int, origin: Point) -> Table:
    x, y = (
        [offset + end for end in ends] for offset, ends in zip(origin, _STARTS[role], strict=True)
    )
    balls = [f"ball_{number}"] if role == "offence" else []
    components: Table = {"Scatter": {"x": x, "y": y}, "Percept": {"origin": origin, "owns": balls}}
    if balls:
        components["Striker"] = {"restarts_within": _ATTACK}
    return {
        f"{role}_{number}": {"is_a": _OBJECTS[role], "kinds": [role], "components": components},
        **{ball: {"is_a": "football", "kinds": ["ball"]} for ball in balls},
    }


def _ground(back: float, side: float, rows: int) -> Table:
    """The stadium of `football`, stretched round a field from x = `back` to 0 and y = ±`side`."""

    def line(*points: Point) -> Table:
        look = {"shape": "line", "points": [(*point, 0) for point in points]}
        return {"components": {"Spatial": {}, "Look": look}}

    def stretched(*points: tuple[float, float, float]) -> Table:
        return {"components": {"Look": {"points": points}}}

    rear, near, far = back - 3, side + 2.5, side + 15.5
    fence = [(3.5, near), (rear, near), (rear, -near), (3.5, -near), (3.5, near)]
    sides = {"end": (fence[0], fence[3]), "left": (fence[1], fence[0]), "right": fence[3:1:-1]}
    stadium = {
        f"{name}_boards": stretched((*a, 0), (*b, 0), (*b, 0.9), (*a, 0.9))
        for name, (a, b) in sides.items()
    }
    rear, near = rear - 200, near + 1  # so that no window shows where the stands end
    stadium |= {
        "fence": {"components": {"Obstacle": {"points": fence}}},
        "end_stand": stretched((4.5, near, 0), (4.5, -near, 0), (16.5, -far, 8), (16.5, far, 8)),
        "left_stand": stretched((rear, near, 0), (4.5, near, 0), (16.5, far, 8), (rear, far, 8)),
        "right_stand": stretched(
            (4.5, -near, 0), (rear, -near, 0), (rear, -far, 8), (16.5, -far, 8)
        ),
    }
    length = _LENGTH - 1.6 * back  # from under the end stand to well behind the field
    turf = {"Spatial": {"x": 16 - length / 2}, "Look": {"size": [length, 2 * far, 2]}}
    return {
        "turf": {"is_a": "turf", "components": turf},
        "stadium": {"is_a": "stadium", "parts": stadium},
        "touchlines": line((0, side), (back, side), (back, -side), (0, -side)),
        **{f"goal_line_{n + 1}": line((-_ROW * n, side), (-_ROW * n, -side)) for n in range(rows)},
    }
