"""Putting anyone's motion on the game's skeleton.

Rest poses and local axes differ from file to file, so only where the joints are is trusted.
"""

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy, Limb, hinge_axis
from touchline.engine.animation.curves import Mask, envelope
from touchline.engine.animation.humanoid import Humanoid, Stance
from touchline.engine.animation.plants import BALL, Floor, find_plants, flat_frames, sole_points
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.errors import InputError


def retarget(take: SampledMotion, anatomy: Anatomy, body: Humanoid) -> SampledMotion:
    """From a standard take. The result stands on a level floor, with no reference pose in front."""
    anatomy.need_legs()
    if not anatomy.arms:
        raise InputError(
            "its arms were not recognised; name its wrists like LeftHand and RightHand"
        )
    plants = find_plants(take, anatomy)
    soles = sole_points(take, anatomy)
    floor = Floor.under(soles, plants)
    take, soles = take[anatomy.lead :], soles[anatomy.lead :]
    placed = take.world[1]
    hips, knees, ankles = (placed[:, list(joints)] for joints in zip(*anatomy.legs, strict=True))
    leg = np.median(quat.length(hips - knees) + quat.length(knees - ankles))
    scale = (body.thigh + body.shin) / max(float(leg), 1e-6)

    rotations = _upper_body(take, anatomy, body)
    # Hips and ankles are scaled alike, so each knee bends as it did.
    points = np.concatenate([hips.mean(axis=1, keepdims=True), ankles], axis=1)
    points[..., 2] = floor.clearance(points)
    points *= scale
    points[:, 0] -= quat.rotate(rotations[:, 0], body.hip_offsets.mean(axis=0))
    lifts, forward = [], quat.unit(quat.cross(anatomy.leftward(take), quat.Z))
    for side, limb in enumerate(anatomy.legs):
        flat = flat_frames(ankles[:, side], soles[:, side, BALL], take.frame_time)
        along = (soles[:, side, BALL] - ankles[:, side]) * (1, 1, 0) + 0.02 * forward
        level = quat.from_axes(np.broadcast_to(quat.Z, along.shape), quat.cross(quat.Z, along))
        foot = _carried(take.world[0][:, limb.end], level, flat)
        rotations[:, body.ankles[side]] = foot
        points[:, 1 + side] += quat.rotate(foot, body.ball[side])
        lifts.append(np.median(points[flat, 1 + side, 2]))
    points[:, 1:, 2] = np.maximum(points[:, 1:, 2] - np.array(lifts), 0.0)
    points[:, 0, 2] += body.sole - np.mean(lifts)

    stance = Stance(rotations, points)
    short = np.minimum(body.shortfall(body.leg_spans(stance)).max(axis=1), 0.05)
    points[:, 0, 2] -= envelope(short, 0.05 / take.frame_time)
    solved = body.skeleton.clamp(body.solved(stance))
    return SampledMotion.rigid(body.skeleton, take.frame_time, solved, points[:, 0])


def on_the_spot(take: SampledMotion) -> tuple[SampledMotion, float]:
    """Facing x, less its steady travel, for a body that moves its own root. Also that speed."""
    path = take.translations[:, 0] * (1, 1, 0)
    travel = path[-1] - path[0]
    speed = float(np.linalg.norm(travel)) / max(take.duration, 1e-9)
    ahead = quat.rotate(take.rotations[:, 0], quat.X).mean(axis=0)
    turn = quat.about(quat.Z, -np.arctan2(ahead[1], ahead[0]))
    steady = path[0] + np.linspace(0, 1, len(take))[:, None] * travel
    return take.moved(turn, -quat.rotate(turn, steady)), speed


def _carried(bone: Array, wanted: Array, frames: Mask | slice = slice(None)) -> Array:
    """The frame that is fixed to a bone and, in the given frames, is most like `wanted`."""
    return quat.multiply(bone, quat.mean(quat.relative(bone, wanted)[frames]))


def _upper_body(take: SampledMotion, anatomy: Anatomy, body: Humanoid) -> Array:
    """Local rotations for the pelvis, the trunk, the head and the arms."""
    skeleton, (turned, placed) = take.skeleton, take.world
    left, right = (placed[:, arm.top] for arm in anatomy.arms)
    hips = placed[:, [leg.top for leg in anatomy.legs]].mean(axis=1)
    up = (left + right) / 2 - hips

    def fork(limbs: tuple[Limb, ...]) -> int:
        return max(set(skeleton.lineage(limbs[0].top)) & set(skeleton.lineage(limbs[1].top)))

    # Each is calibrated in the more upright half of the take, when the back is straightest.
    upright = quat.unit(up)[:, 2] >= np.median(quat.unit(up)[:, 2])
    pelvis = _carried(
        turned[:, fork(anatomy.legs)], quat.from_axes(up, anatomy.leftward(take)), upright
    )
    chest = _carried(turned[:, fork(anatomy.arms)], quat.from_axes(up, left - right), upright)
    heads = [joint for joint, name in enumerate(skeleton.names) if "head" in name.lower()]
    head = _carried(turned[:, heads[0]], chest, upright) if heads else chest

    world = np.tile(quat.IDENTITY, (len(take), len(body.skeleton), 1))
    world[:, 0], world[:, body.spine] = pelvis, quat.slerp(pelvis, chest, 0.5)
    world[:, body.chest], world[:, body.head] = chest, head
    world[:, body.neck] = quat.slerp(chest, head, 0.5)
    for side, arm in enumerate(anatomy.arms):
        shoulder, elbow, wrist = (placed[:, joint] for joint in arm)
        bend = quat.cross(quat.unit(elbow - shoulder), quat.unit(wrist - elbow))
        hinge = quat.rotate(turned[:, arm.top], hinge_axis(take, arm))
        across = 0.001 * quat.rotate(chest, quat.Y) - bend - 0.2 * hinge  # elbows fold about -y
        world[:, body.shoulders[side]] = quat.from_axes(shoulder - elbow, across)
        world[:, body.elbows[side]] = forearm = quat.from_axes(elbow - wrist, across)
        world[:, body.wrists[side]] = _carried(turned[:, arm.end], forearm)
    local = quat.relative(world[:, body.skeleton.parents], world)
    local[:, 0] = pelvis
    posed = [0, body.spine, body.chest, body.neck, body.head]
    posed += [*body.shoulders, *body.elbows, *body.wrists]
    return np.where(np.isin(np.arange(len(body.skeleton)), posed)[:, None], local, quat.IDENTITY)
