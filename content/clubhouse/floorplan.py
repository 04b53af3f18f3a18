"""The `floorplan` scene: walls from a text grid, and one walker with somewhere to go."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from touchline.engine.errors import InputError
from touchline.engine.formats.grid_map import OPEN_CELLS, GridMap, read_grid_map
from touchline.engine.scenes.scene import MAX_SECONDS

_OWN_MAP = Path(__file__).with_name("offices.map")
_ONLY_OPEN = f"open ground is one of {OPEN_CELLS}"
_UNSET = [-1, -1]
_SECONDS_A_CELL = 4.0  # the time limit: enough to walk over every cell several times
_WHOLE_VIEW = 40  # cells; the camera follows the walker over a larger map


def build(parameters: Mapping[str, Any]) -> dict[str, Any]:
    path = Path(parameters["map"]) if parameters["map"] else _OWN_MAP
    grid = read_grid_map(path)
    width, height, ends = grid.width, grid.height, grid.first_and_last_open()
    if not ends:
        raise InputError(f"{path}: every cell is a wall; {_ONLY_OPEN}")
    start = _centre(grid, path, "start", parameters["start"], ends[0])
    goal = _centre(grid, path, "goal", parameters["goal"], ends[1])
    open_cells = sum(row.count(".") for row in grid.rows)
    heading = math.atan2(goal[1] - start[1], goal[0] - start[0])
    floor = {"Spatial": {"x": width / 2, "y": height / 2}, "Look": {"size": [width, height, 0]}}
    entities = {
        "walker": {
            "components": {
                "Spatial": {"x": start[0], "y": start[1], "heading": heading},
                "Destination": {"point": goal},
            }
        },
        "goal": {"components": {"Spatial": {"x": goal[0], "y": goal[1]}}},
        "floor": {"components": floor},
        "walls": {"components": {"WallGrid": {"rows": list(grid.rows)}}},
    }
    corners = [[0, 0], [width, 0], [0, height], [width, height]]
    return {
        "bounds": [0, 0, width, height],
        "time_limit": min(60 + _SECONDS_A_CELL * open_cells, MAX_SECONDS),
        "warnings": list(grid.warnings),
        "entities": entities,
        "view": {"keep": corners if max(width, height) <= _WHOLE_VIEW else []},
    }


def _centre(
    grid: GridMap, path: Path, key: str, cell: list[int], default: tuple[int, int]
) -> list[float]:
    x, y = default if cell == _UNSET else cell
    if not (0 <= x < grid.width and 0 <= y < grid.height):
        raise InputError(
            f"--set {key}={x},{y}: that is outside {path}; "
            f"give a cell from 0,0 to {grid.width - 1},{grid.height - 1}"
        )
    if grid.rows[y][x] != ".":
        raise InputError(f"--set {key}={x},{y}: that cell of {path} is a wall; {_ONLY_OPEN}")
    return [x + 0.5, y + 0.5]
