"""Finding a body in anyone's skeleton: its limbs, its units and which way is up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.limbs import BodyParts, Limb, find_parts
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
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
_UPRIGHT = 0.9  # the cosine of the most that someone leans who is standing
_ON_THE_FLOOR = -0.05, 0.25  # leg lengths from height zero up to the lowest joint
_UNLIMITED = 100.0  # rad
_FOLDED = 0.01  # the sine of a bend that is more than rounding


@dataclass(frozen=True, slots=True)
class Anatomy(BodyParts):
    metres: float  # in one unit
    up: str  # a key of `AXES`
    lead: int  # frames at the start that hold a reference pose, and are no part of the motion

    @property
    def unit(self) -> str:
        named = (name for name, metres in UNITS.items() if math.isclose(metres, self.metres))
        return next(named, f"{self.metres:.4g} m")

    @property
    def unpaired(self) -> list[int]:
        """The joints that only one side has."""
        return [j for j, side in enumerate(self.sides) if side is not None and self.twins[j] == j]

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
    sample = take[:: max(1, len(take) // 200)]
    parts = find_parts(sample, [take.skeleton.index(name) for name in feet])
    legs, placed, lead = parts.legs, sample.world[1], _lead(take)
    if feet and not legs:
        raise InputError("each foot needs a hip and a knee of its own above it; name the ankles")
    if legs:
        hips, knees, ankles_at = (placed[:, list(joints)] for joints in zip(*legs, strict=True))
        leg = float(np.median(quat.length(hips - knees) + quat.length(knees - ankles_at)))
        up = up or _up_of(take[lead:], sample, parts, leg)
    else:
        extent = np.ptp(placed, axis=1).mean(axis=0)
        leg, up = float(extent.max()) / 2, up or _nearest_axis(extent)
    found = {each.name: getattr(parts, each.name) for each in fields(parts)}
    return Anatomy(**found, metres=metres or _unit(leg), up=up, lead=lead)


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
    if quat.length(normals).max() < _FOLDED:
        return np.zeros(3)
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


def _up_of(take: SampledMotion, sample: SampledMotion, parts: BodyParts, leg: float) -> str:
    """The way that the body mostly points, unless it is lying down or upside down.

    Then the rest pose shows it. That alone would not do, as some files stand it up by its root.
    """

    def rise(placed: Array) -> Array:
        hips, _, ankles = (placed[:, list(joints)] for joints in zip(*parts.legs, strict=True))
        tops = placed[:, [arm.top for arm in parts.arms]] if parts.arms else hips
        rises: Array = (tops - ankles).mean(axis=1)
        return rises

    def lies_on_floor(axis: str) -> bool:
        least, most = _ON_THE_FLOOR
        return bool(least * leg < np.median((placed @ AXES[axis]).min(axis=1)) < most * leg)

    skeleton, placed = take.skeleton, sample.world[1]
    unturned = np.tile(quat.IDENTITY, (1, len(skeleton), 1))
    rest = rise(skeleton.place(unturned, skeleton.offsets)[1])[0]
    usual, at_rest = _nearest_axis(rise(placed).mean(axis=0)), _nearest_axis(rest)
    if rest @ AXES[at_rest] < _UPRIGHT * leg:  # the rest pose is no figure
        return usual
    ends = quat.unit(rise(take[:: max(1, len(take) - 1)].world[1]))
    stands = (ends @ AXES[at_rest]).max() > _UPRIGHT
    floors = lies_on_floor(at_rest), lies_on_floor(usual)
    return at_rest if (stands if floors[0] == floors[1] else floors[0]) else usual


def _nearest_axis(direction: Array) -> str:
    return max(AXES, key=lambda name: AXES[name] @ direction)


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
