"""From an SVM's pairwise margins to the odds of each action, and a seeded draw among them."""

from collections.abc import Sequence
from random import Random

import numpy as np

from touchline.engine.models.arrays import Floats
from touchline.engine.models.svm import Svm, lift_one

_SURE = 30.0  # a logit beyond this is certainty, and its exponential would soon overflow


def odds_from(svm: Svm, margins: Floats, sharpness: float, floor: float, actions: int) -> Floats:
    """pᵢ ∝ 1 / (1 + Σⱼ exp(−sharpness·fᵢⱼ)) for each row of margins, over all the actions."""
    against = np.exp(np.clip(-sharpness * margins, -_SURE, _SURE))
    strengths = 1 / (1 + against.dot(svm.first) + (1 / against).dot(svm.second))
    odds = np.zeros((len(margins), actions))
    odds[:, svm.classes] = strengths / strengths.sum(axis=1, keepdims=True)
    # What is under `floor` times the favourite is the model's doubt, not a habit.
    odds[odds < floor * odds.max(axis=1, keepdims=True)] = 0
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def draw(odds: Sequence[float], random: Random) -> int:
    """An index in proportion to `odds`, which need not sum to one. It takes one random number."""
    left = random.random() * sum(odds)
    for index, share in enumerate(odds):
        left -= share
        if left < 0:
            return index
    return odds.index(max(odds))


class Sampler:
    """The functions above for one point, folded into few, small, single-precision products."""

    def __init__(self, svm: Svm, sharpness: float, floor: float, reach: float) -> None:
        self._classes: list[int] = svm.classes.tolist()
        self._floor = floor
        self._least_exponent = -svm.gamma * reach * reach if len(svm.vectors) else None
        self._exponents = svm.exponents.T.astype(np.float32, order="C")
        self._weights = (-sharpness * svm.weights).astype(np.float32)
        # Each pair's margin counts against its first class and, negated, against its second.
        pairs = np.eye(len(svm.intercepts), dtype=np.float32)
        self._both_ways = np.vstack([pairs, -pairs])
        self._intercepts = (-sharpness * svm.intercepts).astype(np.float32)
        self._rivals = np.vstack([svm.first, svm.second]).T.copy()

    def sample(self, part: list[float], random: Random) -> int | None:
        """An action, or `None` if the point is out of reach of every support vector."""
        if self._least_exponent is None:
            return self._classes[draw([1.0], random)]
        exponents = self._exponents.dot(lift_one(part).astype(np.float32))
        if exponents.item(exponents.argmax()) < self._least_exponent:
            return None
        logits = self._weights.dot(np.exp(exponents, exponents))
        logits += self._intercepts
        against = self._rivals.dot(np.exp(self._both_ways.dot(logits), dtype=np.float64)).tolist()
        most = (1 + min(against)) / self._floor - 1
        odds = [1 / (1 + each) if each <= most else 0.0 for each in against]
        return self._classes[draw(odds, random)]
