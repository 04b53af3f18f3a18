"""Fitting a pairwise SVM with scikit-learn."""

import itertools

import numpy as np

from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.svm import Svm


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
