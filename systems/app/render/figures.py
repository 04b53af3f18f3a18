"""Sketching all the posed figures at once, with no more detail than their size on screen shows."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.components.look import Look
from touchline.components.pose import Pose
from touchline.components.values import Point
from touchline.systems.app.render.palette import KITS, rgba
from touchline.systems.app.render.sketch import SHADOWLESS, Sketch, shadows_of

Figure = tuple[Pose, Look, Point]

_BOOTS = "#1a1c22"
_SPECK = 2.5  # square pixels; a smaller limb is left out
_SHADING = 30  # square pixels; a smaller limb casts no shadow
_DISTANT = 1 / 16  # m to a pixel, from which a figure's shadow is one stroke
_SLIGHT = 0.7  # of the mean area of limbs; only smaller ones are ever left out


def sketch_figures(sketch: Sketch, figures: Sequence[Figure]) -> None:
    poses, looks, places = zip(*figures, strict=True)
    limbs = np.concatenate([pose.limbs for pose in poses])
    counts = np.array([len(pose.limbs) for pose in poses])
    owners = np.repeat(np.arange(len(poses)), counts)
    offsets = np.zeros((len(poses), 8), np.float32)
    offsets[:, 0:2] = offsets[:, 4:6] = places

    areas = _areas(limbs)
    slight = _SLIGHT * areas.mean()
    if sketch.grain >= _DISTANT:
        sketch.mark_blocks.append(_whole_shadows(limbs, counts, offsets))
        opacities = np.full(len(limbs), SHADOWLESS)
    else:
        opacities = np.where(areas < min(slight, _SHADING * sketch.grain**2), SHADOWLESS, 1.0)
    seen = np.flatnonzero(areas >= min(slight, _SPECK * sketch.grain**2))
    limbs, owners = limbs.take(seen, axis=0), owners[seen]

    paints = np.array(
        [
            _paints(KITS.substitutes.get(look.colour, look.colour), look.trim, look.skin, look.hair)
            for look in looks
        ]
    )
    rows = np.empty((len(limbs), 12), np.float32)
    rows[:, :8] = limbs[:, :8] + offsets.take(owners, axis=0)
    rows[:, 8:] = paints[owners, limbs[:, 8].astype(int)]
    rows[:, 11] = opacities[seen]
    sketch.capsule_blocks.append(rows)


def _areas(limbs: NDArray[np.float32]) -> NDArray[np.float32]:
    """As seen from the side, so that a limb does not come and go as it turns."""
    x, y, z, radius, end_x, end_y, end_z, end_radius, _ = limbs.T
    length = np.sqrt((end_x - x) ** 2 + (end_y - y) ** 2 + (end_z - z) ** 2)
    areas: NDArray[np.float32] = (length + radius + end_radius) * (radius + end_radius)
    return areas


def _whole_shadows(
    limbs: NDArray[np.float32], counts: NDArray[np.int_], offsets: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Of a column from the ground to twice the height of the limbs' middle."""
    means = np.add.reduceat(limbs[:, :4], counts.cumsum() - counts) / counts[:, None]
    columns = np.ones((len(counts), 12), np.float32)
    columns[:, :8] = offsets
    columns[:, 4:7] += 2 * means[:, :3]
    columns[:, 3] = columns[:, 7] = 2.5 * means[:, 3]
    return shadows_of(columns, darkness=0.5)


@functools.cache
def _paints(*colours: str) -> NDArray[np.float32]:
    """In the order of `Paint`."""
    return np.array([rgba(colour) for colour in (*colours, _BOOTS)], np.float32)
