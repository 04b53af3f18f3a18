"""Finding a body in anyone's skeleton: its limbs, its units and which way is up."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton, side_of
from touchline.engine.errors import InputError

UNITS = {"m": 1.0, "dm": 0.1, "cmu": 0.0254 / 0.45, "in": 0.0254, "cm": 0.01, "mm": 0.001}
UNITS["ft"] = 0.3048
AXES = {
    f"{sign}{name}": axis * (-1 if sign else 1)
    for sign in ("", "-")
    for name, axis in zip("xyz", np.eye(3), strict=True)
}

_USUAL_LEG = 0.84  # m from hip to ankle
_UNIT_MARGIN = 1.3  # a unit is recognised if it makes the leg within this factor of that
_LONGEST_LEAD = 8  # frames
_UNLIMITED = 100.0  # rad
_HELPER = re.compile(r"^__|roll|twist|end|tip|nub|site|target|pole|(?<![a-z])ik")
_LEG = (r"up(per)?_?leg|thigh|femur|hip(?!joint|s)", r"knee|shin|calf|tibia|lo(w|wer)?_?leg|leg")
_ARM = (r"up(per)?_?arm|shldr|humerus|(?<!fore)arm", r"elbow|fore_?arm|lo(w|wer)?_?arm|radius")
_FOOT, _HAND, _TOE = r"(?<!fore)foot|ankle", r"hand|wrist", r"toe|ball|forefoot"


class Limb(NamedTuple):
    """Hip, knee and ankle, or shoulder, elbow and wrist. Other joints may lie between them."""

    top: int
    middle: int
    end: int


@dataclass(frozen=True, slots=True)
class Anatomy:
    """Pairs are left, then right, and are empty where they could not be found."""

    metres: float  # in one unit
    up: str  # a key of `AXES`
    legs: tuple[Limb, ...]
    toes: tuple[int | None, ...]
    arms: tuple[Limb, ...]
    lead: int  # frames at the start that hold a reference pose, and are no part of the motion

    @property
    def unit(self) -> str:
        named = (name for name, metres in UNITS.items() if math.isclose(metres, self.metres))
        return next(named, f"{self.metres:.4g} m")

    def standard(self, take: SampledMotion) -> SampledMotion:
        """The take in metres with z up, as every other tool here wants it."""
        return rebased(take, self.metres, _upright(self.up))

    def standard_point(self, point: Sequence[float]) -> Array:
        return quat.rotate(_upright(self.up), np.array(point)) * self.metres

    def native(self, take: SampledMotion) -> SampledMotion:
        return rebased(take, 1 / self.metres, quat.inverse(_upright(self.up)))

    def need_legs(self) -> None:
        if not self.legs:
            raise InputError("its feet were not recognised; name its ankles with --feet LEFT,RIGHT")

    def balls(self, take: SampledMotion) -> Array:
        """Where the ball of each foot is: its toe joint, or else its tip. (frames, 2, 3)."""
        paths = [
            take.point(leg.end, take.skeleton.tips.get(leg.end, np.zeros(3)))
            if toe is None
            else take.world[1][:, toe]
            for leg, toe in zip(self.legs, self.toes, strict=True)
        ]
        return np.stack(paths, axis=1)

    def leftward(self, take: SampledMotion) -> Array:
        """From the right hip to the left, in each frame."""
        placed = take.world[1]
        return placed[:, self.legs[0].top] - placed[:, self.legs[1].top]

    def headings(self, take: SampledMotion) -> Array:
        """Of the hips, in a standard take."""
        left = self.leftward(take)
        return np.arctan2(-left[:, 0], left[:, 1])


def recognise(
    take: SampledMotion,
    metres: float | None = None,
    up: str | None = None,
    feet: Sequence[str] = (),
) -> Anatomy:
    """Whatever is given is taken as it is."""
    skeleton = take.skeleton
    ankles = [skeleton.index(name) for name in feet] or _pair(skeleton, _FOOT)
    legs = _limbs(skeleton, ankles, _LEG)
    if feet and not legs:
        raise InputError("each foot needs a hip and a knee of its own above it; name the ankles")
    toes = tuple(_toe(skeleton, leg.end) for leg in legs)
    placed = take[:: max(1, len(take) // 200)].world[1]
    if legs:
        hips, knees, ankles_at = (placed[:, list(joints)] for joints in zip(*legs, strict=True))
        rise = (hips - ankles_at).mean(axis=(0, 1))
        leg = float(np.median(quat.length(hips - knees) + quat.length(knees - ankles_at)))
    else:
        rise = np.ptp(placed, axis=1).mean(axis=0)
        leg = float(rise.max()) / 2
    up = up or max(AXES, key=lambda name: AXES[name] @ rise)
    arms = _limbs(skeleton, _pair(skeleton, _HAND), _ARM)
    return Anatomy(metres or _unit(leg), up, legs, toes, arms, _lead(take))


def rebased(take: SampledMotion, scale: float, turn: Array = quat.IDENTITY) -> SampledMotion:
    """The same motion in other axes and units, with its rest pose changed to match."""
    matrix, old = quat.to_matrix(turn).T, take.skeleton
    tips = {joint: scale * tip @ matrix for joint, tip in old.tips.items()}
    limits = None if old.limits is None else np.sort(old.limits @ matrix.round(), axis=0)
    skeleton = replace(old, offsets=scale * old.offsets @ matrix, tips=tips, limits=limits)
    rotations = np.concatenate([take.rotations[..., :1], take.rotations[..., 1:] @ matrix], -1)
    return SampledMotion(skeleton, take.frame_time, rotations, scale * take.translations @ matrix)


def hinge_axis(take: SampledMotion, limb: Limb) -> Array:
    """What the middle joint folds about, in the top joint's frame; zero if it never folds."""
    turned, placed = take.world
    top, middle, end = (placed[:, joint] for joint in limb)
    normals = quat.cross(quat.unit(middle - top), quat.unit(end - middle))
    local = quat.rotate(quat.inverse(turned[:, limb.top]), normals)
    return quat.unit((local * quat.length(local)).sum(axis=0))


