"""`--method layered`: a player's delay, what they attend to, their symmetry, and then the SVMs.

Every choice is made on held-out games.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.correcting import overruled
from touchline.engine.learning.features import Feature
from touchline.engine.learning.fitting import ActionSimilarity, Samples, fit, refit, spread_out
from touchline.engine.learning.layered import KIND, store_layered
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.memory import store_memory
from touchline.engine.learning.mirroring import MAX_MIRRORED, MIRROR_WEIGHT, fair_mirror
from touchline.engine.learning.relevance import (
    FOLDS,
    MAX_TRIED,
    delay_and_scales,
    stretches_of,
    whole_games,
)
from touchline.engine.learning.run_limits import bearing_features, fit_limits
from touchline.engine.models.arrays import Floats
from touchline.engine.models.layered import Layer, LayeredSvm, members_by_cell
from touchline.engine.models.svm import Machine, lift
from touchline.engine.schedule import TICK_RATE

METHOD = "layered"
DELAYS = (12, 6, 0, 18, 24, 30)  # ticks
MAX_FITTED = 10_000  # examples in the final SVMs, all of which the brain's file keeps
GAMMAS = (0.02, 0.04, 0.08)  # in the scaled space, where neighbours lie about 1 apart
OWN_FREEDOM = 0.3  # of the second fit, to the player's own examples, beside that of the first
BINS = 4
GRID = [0, 1]  # the actor's own place
PSEUDO_SAMPLES = 20  # how firmly a cell's score is held to its layer's
FAMILIAR = 0.98  # the share of held-out moments that a layer's reach takes in
_SLIP = 0.02  # keeps one inexplicable action from deciding a score


class _GammaTrial(NamedTuple):
    """How one γ did on each real sample, when that sample's game was held out."""

    scores: Floats  # weighted log-likelihoods
    right: NDArray[np.bool_]
    gaps: Floats


def learn_a_clone(lesson: Lesson) -> BrainFile:
    import scipy.linalg  # noqa: F401  # it has a BLAS of its own, which must be there to be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # or the two BLASes spin against each other, and sums vary
        return _learn(lesson)


def _learn(lesson: Lesson) -> BrainFile:
    scene, role, players = lesson.scene, lesson.role, lesson.players()
    features, own = lesson.features(), bearing_features(scene, role)
    labels, games, corrected = lesson.labels(), stretches_of(lesson), lesson.corrected()
    bearings = lesson.points(own)
    limits, similarity = fit_limits(scene, role, bearings, labels), ActionSimilarity.of(scene, role)
    delay, scales = delay_and_scales(lesson, lesson.delays(DELAYS))
    lesson.progress(0.2)

    rows = whole_games(games, corrected, MAX_FITTED)
    kept = lesson.only(rows)
    views = kept.views(delay)
    samples = Samples(
        kept.measure(features, views),
        limits.under_way(bearings[rows]),
        labels[rows],
        games[rows],
        kept.weights(),
        np.ones(len(rows), bool),
        corrected[rows],
    )
    valid = _not_overruled(samples, scales)
    rows, samples, views = rows[valid], samples[valid], views[valid]
    tried = samples.games[whole_games(samples.games, samples.corrected, MAX_TRIED)]
    if len(rows) <= MAX_MIRRORED and (image := _mirror_image(lesson, samples, views)):
        doubled = samples + image
        doubled = doubled[doubled.real | _not_overruled(doubled, scales)]
        samples = max(
            samples, doubled, key=lambda it: _score(it.of_games(tried), scales, similarity)
        )

    plan, tried_on = _layers_for(features, players, role), samples.of_games(tried)
    fitted: list[tuple[Layer, float]] = []
    for name, columns in plan.items():
        lesson.progress(0.3 + 0.7 * len(fitted) / len(plan))
        fitted.append(
            _fit_layer(name, columns, scales, samples, tried_on, similarity, every_gamma=not fitted)
        )
    lesson.progress(1.0)
    # Where the whole view is new, the layer that best foretold held-out games is asked next.
    fitted[1:-1] = sorted(fitted[1:-1], key=lambda each: -each[1])
    model = LayeredSvm([layer for layer, _ in fitted], delay, limits=limits)
    scores = {"delay": delay / TICK_RATE, "mirrored": float(not samples.real.all())}
    if len(set(lesson.games().tolist())) >= FOLDS:
        scores["accuracy"] = fitted[0][1]
    if corrected.any():
        scores |= {"corrections": int(corrected.sum()), "overruled": int((~valid).sum())}
    table, arrays = store_layered(model)
    arrays |= store_memory(lesson, rows, delay)
    return lesson.brain(KIND, METHOD, [*features, *own[2:]], scores, (table, arrays))


