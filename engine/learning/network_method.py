"""`train --method network`, the default: a role's examples as a play table, for `engine.clone`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone.brain import KIND, Clone
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.play_cells import Cells
from touchline.engine.formats.play_table import PlayTable, Segment
from touchline.engine.learning.columns import Columns
from touchline.engine.learning.correcting import CORRECTION_WEIGHT, overruled
from touchline.engine.learning.examples import Example
from touchline.engine.learning.feature_sets import features_of
from touchline.engine.learning.fitting import class_weights
from touchline.engine.learning.layered_method import (
    MAX_MIRRORED,
    MAX_TRIED,
    MIRROR_WEIGHT,
    stretches_of,
    whole_games,
)
from touchline.engine.learning.lesson import Lesson, teacher_name
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.learning.paper import position_features
from touchline.engine.learning.relevance import Neighbours
from touchline.engine.learning.run_limits import fit_limits, pace_features
from touchline.engine.learning.seated_network import FENCES
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.inputs import ROWS_REMEMBERED
from touchline.engine.schedule import ROW, TICK_RATE

METHOD = KIND
MAX_FITTED = 18_000  # examples, or half an hour of a person's play; the brain's file keeps them all


def learn_a_network(lesson: Lesson) -> BrainFile:
    lesson.players()  # which refuses a role that cannot see itself
    rows = whole_games(stretches_of(lesson), lesson.corrected(), MAX_FITTED)
    rows = rows[by_actor([lesson.examples[row] for row in rows])]
    kept = lesson.only(rows)
    corrected = kept.corrected()
    scores: dict[str, float] = {"mirrored": 0}
    weights = np.where(corrected, CORRECTION_WEIGHT, 1.0)
    if corrected.any():
        weights[_overruled(kept, weights)] = 0
        scores |= {"corrections": int(corrected.sum()), "overruled": int((weights == 0).sum())}
    if len(rows) <= MAX_MIRRORED and (images := _mirror_images(kept)):
        kept = replace(kept, examples=[*kept.examples, *images])
        weights = np.r_[weights, np.full(len(images), MIRROR_WEIGHT)]
        scores["mirrored"] = 1
    prior = Clone.of(lesson.prior) if lesson.prior else None
    clone = Clone.learn(table_of(kept, weights), prior, 0, lesson.progress, likeness_first=True)
    model, arrays = clone.stored()
    if not lesson.scene.table.sides:  # whose fences would be at the wrong end for the other side
        places = position_features([lesson.role], lesson.scene.bounds)
        bearings = lesson.points([*places, *pace_features(lesson.role)])
        limits = fit_limits(lesson.scene, lesson.role, bearings, lesson.labels())
        model[FENCES] = dict(zip(lesson.actions, map(list, limits.fences), strict=True))
    arrays |= lesson.memory(rows, 0)
    scores = clone.scores | scores | {"decisions": len(lesson.examples)}
    return lesson.brain(KIND, METHOD, [], scores, (model, arrays))


def by_actor(examples: Sequence[Example]) -> Integers:
    """The order in which each actor's examples of a game come together."""
    numbers: dict[tuple[str, str], int] = {}
    keys = [numbers.setdefault((each.log, each.actor), len(numbers)) for each in examples]
    return np.argsort(keys, kind="stable")


def table_of(lesson: Lesson, weights: Floats | None = None, *, named: bool = False) -> PlayTable:
    """The examples must be `by_actor`. Unless `named`, all are one player's.

    Where somebody else chose the action before, as at a correction, rows of no weight hold it for
    as long as it was held. Or the network would tell corrections by their short past.
    """
    examples, columns = lesson.examples, Columns(lesson.scene, lesson.role)
    weights = np.ones(len(examples)) if weights is None else weights
    rows: list[tuple[int, str, float]] = []  # an example, an action and a weight
    starts: dict[int, Example] = {}
    for number, (before, each) in enumerate(zip([None, *examples], examples, strict=False)):
        if not _follows(before, each):
            starts[len(rows)] = each
            rows += (
                [(number, each.previous, 0.0)] * min(each.held, ROWS_REMEMBERED)
                if each.previous
                else []
            )
        rows.append((number, each.action, weights[number]))
    numbers, actions, row_weights = zip(*rows, strict=True)
    values = columns.state(lesson.views())[list(numbers)]
    state = {name: Cells(values[:, index]) for index, name in enumerate(columns.names)}
    for name in columns.readings:
        state[name] = Cells.of(examples[number].readings.get(name) for number in numbers)
    labels = np.array([*map(lesson.actions.index, actions)])
    done = {
        name: Cells.of(each[name] for each in columns.actions).at(labels)
        for name in columns.actions[0]
    }
    segments = [
        Segment(each.log, teacher_name(each.teacher) if named else "", start, stop)
        for (start, each), stop in zip(starts.items(), [*starts, len(rows)][1:], strict=True)
    ]
    return PlayTable(lesson.role, TICK_RATE / ROW, state, done, segments, np.array(row_weights))


def _overruled(lesson: Lesson, weights: Floats) -> NDArray[np.bool_]:
    """Nearness is judged in the declared features, each scaled by how much the player heeds it."""
    points = lesson.points(features_of(lesson.senses, lesson.scene, lesson.role))
    labels, games, corrected = lesson.labels(), stretches_of(lesson), lesson.corrected()
    some = whole_games(games, corrected, MAX_TRIED)
    neighbours = Neighbours(labels[some], games[some], (weights * class_weights(labels))[some])
    return overruled(points * neighbours.fit(points[some]).scales, labels, games, corrected)


def _mirror_images(lesson: Lesson) -> list[Example]:
    """For a player with no favourite side. A correction means the side that it was made on."""
    mirror = Mirror.of(lesson.scene, lesson.role, lesson.senses.mirror)
    if mirror is None or lesson.corrected().any():
        return []
    views = lesson.views()
    if mirror.is_lopsided(lesson.places(views), lesson.labels(), stretches_of(lesson)):
        return []
    return mirror.examples(lesson.examples, lesson.actions, mirror.views(views))


def _follows(before: Example | None, each: Example) -> bool:
    if before is None or (before.log, before.actor) != (each.log, each.actor):
        return False
    return before.tick < each.tick and each.previous in (before.action, None)