def with_hinges(take: SampledMotion, anatomy: Anatomy) -> SampledMotion:
    """BVH has no limits. Give knees and elbows some, so that IK folds them as the take does."""
    limits = np.full((2, len(take.skeleton), 3), _UNLIMITED) * [[[-1]], [[1]]]
    for limb in anatomy.legs + anatomy.arms:
        turns = quat.to_vector(take.rotations[:, limb.middle])
        if (axis := hinge_axis(take, limb)).any():
            seen = np.vstack([turns, 0.05 * axis, 2.6 * axis])
            limits[:, limb.middle] = seen.min(axis=0), seen.max(axis=0)
    return replace(take, skeleton=replace(take.skeleton, limits=limits))


def _upright(up: str) -> Array:
    """Turns `up` to z. With y up, the usual forward, z, becomes x."""
    axis = AXES[up]
    return quat.inverse(quat.from_axes(axis, np.abs(np.roll(axis, -1))))


def _unit(leg: float) -> float:
    if leg <= 0:
        return 1.0
    estimate = _USUAL_LEG / leg
    nearest = min(UNITS.values(), key=lambda metres: abs(math.log(metres / estimate)))
    return nearest if 1 / _UNIT_MARGIN < nearest / estimate < _UNIT_MARGIN else estimate


def _lead(take: SampledMotion) -> int:
    """A reference pose is a jump in the first step, which resampling may have spread over a few."""
    opening = take.rotations[: 2 * _LONGEST_LEAD + 2]
    if len(opening) < 4:
        return 0
    steps = quat.length(quat.to_vector(quat.relative(opening[:-1], opening[1:]))).sum(axis=(1, 2))
    jumps = steps[:_LONGEST_LEAD] > max(0.5, 5 * float(np.median(steps)))
    return int(np.cumprod(jumps).sum())


def _matches(skeleton: Skeleton, joint: int, pattern: str) -> bool:
    name = skeleton.names[joint].rpartition(":")[2].lower()
    return bool(re.search(pattern, name)) and not _HELPER.search(name)


def _pair(skeleton: Skeleton, pattern: str) -> list[int]:
    found = [joint for joint in range(len(skeleton)) if _matches(skeleton, joint, pattern)]
    sides = [[j for j in found if side_of(skeleton.names[j]) == side] for side in (0, 1)]
    return [joints[0] for joints in sides] if all(sides) else []


def _limbs(skeleton: Skeleton, ends: list[int], patterns: tuple[str, str]) -> tuple[Limb, ...]:
    limbs = []
    for end, other in zip(ends, ends[::-1], strict=True):
        line = [
            joint for joint in skeleton.lineage(end)[:-1] if joint not in skeleton.lineage(other)
        ]
        if len(line) < 2:
            return ()
        # Names can mislead ("LeftUpLeg" is a leg too), and a twist bone repeats its parent's.
        middles = [
            joint
            for joint in line[1:]
            if _matches(skeleton, joint, patterns[1])
            and not re.search(r"up(per)?_?(leg|arm)", skeleton.names[joint].lower())
        ]
        middle = middles[0] if middles else line[-1]
        above = line[: line.index(middle)]
        tops = [joint for joint in above if _matches(skeleton, joint, patterns[0])]
        tops = [j for j in tops if "hip" not in skeleton.names[j].lower()] or tops[-1:]
        limbs.append(Limb(tops[0] if tops else above[-1], middle, end))
    return tuple(limbs)


def _toe(skeleton: Skeleton, ankle: int) -> int | None:
    below = [j for j in range(ankle + 1, len(skeleton)) if ankle in skeleton.lineage(j)]
    below = [joint for joint in below if skeleton.offsets[joint].any()]
    return next((j for j in below if _matches(skeleton, j, _TOE)), below[0] if below else None)
