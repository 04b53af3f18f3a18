"""`train --method knn`: a table of any role's recorded decisions."""

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.feature_sets import features_of
from touchline.engine.learning.fitting import class_weights
from touchline.engine.learning.knn import store_examples
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.learning.relevance import Neighbours
from touchline.engine.models.knn import Examples, KnnTable, moment_of

KIND = "knn"
NEIGHBOURS = 8
_DELAYS = (12, 6, 0)  # ticks by which a player may see others late
_MAX_TRIED = 1000  # decisions on which the delay and weights are chosen; the cost is quadratic


def learn_a_table(lesson: Lesson) -> BrainFile:
    """The paper weights its features by hand. Here each gets the weight that predicts best."""
    lesson.players()  # which refuses a role that cannot see itself
    features = features_of(lesson.senses, lesson.scene, lesson.role)
    games, labels = lesson.games(), lesson.labels()
    held_out = games % 5 == 4
    tried = np.flatnonzero(~held_out)[:_MAX_TRIED]
    some = lesson.only(tried)
    # Neighbours must come from another game or, where there are few, another part of this one.
    parts = games[tried] if games[tried].max() >= 3 else np.arange(len(tried)) * 5 // len(tried)
    judge = Neighbours(labels[tried], parts, class_weights(labels[tried]))
    delays = _DELAYS if lesson.fixed_delay is None else (lesson.fixed_delay,)
    fits = {}
    for delay in delays:
        fits[delay] = judge.fit(some.points(features, delay))
        lesson.progress(len(fits) / len(delays))
    delay = min(fits, key=lambda each: fits[each].loss)
    weights = fits[delay].scales

    real, views, rows = len(labels), lesson.views(delay), np.arange(len(labels))
    mirror = Mirror.of(lesson.scene, lesson.role, lesson.senses.mirror)
    if mirror and not mirror.is_lopsided(lesson.places(views), labels, games):
        views, rows = np.vstack([views, mirror.views(views)]), np.tile(rows, 2)
        labels = np.concatenate([labels, mirror.twins[labels]])
    examples = Examples.recorded(
        lesson.measure(features, views) * weights,
        # A rare action, such as a dive, votes louder: its neighbours are mostly the wait for it.
        np.eye(len(lesson.actions))[labels] * class_weights(labels)[:, None],
        [moment_of(int(games[row]), lesson.examples[row].tick) for row in rows.tolist()],
    )
    scores = {}
    if held_out.any():  # The score comes from a trial table; the brain keeps every game.
        trial = KnnTable(examples.select(np.flatnonzero(~held_out[rows])), None, NEIGHBOURS)
        answers = filter(None, map(trial.query, examples.points[:real][held_out]))
        choices = [answer.action.argmax() for answer in answers]
        scores["accuracy"] = float(np.mean(choices == labels[:real][held_out]))
    model = {"neighbours": NEIGHBOURS, "delay": delay, "weights": weights.tolist()}
    arrays = store_examples(examples, "recorded") | lesson.memory(np.arange(len(games)), delay)
    return lesson.brain(KIND, "knn", features, scores, (model, arrays))
