"""`train --method knn`: a table of any role's recorded decisions."""

import itertools
from collections.abc import Sequence
from typing import Literal

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.features import Feature
from touchline.engine.learning.knn import Examples, Floats, KnnTable, moment_of
from touchline.engine.learning.lesson import Lesson

KIND = "knn"
_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")
_DELAYS = (12, 0)  # ticks; the first of each is used when there are too few games to choose
_NEIGHBOURS = (10, 5, 20)
_MAX_TRIED = 1500  # held-out decisions that judge each choice
_POSITION_WEIGHT = 3.0
_REACH = 15.0  # m or m/s; half the range of an unweighted feature


def learn_a_table(lesson: Lesson) -> BrainFile:
    """The reaction delay and K are chosen on every fifth game; the table then holds them all."""
    features = _features(lesson)
    delays = _DELAYS if lesson.fixed_delay is None else (lesson.fixed_delay,)
    games, actions = lesson.games(), np.eye(len(lesson.actions))[lesson.labels()]
    moments = [moment_of(int(g), each.tick) for g, each in zip(games, lesson.examples, strict=True)]
    seen = {d: Examples.recorded(lesson.points(features, d), actions, moments) for d in delays}
    choices = list(itertools.product(delays, _NEIGHBOURS))
    held_out, scores, best = games % 5 == 4, {}, 0
    if held_out.any():
        accuracies = []
        for delay, neighbours in choices:
            table = KnnTable(seen[delay].select(np.flatnonzero(~held_out)), None, neighbours)
            tried = seen[delay].select(np.flatnonzero(held_out)[:_MAX_TRIED])
            accuracies.append(_accuracy(table, tried.points, tried.actions))
            lesson.progress(len(accuracies) / len(choices))
        best = int(np.argmax(accuracies))
        scores["accuracy"] = accuracies[best]
    delay, neighbours = choices[best]
    model = {"neighbours": neighbours, "delay": delay}
    arrays = seen[delay].store("recorded") | lesson.memory(np.arange(len(games)), delay)
    return lesson.brain(KIND, "knn", features, scores, (model, arrays))


def _accuracy(table: KnnTable, points: Floats, actions: Floats) -> float:
    votes = np.array([answer.action for answer in map(table.query, points) if answer])
    return float(np.mean(votes.argmax(axis=1) == actions.argmax(axis=1)))


def _features(lesson: Lesson) -> Sequence[Feature]:
    """Those that the game declares for the role, or else the paper's toward everyone in view."""
    role = lesson.role
    lesson.players()  # which refuses a role that cannot see itself
    least_x, least_y, most_x, most_y = lesson.scene.bounds
    features = [
        Feature(name="x", kind="position", of=role, axis="x", low=least_x, high=most_x),
        Feature(name="y", kind="position", of=role, axis="y", low=least_y, high=most_y),
    ]
    if declared := lesson.senses.features.get(role):
        return [*features, *declared]
    return features + [
        Feature(
            name=f"{other}_{kind}_{axis}",
            kind=kind,
            of=other,
            origin=None if other == role else role,
            axis=axis,
            low=-_REACH / weight,
            high=_REACH / weight,
            unit=unit,
        )
        for other in lesson.scene.observe
        for kind, unit, weight in (("position", "m", _POSITION_WEIGHT), ("velocity", "m/s", 1.0))
        for axis in _AXES
        if (other, kind) != (role, "position")
    ]
