"""Inverse kinematics: any open chain by damped least squares, and limbs in closed form."""

from dataclasses import dataclass

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import Skeleton
from touchline.engine.errors import InputError

_ITERATIONS = 80
_CLOSE = 1e-5  # of the chain's length, or rad
_LARGEST_STEP = 0.35  # rad; the Jacobian holds only near the present pose
_RESTARTS = 8
_TURN_WEIGHT = 0.3  # chain lengths that an error of one radian is worth


@dataclass(frozen=True, eq=False)
class Chain:
    """The joints that may turn, from the base down, and a point fixed to the last of them."""

    skeleton: Skeleton
    joints: list[int]
    tip: Array

    @classmethod
    def of(cls, skeleton: Skeleton, base: int, end: int, tip: Array | None = None) -> "Chain":
        line = skeleton.lineage(end)
        if base not in line:
            raise InputError(
                f"'{skeleton.names[end]}' does not hang from '{skeleton.names[base]}'; "
                f"start the chain at one of: {', '.join(skeleton.names[j] for j in line)}"
            )
        return cls(skeleton, line[line.index(base) :], np.zeros(3) if tip is None else tip)

    def mount(self, rotations: Array, translations: Array) -> tuple[Array, Array]:
        """From whole poses: the world rotation that the chain hangs from, and its bones.

        The first bone is the base's world position; the others are local translations.
        """
        turned, placed = self.skeleton.place(rotations, translations)
        parent = self.skeleton.parents[self.joints[0]]
        bones = translations[..., self.joints, :]
        bones[..., 0, :] = placed[..., self.joints[0], :]
        if parent < 0:
            return np.broadcast_to(quat.IDENTITY, turned[..., 0, :].shape), bones
        return turned[..., parent, :], bones

    def reach(self, mount: Array, bones: Array, turns: Array) -> tuple[Array, Array, Array]:
        """For one pose as rotation vectors: the tip, its rotation, and their (6, 3n) Jacobian."""
        frames = [quat.to_matrix(mount)]
        for local in quat.to_matrix(quat.from_vector(turns)):
            frames.append(frames[-1] @ local)
        axes = np.array(frames)
        steps = np.einsum("nij,nj->ni", axes[1:], np.vstack([bones[1:], self.tip]))
        levers = np.cumsum(steps[::-1], axis=0)[::-1]
        spins = (axes[:-1] @ _spin_per_turn(turns)).swapaxes(1, 2)
        columns = np.concatenate([quat.cross(spins, levers[:, None]), spins], axis=2)
        return bones[0] + levers[0], quat.from_matrix(axes[-1]), columns.reshape(-1, 6).T

    def bounds(self) -> tuple[Array, Array]:
        if self.skeleton.limits is None:
            return np.full((len(self.joints), 3), -np.inf), np.full((len(self.joints), 3), np.inf)
        return self.skeleton.limits[0, self.joints], self.skeleton.limits[1, self.joints]


def solve(
    chain: Chain,
    rotations: Array,
    translations: Array,
    position: Array | None = None,
    orientation: Array | None = None,
    *,
    restarts: int = _RESTARTS,
) -> Array:
    """One pose's rotations, with the chain's tip as near to the world goals as its limits allow.

    It starts from the given pose. If limits trap it short of the goal it tries `restarts` others.
    """
    mount, bones = chain.mount(rotations, translations)
    size = max(float(quat.length(np.vstack([bones[1:], chain.tip])).sum()), 1e-9)
    weights = np.repeat(
        [(position is not None) / size, (orientation is not None) * _TURN_WEIGHT], 3
    )
    least, most = chain.bounds()

    def miss(turns: Array) -> tuple[Array, Array]:
        tip, facing, jacobian = chain.reach(mount, bones, turns)
        error = np.zeros(6)
        if position is not None:
            error[:3] = position - tip
        if orientation is not None:
            error[3:] = quat.to_vector(quat.multiply(orientation, quat.inverse(facing)))
        return error * weights, jacobian * weights[:, None]

    def descend(turns: Array) -> tuple[float, Array]:
        error, jacobian = miss(turns)
        damping = 0.05
        for _ in range(_ITERATIONS):
            if np.linalg.norm(error) < _CLOSE or damping > 10:
                break
            step = limited_step(jacobian, error, turns, least, most, damping)
            step *= min(1.0, _LARGEST_STEP / max(np.abs(step).max(), 1e-12))
            tried = np.clip(turns + step, least, most)
            new_error, new_jacobian = miss(tried)
            if new_error @ new_error < error @ error * (1 - 1e-6):
                turns, error, jacobian, damping = tried, new_error, new_jacobian, damping / 2
            else:
                damping *= 4
        return float(np.linalg.norm(error)), turns

    best, turns = descend(np.clip(quat.to_vector(rotations[chain.joints]), least, most))
    low, high = np.maximum(least, -1.5), np.minimum(most, 1.5)
    # A limb that is dead straight has no way downhill, so the first retry only unlocks it.
    unlocked = np.clip(turns + 0.2 * ((low + high) / 2 - turns), least, most)
    random = np.random.default_rng(0)
    for start in (unlocked, *random.uniform(low, high, (restarts, *turns.shape))):
        if best < 10 * _CLOSE:
            break
        error, other = descend(start)
        if error < 0.9 * best:  # a stranger pose must be clearly better
            best, turns = error, other
    solved = rotations.copy()
    solved[chain.joints] = quat.from_vector(turns)
    return solved


def limited_step(
    jacobian: Array, error: Array, turns: Array, least: Array, most: Array, damping: float
) -> Array:
    """The least turn that removes `error`, leaving out the axes that press against a limit."""
    free = least < most
    while True:
        usable = jacobian * free.ravel()
        gram = usable @ usable.T + damping**2 * np.eye(len(error))
        step: Array = (usable.T @ np.linalg.solve(gram, error)).reshape(turns.shape)
        pressing = ((turns <= least) & (step < 0)) | ((turns >= most) & (step > 0))
        if not pressing.any():
            return step
        free = free & ~pressing


def fold_limbs(
    span: Array, hinge: Array, upper: float, lower: float, fullest: float
) -> tuple[Array, Array]:
    """Many two-bone limbs at once, each of which hangs down z at rest and folds about y.

    `span` runs from the top joint to the goal, and `hinge` is near the middle joint's axis.
    `fullest` is that joint's limit: positive for a knee, negative for an elbow. Returns the upper
    bone's rotation, in the axes of `span`, and the middle joint's own.
    """
    cosine = (quat.dot(span, span)[..., 0] - upper**2 - lower**2) / (2 * upper * lower)
    bend = np.copysign(np.arccos(np.minimum(np.maximum(cosine, np.cos(fullest)), 1.0)), fullest)
    lead = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
    aimed = quat.from_axes(-span, hinge)
    return quat.multiply(aimed, quat.about(quat.Y, -lead)), quat.about(quat.Y, bend)


def _spin_per_turn(turns: Array) -> Array:
    """Angular velocity, in the parent's frame, for a change in each rotation vector."""
    angle = np.maximum(quat.length(turns), 1e-4)[..., None]
    skew = quat.cross(np.eye(3), turns[:, None])
    first, second = (1 - np.cos(angle)) / angle**2, (angle - np.sin(angle)) / angle**3
    spin: Array = np.eye(3) + first * skew + second * skew @ skew
    return spin
