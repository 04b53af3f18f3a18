"""Oshita and Yoshiya's procedure as published. The values that they leave open are constants."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from random import Random

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.features import position_features
from touchline.engine.learning.layered import KIND, store_layered
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.memory import store_memory
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.layered import Layer, LayeredSvm, members_by_cell
from touchline.engine.models.svm import Svm

METHOD = "paper"
GAMMAS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)
PENALTY = 10.0
BINS = 4
SAMPLES_PER_CELL = 2
_BATCH = 64  # points answered at once; each takes a number for every support vector


def learn_as_the_paper(lesson: Lesson) -> BrainFile:
    players = lesson.players()
    features = position_features(players, lesson.scene.bounds)
    layers = table_one(players, lesson.role)
    points, labels = lesson.points(features), lesson.labels()
    held_out = lesson.games() % 5 == 4
    fits, total = itertools.count(1), len(layers) * len(GAMMAS) * (1 + held_out.any())

    def fitted_one() -> None:
        lesson.progress(next(fits) / total)

    scores = {}
    if held_out.any():  # The score comes from a trial model; the brain learns from every game.
        trial = fit_paper(points[~held_out], labels[~held_out], layers, fitted_one)
        random = Random(0)
        answers = _in_batches(
            lambda some: trial.decide(some, [random] * len(some)), points[held_out]
        )
        scores["accuracy"] = float(np.mean(answers == labels[held_out]))
    model = fit_paper(points, labels, layers, fitted_one)
    table, arrays = store_layered(model)
    arrays |= store_memory(lesson, np.arange(len(labels)), 0)
    return lesson.brain(KIND, METHOD, features, scores, (table, arrays))


def _in_batches(answer: Callable[[Floats], Integers | list[int]], points: Floats) -> Integers:
    return np.concatenate(
        [answer(points[at : at + _BATCH]) for at in range(0, len(points), _BATCH)]
    )


def table_one(players: Sequence[str], own: str) -> dict[str, list[int]]:
    """The paper's Table 1 for any role: everyone, itself with each other one, and itself."""
    others = [player for player in players if player != own]
    groups = [[own, *others], *([own, other] for other in others), [own]]
    return {
        " + ".join(group): [2 * players.index(player) + axis for player in group for axis in (0, 1)]
        for group in groups
    }


def fit_paper(
    points: Floats,
    labels: Integers,
    layers: Mapping[str, list[int]],
    fitted_one: Callable[[], None],
) -> LayeredSvm:
    """Each cell takes the least γ among those that recognise most of its training samples."""
    built = []
    for name, columns in layers.items():
        part = np.ascontiguousarray(points[:, columns])
        svms = []
        for gamma in GAMMAS:
            svms.append(fit_svm(part, labels, gamma, PENALTY))
            fitted_one()
        right = np.array([_in_batches(svm.predict, part) == labels for svm in svms])
        cells = {
            cell: svms[right[:, members].sum(axis=1).argmax()]
            for cell, members in members_by_cell(part, BINS).items()
            if len(members) >= SAMPLES_PER_CELL
        }
        overall = svms[right.sum(axis=1).argmax()]
        used = list(dict.fromkeys([overall, *cells.values()]))
        built.append(Layer(name, columns, BINS, cells, used, [1.0] * len(columns), columns))
    return LayeredSvm(built)


def fit_svm(points: Floats, labels: Integers, gamma: float, penalty: float) -> Svm:
    from sklearn.svm import SVC  # slow to import, and only training needs it

    classes = np.unique(labels)
    if len(classes) == 1:  # which scikit-learn refuses
        return Svm(gamma, classes, points[:0], np.zeros((0, 0)), np.zeros(0))
    fitted = SVC(C=penalty, gamma=gamma).fit(points, labels)
    count = len(classes)
    ends = np.cumsum(fitted.n_support_)
    spans = [slice(end - size, end) for end, size in zip(ends, fitted.n_support_, strict=True)]
    weights = np.zeros((count * (count - 1) // 2, ends[-1]))
    for row, (first, second) in enumerate(itertools.combinations(range(count), 2)):
        weights[row, spans[first]] = fitted.dual_coef_[second - 1, spans[first]]
        weights[row, spans[second]] = fitted.dual_coef_[first, spans[second]]
    sign = -1 if count == 2 else 1  # scikit-learn flips libsvm's signs for two classes
    return Svm(gamma, classes, fitted.support_vectors_, sign * weights, sign * fitted.intercept_)
