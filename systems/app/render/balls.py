"""Sketching balls, which roll, show through whoever hides them, and stay out of divers."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.components.look import Look
from touchline.components.pose import Pose
from touchline.components.values import Point3
from touchline.engine.animation import quaternions as quat
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.figures import Figure
from touchline.systems.app.render.palette import NIGHT, rgba
from touchline.systems.app.render.sketch import SHADOWLESS, Sketch

_PATCHED = 2.7  # pixels of radius; the patches of a smaller ball would be under a pixel
_PLAIN = 1.5  # pixels of radius; a smaller ball is a speck, whatever is in front of it
_GOLDEN = (1 + math.sqrt(5)) / 2
_PATCHES = np.array(  # a football's twelve, on the corners of an icosahedron
    [np.roll((0, a, b * _GOLDEN), turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)]
) / math.hypot(1, _GOLDEN)
_ROUND_THE_BACK = -0.3  # the cosine, from the way to the eye, past which a patch is hidden
_RIM = 1.22  # the radius of the dark edge of a ball that is behind someone, as a share of its own
_SEEN_THROUGH = 0.65  # its opacity; a solid ball would seem to be carried
_TOUCHING = 0.1  # m; a hand or boot this near in front of a ball hides it, as it should
_DOWN = 0.8  # m; a lower pelvis is diving, sliding or stooping
_SPRAWL = 1.9  # m from the root, beyond which no limb meets a ball
_GIVE = 0.05  # m that a limb may press into a ball
_NUDGES = np.linspace(0, 0.9, 46)  # m further from the root


class Balls:
    def __init__(self) -> None:
        self._last: dict[str, tuple[Point3, NDArray[np.float64]]] = {}  # place and patches

    def sketch(
        self,
        sketch: Sketch,
        balls: Mapping[str, tuple[Look, Point3]],
        figures: Sequence[Figure],
        camera: Camera,
    ) -> None:
        plain = [look.radius > _PLAIN * sketch.grain for look, _ in balls.values()]
        divers = [each for each in figures if _is_down(each[0])] if any(plain) else []
        patched, spheres, contested = {}, [], False
        for name, (look, (x, y, z)) in balls.items():
            centre = x, y, max(z, look.radius)
            if near := [each for each in divers if math.dist(each[2], (x, y)) < _SPRAWL]:
                centre, contested = clear_of(near, look.radius, centre), True
            spheres.append((*centre, look.radius, *centre, look.radius, *rgba(look.colour)))
            if look.radius > _PATCHED * sketch.grain:
                patched[name] = look, centre
        rows = np.array(spheres, np.float32).reshape(-1, 12)
        studs, spots = self._rolled_patches(patched, camera.axes[2]) if patched else [rows[:0]] * 2
        sketch.capsule_blocks += rows, studs
        # Shown through a diver, a ball would seem to pass through him.
        if any(plain) and not (contested and len(balls) == 1):
            rims = rows.copy()  # which set a white ball off from white shorts
            rims[:, [3, 7]] *= _RIM
            rims[:, 8:] = rgba(NIGHT)
            faint = _brought_forward(np.concatenate([rims, rows, spots]), camera.position)
            sketch.see_through.append(faint)

    def _rolled_patches(
        self, balls: Mapping[str, tuple[Look, Point3]], to_eye: NDArray[np.float64]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """As spheres that just break the surface, and as spots for where no surface hides them."""
        looks, places = zip(*balls.values(), strict=True)
        last = [self._last.get(name, (place, _PATCHES)) for name, (_, place) in balls.items()]
        centres, radii = np.array(places), np.array([[look.radius] for look in looks])
        travel = centres - [place for place, _ in last]
        turns = quat.from_vector(quat.cross(quat.Z[None], travel) / radii)
        patches = quat.rotate(turns[:, None], np.array([patches for _, patches in last]))
        self._last = dict(zip(balls, zip(places, patches, strict=True), strict=True))

        paints, facing = [[rgba(look.trim, SHADOWLESS)] for look in looks], patches @ to_eye

        def spheres(out: float, size: float, least_facing: float) -> NDArray[np.float32]:
            rows = np.empty((*patches.shape[:2], 12), np.float32)
            rows[..., 0:3] = rows[..., 4:7] = centres[:, None] + out * radii[:, None] * patches
            rows[..., 3] = rows[..., 7] = size * radii
            rows[..., 8:] = paints
            seen: NDArray[np.float32] = rows[facing > least_facing]
            return seen

        return spheres(0.66, 0.39, _ROUND_THE_BACK), spheres(0.86, 0.22, 0.2)


def _brought_forward(spheres: NDArray[np.float32], eye: NDArray[np.float64]) -> NDArray[np.float32]:
    """Faint copies that cover the same pixels from nearer the eye."""
    to_eye = eye - spheres[:, :3]
    share = _TOUCHING / quat.length(to_eye)
    copies = spheres.copy()
    copies[:, 0:3] = copies[:, 4:7] = spheres[:, :3] + share * to_eye
    copies[:, [3, 7]] *= 1 - share
    copies[:, 11] = _SEEN_THROUGH
    return copies


def _is_down(pose: Pose) -> bool:
    return bool(len(pose.joints) and pose.joints[0, 2] < _DOWN)


def clear_of(figures: Sequence[Figure], radius: float, centre: Point3) -> Point3:
    """Where to draw a ball so that it is inside none of the figures.

    To the rules a player is a disc, so they may put the ball where a diver's chest or arm is.
    """
    x, y, z = centre
    for pose, _, (root_x, root_y) in figures:
        stretches = 1 + _NUDGES / (math.hypot(x - root_x, y - root_y) or 1)
        centres = np.outer(stretches, (x - root_x, y - root_y, 0))
        centres[:, 2] = z
        stretch = float(stretches[(gaps_to(pose.limbs, centres) > radius - _GIVE).argmax()])
        x, y = root_x + stretch * (x - root_x), root_y + stretch * (y - root_y)
    return x, y, z


def gaps_to(limbs: NDArray[np.float32], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """From each point to the surface of the nearest limb."""
    offsets, axes = points[:, None] - limbs[:, :3], limbs[:, 4:7] - limbs[:, :3]
    along = np.clip((offsets * axes).sum(axis=2) / np.maximum((axes**2).sum(axis=1), 1e-9), 0, 1)
    radii = limbs[:, 3] + along * (limbs[:, 7] - limbs[:, 3])
    gaps = np.linalg.norm(offsets - along[..., None] * axes, axis=2) - radii
    nearest: NDArray[np.float64] = gaps.min(axis=1)
    return nearest
