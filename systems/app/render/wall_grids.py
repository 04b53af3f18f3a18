"""Sketching the part of a `WallGrid` that a camera sees."""

import numpy as np

from touchline.components.building import WallGrid
from touchline.engine.navigation.wall_cells import Cells, sides_in, strips_in, tiles_near
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.palette import rgba
from touchline.systems.app.render.sketch import SUN, Material, Sketch

_HEIGHT = 0.9  # m; cut away, so that the camera sees in
_FARTHEST = 160.0  # m from the middle of the picture
_TRIANGLES = [0, 1, 2, 0, 2, 3]


def cells_in_view(camera: Camera) -> Cells:
    width, height = camera.size
    middle = complex(*camera.to_ground(width / 2, height / 2))
    corners = (complex(*camera.to_ground(x, y)) for x in (0, width) for y in (0, height))
    return tiles_near(middle, min(_FARTHEST, max(abs(corner - middle) for corner in corners)))


def sketch_wall_grid(sketch: Sketch, grid: WallGrid, cells: Cells) -> None:
    (starts, ends), (lefts, rights) = sides_in(grid, cells), strips_in(grid, cells)
    rim = complex(len(grid.rows[0]) + 2, len(grid.rows) + 2)
    outside = np.array([0, rim.real, rim, 1j * rim.imag]) - (1 + 1j)
    starts, ends = np.append(starts, outside), np.append(ends, np.roll(outside, -1))
    normals = -1j * (ends - starts) / np.abs(ends - starts)
    for corners, heights, facing in (
        ([starts, ends, ends, starts], [0, 0, 1, 1], normals.real * SUN[0] + normals.imag * SUN[1]),
        ([lefts, rights, rights + 1j, lefts + 1j], [1] * 4, np.full(len(lefts), SUN[2])),
    ):
        rows = np.zeros((len(facing), 4, 8))
        rows[..., 0], rows[..., 1] = np.real(corners).T, np.imag(corners).T
        rows[..., 2] = np.multiply(heights, _HEIGHT)
        rows[..., 5:] = np.outer(0.66 + 0.42 * facing, rgba(grid.colour)[:3])[:, None]
        plain = sketch.surfaces.setdefault(Material("plain"), [])
        plain += map(tuple, rows[:, _TRIANGLES].reshape(-1, 8).tolist())
