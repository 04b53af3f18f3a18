"""How much each feature matters to a player, judged by neighbours from other games.

This is neighbourhood components analysis with a diagonal metric. scikit-learn's version can
neither leave a whole game out nor weight its samples, and moments of one game are near-copies.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.learning.fitting import class_weights
from touchline.engine.learning.lesson import Lesson
from touchline.engine.models.arrays import Floats, Integers

MAX_TRIED = 1000  # examples on which choices are made; their cost grows with the square
FOLDS = 3
START = 5.0  # the scale of a feature that runs from 0 to 1, before any evidence
RESTRAINT = 2.0  # nats for each squared unit by which a scale's logarithm leaves its start
_SLIP = 0.02  # the chance of an action that no neighbour explains
_NEVER = np.float32(-60)  # an exponent that gives as good as zero, and is no slow denormal


class Relevance(NamedTuple):
    scales: Floats
    loss: float  # nats over all the examples


class Neighbours:
    """Predicts each example's action from the examples of other games."""

    def __init__(self, labels: Integers, games: Integers, weights: Floats) -> None:
        self._alike = (labels[:, None] == labels).astype(np.float32)
        self._barred = np.where(games[:, None] == games, np.float32(-1e6), np.float32(0))
        self._weights = (weights / weights.mean()).astype(np.float32)

    def fit(self, points: Floats, start: Floats | None = None, steps: int = 20) -> Relevance:
        from scipy.optimize import minimize

        centred = (points - points.mean(axis=0)).astype(np.float32)
        first = np.zeros(points.shape[1]) if start is None else np.log(start / START)
        best = minimize(
            self._loss,
            first,
            args=(centred,),
            jac=True,
            method="L-BFGS-B",
            bounds=[(-4, 3)] * len(first),
            options={"maxfun": steps, "ftol": 1e-3},
        )
        return Relevance(START * np.exp(best.x), float(best.fun) * len(points))

    def _loss(self, logarithms: Floats, points: Floats) -> tuple[float, Floats]:
        scaled = points * (START * np.exp(logarithms)).astype(np.float32)
        squares = scaled * scaled
        pull = scaled.dot(2 * scaled.T)
        pull -= squares.sum(axis=1)
        pull += self._barred
        pull -= pull.max(axis=1, keepdims=True)
        np.exp(np.maximum(pull, _NEVER, out=pull), out=pull)
        pull /= pull.sum(axis=1, keepdims=True)
        agreeing = pull * self._alike
        right = agreeing.sum(axis=1)
        loss = -self._weights.dot(np.log(right + _SLIP)) + RESTRAINT * logarithms.dot(logarithms)
        # The loss's slope in each squared distance. Its rows sum to zero, which drops a term.
        agreeing -= pull * right[:, None]
        agreeing *= (self._weights / (right + _SLIP))[:, None]
        spread = agreeing.sum(axis=0).dot(squares) - 2 * (scaled * agreeing.dot(scaled)).sum(axis=0)
        slope = 2 * spread + 2 * RESTRAINT * logarithms
        return float(loss) / len(points), slope / len(points)


def delay_and_scales(lesson: Lesson, delays: Sequence[int]) -> tuple[int, Floats]:
    """With which other games best foretell each game's actions. The first delay wins a tie."""
    features, labels, games = lesson.features(), lesson.labels(), stretches_of(lesson)
    rows = whole_games(games, lesson.corrected(), MAX_TRIED)
    some, weights = lesson.only(rows), lesson.weights() * class_weights(labels)
    neighbours = Neighbours(labels[rows], games[rows], weights[rows])
    fits = {delays[0]: neighbours.fit(some.points(features, delays[0]))}
    for delay in delays[1:]:
        fits[delay] = neighbours.fit(some.points(features, delay), fits[delays[0]].scales, steps=4)
    delay = min(fits, key=lambda each: fits[each].loss)
    return delay, fits[delay].scales


def stretches_of(lesson: Lesson) -> Integers:
    """What is held out together: a game, or part of one where games are few or very long."""
    games = lesson.games()
    longest = min(MAX_TRIED // (2 * FOLDS), max(1, len(games) // FOLDS))
    order, parts = np.argsort(games, kind="stable"), np.zeros(len(games), int)
    parts[order] = (np.arange(len(games)) - games[order].searchsorted(games[order])) // longest
    stretches: Integers = np.unique(games * len(games) + parts, return_inverse=True)[1]
    return stretches


def whole_games(games: Integers, first: NDArray[np.bool_], most: int) -> Integers:
    """The rows of a fixed draw of games with at most `most` in all. Games with `first` lead."""
    sizes = np.bincount(games)
    order = np.random.default_rng(0).permutation(len(sizes))
    order = order[np.argsort(np.bincount(games, first)[order] == 0, kind="stable")]
    return np.flatnonzero(np.isin(games, order[np.cumsum(sizes[order]) <= most]))
