"""Sketching balls, with patches that turn with the distance covered, so that they roll."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from touchline.components.look import Look
from touchline.components.values import Point3
from touchline.engine.animation import quaternions as quat
from touchline.systems.app.render.palette import rgba
from touchline.systems.app.render.sketch import SHADOWLESS, Sketch

_PATCHED = 2.7  # pixels of radius; the patches of a smaller ball would be under a pixel
_GOLDEN = (1 + math.sqrt(5)) / 2
_PATCHES = np.array(  # a football's twelve, on the corners of an icosahedron
    [np.roll((0, a, b * _GOLDEN), turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)]
) / math.hypot(1, _GOLDEN)
_ROUND_THE_BACK = -0.3  # the cosine, from the way to the eye, past which a patch is hidden


class Balls:
    def __init__(self) -> None:
        self._last: dict[str, tuple[Point3, NDArray[np.float64]]] = {}  # place and patches

    def sketch(
        self, sketch: Sketch, balls: Mapping[str, tuple[Look, Point3]], to_eye: NDArray[np.float64]
    ) -> None:
        patched = {}
        for name, (look, (x, y, z)) in balls.items():
            centre = x, y, max(z, look.radius)
            sketch.capsules.append((*centre, look.radius, *centre, look.radius, *rgba(look.colour)))
            if look.radius > _PATCHED * sketch.grain:
                patched[name] = look, centre
        if patched:
            sketch.capsule_blocks.append(self._rolled_patches(patched, to_eye))

    def _rolled_patches(
        self, balls: Mapping[str, tuple[Look, Point3]], to_eye: NDArray[np.float64]
    ) -> NDArray[np.float32]:
        looks, places = zip(*balls.values(), strict=True)
        last = [self._last.get(name, (place, _PATCHES)) for name, (_, place) in balls.items()]
        centres, radii = np.array(places), np.array([[look.radius] for look in looks])
        travel = centres - [place for place, _ in last]
        turns = quat.from_vector(quat.cross(quat.Z[None], travel) / radii)
        patches = quat.rotate(turns[:, None], np.array([patches for _, patches in last]))
        self._last = dict(zip(balls, zip(places, patches, strict=True), strict=True))

        rows = np.empty((*patches.shape[:2], 12), np.float32)
        rows[..., 0:3] = rows[..., 4:7] = centres[:, None] + 0.66 * radii[:, None] * patches
        rows[..., 3] = rows[..., 7] = 0.39 * radii
        rows[..., 8:] = [[rgba(look.trim, SHADOWLESS)] for look in looks]
        seen: NDArray[np.float32] = rows[patches @ to_eye > _ROUND_THE_BACK]
        return seen
