"""The paper's examples, `touchline direct`, and matchday."""

import csv
import itertools
import math

import numpy as np
import pytest

from support.desktop import ROOT
from support.directing import Take, steps_of
from support.mocap import plant_frames, toe_speeds
from touchline.components.pose import Pose
from touchline.components.solid import Facets
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.verify import verify
from touchline.systems.app.editor.sources import open_motion


def only_log(folder):
    (path,) = folder.glob("*.jsonl")
    return read_log(path)


def table(path, **wanted):
    with path.open() as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def events(log, name):
    return [(row.tick, event) for row in log.rows for event in row.events if event.name == name]


def test_a_seated_robot_stands_approaches_opens_the_door_and_walks_through():
    take = Take("robot")
    hips, heights = take.at("robot_a.hips"), []
    (task,) = take.do(
        "RobotA EXIT roomB", each_tick=lambda: heights.append((take.at("robot_a").x, hips.z))
    )
    assert steps_of(task) == [
        "stand up",
        "approach the door",
        "open the door",
        "walk through the door",
    ]
    assert heights[0][1] < 0.6
    assert min(z for x, z in heights if x > -4.7) == pytest.approx(0.95)  # upright before it moves
    assert take.holds("outside", "robot_a", "room_b")
    assert take.happened("door_opened", "contact") == [("door_opened", "robot_a", "door")]


def test_a_locked_door_is_named_and_the_robot_stays_seated(cli, tmp_path):
    ran = cli("direct", "robot", "--headless", "--set", "locked=true", "--logs", tmp_path)
    assert ran.status == 1
    assert "the precondition unlocked(door) cannot be met" in ran.err
    assert len(only_log(tmp_path).rows) == 1


def test_the_rocket_flies_its_phases_and_explodes_on_the_moon(cli, app, tmp_path):
    ran = cli("direct", "rocket", "--headless", "--logs", tmp_path)
    assert "[x] launch\n    [x] phase 1\n    [-] phase 2\n    [x] explode" in ran.out
    log = only_log(tmp_path)
    path = np.array([row.state["missile"][:3] for row in log.rows])
    speeds = 60 * np.linalg.norm(np.diff(path, axis=0), axis=1)
    runs = [(speed, len(list(ticks)) / 60) for speed, ticks in itertools.groupby(speeds.round(6))]
    assert runs[:3] == [(0, 0.5), (2, 3), (4, 9)]
    assert [speed for speed, _ in runs[3:]] == [6, 0]
    ((tick, _),) = events(log, "explosion")
    assert math.dist(path[tick], log.rows[0].state["moon"][:3]) == pytest.approx(5.5 + 6.1, abs=0.2)
    assert verify(app, log) is None

    assert cli("export", log.path, "--transforms", "-o", tmp_path / "frames.csv").status == 0
    hull = table(tmp_path / "frames.csv", object="missile.hull")
    assert len(hull) == len(log.rows)
    assert [float(hull[n]["sx"]) for n in (0, tick, -1)] == [1, 1, 0]
    assert 0.7 < float(hull[tick]["pitch"]) < 1.2

    playback = Playback(app, log)
    facets, widths = playback.match.get("missile", Facets), []
    for moment in (tick + 25, 0):
        playback.run_to(moment)
        widths.append(np.ptp(facets.triangles[..., 1]))
    assert widths == pytest.approx([10, 3], abs=0.4)  # the fireball, then the fins


def test_the_rocket_explodes_on_whatever_is_in_its_way_and_flies_no_more():
    take = Take("rocket", asteroid_y=0)
    (task,) = take.do("missile, fly to the moon")
    assert [node.state for node in task.node.children] == ["done", "dropped", "dropped", "done"]
    with pytest.raises(Exception, match=r"precondition not exploded\(missile\)"):
        take.say("fly to the asteroid")


def test_a_take_is_an_ordinary_log(cli, app, tmp_path):
    script = tmp_path / "more.txt"
    script.write_text("# The second half\r\n\r\nshrink  # nobody has to be named again\r\n")
    commands = ["striker, fetch the ball", "ball, wait 1 second"]
    ran = cli(
        "direct", "clubhouse", *commands, "--script", script, "--headless", "--logs", tmp_path
    )
    assert (ran.status, ran.err) == (0, "")
    log = only_log(tmp_path)
    assert log.outcome == "done"
    assert [text for row in log.rows for text in row.notes.get("said", ())] == [*commands, "shrink"]
    assert cli("replay", log.path, "--verify").status == 0
    assert cli("export", log.path, "-o", tmp_path / "tracks.csv").status == 0
    ball, striker = (table(tmp_path / "tracks.csv", actor=name) for name in ("ball", "striker"))
    assert len(ball) == len(log.rows)
    assert float(ball[-1]["z"]) > 1
    assert striker[100]["source"] == "planner"

    next(
        row for row in log.rows if row.notes.get("orders", [[0]])[0][:1] == ["carry"]
    ).notes.clear()
    assert verify(app, log) is not None


