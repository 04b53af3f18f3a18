"""Training keeps a small record of each decision, and no game's snapshots."""

import gc
import tempfile
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.learning import snapshots
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.paper import fit_paper
from touchline.engine.perception import view_of
from touchline.engine.runs.training import gather, prior_of


def gathered(app, logs):
    return gather(app, [logs], lambda doing, share: None, pytest.fail)


def lesson_of(app, logs):
    scene, examples = gathered(app, logs)
    prior = prior_of(app, scene, "offence")
    return Lesson(scene, "offence", examples["offence"], app.features, lambda _: None, prior=prior)


@pytest.fixture
def on_disk(monkeypatch):
    monkeypatch.setattr(snapshots, "_IN_MEMORY", 1)


def test_a_decision_takes_under_400_bytes(app, scripted_logs, on_disk):
    tracemalloc.start()
    try:
        examples = gathered(app, scripted_logs)[1]
        count = sum(map(len, examples.values()))
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        del examples
        gc.collect()
        freed = held - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 100 < freed / count < 400  # with its game's snapshots it would take 6,000


def test_any_delay_gives_the_views_in_the_log_in_any_order(app, scripted_logs, on_disk):
    lesson = lesson_of(app, scripted_logs)
    lesson = lesson.only(np.random.default_rng(0).permutation(len(lesson.examples)))
    states = {str(it): [row.state for row in read_log(it).rows] for it in scripted_logs.iterdir()}
    for delay in (0, 7, 100_000):
        expected = [
            view_of(it.actor, it.subjects, game[it.tick], game[max(0, it.tick - delay)])
            for it in lesson.examples
            for game in [states[it.log]]
        ]
        np.testing.assert_array_equal(lesson.views(delay), expected)


def test_snapshots_can_be_read_while_more_are_added():
    game = snapshots.Snapshots(snapshots.SnapshotFile())
    for tick in range(20):
        game.append({"ball": (np.float64(tick), 0.1, 0, 0, 0, 0)})
        assert game[tick // 2] == {"ball": (tick // 2, 0.1, 0, 0, 0, 0)}


def test_a_temporary_folder_that_cannot_be_written_is_named(app, one_log, on_disk, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
        with pytest.raises(TouchlineError, match=r"gone.*set TMPDIR"):
            gathered(app, one_log)


def test_the_papers_method_never_holds_every_pair_of_examples():
    random = np.random.default_rng(0)
    points, labels = random.random((1500, 2)), random.integers(0, 2, 1500)
    fit_paper(points[:20], labels[:20], {"own": [0, 1]}, lambda: None)  # for its imports
    tracemalloc.start()
    try:
        fit_paper(points, labels, {"own": [0, 1]}, lambda: None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 1500**2 / 4


def test_an_unscored_lesson_gives_the_same_network(app, scripted_logs):
    lesson = lesson_of(app, scripted_logs).only(range(100))
    scored, unscored = map(app.methods["network"], (lesson, replace(lesson, scored=False)))
    assert "accuracy" in scored.manifest.scores.keys() - unscored.manifest.scores.keys()
    np.testing.assert_equal(unscored.arrays, scored.arrays)