def _mirror_image(lesson: Lesson, samples: Samples, views: Floats) -> Samples | None:
    """Of all but the corrections, which mean the side that they were made on."""
    samples, views = samples[~samples.corrected], views[~samples.corrected]
    if (mirror := fair_mirror(lesson, views, samples.labels, samples.games)) is None:
        return None
    return Samples(
        lesson.measure(lesson.features(), mirror.views(views)),
        mirror.twins[samples.under_way],
        mirror.twins[samples.labels],
        samples.games,
        samples.weights * MIRROR_WEIGHT,
        ~samples.real,
        samples.corrected,
    )


def _not_overruled(samples: Samples, scales: Floats) -> NDArray[np.bool_]:
    return ~overruled(samples.points * scales, samples.labels, samples.games, samples.corrected)


def _layers_for(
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


def _hold_out(
    samples: Samples, gammas: Sequence[float], similarity: ActionSimilarity
) -> list[_GammaTrial]:
    count = len(samples.labels)
    odds, gaps = np.zeros((len(gammas), count, len(similarity.alike))), np.zeros(count)
    folds = np.unique(samples.games, return_inverse=True)[1] % FOLDS
    for fold in range(FOLDS):
        asked = (folds == fold) & samples.real
        if asked.any() and (folds != fold).any():
            known, lifted = samples[folds != fold], lift(samples.points[asked])
            vectors = spread_out(known.points)
            for index, gamma in enumerate(gammas):
                svm = fit(known, vectors, gamma, similarity)
                odds[index, asked] = svm.odds(lifted, samples.under_way[asked])
            gaps[asked] = svm.gaps(lifted)
    scores = samples.weights * np.log(odds[:, np.arange(count), samples.labels] + _SLIP)
    right, real = odds.argmax(axis=2) == samples.labels, samples.real
    return [
        _GammaTrial(*each, gaps[real]) for each in zip(scores[:, real], right[:, real], strict=True)
    ]


def _score(samples: Samples, scales: Floats, similarity: ActionSimilarity) -> float:
    """How well held-out games are foretold with every feature and the middle γ."""
    scaled = samples.scaled(list(range(len(scales))), scales)
    (trial,) = _hold_out(scaled, [GAMMAS[len(GAMMAS) // 2]], similarity)
    return float(trial.scores.sum())


def _fit_layer(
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
    trials = _hold_out(tried_on.scaled(columns, scales), GAMMAS, similarity)
    scores = np.array([trial.scores for trial in trials])
    overall = scores.mean(axis=1)
    chosen, right = {}, 0
    for cell, members in members_by_cell(tried_on.points[tried_on.real][:, GRID], BINS).items():
        chosen[cell] = int((scores[:, members].sum(axis=1) + PSEUDO_SAMPLES * overall).argmax())
        right += int(trials[chosen[cell]].right[members].sum())
    best = int(overall.argmax())
    kept = dict.fromkeys([best, *(range(len(GAMMAS)) if every_gamma else chosen.values())])
    samples = samples.scaled(columns, scales)
    vectors = spread_out(samples.points)
    svms = {index: _fit(samples, vectors, GAMMAS[index], similarity) for index in kept}
    cells = {cell: svms[index] for cell, index in chosen.items()}
    reach = float(np.quantile(trials[best].gaps, FAMILIAR))
    layer = Layer(
        name, columns, BINS, cells, list(svms.values()), scales[columns].tolist(), GRID, reach
    )
    return layer, right / scores.shape[1]


def _fit(samples: Samples, vectors: Floats, gamma: float, similarity: ActionSimilarity) -> Machine:
    """Mirrored examples only fill in: the player's own have the last word, so a lean survives."""
    svm = fit(samples, vectors, gamma, similarity)
    if not samples.real.all():
        svm = refit(svm, samples[samples.real], similarity, OWN_FREEDOM)
    return svm.compact()
