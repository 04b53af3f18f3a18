"""`--method layered`: a player's delay, what they attend to, their symmetry, and then the SVMs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning import layered_fitting
from touchline.engine.learning.correcting import CORRECTION_WEIGHT, overruled
from touchline.engine.learning.feature_sets import features_of
from touchline.engine.learning.features import Feature
from touchline.engine.learning.fitting import ActionSimilarity, Samples, class_weights
from touchline.engine.learning.layered import KIND, store_layered
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.learning.relevance import Neighbours
from touchline.engine.learning.run_limits import fit_limits, pace_features
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.layered import Layer, LayeredSvm
from touchline.engine.schedule import TICK_RATE

METHOD = "layered"
DELAYS = (12, 6, 0, 18, 24, 30)  # ticks; the first wins a tie
MAX_TRIED = 1000  # examples on which choices are made; their cost grows with the square
MAX_FITTED = 10_000  # examples in the final SVMs, all of which the brain's file keeps
MAX_MIRRORED = 2000  # with more than this, the player's own examples are enough
MIRROR_WEIGHT = 0.6  # of a real example
_LEAST_STRETCHES = 2 * layered_fitting.FOLDS


def learn_a_clone(lesson: Lesson) -> BrainFile:
    import scipy.linalg  # noqa: F401  # it has a BLAS of its own, which must be there to be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # or the two BLASes spin against each other, and sums vary
        return _learn(lesson)


def _learn(lesson: Lesson) -> BrainFile:
    scene, role, players = lesson.scene, lesson.role, lesson.players()
    features, pace = features_of(lesson.senses, scene, role), pace_features(role)
    labels, games, corrected = lesson.labels(), stretches_of(lesson), lesson.corrected()
    bearings = lesson.points([*features[:2], *pace])
    limits, similarity = fit_limits(scene, role, bearings, labels), ActionSimilarity.of(scene, role)
    samples = Samples(
        np.zeros((len(labels), 0)),
        limits.under_way(bearings),
        labels,
        games,
        np.where(corrected, CORRECTION_WEIGHT, 1),
        np.ones_like(corrected),
        corrected,
    )
    delay, scales = _attention(lesson, features, samples)
    lesson.progress(0.2)

    rows = whole_games(games, corrected, MAX_FITTED)
    views = lesson.views(delay)[rows]
    samples = replace(samples[rows], points=lesson.measure(features, views))
    valid = _not_overruled(samples, scales)
    rows, samples, views = rows[valid], samples[valid], views[valid]
    tried = samples.games[whole_games(samples.games, samples.corrected, MAX_TRIED)]
    if len(rows) <= MAX_MIRRORED and (image := _mirror_image(lesson, features, samples, views)):
        doubled = samples + image
        doubled = doubled[doubled.real | _not_overruled(doubled, scales)]
        samples = max(
            samples, doubled, key=lambda it: _score(it.of_games(tried), scales, similarity)
        )

    plan, tried_on = layered_fitting.layers_for(features, players, role), samples.of_games(tried)
    fitted: list[tuple[Layer, float]] = []
    for name, columns in plan.items():
        lesson.progress(0.3 + 0.7 * len(fitted) / len(plan))
        fitted.append(
            layered_fitting.fit_layer(
                name, columns, scales, samples, tried_on, similarity, every_gamma=not fitted
            )
        )
    lesson.progress(1.0)
    # Where the whole view is new, the layer that best foretold held-out games is asked next.
    fitted[1:-1] = sorted(fitted[1:-1], key=lambda each: -each[1])
    model = LayeredSvm([layer for layer, _ in fitted], delay, limits=limits)
    scores = {"delay": delay / TICK_RATE, "mirrored": float(not samples.real.all())}
    if len(set(lesson.games().tolist())) >= layered_fitting.FOLDS:
        scores["accuracy"] = fitted[0][1]
    if corrected.any():
        scores |= {"corrections": int(corrected.sum()), "overruled": int((~valid).sum())}
    table, arrays = store_layered(model)
    arrays |= lesson.memory(rows, delay)
    return lesson.brain(KIND, METHOD, [*features, *pace], scores, (table, arrays))


def _attention(lesson: Lesson, features: Sequence[Feature], samples: Samples) -> tuple[int, Floats]:
    """The delay and the scales with which other games best foretell each game's actions."""
    rows = whole_games(samples.games, samples.corrected, MAX_TRIED)
    some = lesson.only(rows)
    weights = samples.weights * class_weights(samples.labels)
    neighbours = Neighbours(samples.labels[rows], samples.games[rows], weights[rows])
    delays = DELAYS if lesson.fixed_delay is None else (lesson.fixed_delay,)
    fits = {delays[0]: neighbours.fit(some.points(features, delays[0]))}
    for delay in delays[1:]:
        fits[delay] = neighbours.fit(some.points(features, delay), fits[delays[0]].scales, steps=4)
    delay = min(fits, key=lambda each: fits[each].loss)
    return delay, fits[delay].scales


def _mirror_image(
    lesson: Lesson, features: Sequence[Feature], samples: Samples, views: Floats
) -> Samples | None:
    """Of all but the corrections, which mean the side that they were made on."""
    mirror = Mirror.of(lesson.scene, lesson.role, lesson.senses.mirror)
    samples, views = samples[~samples.corrected], views[~samples.corrected]
    if mirror is None or not len(views):
        return None
    if mirror.is_lopsided(lesson.places(views), samples.labels, samples.games):
        return None
    return Samples(
        lesson.measure(features, mirror.views(views)),
        mirror.twins[samples.under_way],
        mirror.twins[samples.labels],
        samples.games,
        samples.weights * MIRROR_WEIGHT,
        ~samples.real,
        samples.corrected,
    )


def _not_overruled(samples: Samples, scales: Floats) -> NDArray[np.bool_]:
    return ~overruled(samples.points * scales, samples.labels, samples.games, samples.corrected)


def _score(samples: Samples, scales: Floats, similarity: ActionSimilarity) -> float:
    """How well held-out games are foretold with every feature and the middle γ."""
    columns, gamma = (
        list(range(len(scales))),
        layered_fitting.GAMMAS[len(layered_fitting.GAMMAS) // 2],
    )
    (trial,) = layered_fitting.hold_out(
        layered_fitting.scaled(samples, columns, scales), [gamma], similarity
    )
    return float(trial.scores.sum())


def stretches_of(lesson: Lesson) -> Integers:
    """What is held out together: a game, or part of one where games are few or very long."""
    games = lesson.games()
    longest = min(MAX_TRIED // _LEAST_STRETCHES, max(1, len(games) // layered_fitting.FOLDS))
    parts = np.zeros(len(games), int)
    for game in np.unique(games):
        parts[games == game] = np.arange((games == game).sum()) // longest
    stretches: Integers = np.unique(games * len(games) + parts, return_inverse=True)[1]
    return stretches


def whole_games(games: Integers, first: NDArray[np.bool_], most: int) -> Integers:
    """The rows of a fixed draw of games with at most `most` in all. Games with `first` lead."""
    sizes = np.bincount(games)
    order = np.random.default_rng(0).permutation(len(sizes))
    order = order[np.argsort(np.bincount(games, first)[order] == 0, kind="stable")]
    return np.flatnonzero(np.isin(games, order[np.cumsum(sizes[order]) <= most]))
