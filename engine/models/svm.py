"""Radial-basis SVMs in numpy. The pairwise one answers exactly as libsvm does."""

import itertools
import math
from typing import ClassVar, Self

import numpy as np

from touchline.engine.models.arrays import Floats, Integers

_FAR = -30.0  # an exponent that gives as good as zero, and is no slow denormal


class Machine:
    """Weighted sums of a kernel about some vectors."""

    ARRAYS: ClassVar[tuple[str, ...]] = ("classes", "vectors", "weights", "intercepts")

    def __init__(
        self, gamma: float, classes: Integers, vectors: Floats, weights: Floats, intercepts: Floats
    ) -> None:
        if not len(classes) or vectors.ndim != 2 or weights.shape[1:] != (len(vectors),):
            raise ValueError("the arrays of an SVM do not fit each other")
        if not gamma > 0:
            raise ValueError("an SVM has the wrong γ")
        self.gamma = gamma
        self.classes = classes
        self.vectors = vectors
        self.weights = weights
        self.intercepts = intercepts
        # -γ|v - x|² = [2γv, -γ|v|², -γ]·[x, 1, |x|²], which makes the kernel a single product.
        vectors = vectors.astype(float)
        squares = (vectors * vectors).sum(axis=1)
        self.exponents = gamma * np.vstack([2 * vectors.T, -squares, -np.ones(len(vectors))])
        self._weights = np.ascontiguousarray(weights.T, float)

    def kernel(self, points: Floats) -> Floats:
        """Between each point and each vector."""
        kernel: Floats = np.exp(np.maximum(lift(points).dot(self.exponents), _FAR))
        return kernel

    def sums(self, lifted: Floats) -> Floats:
        """For one lifted point or a row of each. See `lift`."""
        sums: Floats = np.exp(lifted.dot(self.exponents)).dot(self._weights)
        return sums

    def sums_within(self, lifted: Floats, reach: float) -> tuple[Integers | slice, Floats]:
        """Which of the lifted rows are within `reach` of a support vector, and their `sums`."""
        exponents = lifted.dot(self.exponents)
        near: Integers | slice = slice(None)
        if reach < math.inf and len(self.vectors):
            near = (exponents.max(axis=1) >= -self.gamma * reach * reach).nonzero()[0]
            exponents = exponents.take(near, axis=0)
        return near, np.exp(exponents, out=exponents).dot(self._weights)

    def gaps(self, lifted: Floats) -> Floats:
        """How far each lifted row is from the nearest support vector."""
        if not len(self.vectors):
            return np.zeros(len(lifted))
        gaps: Floats = np.sqrt(np.abs(lifted.dot(self.exponents).max(axis=1)) / self.gamma)
        return gaps

    def compact(self) -> Self:
        """The same machine rounded to single precision, which halves its file."""
        numbers = (getattr(self, name).astype(np.float32) for name in self.ARRAYS[1:])
        return type(self)(self.gamma, self.classes, *numbers)


class Svm(Machine):
    """One machine for each pair of classes. A positive margin favours the pair's first class."""

    def __init__(
        self, gamma: float, classes: Integers, vectors: Floats, weights: Floats, intercepts: Floats
    ) -> None:
        super().__init__(gamma, classes, vectors, weights, intercepts)
        pairs = list(itertools.combinations(range(len(classes)), 2))
        if len(weights) != len(pairs) or intercepts.shape != (len(pairs),):
            raise ValueError("an SVM has the wrong weights or intercepts")
        self.first, self.second = np.zeros((2, len(pairs), len(classes)))
        for index, (first, second) in enumerate(pairs):
            self.first[index, first] = self.second[index, second] = 1
        self._swing = self.first - self.second
        self._base_votes = self.second.sum(axis=0)

    def margins(self, lifted: Floats) -> Floats:
        return self.sums(lifted) + self.intercepts

    def vote(self, margins: Floats) -> Integers:
        """The class with most pairs won; a tie goes to the earliest, as in libsvm."""
        votes = (margins > 0).dot(self._swing) + self._base_votes
        winners: Integers = self.classes[votes.argmax(axis=-1)]
        return winners

    def predict(self, points: Floats) -> Integers:
        return self.vote(self.margins(lift(points)))

    def predict_one(self, point: list[float]) -> int:
        return int(self.vote(self.margins(lift_one(point))))


def lift(points: Floats) -> Floats:
    """Each row x as [x, 1, |x|²]."""
    lifted = np.ones((len(points), points.shape[1] + 2))
    lifted[:, :-2], lifted[:, -1] = points, np.einsum("ij,ij->i", points, points)
    return lifted


def lift_one(point: list[float]) -> Floats:
    return np.array([*point, 1.0, sum([value * value for value in point])])
