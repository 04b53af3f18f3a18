"""From side-view postures to shapes in three dimensions. One row a figure, in its own frame."""

import numpy as np

from touchline.components.pose import Paint
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.humanoid import SIDES, Humanoid
from touchline.engine.animation.quaternions import Array
from touchline.engine.dynamics import figure, hopper

POSTURE_SIZES = {"hopper": 7, "jointed": 14}

_HOPPER_HIPS = 0.13  # m to either side
_ELBOWS_OUT = 0.16  # rad


def foot_heights(kind: str, postures: Array) -> Array:
    """Roughly how far each foot is off the ground."""
    if kind == "hopper":
        drops = postures[:, [4, 6]] * np.cos(postures[:, [3, 5]]) + hopper.FOOT_RADIUS
    else:
        thighs, shins = np.cos(postures[:, [4, 9]]), np.cos(postures[:, [5, 10]])
        drops = figure.THIGH * thighs + figure.SHIN * shins + figure.ANKLE_HEIGHT
    heights: Array = postures[:, 1:2] - drops
    return heights


def jointed_pose(body: Humanoid, postures: Array, splays: Array) -> tuple[Array, Array]:
    """Local rotations and the pelvis's place. `splays` swing each leg to the left, in rad."""
    torso, head = postures[:, 2:3], postures[:, 3:4]
    thigh, shin, foot, arm, forearm = postures[:, 4:].reshape(-1, 2, 5).transpose(2, 0, 1)
    turns = np.zeros((len(postures), len(body.skeleton), 3))
    pitch = turns[..., 1]  # about +y, which is clockwise in the side view
    pitch[:, :1], pitch[:, body.neck] = -torso, (torso - head)[:, 0]
    pitch[:, body.hips], pitch[:, body.knees] = torso - thigh, thigh - shin
    pitch[:, body.ankles] = shin - foot
    pitch[:, body.shoulders], pitch[:, body.elbows] = torso - arm, arm - forearm
    pitch[:, body.toes] = np.clip(foot, -1, 0) * (foot_heights("jointed", postures) < 0.13)
    turns[:, body.hips, 0], turns[:, body.shoulders, 0] = splays, _ELBOWS_OUT * SIDES
    turns[:, body.ankles, 0] = -splays  # the soles stay level
    up = -body.hip_offsets[0, 2]
    pelvis = postures[:, :1] - up * np.sin(torso), 0 * torso, postures[:, 1:2] + up * np.cos(torso)
    return quat.from_vector(turns), np.hstack(pelvis)


def hopper_limbs(postures: Array, splays: Array) -> Array:
    """Rows as `Pose.limbs` has them: a helmeted barrel on two pistons."""
    ahead, height, pitch = postures[:, :3].T
    zero = np.zeros(len(postures))
    hip = np.stack([ahead, zero, height], 1)
    forward = np.stack([np.cos(pitch), zero, np.sin(pitch)], 1)
    up, left = np.stack([-np.sin(pitch), zero, np.cos(pitch)], 1), np.array([0.0, 1.0, 0.0])
    rows = []

    def limb(start: Array, radius: float, end: Array, end_radius: float, paint: Paint) -> None:
        rows.append(np.column_stack([start, zero + radius, end, zero + end_radius, zero + paint]))

    head, shoulders = hip + hopper.HEAD_HEIGHT * up + 0.02 * forward, hip + 0.36 * up
    visor = head + 0.085 * forward - 0.015 * up
    limb(hip + 0.03 * up, hopper.BODY_RADIUS - 0.02, hip + 0.28 * up, 0.21, Paint.COLOUR)
    limb(shoulders + 0.2 * left, 0.11, shoulders - 0.2 * left, 0.11, Paint.COLOUR)
    limb(hip + 0.15 * left, 0.11, hip - 0.15 * left, 0.11, Paint.TRIM)
    limb(head, hopper.HEAD_RADIUS, head + 0.02 * up, hopper.HEAD_RADIUS, Paint.TRIM)
    limb(visor + 0.045 * left, 0.055, visor - 0.045 * left, 0.055, Paint.BOOT)
    for side, (angle, length) in enumerate(postures[:, 3:].reshape(-1, 2, 2).transpose(1, 2, 0)):
        top = hip + _HOPPER_HIPS * SIDES[side] * left
        along = np.stack([np.sin(angle), np.tan(splays[:, side]), -np.cos(angle)], 1)
        foot = top + along * length[:, None]
        sleeve = top + along * np.minimum(0.42, length - 0.04)[:, None]
        limb(top, 0.075, sleeve, 0.06, Paint.COLOUR)
        limb(sleeve, 0.03, foot, 0.03, Paint.TRIM)
        limb(foot, hopper.FOOT_RADIUS + 0.01, foot + 0.05 * forward, hopper.FOOT_RADIUS, Paint.BOOT)
    return np.stack(rows, 1)
