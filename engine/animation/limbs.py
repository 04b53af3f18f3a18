"""Which twin branches of a skeleton are its legs and arms, and where those bend."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.animation.symmetry import Branches, named_left, pair_up, twins_within

_HELPER = re.compile(r"^__|roll|twist|end|tip|nub|site|target|pole|(?<![a-z])ik")
_TOE = r"toe|ball|forefoot"
_MOST_JOINTS = 16  # of a branch's line, among which a limb is looked for
_MISSHAPEN = 1.5  # the greatest misfit of a limb
_NAMED = 0.12  # what a joint with the usual name takes off the misfit

Twins = list[tuple[int, int]]


class Limb(NamedTuple):
    """Hip, knee and ankle, or shoulder, elbow and wrist. Other joints may lie between them."""

    top: int
    middle: int
    end: int


class _Build(NamedTuple):
    """A usual limb. Lengths are shares of that from its top to its end."""

    aside: float  # from the centre line to its top
    upper: float
    after: float  # from its end to the furthest tip
    names: tuple[str, str, str]


_LEG = _Build(
    0.11,
    0.5,
    0.24,
    (
        r"up(per)?_?leg|thigh|femur|hip(?!joint|s)",
        r"knee|shin|calf|tibia|(?<!up)(?<!upper)(?<!up_)(?<!upper_)leg",
        r"(?<!fore)foot|ankle",
    ),
)
_ARM = _Build(
    0.35,
    0.54,
    0.28,
    (
        r"shldr|humerus|(?<!fore)(?<!fore_)(?<!lo)(?<!lower)(?<!lower_)arm",
        r"elbow|fore_?arm|lo(w|wer)?_?arm|radius",
        r"wrist|hand(?!.*(thumb|index|middle|ring|pinky))",
    ),
)


@dataclass(frozen=True, slots=True)
class BodyParts:
    """Pairs are left, then right, and are empty where they could not be found."""

    legs: tuple[Limb, ...]
    toes: tuple[int | None, ...]
    arms: tuple[Limb, ...]
    head: int | None
    twins: tuple[int, ...]  # each joint's mirror image, or itself
    sides: tuple[int | None, ...]  # 0 on the left, 1 on the right


def find_parts(take: SampledMotion, ankles: Sequence[int] = ()) -> BodyParts:
    """`ankles` are the left and the right, if they are known."""
    skeleton, branches = take.skeleton, Branches(take)
    roots = pair_up(branches, ankles)
    pairs = [twins_within(branches, root) for root in roots]
    longest = max((branches.reach[root[0]] for root in roots), default=0.0)
    long = [p for p, r in zip(pairs, roots, strict=True) if branches.reach[r[0]] > 0.3 * longest]
    lower, legs = _legs(branches, long, ankles)
    upper, arms = _arms(branches, [twins for twins in long if twins is not lower])

    # Branches come with one side first throughout, so all of their names vote together.
    vote = 1 if ankles else named_left(skeleton, [*lower, *upper]) or _facing_left(take, legs)
    order = slice(None, None, -1 if vote < 0 else 1)
    twins = list(range(len(skeleton)))
    for one, other in itertools.chain(*pairs):
        twins[one], twins[other] = other, one
    starts = {root[k]: int(k != (vote < 0)) for root in roots for k in (0, 1)}
    sides: list[int | None] = [None]
    for joint, parent in enumerate(skeleton.parents[1:], 1):
        sides.append(starts.get(joint, sides[parent]))
    toes = tuple(_toe(branches, leg.end) for leg in legs[order])
    head = _head(branches, arms, sides)
    return BodyParts(legs[order], toes, arms[order], head, tuple(twins), tuple(sides))


def _legs(
    branches: Branches, pairs: list[Twins], ankles: Sequence[int]
) -> tuple[Twins, tuple[Limb, ...]]:
    """Unless names say otherwise, they are the limbs that leave the trunk nearest its root."""
    skeleton = branches.skeleton
    if ankles:
        given = [twins for twins in pairs if twins[0][0] in skeleton.lineage(ankles[0])]
        return _first_limbs(branches, given, _LEG, ankles[0])

    def rank(twins: Twins) -> tuple[bool, float, float]:
        top = twins[0][0]
        height = branches.bones[skeleton.lineage(top)[1:-1]].sum()
        return not _has(skeleton, twins, _LEG), height, -branches.reach[top]

    pairs = [p for p in pairs if _has(skeleton, p, _LEG) or not _has(skeleton, p, _ARM)]
    return _first_limbs(branches, sorted(pairs, key=rank), _LEG)


def _arms(branches: Branches, pairs: list[Twins]) -> tuple[Twins, tuple[Limb, ...]]:
    def rank(twins: Twins) -> tuple[bool, float]:
        return not _has(branches.skeleton, twins, _ARM), -branches.reach[twins[0][0]]

    return _first_limbs(branches, sorted(pairs, key=rank), _ARM)


def _first_limbs(
    branches: Branches, pairs: list[Twins], build: _Build, end: int | None = None
) -> tuple[Twins, tuple[Limb, ...]]:
    for twins in pairs:
        twin_of = dict(twins)
        lineage = branches.skeleton.lineage(branches.line(twins[0][0] if end is None else end)[-1])
        line = [joint for joint in lineage if joint in twin_of][:_MOST_JOINTS]
        limbs = [Limb(*each) for each in itertools.combinations(line, 3) if end in (None, each[2])]
        misfits = [_misfit(branches, lineage, limb, twin_of[limb.top], build) for limb in limbs]
        if limbs and (end is not None or min(misfits) < _MISSHAPEN):
            limb = limbs[int(np.argmin(misfits))]
            return twins, (limb, Limb(*(twin_of[joint] for joint in limb)))
    return [], ()


def _misfit(branches: Branches, lineage: list[int], limb: Limb, twin: int, build: _Build) -> float:
    """How far three joints are from a limb's proportions, with a straight bone between each two."""
    top, middle, end = map(lineage.index, limb)
    bones = branches.bones[lineage]
    upper, lower = bones[top + 1 : middle + 1].sum(), bones[middle + 1 : end + 1].sum()
    if not min(upper, lower) > 0:
        return math.inf
    whole = upper + lower
    straight = quat.length(np.diff(branches.placed[:, list(limb)], axis=1)).sum(axis=1).mean()
    aside = quat.length(branches.placed[:, limb.top] - branches.placed[:, twin]).mean() / 2
    names = zip(limb, build.names, strict=True)
    return float(
        12 * (upper / whole - build.upper) ** 2
        + 4 * (aside / whole - build.aside) ** 2
        + 2 * (branches.beyond[limb.end] / whole - build.after) ** 2
        + 10 * max(0.0, 1 - straight / whole)
        + 0.6 * any(len(branches.children[joint]) > 1 for joint in lineage[middle + 1 : end])
        - _NAMED * sum(_matches(branches.skeleton, joint, name) for joint, name in names)
        - 1e-6 * top  # of joints at one place, the last carries all of their turns
    )


