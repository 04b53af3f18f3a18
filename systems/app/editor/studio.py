"""A bare floor and a camera that goes round it, for looking at motion."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.scenes.scene import View
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.palette import rgba
from touchline.systems.app.render.sketch import Sketch

SIDE_COLOURS = ("#ff8a4e", "#4eb8ff")  # left, right

_FLOOR = "#33435f"
_KIT = np.array([rgba(c) for c in ("#f0443a", "#f5f5f5", "#e6b48c", "#4a2c17", "#1a1c22")])


class Orbit(Camera):
    """Looks at `centre`, and shows it at the pixel `focus`, or else in the middle."""

    def __init__(
        self,
        size: tuple[int, int],
        centre: Array,
        yaw: float,
        tilt: float,
        distance: float,
        focus: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(View(yaw=yaw, tilt=tilt, sky=_FLOOR))
        self.size = size
        x, y = focus or (size[0] / 2, size[1] / 2)
        aside = np.array([size[0] / 2 - x, y - size[1] / 2, self.focal_length]) / self.focal_length
        self._position = centre + distance * aside @ self.axes

    def moved_by(self, point: Array, x: float, y: float) -> Array:
        """Where a point goes if it is dragged to a pixel, staying as far from the lens."""
        depth = (self.position - point) @ self.axes[2]
        ray = np.array([x - self.size[0] / 2, self.size[1] / 2 - y, -self.focal_length])
        dragged: Array = self.position + ray @ self.axes * depth / self.focal_length
        return dragged


def floor(centre: Array, reach: int = 3) -> Sketch:
    """A grid of one-metre squares."""
    sketch, (x, y) = Sketch(), (math.floor(value) for value in centre[:2])
    line = rgba("#ffffff", 0.16)
    for step in range(-reach, reach + 2):
        sketch.stroke([(x + step, y - reach), (x + step, y + reach + 1)], 0.008, line)
        sketch.stroke([(x - reach, y + step), (x + reach + 1, y + step)], 0.008, line)
    return sketch


def in_kit(limbs: NDArray[np.floating], place: Sequence[float] = (0, 0)) -> NDArray[np.float32]:
    """Capsules for rows such as `Pose.limbs` has."""
    shape = limbs[:, :8] + (*place, 0, 0) * 2
    return np.hstack([shape, _KIT[limbs[:, 8].astype(int)]]).astype(np.float32)


def figure(
    take: SampledMotion, anatomy: Anatomy, frame: int, body: Humanoid
) -> NDArray[np.float32]:
    """A take in metres with z up: in the flesh if its joints are the body's, or else as bones."""
    skeleton = take.skeleton
    turned, placed = (part[frame] for part in take.world)
    if set(skeleton.names) == set(body.skeleton.names):
        order = [skeleton.index(name) for name in body.skeleton.names]
        offsets = skeleton.offsets[order[1:]]
        scale = np.linalg.norm(offsets) / np.linalg.norm(body.skeleton.offsets[1:])
        if np.allclose(offsets, body.skeleton.offsets[1:] * scale, atol=0.01):
            rows = body.limbs(turned[None, order], placed[None, order] / scale, np.array([scale]))
            return in_kit(rows[0])
    # A root that stays on the ground is no part of the body.
    skipped = 0 if len(skeleton.children(0)) == 1 else -1
    bones = [(parent, placed[joint], joint) for joint, parent in enumerate(skeleton.parents)]
    bones += [(j, placed[j] + quat.rotate(turned[j], tip), j) for j, tip in skeleton.tips.items()]
    capsules = []
    for parent, end, joint in bones:
        if parent > skipped:
            side = anatomy.sides[joint]
            radius = min(0.045, 0.006 + 0.2 * math.dist(placed[parent], end))
            colour = rgba("#e8ecf4" if side is None else SIDE_COLOURS[side])
            capsules.append((*placed[parent], radius, *end, 0.7 * radius, *colour))
            if joint == parent == anatomy.head:
                middle = (placed[joint] + end) / 2
                capsules.append((*middle, 0.09, *middle, 0.09, *colour))
    return np.array(capsules, np.float32).reshape(-1, 12)
