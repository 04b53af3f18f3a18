"""Oshita and Yoshiya's procedure as published. The values that they leave open are constants."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from touchline.engine.learning.features import Feature
from touchline.engine.learning.svm import fit_svm
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.layered import Layer, LayeredSvm, members_by_cell

GAMMAS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)
PENALTY = 10.0
BINS = 4
SAMPLES_PER_CELL = 2


def position_features(players: Sequence[str], bounds: Sequence[float]) -> list[Feature]:
    """x and y of each player, scaled to 0–1 over the field."""
    return [
        feature
        for player in players
        for feature in (
            Feature(name=f"{player}_x", kind="position", of=player, low=bounds[0], high=bounds[2]),
            Feature(
                name=f"{player}_y",
                kind="position",
                of=player,
                axis="y",
                low=bounds[1],
                high=bounds[3],
            ),
        )
    ]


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
        right = np.array([svm.predict(part) == labels for svm in svms])
        cells = {
            cell: svms[right[:, members].sum(axis=1).argmax()]
            for cell, members in members_by_cell(part, BINS).items()
            if len(members) >= SAMPLES_PER_CELL
        }
        overall = svms[right.sum(axis=1).argmax()]
        used = list(dict.fromkeys([overall, *cells.values()]))
        built.append(Layer(name, columns, BINS, cells, used, [1.0] * len(columns), columns))
    return LayeredSvm(built)
