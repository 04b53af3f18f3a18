"""What is to be drawn, as rows for the GPU. Making one needs no OpenGL."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from touchline.components.values import Point, Point3
from touchline.systems.app.render.palette import Rgba

Row = tuple[float, ...]

SUN = np.array([-0.42, 0.45, 0.79])  # toward the light
SHADOWLESS = 0.99  # an opacity that looks solid, and casts no shadow
_EVEN_LIGHT = (0.1826, 0.0, 0.0)  # where on a turf the floodlight leaves its colour as it is
_QUAD = (0, 1, 2, 0, 2, 3)  # the corners of its two triangles
QUAD_OUTLINE = [_QUAD.index(corner) for corner in (0, 1, 2, 3, 0)]  # among its rows


@dataclass(frozen=True, slots=True)
class Material:
    kind: str  # "plain", "grass", "board" or "crowd"
    colour: str = "#ffffff"
    trim: str = "#ffffff"
    text: str = ""


@dataclass(slots=True)
class Sketch:
    grain: float = 0.0  # m to a pixel, where it will be seen: finer detail may be left out
    axes: NDArray[np.float64] = field(default_factory=lambda: np.eye(3))  # those of its `Camera`
    capsules: list[Row] = field(default_factory=list)  # start, radius, end, radius, rgba
    capsule_blocks: list[NDArray[np.float32]] = field(default_factory=list)  # the same, in bulk
    see_through: list[NDArray[np.float32]] = field(default_factory=list)  # drawn where hidden
    marks: list[Row] = field(default_factory=list)  # start, end, radius, blur, outline, rgba
    mark_blocks: list[NDArray[np.float32]] = field(default_factory=list)
    surfaces: dict[Material, list[Row]] = field(default_factory=dict)  # xyz, uv, rgb

    def bar(self, points: Sequence[Point3], radius: float, colour: Rgba) -> None:
        """Opaque bars cast shadows; translucent ones do not."""
        for start, end in itertools.pairwise(points):
            self.capsules.append((*start, radius, *end, radius, *colour))

    def stroke(self, points: Sequence[Point], radius: float, colour: Rgba, blur: float = 0) -> None:
        """A line painted on the ground."""
        for start, end in itertools.pairwise(points):
            self.marks.append((*start, *end, radius, blur, 0.0, *colour))

    def ring(self, centre: Point, radius: float, width: float, colour: Rgba) -> None:
        self.marks.append((*centre, *centre, radius, 0.0, width, *colour))

    def paint_ground(self, corners: Sequence[Point3], colour: str) -> None:
        """A flat patch that hides the turf and its lines, and lies under this sketch's marks."""
        self.quad(Material("grass", colour, colour), corners, [(0, 0)] * 4, [_EVEN_LIGHT] * 4)

    def quad(
        self,
        material: Material,
        corners: Sequence[Point3],
        uvs: Sequence[Point],
        tints: Sequence[Point3],
    ) -> None:
        rows = self.surfaces.setdefault(material, [])
        rows += [(*corners[i], *uvs[i], *tints[i]) for i in _QUAD]

    def capsule_rows(self) -> NDArray[np.float32]:
        loose = np.array(self.capsules, np.float32).reshape(-1, 12)
        return np.concatenate([loose, *self.capsule_blocks])

    def mark_rows(self) -> NDArray[np.float32]:
        loose = np.array(self.marks, np.float32).reshape(-1, 11)
        return np.concatenate([loose, *self.mark_blocks])


def shadows_of(capsules: NDArray[np.float32], darkness: float = 0.26) -> NDArray[np.float32]:
    """A soft mark where the sun throws each opaque capsule."""
    solid = capsules[capsules[:, 11] == 1]
    marks = np.zeros((len(solid), 11), np.float32)
    slant = SUN[:2] / SUN[2]
    marks[:, 0:2] = solid[:, 0:2] - solid[:, 2:3] * slant
    marks[:, 2:4] = solid[:, 4:6] - solid[:, 6:7] * slant
    marks[:, 4] = (solid[:, 3] + solid[:, 7]) / 2
    marks[:, 5] = 0.035
    marks[:, 7:] = 0.0, 0.05, 0.04, darkness
    return marks
