"""The default method: a player's delay, what they attend to, their symmetry, and then the SVMs."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning import improved, layered
from touchline.engine.learning.correcting import CORRECTION_WEIGHT, overruled
from touchline.engine.learning.features import Feature
from touchline.engine.learning.improved import Samples
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.learning.relevance import Neighbours
from touchline.engine.learning.senses import features_of
from touchline.engine.learning.svm import Floats, Integers
from touchline.engine.schedule import TICK_RATE

METHOD = "layered"
DELAYS = (12, 6, 0, 18, 24, 30)  # ticks; the first wins a tie
MAX_TRIED = 1000  # examples on which choices are made; their cost grows with the square
MAX_FITTED = 5000  # examples in the final SVMs, which bounds the cost of a decision too
MAX_MIRRORED = 2000  # with more than this, the player's own examples are enough
MIRROR_WEIGHT = 0.6  # of a real example, so that a lean too slight to prove partly survives
_LEAST_STRETCHES = 2 * improved.FOLDS


def learn_a_clone(lesson: Lesson) -> BrainFile:
    players = lesson.players()
    features = features_of(lesson.senses, lesson.scene, lesson.role)
    labels, games, corrected = lesson.labels(), _stretches(lesson), lesson.corrected()
    weights = improved.class_weights(labels) * np.where(corrected, CORRECTION_WEIGHT, 1)
    samples = Samples(
        np.zeros((len(labels), 0)), labels, games, weights, np.ones_like(corrected), corrected
    )
    delay, scales = _attention(lesson, features, samples)
    lesson.progress(0.2)

    rows = _whole_games(games, corrected, MAX_FITTED)
    views = lesson.views(delay)[rows]
    samples = replace(samples[rows], points=lesson.measure(features, views))
    valid = _not_overruled(samples, scales)
    rows, samples, views = rows[valid], samples[valid], views[valid]
    tried = samples.games[_whole_games(samples.games, samples.corrected, MAX_TRIED)]
    if len(rows) <= MAX_MIRRORED and (image := _mirror_image(lesson, features, samples, views)):
        doubled = samples + image
        doubled = doubled[doubled.real | _not_overruled(doubled, scales)]
        if _score(doubled.of_games(tried), scales) > _score(samples.of_games(tried), scales):
            samples = doubled

    plan = improved.layers_for(features, players, lesson.role)
    fits, total = itertools.count(1), len(plan) * len(improved.GAMMAS)
    fitted = [
        improved.fit_layer(
            name,
            columns,
            scales,
            samples,
            samples.of_games(tried),
            lambda: lesson.progress(0.2 + 0.8 * next(fits) / total),
            every_gamma=depth == 0,
        )
        for depth, (name, columns) in enumerate(plan.items())
    ]
    # Where the whole view is new, the layer that best foretold held-out games is asked next.
    fitted[1:-1] = sorted(fitted[1:-1], key=lambda each: -each[1])
    model = layered.LayeredSvm([layer for layer, _ in fitted], delay, improved.SAMPLING)
    scores = {"delay": delay / TICK_RATE, "mirrored": float(not samples.real.all())}
    if len(set(lesson.games().tolist())) >= improved.FOLDS:
        scores["accuracy"] = fitted[0][1]
    if corrected.any():
        scores |= {"corrections": int(corrected.sum()), "overruled": int((~valid).sum())}
    table, arrays = model.store()
    arrays |= lesson.memory(rows, delay)
    return lesson.brain(layered.KIND, METHOD, features, scores, (table, arrays))


def _attention(lesson: Lesson, features: Sequence[Feature], samples: Samples) -> tuple[int, Floats]:
    """The delay and the scales with which other games best foretell each game's actions."""
    rows = _whole_games(samples.games, samples.corrected, MAX_TRIED)
    some = replace(lesson, examples=[lesson.examples[row] for row in rows])
    neighbours = Neighbours(samples.labels[rows], samples.games[rows], samples.weights[rows])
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
        mirror.twins[samples.labels],
        samples.games,
        samples.weights * MIRROR_WEIGHT,
        ~samples.real,
        samples.corrected,
    )


def _not_overruled(samples: Samples, scales: Floats) -> NDArray[np.bool_]:
    return ~overruled(samples.points * scales, samples.labels, samples.games, samples.corrected)


def _score(samples: Samples, scales: Floats) -> float:
    """How well held-out games are foretold with every feature and the middle γ."""
    columns, gamma = list(range(len(scales))), improved.GAMMAS[len(improved.GAMMAS) // 2]
    return float(improved.hold_out(improved.scaled(samples, columns, scales), gamma).scores.sum())


def _stretches(lesson: Lesson) -> Integers:
    """What is held out together: a game, or part of one where games are few or very long."""
    games = lesson.games()
    longest = min(MAX_TRIED // _LEAST_STRETCHES, max(1, len(games) // improved.FOLDS))
    parts = np.zeros(len(games), int)
    for game in np.unique(games):
        parts[games == game] = np.arange((games == game).sum()) // longest
    stretches: Integers = np.unique(games * len(games) + parts, return_inverse=True)[1]
    return stretches


def _whole_games(games: Integers, first: NDArray[np.bool_], most: int) -> Integers:
    """The rows of a fixed draw of games with at most `most` in all. Games with `first` lead."""
    sizes = np.bincount(games)
    order = np.random.default_rng(0).permutation(len(sizes))
    order = order[np.argsort(np.bincount(games, first)[order] == 0, kind="stable")]
    return np.flatnonzero(np.isin(games, order[np.cumsum(sizes[order]) <= most]))
