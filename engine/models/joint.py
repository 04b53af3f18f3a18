"""An SVM over all the actions at once, whose scores are the odds of each.

Its loss is Crammer and Singer's hinge with the corner rounded. A plain hinge learns only which
action is likeliest. With this one, the nearest distribution to the scores (their sparsemax, after
Martins and Astudillo) estimates how often each is taken, and is exactly 0 for the implausible.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.run_limits import RunLimits
from touchline.engine.models.sampling import draw
from touchline.engine.models.svm import Machine, lift_one

_BARRED = 100.0  # off a score; a gap of 1 already leaves no chance
_UNKNOWN = 1e6  # likewise, for an action that an SVM never saw: it loses even to a barred one

_Scores = TypeVar("_Scores", bound=NDArray[np.floating[Any]])


def sparsemax(scores: _Scores) -> _Scores:
    """Each row less the level that leaves a sum of one above zero."""
    sums = np.sort(scores, axis=1)[:, ::-1].cumsum(axis=1)
    levels = (sums - 1) / np.arange(1, scores.shape[1] + 1, dtype=scores.dtype)
    odds: _Scores = np.maximum(scores - levels.max(axis=1, keepdims=True), 0)
    return odds


class JointSvm(Machine):
    """A row of weights for each class, and of intercepts for each action that may be under way."""

    ARRAYS = (*Machine.ARRAYS, "emphasis")

    def __init__(
        self,
        gamma: float,
        classes: Integers,
        vectors: Floats,
        weights: Floats,
        intercepts: Floats,
        emphasis: Floats,
    ) -> None:
        super().__init__(gamma, classes, vectors, weights, intercepts)
        if not len(vectors) or len(weights) != len(classes) or intercepts.ndim != 2:
            raise ValueError("the arrays of an SVM do not fit each other")
        if not emphasis.shape == intercepts.shape[1:] == classes.shape or not emphasis.min() > 0:
            raise ValueError("an SVM has the wrong intercepts or class weights")
        # The root of each class's weight. Odds are divided by it, which undoes half of the weight:
        # the other half makes up for what smoothing takes from rare actions.
        self.emphasis = emphasis

    def odds(
        self, lifted: Floats, under_way: Integers, barred: NDArray[np.bool_] | None = None
    ) -> Floats:
        """Of every action, for each lifted row."""
        scores = JointScores(under_way, len(self.intercepts))
        scores.add(self, np.arange(len(lifted)), self.sums(lifted))
        return scores.odds(barred)


class JointScores:
    """Of every action for some points, each from whichever SVM serves it."""

    def __init__(self, under_way: Integers, actions: int) -> None:
        self._under_way = under_way
        self._scores = np.full((len(under_way), actions), -_UNKNOWN)
        self._emphasis = np.ones(self._scores.shape)

    def add(self, svm: JointSvm, points: Integers, sums: Floats) -> None:
        scores = sums + svm.intercepts.take(self._under_way[points], axis=0)
        known = points[:, None], svm.classes
        self._scores[known], self._emphasis[known] = scores, svm.emphasis

    def odds(self, barred: NDArray[np.bool_] | None) -> Floats:
        shares = sparsemax(self._scores if barred is None else self._scores - _BARRED * barred)
        shares /= self._emphasis
        odds: Floats = shares / shares.sum(axis=1, keepdims=True)
        return odds


class JointSampler:
    """A draw from `JointSvm.odds` for one point, with two small products and no other array."""

    def __init__(self, svm: JointSvm, limits: RunLimits, reach: float) -> None:
        self._limits = limits
        self._classes: list[int] = svm.classes.tolist()
        self._least_exponent = -svm.gamma * reach * reach
        self._exponents = svm.exponents.T.copy()
        self._weights = svm.weights.astype(float)
        self._intercepts = list(svm.intercepts.astype(float))
        self._emphasis: list[float] = svm.emphasis.tolist()
        self._fences = [limits.fences[action] for action in self._classes]
        self._open = [min(side) for side in zip(*self._fences, strict=True)]

    def sample(self, part: list[float], point: Sequence[float], random: Random) -> int | None:
        """An action, or `None` if `part` of the point is out of reach of every support vector."""
        exponents = self._exponents.dot(lift_one(part))
        if exponents.item(exponents.argmax()) < self._least_exponent:
            return None
        sums = self._weights.dot(np.exp(exponents, exponents))
        sums += self._intercepts[self._limits.under_way_at(point)]
        scores: list[float] = sums.tolist()
        x, y, (right, top, left, bottom) = point[0], point[1], self._open
        if x > right or y > top or -x > left or -y > bottom:
            for index, (right, top, left, bottom) in enumerate(self._fences):
                if x > right or y > top or -x > left or -y > bottom:
                    scores[index] -= _BARRED
        ranked = sorted(scores, reverse=True)
        level, count = ranked[0] - 1, 1
        for score in ranked[1:]:
            if score <= level:
                break
            count += 1
            level += (score - level) / count
        if count == 1:
            random.random()  # as `draw` would, so that a crowd's draws stay the same as these
            return self._classes[scores.index(ranked[0])]
        pairs = zip(scores, self._emphasis)  # noqa: B905
        odds = [(score - level) / weight if score > level else 0.0 for score, weight in pairs]
        return self._classes[draw(odds, random)]
