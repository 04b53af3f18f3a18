import shutil

import numpy as np
import pytest

from support.tracking import write_play
from touchline.content.coverage.coaching.session import CoachingSession, open_table
from touchline.content.coverage.rebuild_brains import coach_a_play
from touchline.content.coverage.tracking.learn_from_tracking import open_man_table
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.match import UNSEEN
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import TICK


@pytest.fixture
def start(app, tmp_path):
    def open_session(name="mine.brain", method=None, scene="man_drill", **options):
        run, path = RunOptions(scene, **options).prepare(app), tmp_path / name
        session = CoachingSession(run, open_table(run, path, method), path, stages=UNSEEN)
        session.speed = 1.0
        return session

    return open_session


def play(session, until=10_000):
    """Returns the defender's and the receiver's places so far."""
    while not session.attempt.over and session.tick < until:
        session.advance(TICK)
    rows = session.attempt.rows
    return np.array([[row.state[name][:2] for row in rows] for name in ("defender", "receiver")])


def drag(session, point, first, last):
    play(session, first)
    session.press(point)
    play(session, last)
    session.release()


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(("scene", "style"), [("man_drill", "loose"), ("zone_drill", "reader")])
def test_a_coached_play_is_repeated_and_kept(start, method, scene, style):
    session = start(method=method, scene=scene)
    coach_a_play(session, style)
    dragged = play(session)
    assert session.brain.table.coached_count == session.attempt.length / 2
    session.close()
    reopened = start(scene=scene)
    np.testing.assert_allclose(play(reopened), dragged, atol=0.05)
    assert reopened.attempt.shares == pytest.approx([1.0] * len(reopened.attempt.shares))


def test_a_correction_overrules_the_data_until_it_is_undone(start, cli, tmp_path):
    pairs = write_play(tmp_path)
    cli("coach", "learn", pairs, "-o", tmp_path / "mine.brain")
    session = start(settings={"play": str(pairs)})
    before = play(session)[0]
    np.testing.assert_allclose(before, session.attempt.playbook.paths["ghost"][:-1, :2], atol=0.3)
    target = tuple(before[90] + (0, 2))
    session.again()
    drag(session, target, 60, 90)
    sources = [row.intents["defender"].source for row in session.attempt.rows]
    assert sources == ["brain"] * 60 + ["mouse"] * 30
    dragged = play(session)[0]
    assert np.linalg.norm(dragged[90] - before[90]) > 1.5
    for change, path in ((session.again, dragged), (session.undo, before), (session.redo, dragged)):
        change()
        np.testing.assert_allclose(play(session)[0][90], path[90], atol=0.15)
    assert 0.1 < np.mean(session.attempt.shares) < 0.9


def test_scrubbing_back_redoes_a_part_and_the_log_verifies(start, app, tmp_path):
    session = start(logs=tmp_path / "logs")
    drag(session, (8.0, 8.0), 0, 10_000)
    first, examples = play(session)[0], session.brain.table.coached_count
    session.scrub(61)
    assert session.tick == 61
    session.press((2.0, 14.0))
    second = play(session)[0]
    np.testing.assert_array_equal(second[:61], first[:61])
    assert tuple(second[-1]) == pytest.approx((2.0, 14.0), abs=0.1)
    assert session.brain.table.coached_count == examples
    assert [verify(app, read_log(log)) for log in tmp_path.glob("logs/*")] == [None, None]


def test_styles_carry_over_to_an_unseen_play(start):
    apart = {}
    for style in ("tight", "loose"):
        session = start(f"{style}.brain")
        for _ in range(2):
            coach_a_play(session, style)
            session.next_play()
        session.next_play(-2)
        assert session.seen_before
        session.unseen_play()
        assert session.attempt.playbook.name == "go"
        apart[style] = np.linalg.norm(np.subtract(*play(session)), axis=1).mean()
    assert apart["loose"] - apart["tight"] > 1.5


def test_a_drag_reaches_the_disk_before_it_ends(start):
    session = start()
    session.press((5.0, 5.0))
    play(session, 61)
    session.file.wait()
    assert open_man_table(session.file.path).table.coached_count == 30


def test_two_windows_on_one_file_keep_both_tables(start, tmp_path):
    for session, ticks in ((start(), 20), (start(), 40)):
        drag(session, (5.0, 5.0), 0, ticks)
        session.close()
    counts = {open_man_table(path).table.coached_count for path in tmp_path.glob("*.brain")}
    assert counts == {10, 20}


def test_coaching_is_rescued_when_its_file_cannot_be_written(start, tmp_path, home):
    session = start("folder/mine.brain")
    (tmp_path / "folder").write_text("in the way")
    drag(session, (5.0, 5.0), 0, 20)
    with pytest.raises(TouchlineError, match="safe in"):
        session.close()
    assert open_man_table(home / "brains/rescued.brain").table.coached_count == 10


def test_a_drawn_route_is_saved_run_and_offered_again(start, cli, tmp_path):
    session = start()
    assert session.draw_route([(0.0, 5.0), (0.5, 5.0)]) is None
    saved = session.draw_route([(-1.0, -8.0), (7.0, -8.0), (7.0, 0.0)])
    defender, receiver = play(session)
    assert tuple(receiver[-1]) == pytest.approx((7.0, 0.0), abs=0.3)
    assert defender[0, 1] == pytest.approx(-8.0, abs=1.0)
    assert len(start().playlist) == 13
    shared = shutil.copy(saved, tmp_path)
    assert cli("check", shared).status == 0
    assert "covered" in cli("simulate", "man_drill", "--set", f"play={shared}").out

    saved.write_text("[play.broken]")
    session.next_play(0)
    assert "route_1.toml" in session.notice
