"""The ways of turning one role's examples into a brain: the choices of `train --method`."""

import itertools
from collections.abc import Callable
from random import Random

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning import layered_method, network_method, paper
from touchline.engine.learning.layered import KIND, store_layered
from touchline.engine.learning.lesson import Lesson

__all__ = ["DEFAULT_METHOD", "METHODS", "Lesson"]


def learn_as_the_paper(lesson: Lesson) -> BrainFile:
    players = lesson.players()
    features = paper.position_features(players, lesson.scene.bounds)
    layers = paper.table_one(players, lesson.role)
    points, labels = lesson.points(features), lesson.labels()
    held_out = lesson.games() % 5 == 4
    fits, total = itertools.count(1), len(layers) * len(paper.GAMMAS) * (1 + held_out.any())

    def fitted_one() -> None:
        lesson.progress(next(fits) / total)

    scores = {}
    if held_out.any():  # The score comes from a trial model; the brain learns from every game.
        trial = paper.fit_paper(points[~held_out], labels[~held_out], layers, fitted_one)
        answers = trial.decide(points[held_out].tolist(), [Random(0)] * int(held_out.sum()))
        scores["accuracy"] = float(np.mean(answers == labels[held_out]))
    model = paper.fit_paper(points, labels, layers, fitted_one)
    table, arrays = store_layered(model)
    arrays |= lesson.memory(np.arange(len(labels)), 0)
    return lesson.brain(KIND, "paper", features, scores, (table, arrays))


METHODS: dict[str, Callable[[Lesson], BrainFile]] = {
    network_method.METHOD: network_method.learn_a_network,
    layered_method.METHOD: layered_method.learn_a_clone,
    "paper": learn_as_the_paper,
}
DEFAULT_METHOD = network_method.METHOD
