"""Pairing a skeleton's joints, left with right, by its shape.

Rest poses are often lopsided, or lay every bone along one axis. So twins are told by the lengths of
their bones and by where the motion carries them, and names settle only close calls and the side.
"""

import re
from collections.abc import Sequence

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton

_UNLIKE = 0.35  # the most by which twins differ; see `_differences`
_NAMESAKES = 0.6  # what names that differ only in their side take off a difference
_OFF_CENTRE = 0.05  # the sine of the least angle between a twin and the body's middle plane
_SIDE_WORDS = re.compile("left|right|l[ft]|rt|[lr左右]")
# The first letters of left and right in English, Chinese and the Romance languages.
_INITIALS = {"lr", "左右", "gd", "id", "sd", "ed"}


class Branches:
    """Measures of each joint together with all that hangs from it."""

    def __init__(self, take: SampledMotion) -> None:
        self.skeleton = skeleton = take.skeleton
        self._take, self.placed = take, take.world[1]
        self.bones = np.median(quat.length(take.translations)[..., 0], axis=0)  # from the parent
        self.children: list[list[int]] = [[] for _ in skeleton.names]
        self.beyond = np.zeros(len(skeleton))  # along the longest line to a tip
        self.count = np.ones(len(skeleton))  # of joints
        self.next: dict[int, int] = {}  # on that line
        for joint, tip in skeleton.tips.items():
            self.beyond[joint] = np.linalg.norm(tip)
        for joint in range(len(skeleton) - 1, 0, -1):
            parent, reach = skeleton.parents[joint], self.bones[joint] + self.beyond[joint]
            self.children[parent].insert(0, joint)
            self.count[parent] += self.count[joint]
            if reach >= self.beyond[parent]:
                self.beyond[parent], self.next[parent] = reach, joint
        self.reach = self.bones + self.beyond
        stems = [_SIDE_WORDS.sub("", name.lower()) for name in skeleton.names]
        self.stems = np.unique(stems, return_inverse=True)[1]

    def line(self, joint: int) -> list[int]:
        """The longest line of joints from this one."""
        line = [joint]
        while line[-1] in self.next:
            line.append(self.next[line[-1]])
        return line

    def outset(self, joint: int, share: float = 0.01) -> Array:
        """From its parent to the first point of its line that is this share along, by frame."""
        line = self.line(joint)
        apart = [j for j in line if self.beyond[j] <= (1 - share) * self.reach[joint]]
        tip = self._take.point(line[-1], self.skeleton.tips.get(line[-1], np.zeros(3)))
        point: Array = self.placed[:, apart[0]] if apart else tip
        return point - self.placed[:, self.skeleton.parents[joint]]


def pair_up(branches: Branches, given: Sequence[int] = ()) -> list[tuple[int, int]]:
    """The twin branches that leave the centre line. `given` are two joints known to be twins."""
    known = _forks_of(branches.skeleton, given) if given else None
    main = known or _likeliest_pair(branches)
    if main is None:
        return []
    across = branches.outset(main[0]) - branches.outset(main[1])
    if quat.length(across).max() < 1e-3 * branches.reach[main[0]]:  # both start at one point
        across = branches.outset(main[0], 0.4) - branches.outset(main[1], 0.4)
    pairs, centre = [], [0]
    for fork in centre:
        free = list(branches.children[fork])
        if main[0] in free:
            pairs.append(main)
            free = [joint for joint in free if joint not in main]
        found = _opposed(branches, free, quat.unit(across)) if len(free) > 1 else []
        pairs += found
        centre += sorted(set(free).difference(*found))
    return pairs


def twins_within(branches: Branches, pair: tuple[int, int]) -> list[tuple[int, int]]:
    """Two twin branches, joint for joint. A joint that only one of them has is left out."""
    from scipy.optimize import linear_sum_assignment

    twins, pending = [], [pair]
    while pending:
        one, other = pending.pop()
        one, other = _past_extra(branches, one, other), _past_extra(branches, other, one)
        twins.append((one, other))
        ours, theirs = branches.children[one], branches.children[other]
        if ours and theirs:
            rows, columns = linear_sum_assignment(_differences(branches, ours, theirs))
            pending += [(ours[r], theirs[c]) for r, c in zip(rows, columns, strict=True)]
    return twins


