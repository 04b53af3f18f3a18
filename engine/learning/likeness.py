"""How far a clone's rounds are from a person's, beside how far the person is from themself."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from touchline.engine.models.arrays import Floats

MIN_ROUNDS = 4  # fewer cannot be split into halves that say anything
_SPLITS = 200
_MOST_IN_A_HALF = 100
_USUAL = 0.8  # a mean of splits varies less than one does: a true copy exceeds this about 1 in 20
_Z = NormalDist().inv_cdf(0.975)

Gap = Callable[[Floats, Floats], float]
"""A distance between two sets of rounds, each of which is a row."""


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
    own, theirs = [], []
    for _ in range(_SPLITS):
        first, second = person[random.choice(len(person), (2, half), replace=False)]
        own.append(gap(first, second))
        theirs.append(gap(first, clone[random.choice(len(clone), half, replace=False)]))
    return Likeness(float(np.mean(theirs)), float(np.mean(own)), float(np.quantile(own, _USUAL)))


def share_gap(first: Floats, second: Floats) -> float:
    """Half the summed difference of two mean distributions: 0 is the same, 1 nothing in common."""
    return float(np.abs(first.mean(axis=0) - second.mean(axis=0)).sum() / 2)


def overlap(first: Floats, second: Floats) -> float:
    """What two histograms have in common, from 0 to 1. An empty one is like only another."""
    if not (first.any() and second.any()):
        return float(first.any() == second.any())
    return float(np.minimum(first / first.sum(), second / second.sum()).sum())


def mean_gap(first: Floats, second: Floats) -> float:
    return float(abs(first.mean() - second.mean()))


def energy_gap(first: Floats, second: Floats) -> float:
    """The energy distance, which sees spread too: two wings are unlike the middle between them."""
    from scipy.spatial.distance import cdist, pdist

    within = pdist(first).sum() / len(first) ** 2 + pdist(second).sum() / len(second) ** 2
    return float(2 * (cdist(first, second).mean() - within))


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays honest at 0 and at few rounds."""
    spread = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    middle, scale = count + _Z**2 / 2, total + _Z**2
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)
