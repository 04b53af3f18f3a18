"""Sketching solids, flat shaded."""

import numpy as np

from touchline.components.solid import Facets
from touchline.components.values import Point3
from touchline.systems.app.render.sketch import SUN, Material, Sketch

_SHADOW = (0.0, 0.05, 0.04, 0.3)
_SHADOW_HEIGHT = 3.0  # m; what is higher casts none


def sketch_facets(sketch: Sketch, facets: Facets, origin: Point3) -> None:
    if not len(facets.triangles):
        return
    corners = facets.triangles + np.array(origin, np.float32)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing = normals @ SUN / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    light = np.maximum(0.7 + 0.36 * facing, facets.colours[:, 3] * (1 + 0.08 * facing))
    rows = np.zeros((len(corners), 3, 8), np.float32)
    rows[:, :, :3] = corners
    rows[:, :, 5:] = (facets.colours[:, :3] * light[:, None])[:, None]
    sketch.surfaces.setdefault(Material("plain"), []).extend(
        map(tuple, rows.reshape(-1, 8).tolist())
    )

    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    if -0.1 < low[2] < _SHADOW_HEIGHT:
        middle = tuple((low[:2] + high[:2]) / 2)
        sketch.stroke([middle, middle], min(high[:2] - low[:2]) / 2, _SHADOW, blur=0.15)
