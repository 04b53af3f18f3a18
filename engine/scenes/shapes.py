"""The geometry of solids: their triangles, and what is derived from them."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from touchline.components.solid import Solid
from touchline.components.values import Point3
from touchline.engine.formats.mesh import read_mesh
from touchline.engine.formats.paths import named_in
from touchline.engine.scenes.tables import Table

Array = NDArray[np.float64]

AXES: dict[str, Point3] = {
    "front": (1, 0, 0),
    "back": (-1, 0, 0),
    "left": (0, 1, 0),
    "right": (0, -1, 0),
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
}
_SIDES = 16
_LATITUDES = [math.pi * (ring / 10 - 0.5) for ring in range(11)]
_PROFILES = {  # radius and height, from the bottom up, within a unit cube
    "cylinder": [(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.0, 0.5)],
    "cone": [(0.0, -0.5), (0.5, -0.5), (0.0, 0.5)],
    "ellipsoid": [(math.cos(angle) / 2, math.sin(angle) / 2) for angle in _LATITUDES],
    "box": [(0.0, -0.5), (0.5**0.5, -0.5), (0.5**0.5, 0.5), (0.0, 0.5)],
}


@dataclass(frozen=True, slots=True)
class Extent:
    """An object's centroid and bounding box, in its own frame."""

    centroid: Array
    low: Array
    high: Array

    def toward(self, direction: str) -> Array:
        """One of the six direction vectors: from the centroid to that face of the box."""
        axis = np.array(AXES[direction], float)
        face = self.high if axis.sum() > 0 else self.low
        return np.asarray(np.abs(axis) * (face - self.centroid))


def extent_of(triangles: Array) -> Extent:
    """The centroid is that of the volume, or of the box if the surface encloses none."""
    corners = triangles.reshape(-1, 3) if len(triangles) else np.zeros((1, 3))
    low, high = corners.min(axis=0), corners.max(axis=0)
    volumes = np.linalg.det(triangles)  # of the tetrahedra to the origin, six times over
    if abs(volumes.sum()) < 1e-9:
        return Extent((low + high) / 2, low, high)
    return Extent(
        np.clip(volumes @ triangles.sum(axis=1) / (4 * volumes.sum()), low, high), low, high
    )


def triangles_of(solid: Solid) -> Array:
    """Shaped (n, 3, 3), in the solid's own frame, anticlockwise from outside."""
    if solid.shape == "none":
        return np.zeros((0, 3, 3))
    if solid.shape == "mesh":
        fans = [(f[0], b, c) for f in solid.faces for b, c in itertools.pairwise(f[1:])]
        unit = np.array(solid.vertices, float)[np.array(fans)]
    else:
        unit = _turned(_PROFILES[solid.shape], solid.shape == "box")
    return np.asarray(unit * solid.size + solid.centre)


def encloses(solid: Solid, triangles: Array, points: Array) -> bool:
    """Whether any point, in the solid's own frame, is within it. A mesh counts as its box."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    x, y, z = ((2 * points - low - high) / np.maximum(high - low, 1e-9)).T
    radii = {"ellipsoid": np.sqrt(np.abs(1 - z * z)), "cylinder": 1.0, "cone": (1 - z) / 2}
    within = np.hypot(x, y) <= radii.get(solid.shape, 2.0)
    return bool((within & (np.abs([x, y, z]).max(axis=0) <= 1)).any())


def rotation(roll: float, pitch: float, yaw: float) -> Array:
    """About x, then y, then z."""
    (cx, sx), (cy, sy), (cz, sz) = ((math.cos(a), math.sin(a)) for a in (roll, pitch, yaw))
    return np.array(
        [
            [cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx],
            [sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx],
            [-sy, cy * sx, cy * cx],
        ]
    )


def angles_of(matrix: Array) -> Point3:
    """The roll, pitch and yaw that `rotation` turns back into this matrix."""
    level = math.hypot(matrix[0, 0], matrix[1, 0])
    pitch = math.atan2(-matrix[2, 0], level)
    if level < 1e-9:  # straight up or down, where roll and yaw are the same turn
        return 0.0, pitch, math.atan2(-matrix[0, 1], matrix[1, 1])
    return math.atan2(matrix[2, 1], matrix[2, 2]), pitch, math.atan2(matrix[1, 0], matrix[0, 0])


def embed_mesh(solid: Table) -> None:
    """Read a `Solid`'s file into its table."""
    if isinstance(name := solid.get("file"), str) and name:
        vertices, faces = read_mesh(named_in(Path(solid.place_of("file").file).parent, name))
        solid.update(shape="mesh", vertices=[list(vertex) for vertex in vertices], faces=faces)


def _turned(profile: Sequence[tuple[float, float]], square: bool) -> Array:
    """The surface that a profile sweeps round the z axis."""
    turns = np.linspace(0, math.tau, 5 if square else _SIDES + 1) + square * math.pi / 4
    rings = np.array([[(r * math.cos(t), r * math.sin(t), z) for t in turns] for r, z in profile])
    a, b, c, d = rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]
    triangles = np.concatenate([np.stack(corners, 2) for corners in ((a, b, c), (a, c, d))])
    triangles = triangles.reshape(-1, 3, 3)
    sides = triangles[:, 1:] - triangles[:, :1]
    return np.asarray(triangles[np.abs(np.cross(sides[:, 0], sides[:, 1])).max(axis=1) > 1e-9])
