"""The `floorplan` scene: walls from a text grid, and one walker with somewhere to go."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from touchline.engine.errors import InputError
from touchline.engine.formats.grid_map import OPEN_CELLS, Block, GridMap, read_grid_map
from touchline.engine.scenes.scene import MAX_ENTITIES

_OWN_MAP = Path(__file__).with_name("offices.map")
_UNSET = [-1, -1]
_SECONDS_A_CELL = 4.0  # the time limit: enough to walk over every cell several times
_WHOLE_VIEW = 40  # cells; the camera follows the walker over a larger map
_WALL_DRAWN = 0.9  # m; cut away, so that the camera sees in


def build(parameters: Mapping[str, Any]) -> dict[str, Any]:
    path = Path(parameters["map"]) if parameters["map"] else _OWN_MAP
    grid = read_grid_map(path)
    width, height, cells = grid.width, grid.height, grid.open_cells()
    if not cells:
        raise InputError(f"{path}: every cell is a wall; open some with '.'")
    start = _centre(grid, path, "start", parameters["start"], cells[0])
    goal = _centre(grid, path, "goal", parameters["goal"], cells[-1])
    rim = [
        (-1, -1, width + 2, 1),
        (-1, height, width + 2, 1),
        (-1, 0, 1, height),
        (width, 0, 1, height),
    ]
    blocks = [*grid.blocks(), *rim]
    if len(blocks) > MAX_ENTITIES - 10:
        raise InputError(f"{path}: its walls make over {MAX_ENTITIES} blocks; use a simpler map")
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
        **{f"wall_{number}": _wall(block) for number, block in enumerate(blocks, 1)},
    }
    corners = [[0, 0], [width, 0], [0, height], [width, height]]
    return {
        "bounds": [0, 0, width, height],
        "time_limit": 60 + _SECONDS_A_CELL * len(cells),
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
    if grid.rows[y][x] not in OPEN_CELLS:
        raise InputError(f"--set {key}={x},{y}: that cell of {path} is a wall; give an open one")
    return [x + 0.5, y + 0.5]


def _wall(block: Block) -> dict[str, Any]:
    x, y, width, height = block
    a, b = width / 2, height / 2
    return {
        "is_a": "block",
        "components": {
            "Spatial": {"x": x + a, "y": y + b},
            "Obstacle": {"points": [[-a, -b], [a, -b], [a, b], [-a, b], [-a, -b]]},
            "Look": {"size": [width, height, _WALL_DRAWN]},
        },
    }
