"""Draws simulated bodies from the tick's notes, so that a replay needs no physics."""

from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
from numpy.typing import NDArray

from touchline.components.biped import POSES
from touchline.components.motor import Motor
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.animation.quaternions import Array
from touchline.engine.dynamics import shapes
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System
from touchline.systems.animation.clip_cache import clip_cache

_ON_THE_GROUND = 0.035  # m
_REACHING = 0.16  # rad that a lifted leg swings out, for each m/s sideways
_WIDEST = 0.35  # rad
_HIP_HEIGHT = 0.9  # m
_HOPPER_GRIPS = np.array([[0.28, 0.12, 0.15], [0.28, -0.12, 0.15]])  # from the hip; it has no arms


@dataclass(slots=True)
class SideStep:
    """How a simulated body's legs are drawn as it goes sideways, which its rig cannot."""

    splays: Array | None = None  # rad, of each leg
    shift: float = 0.0  # m, of its weight over its feet


_Figure = tuple[Pose, Spatial, SideStep]


def pose_bipeds(match: Match) -> System:
    """It runs after the motion tree's poses, and replaces those of the bodies in the notes."""
    world, body = match.world, clip_cache(match.app.library).body
    world.watch(
        world.query(Name, Motor), lambda row: world.add(match.entities[row[0].text], SideStep())
    )
    posed = world.query(Name, Motor, Pose, Spatial, SideStep)

    def pose() -> None:
        noted = match.notes.get(POSES)
        if not isinstance(noted, dict):
            return
        for kind, size in shapes.POSTURE_SIZES.items():
            rows = [
                (row[2:], [*stored, 0][: size + 2])  # the first logs have no shift
                for row in posed
                if row[1].kind == kind and _is_posture(stored := noted.get(row[0].text), size)
            ]
            if rows:
                figures, postures = zip(*rows, strict=True)
                _show(body, kind, figures, np.array(postures) / 1000, shown=match.clock.shown)

    pose()
    return pose


def _show(
    body: Humanoid, kind: str, figures: tuple[_Figure, ...], stored: Array, *, shown: bool
) -> None:
    poses, places, steps = zip(*figures, strict=True)
    rolls, postures = stored[:, 0], stored[:, 1:-1]
    headings, vx, vy = np.array([(at.heading, at.vx, at.vy) for at in places]).T
    planted = shapes.foot_heights(kind, postures) < _ON_THE_GROUND
    speeds = vy * np.cos(headings) - vx * np.sin(headings)
    splays = _side_step(steps, planted, speeds, stored[:, -1])
    if not shown:
        return
    # It rolls about the ground below it, and so stays on its feet.
    turn = quat.multiply(quat.about(quat.Z, headings), quat.about(quat.X, -rolls))
    axes = quat.to_matrix(turn).swapaxes(1, 2)
    if kind == "hopper":
        limbs = shapes.hopper_limbs(postures, splays)
        palms = (limbs[:, :1, 0:3] + _HOPPER_GRIPS) @ axes
        limbs[..., 0:3], limbs[..., 4:7] = limbs[..., 0:3] @ axes, limbs[..., 4:7] @ axes
    else:
        rotations, pelvis = shapes.jointed_pose(body, postures, splays)
        rotations[:, 0] = quat.multiply(turn, rotations[:, 0])
        turned, placed = body.placed(rotations, quat.rotate(turn, pelvis))
        limbs, palms = body.limbs(turned, placed, np.ones(len(poses))), placed[:, body.wrists]
        for row, pose in enumerate(poses):
            pose.rotations, pose.joints = rotations[row], placed[row]
    drawn = limbs.astype(np.float32)
    for row, pose in enumerate(poses):
        pose.limbs, pose.palms, pose.planted = drawn[row], palms[row], planted[row]


def _side_step(
    steps: tuple[SideStep, ...], planted: NDArray[np.bool_], speeds: Array, shifts: Array
) -> Array:
    """A foot that is down is left behind as the body goes sideways; a lifted one leads."""
    splays, earlier = np.zeros(planted.shape), shifts.copy()
    for row, step in enumerate(steps):
        if step.splays is not None:
            splays[row], earlier[row] = step.splays, step.shift
    speeds = speeds - (shifts - earlier) / TICK  # shifting over its feet is not travel
    trailing = 0.98 * splays - speeds[:, None] * TICK / _HIP_HEIGHT
    leading = splays + 0.25 * (_REACHING * speeds[:, None] - splays)
    splays = np.clip(np.where(planted, trailing, leading), -_WIDEST, _WIDEST)
    for row, step in enumerate(steps):
        step.splays, step.shift = splays[row], shifts[row]
    return splays - shifts[:, None] / _HIP_HEIGHT


def _is_posture(stored: object, size: int) -> TypeGuard[list[int]]:
    """A log's notes may hold anything."""
    if not isinstance(stored, list) or len(stored) - size not in (1, 2):
        return False
    return all(type(value) is int and abs(value) < 10**9 for value in stored)
