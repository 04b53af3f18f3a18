"""How far a clone's rounds are from a person's, beside how far the person is from themself."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from touchline.engine.models.arrays import Floats, Integers

MIN_ROUNDS = 4  # fewer cannot be split into halves that say anything
_SPLITS = 200
_MOST_IN_A_HALF = 100
_MOST_AT_ONCE = 1200  # rounds; with more, the distances between them all cost more than they save
_USUAL = 0.8  # a mean of splits varies less than one does: a true copy exceeds this about 1 in 20
_Z = NormalDist().inv_cdf(0.975)

Gap = Callable[[Floats, Floats], Floats]
"""Distances between sets of rounds, given the rounds as rows and a contrast for each pair of sets.

A contrast has a weight for each round. Those of one set sum to 1, and those of the other to -1.
"""


class Likeness(NamedTuple):
    clone: float  # the usual gap between half of the person's rounds and as many of the clone's
    own: float  # and between the two halves
    limit: float  # which four splits in five stay within

    @property
    def alike(self) -> bool:
        return self.clone <= self.limit + 1e-9


def likeness(person: Floats, clone: Floats, gap: Gap) -> Likeness | None:
    """Both gaps use samples of one size, since small samples are far apart by chance alone."""
    half = min(len(person) // 2, len(clone), _MOST_IN_A_HALF)
    if 2 * half < MIN_ROUNDS:
        return None
    random = np.random.default_rng(0)
    rounds, splits = np.concatenate([person, clone]), np.empty((_SPLITS, 3, half), np.intp)
    for split in splits:
        split[:2] = random.choice(len(person), (2, half), replace=False)
        split[2] = len(person) + random.choice(len(clone), half, replace=False)
    groups = [splits] if len(rounds) <= _MOST_AT_ONCE else splits[:, None]
    own, theirs = np.hstack([_gaps(rounds, group, gap) for group in groups])
    return Likeness(float(np.mean(theirs)), float(np.mean(own)), float(np.quantile(own, _USUAL)))


def _gaps(rounds: Floats, splits: Integers, gap: Gap) -> Floats:
    """From the first set of each split to its second, and to its third."""
    used, places = np.unique(splits, return_inverse=True)
    sets = np.zeros((len(splits), 3, len(used)))
    np.put_along_axis(sets, places.reshape(splits.shape), 1 / splits.shape[2], axis=2)
    contrasts = np.vstack([sets[:, 0] - sets[:, 1], sets[:, 0] - sets[:, 2]])
    return gap(rounds[used], contrasts).reshape(2, -1)


def share_gap(rounds: Floats, contrasts: Floats) -> Floats:
    """Half the summed difference of two mean distributions: 0 is the same, 1 nothing in common."""
    gaps: Floats = np.abs(contrasts @ rounds).sum(axis=1) / 2
    return gaps


def overlap(first: Floats, second: Floats) -> float:
    """What two histograms have in common, from 0 to 1. An empty one is like only another."""
    if not (first.any() and second.any()):
        return float(first.any() == second.any())
    return float(np.minimum(first / first.sum(), second / second.sum()).sum())


def mean_gap(rounds: Floats, contrasts: Floats) -> Floats:
    return np.abs(contrasts @ rounds)


def energy_gap(rounds: Floats, contrasts: Floats) -> Floats:
    """The energy distance, which sees spread too: two wings are unlike the middle between them."""
    from scipy.spatial.distance import pdist, squareform

    gaps: Floats = -(contrasts @ squareform(pdist(rounds)) * contrasts).sum(axis=1)
    return gaps.clip(min=0)  # rounding may leave it just below


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays honest at 0 and at few rounds."""
    spread = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    middle, scale = count + _Z**2 / 2, total + _Z**2
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)
