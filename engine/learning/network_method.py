"""`train --method network`, the default: a role's examples as a play table, for `engine.clone`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from touchline.engine.clone.brain import KIND, Clone
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.play_cells import Cells
from touchline.engine.formats.play_table import PlayTable, Segment
from touchline.engine.learning.columns import TableColumns
from touchline.engine.learning.correcting import overruled
from touchline.engine.learning.examples import Example
from touchline.engine.learning.lesson import Lesson, teacher_name
from touchline.engine.learning.memory import store_memory
from touchline.engine.learning.mirroring import MAX_MIRRORED, MIRROR_WEIGHT, fair_mirror
from touchline.engine.learning.relevance import delay_and_scales, stretches_of, whole_games
from touchline.engine.learning.run_limits import bearing_features, fit_limits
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
    labels, games, corrected = kept.labels(), stretches_of(kept), kept.corrected()
    views, weights = kept.views(), kept.weights()
    scores: dict[str, float] = {"mirrored": 0}
    if corrected.any():  # A correction means the side that it was made on, so there is no mirror.
        # Nearness is judged in the declared features, each scaled by how much the player heeds it.
        points = kept.measure(kept.features(), views) * delay_and_scales(kept, [0])[1]
        weights[overruled(points, labels, games, corrected)] = 0
        scores |= {"corrections": int(corrected.sum()), "overruled": int((weights == 0).sum())}
    elif len(rows) <= MAX_MIRRORED and (mirror := fair_mirror(kept, views, labels, games)):
        images = mirror.examples(kept.examples, kept.actions, flipped := mirror.views(views))
        views = np.vstack([views, flipped])
        kept = replace(kept, examples=[*kept.examples, *images])
        weights = np.r_[weights, np.full(len(images), MIRROR_WEIGHT)]
        scores["mirrored"] = 1
    prior = Clone.of(lesson.prior) if lesson.prior else None
    table = table_of(kept, weights, views=views)
    clone = Clone.learn(table, prior, 0, lesson.progress, likeness_first=True, scored=lesson.scored)
    file = clone.file()
    model, arrays = file.manifest.model, file.arrays | store_memory(lesson, rows, 0)
    if not lesson.scene.table.sides:  # whose fences would be at the wrong end for the other side
        bearings = lesson.points(bearing_features(lesson.scene, lesson.role))
        limits = fit_limits(lesson.scene, lesson.role, bearings, lesson.labels())
        model[FENCES] = dict(zip(lesson.actions, map(list, limits.fences), strict=True))
    scores = clone.scores | scores | {"decisions": len(lesson.examples)}
    return lesson.brain(KIND, METHOD, [], scores, (model, arrays))


def by_actor(examples: Sequence[Example]) -> Integers:
    """The order in which each actor's examples of a game come together."""
    numbers: dict[tuple[str, str], int] = {}
    keys = [numbers.setdefault((each.log, each.actor), len(numbers)) for each in examples]
    return np.argsort(keys, kind="stable")


def table_of(
    lesson: Lesson,
    weights: Floats | None = None,
    *,
    named: bool = False,
    views: Floats | None = None,
) -> PlayTable:
    """The examples must be `by_actor`. Unless `named`, all are one player's.

    Where somebody else chose the action before, as at a correction, rows of no weight hold it for
    as long as it was held. Or the network would tell corrections by their short past.
    """
    examples, columns = lesson.examples, TableColumns(lesson.scene, lesson.role)
    weights = np.ones(len(examples)) if weights is None else weights
    rows: list[tuple[int, str, float]] = []  # an example, an action and a weight
    starts: dict[int, Example] = {}
    for number, (before, each) in enumerate(zip([None, *examples], examples, strict=False)):
        if not _follows(before, each):
            starts[len(rows)] = each
            if each.previous:
                rows += [(number, each.previous, 0.0)] * min(each.held, ROWS_REMEMBERED)
        rows.append((number, each.action, weights[number]))
    numbers, actions, row_weights = zip(*rows, strict=True)
    values = columns.state(lesson.views() if views is None else views)[list(numbers)]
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


def _follows(before: Example | None, each: Example) -> bool:
    if before is None or (before.log, before.actor) != (each.log, each.actor):
        return False
    unbroken = before.tick < each.tick and not each.after_a_cut
    return unbroken and each.previous in (before.action, None)
