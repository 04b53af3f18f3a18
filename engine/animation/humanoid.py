"""The game's kind of skeleton, and its poses as a pelvis, two feet and the joints above."""

from dataclasses import dataclass

import numpy as np

from touchline.components.pose import Paint
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.declared import JointPlan, LimbShape, SkeletonPlan
from touchline.engine.animation.ik import fold_limbs
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.errors import suggest

SIDES = np.array([1.0, -1.0])  # left, then right
FLIP = np.array([1.0, -1.0, 1.0])

_TRUNK = {"spine": "pelvis", "chest": "spine", "neck": "chest", "head": "neck"}
_LIMBS = {"left_hip": "pelvis", "left_knee": "left_hip", "left_ankle": "left_knee"}
_LIMBS |= {"left_toe": "left_ankle", "left_shoulder": "chest", "left_elbow": "left_shoulder"}
_LIMBS |= {"left_wrist": "left_elbow"}
_TOES_BEND_BELOW = 0.06  # m
_LONGEST = 0.995  # of a leg's length, that it can reach


@dataclass(slots=True)
class Stance:
    """Poses, one a row, that blend without lifting or sinking the feet.

    `points` are the pelvis and the balls of the feet, whose z is their lift. The ankles' rows of
    `rotations` are in the same axes as `points`; those of hips, knees and toes go unread.
    """

    rotations: Array  # (rows, joints, 4)
    points: Array  # (rows, 3, 3)

    def mixed(self, other: "Stance", turn_shares: Array, point_shares: Array) -> "Stance":
        return Stance(
            quat.mix(self.rotations, other.rotations, turn_shares),
            self.points + (other.points - self.points) * point_shares[..., None],
        )


