"""Simulated bodies in matches, and hit reactions."""

import csv
import math

import numpy as np
import pytest

from support.desktop import ROOT
from support.playing import advance, puppet
from support.rigs import KINDS
from touchline.components.biped import POSES
from touchline.components.intent import Actor, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import Stage
from touchline.engine.seats import make_lineup
from touchline.systems.animation.clip_cache import clip_cache
from touchline.systems.bipeds.sprinting import Sprinter

each_kind = pytest.mark.parametrize("kind", KINDS)
SEEN = frozenset(Stage)


def start(app, name, body=None, journal=None, stages=SEEN, **settings):
    scene = open_scene(app, name, settings, body=body)
    return Match(app, scene, make_lineup(app, scene), journal=journal, stages=stages)


def sprint_rows(cli, folder, kind, seconds, *settings):
    options = ["--body", kind, "--seconds", seconds, *(f"--set={each}" for each in settings)]
    assert cli("simulate", "sprint", *options, "--logs", folder).status == 0
    assert cli("export", folder, "-o", folder / "tracks.csv").status == 0
    with (folder / "tracks.csv").open() as file:
        return list(csv.DictReader(file))


def one_runner(tmp_path, biped):
    path = tmp_path / "mine.toml"
    path.write_text(
        '[scene.mine]\nis_a = "sprint"\ntime_limit = 1.0\n'
        f"[scene.mine.entities.runner.components.Biped]\n{biped}\n"
    )
    return path


@each_kind
def test_knocked_down_it_gets_up_and_runs_on(cli, kind, tmp_path):
    rows = sprint_rows(cli, tmp_path, kind, 19, "speed=2", "shove=500")
    motions = [row["motion"] for row in rows]
    assert 600 < motions.index("fallen") < motions.index("get_up")
    assert {row["motion"] for row in rows if float(row["z"]) < 0.4} == {"fallen"}
    assert (
        np.abs(np.diff([float(row["z"]) for row in rows[motions.index("get_up") - 40 :]])).max()
        < 0.06
    )
    assert float(rows[-1]["x"]) - float(rows[-61]["x"]) == pytest.approx(2, rel=0.15)
    assert cli("replay", next(tmp_path.glob("*.jsonl")), "--verify").status == 0


@each_kind
def test_with_no_motors_the_runner_stays_down(cli, kind, tmp_path):
    last = sprint_rows(cli, tmp_path, kind, 5, "motors=false")[-1]
    assert (last["motion"], float(last["z"]) < 0.3, abs(float(last["x"])) < 1) == ("fallen", 1, 1)


@each_kind
def test_a_shove_by_hand_is_logged_and_the_replay_shows_the_same_poses(app, kind, tmp_path):
    log = LogWriter(tmp_path)
    with start(app, "sprint", kind, log) as match:
        advance(match, 30)
        before = match.get("runner", Spatial).vx
        match.get("runner", Sprinter).pending = (80.0, 30.0)
        advance(match, 1)
        assert match.get("runner", Spatial).vx - before == pytest.approx(0.8, abs=0.3)
        advance(match, 29)
        limbs = match.get("runner", Pose).limbs.copy()
    recorded = read_log(log.path)
    assert verify(app, recorded) is None
    playback = Playback(app, recorded)
    playback.run_to(59)
    assert playback.match.get("runner", Pose).limbs == pytest.approx(limbs, abs=0.12)
    recorded.rows[40].notes[POSES]["runner"][3] += 1
    assert verify(app, recorded).tick == 40


@each_kind
def test_the_first_logs_of_poses_still_play_but_are_not_judged(app, kind):
    log = read_log(ROOT / f"tests/fixtures/release-0.1/logs/{kind}.jsonl")
    with pytest.raises(TouchlineError, match="simulation version 1"):
        verify(app, log)
    playback = Playback(app, log)
    first = playback.match.get("runner", Pose).limbs.copy()
    playback.run_to(29)
    limbs = playback.match.get("runner", Pose).limbs
    assert 1.4 < limbs[:, 2].max() < 1.9
    assert np.abs(limbs - first).max() > 0.1


@each_kind
@pytest.mark.parametrize("velocity", [(-1.2, 0), (0, 1.2)])
def test_it_back_pedals_and_side_steps_facing_forward(app, kind, velocity):
    scene = open_scene(app, "sprint", body=kind)
    match = Match(app, scene, {"runner": puppet(lambda _: Intent(Steer(velocity), face=0.0))})
    at = match.get("runner", Spatial)
    advance(match, 180)
    x, y = at.x, at.y
    advance(match, 120)
    assert ((at.x - x) / 2, (at.y - y) / 2, at.heading) == pytest.approx((*velocity, 0), abs=0.15)


@pytest.mark.parametrize(("ahead", "left"), [(0, 1), (1, -1), (-1, 0.5)])
def test_it_stands_over_any_point_of_its_support_polygon_and_its_feet_stay_put(app, ahead, left):
    match = start(app, "sprint", speed=0, balance=ahead, balance_left=left)
    at, pose = match.get("runner", Spatial), match.get("runner", Pose)
    ankles = clip_cache(app.library).body.ankles
    advance(match, 1)
    feet = pose.joints[ankles, :2].copy()
    advance(match, 150)
    assert (at.x - feet[0, 0] - 0.05, at.y) == pytest.approx((0.085 * ahead, 0.12 * left), abs=0.01)
    assert np.add(pose.joints[ankles, :2], (at.x, at.y)) == pytest.approx(feet, abs=0.02)


