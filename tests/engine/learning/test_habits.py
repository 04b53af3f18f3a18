"""What a method makes of a player who hesitates, holds a run or minds the lines."""

import numpy as np
import pytest

from support import people
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.learning import fitting
from touchline.engine.learning.brain import open_brain
from touchline.engine.learning.fitting import ActionSimilarity, Samples
from touchline.engine.learning.run_limits import fit_limits
from touchline.engine.match import Match
from touchline.engine.models.svm import lift
from touchline.engine.runs.training import train

STAND, AHEAD, HALF_LEFT, LEFT, RIGHT = 0, 1, 2, 3, 7


def fitted(scene, points, under_way, labels):
    real = np.ones(len(labels), bool)
    samples = Samples(points, under_way, labels, np.arange(len(labels)), 1.0 * real, real, ~real)
    return fitting.fit(
        samples, fitting.spread_out(points), 0.04, ActionSimilarity.of(scene, "defence")
    )


def test_odds_are_how_often_each_action_was_taken(football):
    random = np.random.default_rng(0)
    points, standing = random.uniform(-10, 10, (2000, 1)), np.zeros(2000, int)
    labels = np.where(points[:, 0] < 0, AHEAD, random.choice([LEFT, RIGHT], 2000, p=[0.7, 0.3]))
    svm = fitted(football, points, standing, labels)
    sure, torn = svm.odds(lift(np.array([[-6.0], [6.0]])), standing[:2])
    assert sure[AHEAD] == 1
    assert torn[[AHEAD, LEFT, RIGHT]] == pytest.approx([0, 0.7, 0.3], abs=0.07)


@pytest.mark.parametrize("keeps", [0.5, 0.9])
def test_a_run_is_kept_up_as_often_as_the_teacher_kept_it(football, keeps):
    random = np.random.default_rng(0)
    under_way = random.choice([LEFT, RIGHT], 1000)
    labels = np.where(random.random(1000) < keeps, under_way, LEFT + RIGHT - under_way)
    svm = fitted(football, random.normal(size=(1000, 2)), under_way, labels)
    odds = svm.odds(lift(np.zeros((2, 2))), np.array([LEFT, RIGHT]))
    assert odds[[0, 1], [LEFT, RIGHT]] == pytest.approx([keeps, keeps], abs=0.07)


def test_a_line_bars_only_runs_over_it_that_the_teacher_never_made(football):
    by_the_left, by_the_right = [0.5, 0.98, 3, 0], [0.5, 0.02, 0, -3]
    points = np.array([by_the_left, by_the_right, [0.5, 0.5, 0.1, 0]])
    course = fit_limits(football, "defence", points, np.array([AHEAD, RIGHT, STAND]))
    assert [np.flatnonzero(row).tolist() for row in course.barred(points)] == [[2, 3, 4], [], []]
    assert course.under_way(points).tolist() == [AHEAD, RIGHT, STAND]
    assert [course.under_way_at(point) for point in points] == [AHEAD, RIGHT, STAND]


def test_the_bundled_attacker_does_not_flee_over_the_touchline(app, football):
    file = read_brain(football.bundled_brains / "offence.brain")
    brain = open_brain(file, football, "offence", app.features)
    views = [[-15, y, 2.3, 2.3, -14, y - 1.5, 0, 2, -1, 0, 0, 0, -15, y, 2, 2] for y in (5, 9.6)]
    inside, at_the_line = brain.model.judge(np.array([*map(brain.measure, views)]), 12).odds
    assert inside[HALF_LEFT : LEFT + 2].sum() > 0.5
    assert at_the_line[HALF_LEFT : LEFT + 2].sum() == 0

    file.manifest.model["course"]["runs"][0] = 12
    with pytest.raises(InputError, match="its course does not fit"):
        open_brain(file, football, "offence", app.features)


@pytest.mark.parametrize("method", ["network", "layered"])
def test_the_clone_of_a_ditherer_takes_as_long_and_gets_there(app, football, tmp_path, method):
    def seconds(seat, seeds, logs=None):
        lineup = {"offence": [seat], "defence": [people.seat("dozer")]}
        for seed in seeds:
            with Match(app, football, lineup, seed, journal=logs and LogWriter(logs)) as match:
                match.play()
            yield match.seconds

    taught = list(seconds(people.seat("ditherer"), range(12), tmp_path))
    brain = train(app, [tmp_path], player="ditherer", method=method).brains["offence"]
    seat = app.brains[brain.manifest.kind](app, football, "offence", brain)
    assert np.mean([*seconds(seat, range(100, 120))]) == pytest.approx(np.mean(taught), rel=0.2)