class Humanoid:
    """Its attributes name joints: one number on the centre line, left and right for a pair."""

    def __init__(self, plan: SkeletonPlan) -> None:
        """Raises a `ValueError` unless the walking model and the limb solver can use it."""
        for name, parent in {"pelvis": None, **_TRUNK, **_LIMBS}.items():
            if name not in plan.joints or plan.joints[name].parent != parent:
                raise ValueError(f"it needs a joint '{name}' with the parent '{parent}'; add it")
        for name in ("left_knee", "left_ankle", "left_elbow", "left_wrist"):
            x, y, z = plan.joints[name].offset
            if x or y or z >= 0:
                raise ValueError(f"'{name}' must hang below its parent; give it [0, 0, -length]")
        joints = _both_sides(plan)
        names = tuple(joints)
        self.height = plan.height
        self.skeleton = skeleton = Skeleton(
            names,
            tuple(names.index(j.parent) if j.parent else -1 for j in joints.values()),
            np.array([joint.offset for joint in joints.values()]),
            {n: np.array(joint.tip) for n, joint in enumerate(joints.values()) if joint.tip},
            np.radians([[j.least for j in joints.values()], [j.most for j in joints.values()]]),
        )
        self.spine, self.chest, self.neck, self.head = map(names.index, _TRUNK)
        self.hips, self.knees, self.ankles, self.toes, self.shoulders, self.elbows, self.wrists = (
            np.array([names.index(name), names.index(_twin_name(name))]) for name in _LIMBS
        )
        numbers = {name: number for number, name in enumerate(names)}
        self.twins = [numbers.get(_twin_name(name), numbers[name]) for name in names]
        offsets = skeleton.offsets
        self.thigh, self.shin, self.upper_arm, self.forearm = (
            -float(offsets[pair[0], 2])
            for pair in (self.knees, self.ankles, self.elbows, self.wrists)
        )
        self.hip_offsets, self.ball = offsets[self.hips], offsets[self.toes]
        self.leg = float(offsets[0, 2] + self.hip_offsets[0, 2])  # the hip's height at rest
        self.sole = self.leg - self.thigh - self.shin + float(self.ball[0, 2])  # and the ball's
        self.foot = 1.35 * float(self.ball[0, 0])  # from heel to ball
        self.palm = float(np.linalg.norm(skeleton.tips.get(int(self.wrists[0]), 0.0))) / 2
        self.fullest_knee = np.radians(joints["left_knee"].most[1])
        self.fullest_elbow = np.radians(joints["left_elbow"].least[1])
        flesh = [(n, part) for n, joint in enumerate(joints.values()) for part in joint.flesh]
        self.flesh_joints = np.array([joint for joint, _ in flesh], int)
        self.flesh_ends = np.array([part.ends for _, part in flesh]).reshape(-1, 2, 3)
        # The limbs' starts and then their ends, as weighted sums of the joints' axes.
        weights = np.zeros((2, len(flesh), 3, len(names)))
        weights[:, range(len(flesh)), :, self.flesh_joints] = self.flesh_ends
        self._flesh_weights = weights.reshape(2, len(flesh), 3 * len(names))
        self._flesh = np.array(
            [(*part.radii, Paint[part.paint.upper()]) for _, part in flesh]
        ).reshape(-1, 3)

    def stance_of(self, take: SampledMotion) -> Stance:
        turned, placed = take.world
        rotations = take.rotations.copy()
        rotations[:, self.ankles] = turned[:, self.ankles]
        points = placed[:, [0, *self.toes]]
        points[:, 1:, 2] -= self.sole
        return Stance(rotations, points)

    def mirrored(self, stance: Stance) -> Stance:
        rotations = stance.rotations[:, self.twins] * (1, *-FLIP)
        return Stance(rotations, stance.points[:, [0, 2, 1]] * FLIP)

    def leg_spans(self, stance: Stance) -> Array:
        """From each hip to its ankle: (rows, 2, 3)."""
        hips = stance.points[:, :1] + quat.rotate(stance.rotations[:, :1], self.hip_offsets)
        spans = stance.points[:, 1:] - quat.rotate(stance.rotations[:, self.ankles], self.ball)
        spans[..., 2] += self.sole
        return spans - hips

    def shortfall(self, spans: Array) -> Array:
        """How far each hip must sink for its leg to reach; a leg's length if it never could."""
        longest = _LONGEST * (self.thigh + self.shin)
        upright = longest**2 - spans[..., 0] ** 2 - spans[..., 1] ** 2
        return np.maximum(-spans[..., 2] - np.sqrt(np.maximum(upright, 0.0)), 0.0)

    def solved(self, stance: Stance, spans: Array | None = None) -> Array:
        """Every joint's local rotation, with the legs folded to put the feet in their places."""
        spans = self.leg_spans(stance) if spans is None else spans
        rotations = stance.rotations.copy("F")
        pelvis, feet = rotations[:, :1], rotations[:, self.ankles]
        foot_axes = quat.to_matrix(feet)
        hinges = 2 * foot_axes[..., 1] + quat.to_matrix(pelvis)[..., 1]
        thighs, knees = fold_limbs(spans, hinges, self.thigh, self.shin, self.fullest_knee)
        rotations[:, self.hips] = quat.relative(pelvis, thighs)
        rotations[:, self.knees] = knees
        rotations[:, self.ankles] = quat.relative(quat.multiply(thighs, knees), feet)
        pitch = np.arcsin(np.minimum(np.maximum(-foot_axes[..., 2, 0], 0.0), 0.93))
        pressed = np.maximum(1 - np.abs(stance.points[:, 1:, 2]) / _TOES_BEND_BELOW, 0.0)
        rotations[:, self.toes] = quat.about(quat.Y, -pitch * pressed)
        return rotations

    def placed(self, rotations: Array, pelvis: Array) -> tuple[Array, Array]:
        """World rotations and positions of every joint."""
        turned, placed = self.skeleton.place(rotations, self.skeleton.offsets)
        return turned, placed + (pelvis - self.skeleton.offsets[0])[:, None]

    def take_of(self, stance: Stance, frame_time: float) -> SampledMotion:
        rotations = self.solved(stance)
        return SampledMotion.rigid(self.skeleton, frame_time, rotations, stance.points[:, 0])

    def limbs(self, turned: Array, placed: Array, scales: Array) -> Array:
        """Rows as `Pose.limbs` has them, from world rotations and positions before scaling."""
        axes = quat.to_matrix(turned).transpose(2, 3, 1, 0).reshape(3, -1, len(turned))
        columns = np.empty((9, len(self._flesh), len(turned)))
        columns[[3, 7, 8]] = self._flesh.T[..., None]
        joints = placed.T[:, self.flesh_joints]
        for first, weights in zip((0, 4), self._flesh_weights, strict=True):
            np.add(weights @ axes, joints, out=columns[first : first + 3])
        columns[:8] *= scales
        return columns.T


def _twin_name(name: str) -> str:
    side, _, part = name.partition("_")
    return {"left": f"right_{part}", "right": f"left_{part}"}.get(side, name)


def _both_sides(plan: SkeletonPlan) -> dict[str, JointPlan]:
    joints: dict[str, JointPlan] = {}
    for name, joint in plan.joints.items():
        if joint.parent not in joints and (joints or joint.parent):
            raise ValueError(
                f"the parent of '{name}' must come before it; {suggest(str(joint.parent), joints)}"
            )
        joints[name] = joint
        if name.startswith("left_"):
            joints[_twin_name(name)] = _mirror_image(joint)
    return joints


def _mirror_image(joint: JointPlan) -> JointPlan:
    def flipped(point: tuple[float, float, float]) -> tuple[float, float, float]:
        return point[0], -point[1], point[2]

    least, most = joint.least, joint.most
    return JointPlan(
        flipped(joint.offset),
        joint.parent and _twin_name(joint.parent),
        (-most[0], least[1], -most[2]),
        (-least[0], most[1], -least[2]),
        joint.tip and flipped(joint.tip),
        tuple(
            LimbShape(part.paint, (flipped(part.ends[0]), flipped(part.ends[1])), part.radii)
            for part in joint.flesh
        ),
    )