def test_a_stored_take_still_opens_and_plays(app):
    log = read_log(ROOT / "tests/fixtures/take-v1.jsonl")
    playback = Playback(app, log)
    playback.run_to(len(log.rows))
    assert (log.warnings, log.outcome) == ([], "done")
    assert np.ptp(playback.match.get("cube", Facets).triangles[..., 2]) == pytest.approx(2)
    assert verify(app, log) is None


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["striker, sit", "keeper, flibble"], 2, "\"keeper, flibble\": 'flibble' is not a word"),
        (["clubhouse", "striker, move 90 metres left"], 1, "cannot be met"),
        (["clubhouse"], 2, "needs something to do"),
        (["clubhose", "striker, sit"], 2, "did you mean 'clubhouse'?"),
    ],
)
def test_exit_statuses(cli, tmp_path, arguments, status, message):
    ran = cli("direct", *arguments, "--headless", "--logs", tmp_path)
    assert ran.status == status
    assert message in ran.err
    assert status == 1 or not list(tmp_path.glob("*.jsonl"))


@pytest.mark.slow
def test_matchday_uses_all_five_papers(cli, app, tmp_path):
    # The brains decide how it ends. This story needs a tackle, so the defender has long legs.
    scene = tmp_path / "derby.toml"
    scene.write_text(
        '[scene.derby]\nis_a = "matchday"\nentities.defence.components.Guard.reach = 2.0'
    )
    line = "Striker, fetch the ball, then go to the pitch and play."
    assert cli("direct", scene, line, "--headless", "--seed", 4, "--logs", tmp_path).status == 0
    log = only_log(tmp_path)
    assert verify(app, log) is None

    opened = [event.other for _, event in events(log, "door_opened")]
    assert opened == ["clubhouse.changing_room_door", "clubhouse.kit_room_door"]

    tunnel = [row for row in log.rows if -33 < row.state["striker"][0] < -27]
    gaps = [math.dist(row.state["striker"][:2], row.state["team_mate"][:2]) for row in tunnel]
    assert 0.6 < min(gaps) < 1.5
    assert "avoid" in {row.notes.get("dla", {}).get("striker") for row in tunnel}
    assert all(row.state["ball"][2] > 1 for row in tunnel)

    ((kick_off, _),) = events(log, "kick_off")
    sources = [row.intents["striker"].source for row in log.rows]  # 3 clauses, 2 ticks' wait
    assert (set(sources[2:kick_off]), sources[kick_off + 5]) == ({"planner"}, "brain")
    assert log.rows[kick_off].state["defence"][:2] == log.rows[0].state["defence"][:2]

    assert log.outcome == "tackled"
    ((tackle, touch),) = events(log, "touch")
    assert (touch.actor, touch.other) == ("defence", "striker")
    struck = chest_path(app, log, tackle)
    log.rows[tackle].events.clear()
    assert np.linalg.norm(struck - chest_path(app, log, tackle), axis=1).max() > 0.05

    bvh = tmp_path / "striker.bvh"
    assert cli("motion", "take", log.path, "--actor", "striker", "-o", bvh).status == 0
    assert f"Frames: {len(log.rows)}" in bvh.read_text()
    assert footskate(bvh) < 0.01  # m/s


def footskate(path):
    """The mean speed of the balls of the feet while they are planted."""
    source = open_motion(str(path))
    take, anatomy = source.take, source.anatomy
    feet = anatomy.balls(take).swapaxes(0, 1)
    speeds = [
        toe_speeds(foot, take.frame_time)[frames]
        for foot in feet
        for frames in plant_frames(foot, take.frame_time)
    ]
    assert len(speeds) > 40
    return np.concatenate(speeds).mean()


def chest_path(app, log, tick):
    """The striker's highest joint for half a second, as a replay shows it."""
    playback = Playback(app, log)
    pose, path = playback.match.get("striker", Pose), []
    for moment in range(tick - 5, tick + 30):
        playback.run_to(moment)
        path.append(pose.joints[pose.joints[:, 2].argmax()].copy())
    return np.array(path)
