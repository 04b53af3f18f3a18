"""The `layered` method's SVMs, in which every choice is made on held-out games."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.learning import fitting
from touchline.engine.learning.features import Feature
from touchline.engine.learning.fitting import ActionSimilarity, Samples
from touchline.engine.models.arrays import Floats
from touchline.engine.models.layered import Layer, members_by_cell
from touchline.engine.models.svm import Machine, lift

GAMMAS = (0.02, 0.04, 0.08)  # in the scaled space, where neighbours lie about 1 apart
OWN_FREEDOM = 0.3  # of the second fit, to the player's own examples, beside that of the first
FOLDS = 3
BINS = 4
GRID = [0, 1]  # the actor's own place
PSEUDO_SAMPLES = 20  # how firmly a cell's score is held to its layer's
FAMILIAR = 0.98  # the share of held-out moments that a layer's reach takes in
_SLIP = 0.02  # keeps one inexplicable action from deciding a score


class GammaTrial(NamedTuple):
    """How one γ did on each real sample, when that sample's game was held out."""

    scores: Floats  # weighted log-likelihoods
    right: NDArray[np.bool_]
    gaps: Floats


def layers_for(
    features: Sequence[Feature], players: Sequence[str], own: str
) -> Mapping[str, list[int]]:
    """As in the paper's Table 1: everyone, itself with each other player, and itself.

    Things that are not players, such as a ball, are in every layer.
    """
    others = [player for player in players if player != own]
    layers: dict[tuple[int, ...], str] = {}
    for group in (others, *([other] for other in others), []):
        unseen = set(others) - set(group)
        columns = tuple(i for i, each in enumerate(features) if not each.subjects & unseen)
        if columns not in layers or not group:
            layers[columns] = " + ".join([own, *group])
    return {name: list(columns) for columns, name in layers.items()}


def hold_out(
    samples: Samples, gammas: Sequence[float], similarity: ActionSimilarity
) -> list[GammaTrial]:
    count = len(samples.labels)
    odds, gaps = np.zeros((len(gammas), count, len(similarity.alike))), np.zeros(count)
    folds = np.unique(samples.games, return_inverse=True)[1] % FOLDS
    for fold in range(FOLDS):
        asked = (folds == fold) & samples.real
        if asked.any() and (folds != fold).any():
            known, lifted = samples[folds != fold], lift(samples.points[asked])
            vectors = fitting.spread_out(known.points)
            for index, gamma in enumerate(gammas):
                svm = fitting.fit(known, vectors, gamma, similarity)
                odds[index, asked] = svm.odds(lifted, samples.under_way[asked])
            gaps[asked] = svm.gaps(lifted)
    scores = samples.weights * np.log(odds[:, np.arange(count), samples.labels] + _SLIP)
    right, real = odds.argmax(axis=2) == samples.labels, samples.real
    return [
        GammaTrial(*each, gaps[real]) for each in zip(scores[:, real], right[:, real], strict=True)
    ]


def fit_layer(
    name: str,
    columns: list[int],
    scales: Floats,
    samples: Samples,
    tried_on: Samples,
    similarity: ActionSimilarity,
    *,
    every_gamma: bool,
) -> tuple[Layer, float]:
    """A layer, and its held-out accuracy. `tried_on` is the part of `samples` that chooses γ."""
    trials = hold_out(scaled(tried_on, columns, scales), GAMMAS, similarity)
    scores = np.array([trial.scores for trial in trials])
    overall = scores.mean(axis=1)
    chosen, right = {}, 0
    for cell, members in members_by_cell(tried_on.points[tried_on.real][:, GRID], BINS).items():
        chosen[cell] = int((scores[:, members].sum(axis=1) + PSEUDO_SAMPLES * overall).argmax())
        right += int(trials[chosen[cell]].right[members].sum())
    best = int(overall.argmax())
    kept = dict.fromkeys([best, *(range(len(GAMMAS)) if every_gamma else chosen.values())])
    samples = scaled(samples, columns, scales)
    vectors = fitting.spread_out(samples.points)
    svms = {index: _fit(samples, vectors, GAMMAS[index], similarity) for index in kept}
    cells = {cell: svms[index] for cell, index in chosen.items()}
    reach = float(np.quantile(trials[best].gaps, FAMILIAR))
    layer = Layer(
        name, columns, BINS, cells, list(svms.values()), scales[columns].tolist(), GRID, reach
    )
    return layer, right / scores.shape[1]


def scaled(samples: Samples, columns: list[int], scales: Floats) -> Samples:
    return replace(samples, points=samples.points[:, columns] * scales[columns])


def _fit(samples: Samples, vectors: Floats, gamma: float, similarity: ActionSimilarity) -> Machine:
    """Mirrored examples only fill in: the player's own have the last word, so a lean survives."""
    svm = fitting.fit(samples, vectors, gamma, similarity)
    if not samples.real.all():
        svm = fitting.refit(svm, samples[samples.real], similarity, OWN_FREEDOM)
    return svm.compact()
