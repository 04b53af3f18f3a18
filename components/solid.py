"""Objects that are built of primitive shapes and meshes, joined at pivots."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from touchline.components.values import Colour, NonNegative, Point3, Positive

Limit = tuple[float, float]


@dataclass(slots=True)
class Solid:
    """A shape in its entity's own frame: x is its front, y its left and z its top."""

    shape: Literal["box", "ellipsoid", "cylinder", "cone", "mesh", "none"] = "none"
    size: tuple[Positive, Positive, Positive] = (1.0, 1.0, 1.0)  # of a mesh, a factor
    centre: Point3 = (0.0, 0.0, 0.0)
    scale: NonNegative = 1.0  # at the start, of it and its parts; at 0 they are hidden
    colour: Colour = "#c8ccd4"
    glows: bool = False
    file: str = ""  # a Wavefront OBJ beside the content file, which fills the next two
    vertices: tuple[Point3, ...] = ()
    faces: tuple[tuple[int, ...], ...] = ()  # vertices from 0, anticlockwise seen from outside

    def __post_init__(self) -> None:
        if self.shape == "mesh" and not self.faces:
            raise ValueError("a mesh needs a `file`, or `vertices` and `faces`; add them")
        for face in self.faces:
            if len(face) < 3 or not all(0 <= corner < len(self.vertices) for corner in face):
                raise ValueError(f"the face {list(face)} must number three or more `vertices`")


@dataclass(slots=True)
class Joint:
    """How far a part may turn about its origin, in radians about each of its axes."""

    x: Limit = (-math.inf, math.inf)
    y: Limit = (-math.inf, math.inf)
    z: Limit = (-math.inf, math.inf)
    angles: Point3 = (0.0, 0.0, 0.0)  # at the start

    def __post_init__(self) -> None:
        for angle, (least, most) in zip(self.angles, (self.x, self.y, self.z), strict=True):
            if not least <= angle <= most:
                raise ValueError("give limits as [least, most], with `angles` between them")


@dataclass(slots=True)
class Facets:
    """A solid and its parts at this moment, in world axes from its origin. Pictures read it."""

    triangles: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 3, 3), np.float32))
    colours: NDArray[np.float32] = field(  # red, green, blue, and 1 for a facet that glows
        default_factory=lambda: np.zeros((0, 4), np.float32)
    )
