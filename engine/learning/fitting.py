"""Training a `JointSvm`, for whose loss scikit-learn has no solver.

It is a reduced SVM (Lee and Mangasarian): a fixed number of examples serve as its vectors, so
training grows linearly with the examples, and a decision does not grow at all.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.learning.run_limits import directions_of
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.joint import JointSvm, sparsemax
from touchline.engine.scenes.scene import Scene

VECTORS = 160
PENALTY = 0.6  # C·γ. Held-out scores ask for less, but a smoother clone turns late and is tackled
CLASS_WEIGHT_CAPS = (1.5, 4.0)
_NEIGHBOURLY = 2.0  # how much runs share with those beside them, against what is their own
_CURVATURE = 0.15  # of the loss at a typical example; it only speeds the search
_RIDGE = 1e-4  # keeps weights small enough for single precision
_MOMENTUM_STEP = 0.1  # puts momentum on the scale of the other unknowns
_MOMENTUM_RESTRAINT = 0.01
_STEPS = 50


@dataclass(frozen=True, slots=True)
class Samples:
    points: Floats
    under_way: Integers
    labels: Integers
    games: Integers
    weights: Floats  # before those of the classes
    real: NDArray[np.bool_]  # as opposed to mirrored; only these are ever scored
    corrected: NDArray[np.bool_]

    def __getitem__(self, rows: NDArray[np.bool_] | Integers) -> "Samples":
        return Samples(*(getattr(self, name)[rows] for name in self.__slots__))

    def of_games(self, games: Integers) -> "Samples":
        return self[np.isin(self.games, games)]

    def scaled(self, columns: list[int], scales: Floats) -> "Samples":
        return replace(self, points=self.points[:, columns] * scales[columns])

    def __add__(self, other: "Samples") -> "Samples":
        pairs = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        return Samples(*map(np.concatenate, pairs))


@dataclass(frozen=True, slots=True)
class ActionSimilarity:
    """How a role's actions are related, so that the examples of one teach about another."""

    alike: Floats  # the prior covariance of their scores
    momentum: Floats  # [under way, next]: the same run, still standing, the cosine of the turn

    @classmethod
    def of(cls, scene: Scene, role: str) -> Self:
        directions = directions_of(scene, role)
        acts = np.array([action.act or "" for action in scene.roles[role].actions.values()])
        turns, runs = directions.dot(directions.T), directions.any(axis=1)
        same_act = (acts[:, None] == acts) & (acts != "")
        return cls(
            np.eye(len(acts)) + _NEIGHBOURLY * turns + same_act,
            np.stack([np.diag(runs), np.diag(~runs), turns], axis=-1),
        )


def class_weights(labels: Integers) -> Floats:
    """Rare actions weigh more, by the square root of their rarity, up to a cap.

    The cap rises as far as one action swamps all the rest, as standing does a keeper's dives.
    """
    counts = np.bincount(labels)
    swamping = np.sqrt(counts.max() / max(1, len(labels) - counts.max()))
    cap = np.clip(CLASS_WEIGHT_CAPS[0] * swamping, *CLASS_WEIGHT_CAPS)
    weights: Floats = np.minimum(np.sqrt(counts.max() / counts[labels]), cap)
    weights /= weights.mean()
    return weights


def spread_out(points: Floats) -> Floats:
    """Up to `VECTORS` of the points, each the farthest from those before, so rare moments count."""
    squares, gaps, chosen = (points * points).sum(axis=1), np.full(len(points), np.inf), [0]
    while len(chosen) < VECTORS:
        last = chosen[-1]
        np.minimum(gaps, squares - 2 * points.dot(points[last]) + squares[last], out=gaps)
        if gaps[farthest := int(gaps.argmax())] < 1e-6:
            break
        chosen.append(farthest)
    return points[chosen]


def fit(samples: Samples, vectors: Floats, gamma: float, similarity: ActionSimilarity) -> JointSvm:
    classes, firsts = np.unique(samples.labels, return_index=True)
    untaught = JointSvm(
        gamma,
        classes,
        vectors,
        np.zeros((len(classes), len(vectors))),
        np.zeros((len(similarity.alike), len(classes))),
        np.sqrt(class_weights(samples.labels)[firsts]),
    )
    return refit(untaught, samples, similarity)


def refit(
    svm: JointSvm, samples: Samples, similarity: ActionSimilarity, freedom: float = 1.0
) -> JointSvm:
    """The machine that best fits the samples while staying near to `svm`. `freedom` scales C."""
    from scipy.optimize import minimize

    classes, single, penalty = svm.classes, np.float32, freedom * PENALTY / svm.gamma
    taken = (samples.labels[:, None] == classes).astype(single)
    weights = (samples.weights * taken.dot(svm.emphasis**2)).astype(single)
    kernel = svm.kernel(samples.points)
    before = (kernel.dot(svm.weights.T) + svm.intercepts[samples.under_way]).astype(single)
    basis, inputs, roughness = _conditioned(kernel, svm.kernel(svm.vectors), weights, penalty)
    unlike = np.linalg.inv(similarity.alike[np.ix_(classes, classes)])
    momentum = _MOMENTUM_STEP * similarity.momentum[:, classes]
    pulls = momentum[samples.under_way].reshape(-1, momentum.shape[2]).astype(single)
    count = pulls.shape[1]

    def loss(unknowns: Floats) -> tuple[float, Floats]:
        carried, mix = unknowns[:count], unknowns[count:].reshape(-1, len(classes))
        scores = before + inputs.dot(mix.astype(single))
        scores += pulls.dot(carried.astype(single)).reshape(scores.shape)
        odds = sparsemax(scores)
        errors = odds - taken
        hinge = weights.dot(errors * (scores - taken - errors / 2)).sum()
        errors *= weights[:, None]
        restraint = np.append(_MOMENTUM_RESTRAINT * carried, roughness.dot(mix).dot(unlike))
        slope = np.append(errors.ravel().dot(pulls), inputs.T.dot(errors))
        return float(hinge + restraint.dot(unknowns) / 2), slope + restraint

    start = np.zeros(count + len(basis) * len(classes))
    options = {"maxfun": _STEPS, "ftol": 1e-4, "maxcor": 5}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    change = basis.dot(best[count:].reshape(-1, len(classes)))
    intercepts = svm.intercepts + change[-1] + momentum.dot(best[:count])
    return JointSvm(
        svm.gamma, classes, svm.vectors, svm.weights + change[:-1].T, intercepts, svm.emphasis
    )


def _conditioned(
    kernel: Floats, among_vectors: Floats, weights: NDArray[np.float32], penalty: float
) -> tuple[Floats, NDArray[np.float32], Floats]:
    """A basis in which the loss is nearly round, and the inputs and the regulariser in it.

    The last input is constant, for the intercepts.
    """
    from scipy.linalg import block_diag, cholesky, lapack

    inputs = np.column_stack([kernel, np.ones(len(kernel))])
    roughness = block_diag(among_vectors + _RIDGE * np.eye(len(among_vectors)), 1) / penalty
    weighted = inputs * np.sqrt(_CURVATURE * weights)[:, None]
    basis: Floats = lapack.dtrtri(cholesky(weighted.T.dot(weighted) + roughness))[0]
    return basis, inputs.dot(basis).astype(np.float32), basis.T.dot(roughness).dot(basis)
