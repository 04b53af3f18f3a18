"""`train --method knn`: a table of any role's recorded decisions."""

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.fitting import class_weights
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.memory import store_memory
from touchline.engine.learning.mirroring import fair_mirror
from touchline.engine.learning.relevance import MAX_TRIED, Neighbours
from touchline.engine.models.knn import Examples, KnnTable, moment_of

KIND = "knn"
NEIGHBOURS = 8
_DELAYS = (12, 6, 0)  # ticks by which a player may see others late


def learn_a_table(lesson: Lesson) -> BrainFile:
    """The paper weights its features by hand. Here each gets the weight that predicts best."""
    lesson.players()  # which refuses a role that cannot see itself
    features = lesson.features()
    games, labels = lesson.games(), lesson.labels()
    held_out = games % 5 == 4
    tried = np.flatnonzero(~held_out)[:MAX_TRIED]
    some = lesson.only(tried)
    # Neighbours must come from another game or, where there are few, another part of this one.
    parts = games[tried] if games[tried].max() >= 3 else np.arange(len(tried)) * 5 // len(tried)
    judge = Neighbours(labels[tried], parts, class_weights(labels[tried]))
    delays = lesson.delays(_DELAYS)
    fits = {}
    for delay in delays:
        fits[delay] = judge.fit(some.points(features, delay))
        lesson.progress(len(fits) / len(delays))
    delay = min(fits, key=lambda each: fits[each].loss)
    weights = fits[delay].scales

    real, views, rows = len(labels), lesson.views(delay), np.arange(len(labels))
    if mirror := fair_mirror(lesson, views, labels, games):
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
    arrays = examples.store("recorded") | store_memory(lesson, np.arange(len(games)), delay)
    return lesson.brain(KIND, "knn", features, scores, (model, arrays))