@pytest.mark.parametrize(("impulse", "steps"), [(25, False), (80, True)])
def test_shoved_sideways_it_steps_only_when_it_must(app, impulse, steps):
    match = start(app, "sprint", stages=SEEN - {Stage.POSE}, speed=0)
    at, heights = match.get("runner", Spatial), []
    advance(match, 40)
    match.get("runner", Sprinter).pending = (0.0, impulse)
    for _ in range(120):
        match.step()
        heights.append(at.z)
    assert (np.ptp(heights) > 0.003, abs(at.y) > 0.01) == (steps, steps)


@each_kind
def test_a_decider_that_gives_nan_is_refused_by_name(app, kind):
    lineup = {"runner": puppet(lambda _: Intent(Steer((math.nan, 0))))}
    with pytest.raises(TouchlineError, match="'runner' cannot be simulated"):
        advance(Match(app, open_scene(app, "sprint", body=kind), lineup), 1)


@pytest.mark.parametrize(
    "biped", ["strength = -1", "strength = nan", "gains.swing = [-5]", "gains.swign = [200]"]
)
def test_unsound_content_is_refused_by_name(cli, tmp_path, biped):
    ran = cli("simulate", one_runner(tmp_path, biped))
    assert (ran.status, "runner" in ran.err, "mine.toml" in ran.err) == (2, True, True)


def test_tuned_gains_are_content(cli, tmp_path, monkeypatch):
    from touchline.engine.dynamics import trials

    monkeypatch.setattr(trials, "courses", lambda *_: [[trials.Stretch(0.3, 2.0)]] * 2)
    assert cli("tune", "hopper", "-o", tmp_path / "gains.toml", "--rounds", 1).status == 0
    scene = '[scene.mine]\nis_a = "sprint"\nentities.runner.is_a = ["character", "tuned_hopper"]\n'
    (tmp_path / "mine.toml").write_text(scene)
    assert cli("simulate", tmp_path, "--body", "hopper", "--seconds", 1).status == 0
    assert cli("tune", "point_mass", "-o", tmp_path / "other.toml").status == 2


def reeling(app, blow):
    """How far a standing figure's head is from where it would have been, at each tick."""
    struck, spared = (start(app, "sprint", "motion_tree", speed=0) for _ in range(2))
    struck.get("runner", Pose).blows.append(blow)
    gaps = []
    for _ in range(90):
        struck.step()
        spared.step()
        now, usual = (match.get("runner", Pose).joints for match in (struck, spared))
        gaps.append((now - usual)[usual[:, 2].argmax(), :2])
    return np.array(gaps)


def test_a_posed_figure_reels_the_way_it_is_hit_harder_when_harder_and_recovers(app):
    soft, hard, aside = (reeling(app, blow) for blow in ((1, 0), (3, 0), (0, -3)))
    assert 0.01 < 2 * soft[:, 0].max() < hard[:, 0].max()
    assert aside[:, 1].min() < -0.1
    assert np.abs(aside[:, 0]).max() < 0.03
    assert not hard[-1].any()


def test_figures_hit_together_each_sampled_as_they_would_alone(app):
    def limbs_after(**blows):
        match = start(app, "football")
        for name, blow in blows.items():
            match.get(name, Pose).blows.append(blow)
        advance(match, 8)
        return [match.get(name, Pose).limbs for name in ("offence", "defence")]

    both = limbs_after(offence=(3, 0), defence=(-1, 2))
    first, spared = limbs_after(offence=(3, 0))
    _, second = limbs_after(defence=(-1, 2))
    assert np.allclose(both, [first, second], atol=1e-6)
    assert np.abs(second - spared).max() > 0.05


def test_a_tackle_lands_on_both_players_and_changes_nothing_in_the_play(app, tmp_path):
    head_on = {"offence_x": [-16, -16], "offence_y": [0, 0], "defence_y": [0, 0]}
    scene, log = open_scene(app, "football", head_on), LogWriter(tmp_path)
    lineup = {"offence": puppet(lambda _: Intent(Steer((3, 0))))}
    with Match(app, scene, lineup, journal=log, stages=SEEN) as match:
        assert match.play() == "tackled"
        (x, y), other = (match.get(name, Pose).blows[-1] for name in ("offence", "defence"))
    assert x < -1
    assert other == pytest.approx((-x, -y))
    assert verify(app, read_log(log.path)) is None


@each_kind
def test_a_scrimmage_has_eleven_a_side_who_collide_and_four_run_by_the_table(app, kind):
    with start(app, "scrimmage", kind, stages=SEEN - {Stage.POSE}, play="four_verticals") as match:
        events = advance(match, 240)
        sources = [actor.source for (actor,) in match.world.query(Actor)]
        assert (sources.count("brain"), sources.count("route")) == (4, 18)
        assert any(event.name == "contact" for event in events)
        pairs = [
            [match.get(f"{side}_{n}", Spatial) for side in ("offence", "defence")]
            for n in range(1, 5)
        ]
        running = [(man, cover) for man, cover in pairs if man.x > 5]
        assert len(running) >= 2
        assert np.median([math.dist((a.x, a.y), (b.x, b.y)) for a, b in running]) < 2


def test_a_scrimmage_runs_a_tracked_play(app, shared_data):
    match = start(app, "scrimmage", play=str(shared_data / "tracking/pairs.csv"), pair=3)
    assert len(match.world.query(Name, MotorStatus)) == 22
    x = match.get("offence_1", Spatial).x
    advance(match, 150)
    assert match.get("offence_1", Spatial).x > x + 1
