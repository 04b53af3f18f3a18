"""The default method's layered SVM, in which every choice is made on held-out games."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.learning.features import Feature
from touchline.engine.learning.layered import Layer, Sampling, members_by_cell
from touchline.engine.learning.sampling import odds_from
from touchline.engine.learning.svm import Floats, Integers, Svm, lift

GAMMAS = (0.005, 0.02, 0.08)  # in the scaled space, where neighbours lie about 1 apart
PENALTY = 30.0
SAMPLING = Sampling(sharpness=2.5, floor=0.1)
FOLDS = 3
BINS = 4
GRID = [0, 1]  # the actor's own place
PSEUDO_SAMPLES = 20  # how firmly a cell's score is held to its layer's
CLASS_WEIGHT_CAPS = (1.5, 4.0)
FAMILIAR = 0.98  # the share of held-out moments that a layer's reach takes in
_SLIP = 0.02  # keeps one inexplicable action from deciding a score


@dataclass(frozen=True, slots=True)
class Samples:
    points: Floats
    labels: Integers
    games: Integers
    weights: Floats
    real: NDArray[np.bool_]  # as opposed to mirrored; only these are ever scored
    corrected: NDArray[np.bool_]

    def __getitem__(self, rows: NDArray[np.bool_] | Integers) -> "Samples":
        return Samples(*(getattr(self, name)[rows] for name in self.__slots__))

    def of_games(self, games: Integers) -> "Samples":
        return self[np.isin(self.games, games)]

    def __add__(self, other: "Samples") -> "Samples":
        pairs = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        return Samples(*map(np.concatenate, pairs))


class Trial(NamedTuple):
    """How one γ did on each real sample, when that sample's game was held out."""

    scores: Floats  # weighted log-likelihoods
    right: NDArray[np.bool_]
    gaps: Floats


def class_weights(labels: Integers) -> Floats:
    """Rare actions weigh more, by the square root of their rarity, up to a cap.

    A high cap makes a clone hasty: it shoots early. So the cap rises only as far as one action
    swamps all the rest, as standing does a keeper's dives.
    """
    counts = np.bincount(labels)
    swamping = np.sqrt(counts.max() / max(1, len(labels) - counts.max()))
    cap = np.clip(CLASS_WEIGHT_CAPS[0] * swamping, *CLASS_WEIGHT_CAPS)
    weights: Floats = np.minimum(np.sqrt(counts.max() / counts[labels]), cap)
    weights /= weights.mean()
    return weights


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


def hold_out(samples: Samples, gamma: float) -> Trial:
    count, actions = len(samples.labels), samples.labels.max() + 1
    odds, gaps = np.zeros((count, actions)), np.zeros(count)
    folds = np.unique(samples.games, return_inverse=True)[1] % FOLDS
    for fold in range(FOLDS):
        asked = (folds == fold) & samples.real
        if asked.any() and (folds != fold).any():
            svm, lifted = _fit(samples[folds != fold], gamma), lift(samples.points[asked])
            odds[asked] = odds_from(svm, svm.margins(lifted), SAMPLING.sharpness, actions)
            gaps[asked] = svm.gaps(lifted)
    scores = samples.weights * np.log(odds[np.arange(count), samples.labels] + _SLIP)
    right = odds.argmax(axis=1) == samples.labels
    return Trial(scores[samples.real], right[samples.real], gaps[samples.real])


def fit_layer(
    name: str,
    columns: list[int],
    scales: Floats,
    samples: Samples,
    tried_on: Samples,
    fitted_one: Callable[[], None],
    *,
    every_gamma: bool,
) -> tuple[Layer, float]:
    """A layer, and its held-out accuracy. `tried_on` is the part of `samples` that chooses γ."""
    trials = []
    for gamma in GAMMAS:
        trials.append(hold_out(scaled(tried_on, columns, scales), gamma))
        fitted_one()
    scores = np.array([trial.scores for trial in trials])
    overall = scores.mean(axis=1)
    chosen, right = {}, 0
    for cell, members in members_by_cell(tried_on.points[tried_on.real][:, GRID], BINS).items():
        chosen[cell] = int((scores[:, members].sum(axis=1) + PSEUDO_SAMPLES * overall).argmax())
        right += int(trials[chosen[cell]].right[members].sum())
    best = int(overall.argmax())
    kept = dict.fromkeys([best, *(range(len(GAMMAS)) if every_gamma else chosen.values())])
    svms = {
        index: _fit(scaled(samples, columns, scales), GAMMAS[index]).compact() for index in kept
    }
    cells = {cell: svms[index] for cell, index in chosen.items()}
    reach = float(np.quantile(trials[best].gaps, FAMILIAR))
    layer = Layer(
        name, columns, BINS, cells, list(svms.values()), scales[columns].tolist(), GRID, reach
    )
    return layer, right / scores.shape[1]


def scaled(samples: Samples, columns: list[int], scales: Floats) -> Samples:
    return replace(samples, points=samples.points[:, columns] * scales[columns])


def _fit(samples: Samples, gamma: float) -> Svm:
    return Svm.fit(samples.points, samples.labels, gamma, PENALTY, samples.weights)
