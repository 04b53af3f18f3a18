"""Synthetic vision without GL: rays along the ground, then each hit's height into rows.

Every solid stands upright on the ground, so one ray serves a whole column of pixels. A pixel
shows the nearest solid that covers any of it, so that a distant ball is not lost between rays.
"""

import cmath
import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from touchline.components.sight import Eye
from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.senses import (
    BodyState,
    Ids,
    Image,
    Points,
    Senses,
    Touch,
    column_rays,
    unit,
)

TOP, BOTTOM = math.radians(26), math.radians(-78)  # the elevations of the image's edges
_SKIN = 0.01  # m; anything nearer to a body than this is felt
_SEAM = 1e-9  # faces overlap by this share, so that no ray slips through a corner

Face = tuple[complex, complex]
"""A side of a solid, from start to end. It is seen from its right."""


@dataclass(slots=True)
class Faces:
    """Flat sides of one height."""

    height: float
    ids: Ids
    starts: Points
    spans: Points  # from each start to its end

    @classmethod
    def of(cls, height: float, faces: Sequence[tuple[int, Face]]) -> Self:
        starts, ends = np.array([face for _, face in faces], np.complex128).T
        return cls(height, np.array([id_ for id_, _ in faces], np.int32), starts, ends - starts)

    def cast_rays(self, body: BodyState, rays: Points, eye: Eye) -> tuple[Floats, Ids, list[Touch]]:
        """How far along each ray (column) each face in range (row) is, and what is touched."""
        # In each face's own frame it runs from 0 to 1 along the real axis.
        viewer = (body.position - self.starts) / self.spans
        to_nearest = (np.minimum(np.maximum(viewer.real, 0), 1) - viewer) * self.spans
        gaps = np.abs(to_nearest)
        near = ((gaps < eye.range) & (viewer.imag < 0)).nonzero()[0]
        ids, viewer = self.ids[near], viewer[near, None]
        local = (1 / self.spans[near, None]) * rays
        distances = viewer.imag / -np.maximum(local.imag, 1e-12)
        missed = np.abs(viewer.real - 0.5 + distances * local.real) > 0.5 + _SEAM
        np.putmask(distances, missed, np.inf)
        felt = near[gaps[near] < body.radius + _SKIN]
        return distances, ids, [Touch(unit(complex(to_nearest[i])), int(self.ids[i])) for i in felt]


@dataclass(slots=True)
class Pillars:
    """Upright cylinders of one height: characters, balls and posts."""

    height: float
    ids: Ids
    centres: Points
    radii: Floats

    def cast_rays(self, body: BodyState, rays: Points, eye: Eye) -> tuple[Floats, Ids, list[Touch]]:
        offsets = self.centres - body.position
        ranges = np.abs(offsets)
        near = ((ranges - self.radii < eye.range) & (self.ids != body.id)).nonzero()[0]
        ids, offsets, ranges, radii = self.ids[near], offsets[near], ranges[near], self.radii[near]
        widths = np.maximum(radii, ranges * (0.5 * eye.field_of_view / eye.columns))
        along = (offsets[:, None] * rays.conj()).real
        inside = along * along - (ranges * ranges - widths * widths)[:, None]
        distances = along - np.sqrt(np.abs(inside))
        np.putmask(distances, (inside < 0) | (distances <= 0), np.inf)
        felt = (ranges - radii < body.radius + _SKIN).nonzero()[0]
        return distances, ids, [Touch(unit(complex(offsets[i])), int(ids[i])) for i in felt]


class Solids(Protocol):
    height: float

    def cast_rays(
        self, body: BodyState, rays: Points, eye: Eye
    ) -> tuple[Floats, Ids, list[Touch]]: ...


def sense(time: float, eye: Eye, body: BodyState, solids: Iterable[Solids]) -> Senses:
    """What one character sees and feels."""
    rays = column_rays(eye) * cmath.rect(1, body.heading)
    depth = np.full((eye.rows, eye.columns), np.inf)
    ids = np.zeros(depth.shape, np.int32)
    touches: list[Touch] = []
    for group in solids:
        distances, owners, felt = group.cast_rays(body, rays, eye)
        touches += felt
        if len(owners) and not eye.blindfolded:
            _paint(depth, ids, distances, owners, eye, group.height)
    depth.flags.writeable = ids.flags.writeable = False
    return Senses(time, Image(eye, depth, ids), tuple(touches), body)


def sight_lines(image: Image) -> Floats:
    """How far each column sees at eye level, which is over anything low."""
    level: Floats = image.depth[int(image.eye.rows * TOP / (TOP - BOTTOM)) - 1]
    return level


def _paint(
    depth: Floats, ids: Ids, distances: Floats, owners: Ids, eye: Eye, height: float
) -> None:
    least, most = _distances_seen(eye, height)
    if height >= eye.height:  # nobody sees over these, so only the nearest in a column matters
        nearest, owner = distances.min(axis=0), owners[distances.argmin(axis=0)]
    else:
        shown = distances.min(axis=1) < eye.range
        if not shown.any():
            return
        layers = distances[shown, None, :]
        layers = np.where((layers > least) & (layers < most), layers, np.inf)
        nearest, owner = layers.min(axis=0), owners[shown][layers.argmin(axis=0)]
    covered = (nearest > least) & (nearest < np.minimum(most, depth))
    np.copyto(depth, nearest, where=covered)
    np.copyto(ids, owner, where=covered)


@functools.cache
def _distances_seen(eye: Eye, height: float) -> tuple[Floats, Floats]:
    """For each row, the distances between which a solid of this height shows in it."""
    slopes = np.tan(np.linspace(TOP, BOTTOM, eye.rows + 1))
    slopes[-1] = -1e6  # the last row reaches the feet
    slopes[slopes == 0] = 1e-12
    upper, lower = slopes[:-1], slopes[1:]
    foot_leaves = np.where(upper < 0, -eye.height / upper, np.inf)
    top_crosses = (height - eye.height) / lower
    least = np.where(lower < 0, np.maximum(top_crosses, 0), 0)
    most = np.minimum(foot_leaves, np.where(lower > 0, top_crosses, np.inf))
    return least[:, None], np.minimum(most, eye.range)[:, None]


def faces_of_line(points: Sequence[complex], radius: float) -> list[Face]:
    """The sides of a thick line, with square ends."""
    faces = []
    for start, end in itertools.pairwise(points):
        along = radius * unit(end - start)
        back, front, left = start - along, end + along, along * 1j
        faces += faces_of_block([back - left, front - left, front + left, back + left])
    return faces


def faces_of_block(corners: Sequence[complex]) -> list[Face]:
    """The sides of a filled outline, whichever way round it is given."""
    sides = [(a, b) for a, b in itertools.pairwise([*corners, corners[0]]) if a != b]
    anticlockwise = sum((a.conjugate() * b).imag for a, b in sides) > 0
    return sides if anticlockwise else [(b, a) for a, b in sides]