def named_left(skeleton: Skeleton, twins: Sequence[tuple[int, int]]) -> int:
    """Above zero if names put the first of each pair on the left, below if on the right."""
    votes = 0
    for pair in twins:
        letters = zip(*(skeleton.names[joint].lower() for joint in pair), strict=False)
        initials = next((ours + theirs for ours, theirs in letters if ours != theirs), "")
        votes += (initials in _INITIALS) - (initials[::-1] in _INITIALS)
    return votes if 4 * abs(votes) >= len(twins) else 0


def _forks_of(skeleton: Skeleton, ends: Sequence[int]) -> tuple[int, int] | None:
    """Where the lines to two joints part."""
    lines = zip(*map(skeleton.lineage, ends), strict=False)
    return next(((one, other) for one, other in lines if one != other), None)


def _likeliest_pair(branches: Branches) -> tuple[int, int] | None:
    """The siblings that are longest and most alike, which show which way is across the body."""
    best, found = 0.0, None
    for siblings in branches.children:
        if len(siblings) > 1:
            differences = _differences(branches, siblings, siblings)
            merits = branches.reach[siblings] * np.exp(-5 * differences) * (differences < _UNLIKE)
            np.fill_diagonal(merits, 0)
            if merits.max() > best:
                one, other = sorted(divmod(int(merits.argmax()), len(siblings)))
                best, found = merits.max(), (siblings[one], siblings[other])
    return found


def _opposed(branches: Branches, siblings: list[int], across: Array) -> list[tuple[int, int]]:
    """Those that are alike and on opposite sides. The one that is further `across` comes first."""
    # Collar bones may start on the centre line, so points further out have a say too.
    ways = np.zeros((len(siblings), *across.shape))
    for share, weight in ((0.01, 1.0), (0.25, 0.3), (1.0, 0.05)):
        ways += weight * quat.unit(np.array([branches.outset(joint, share) for joint in siblings]))
    sides = quat.dot(ways, across).mean(axis=1)[:, 0]
    differences, stems = _differences(branches, siblings, siblings), branches.stems[siblings]
    rows, columns = ((sides[:, None] > sides + 1e-4) & (differences < _UNLIKE)).nonzero()
    # A mirror image differs only across the body, unless a head, say, is turned throughout.
    apart = ways[rows, 0] - ways[columns, 0]
    slips = quat.length(apart - quat.dot(apart, across[0]) * across[0])[:, 0]
    opposed = (sides[rows] > _OFF_CENTRE) & (sides[columns] < -_OFF_CENTRE)
    opposed |= (stems[rows] == stems[columns]) | (sides[rows] - sides[columns] > 0.1 + 1.5 * slips)
    rows, columns, slips = rows[opposed], columns[opposed], slips[opposed]
    order = np.argsort(differences[rows, columns] + 0.1 * slips, kind="stable")
    pairs: list[tuple[int, int]] = []
    taken: set[int] = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if taken.isdisjoint((row, column)):
            taken |= {row, column}
            pairs.append((siblings[row], siblings[column]))
    return pairs


def _differences(branches: Branches, ours: list[int], theirs: list[int]) -> Array:
    """Between each of some branches and each of others, as a share of their length."""

    def gaps(values: Array) -> Array:
        columns = values.reshape(len(values), -1)
        return quat.length(columns[ours][:, None] - columns[theirs])[..., 0]

    offsets, reach, count = branches.skeleton.offsets, branches.reach, branches.count
    lengths = gaps(reach) + gaps(branches.bones) + 0.5 * gaps(np.abs(offsets))
    lengths += 0.01 * gaps(offsets)
    differences: Array = (
        lengths / np.maximum(np.maximum.outer(reach[ours], reach[theirs]), 1e-12)
        + 0.1 * gaps(np.log(count))
        - _NAMESAKES * (branches.stems[ours][:, None] == branches.stems[theirs])
    )
    return differences


def _past_extra(branches: Branches, joint: int, twin: int) -> int:
    """The joint, or the next if it is a twist bone or the like that only its own side has."""
    while branches.stems[joint] != branches.stems[twin] and joint in branches.next:
        following = branches.next[joint]
        here, there = (abs(branches.beyond[j] - branches.beyond[twin]) for j in (joint, following))
        nearer = there < 0.3 * here or branches.stems[following] == branches.stems[twin]
        if not nearer or len(branches.line(joint)) <= len(branches.line(twin)):
            break
        joint = following
    return joint