def _facing_left(take: SampledMotion, legs: tuple[Limb, ...]) -> float:
    """Above zero if the first leg is the left, given that knees and toes point forward."""
    if not legs:
        return 0.0
    placed, total = take.world[1], 0.0
    across = placed[:, legs[0].top] - placed[:, legs[1].top]
    for leg in legs:
        hip, knee, ankle = (placed[:, joint] for joint in leg)
        toes = [placed[:, joint] for joint in take.skeleton.children(leg.end)]
        toes.append(take.point(leg.end, take.skeleton.tips.get(leg.end, np.zeros(3))))
        forward = np.mean(toes, axis=0) - ankle + knee - (hip + ankle) / 2
        total += float(quat.dot(quat.cross(knee - ankle, forward), across).sum())
    return total


def _toe(branches: Branches, ankle: int) -> int | None:
    skeleton = branches.skeleton
    below = [j for j in range(ankle + 1, len(skeleton)) if ankle in skeleton.lineage(j)]
    named = [joint for joint in below if _matches(skeleton, joint, _TOE)]
    return next((j for j in named + branches.line(ankle)[1:] if skeleton.offsets[j].any()), None)


def _head(branches: Branches, arms: tuple[Limb, ...], sides: list[int | None]) -> int | None:
    """Unless one is so named, the joint at which the centre line above the arms ends or forks."""
    skeleton = branches.skeleton
    named = [joint for joint, name in enumerate(skeleton.names) if "head" in name.lower()]
    if named or not arms:
        return named[0] if named else None
    chest = max(joint for joint in skeleton.lineage(arms[0].top) if sides[joint] is None)
    necks = [joint for joint in branches.children[chest] if sides[joint] is None]
    if not necks:
        return None
    line = branches.line(max(necks, key=lambda joint: branches.reach[joint]))
    return next((joint for joint in line if len(branches.children[joint]) != 1), line[-1])


def _has(skeleton: Skeleton, twins: Twins, build: _Build) -> bool:
    return any(_matches(skeleton, joint, build.names[2]) for joint, _ in twins)


def _matches(skeleton: Skeleton, joint: int, pattern: str) -> bool:
    name = skeleton.names[joint].rpartition(":")[2].lower()
    return bool(re.search(pattern, name)) and not _HELPER.search(name)
