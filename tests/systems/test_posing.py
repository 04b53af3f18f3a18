"""Figures in matches."""

import math

import numpy as np
import pytest

from support import posing
from support.playing import SCRIPTED, SCRIPTED_OPTIONS, advance, puppet
from touchline.components.intent import IDLE, Intent, Steer
from touchline.components.pose import Cue, Pose, Reach
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import open_scene
from touchline.engine.match import UNSEEN, Match
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import TICK, Stage
from touchline.systems.app.editor.sources import game_body
from touchline.systems.app.session.rounds import Rounds

SCENE = """
[scene.yard]
bounds = [-50, -50, 50, 50]
roles.runner = "@role.runner"
entities.runner = {{ is_a = "character", components = {{ Actor.role = "runner", Pose = {pose} }} }}
{more}
"""


@pytest.fixture(scope="module")
def seen():
    return posing.watch(5, aftermath=40)


@pytest.fixture
def yard(app, tmp_path):
    def start(decide=lambda match: IDLE, pose="{}", more=""):
        (tmp_path / "yard.toml").write_text(SCENE.format(pose=pose, more=more))
        scene = open_scene(app, str(tmp_path / "yard.toml"))
        match = Match(app, scene, {"runner": puppet(decide)}, stages=frozenset(Stage))
        return match, match.get("runner", Pose), match.get("runner", Spatial)

    return start


def test_a_foot_on_the_ground_does_not_slide(seen):
    assert len(seen.foot_speeds) > 3000
    assert max(seen.foot_speeds) < 0.02


def test_boots_and_hands_meet_the_ball(seen):
    for gaps in (seen.kicks, seen.saves, seen.tackles):
        assert gaps
        assert max(gaps) < 0.05  # a boot's or a hand's own thickness
    assert {"dribble", "shoot", "dive", "tackle", "despair"} <= seen.clips


def test_the_trunk_never_pops(seen):
    assert max(seen.jolts) * TICK < 0.06  # m off its course in a tick; a cut to a dive is 0.7


def test_a_diver_whose_arm_points_away_from_the_ball_keeps_it_steady_and_above_ground():
    dive = posing.watch(1, aftermath=60, first=103)
    assert dive.saves
    assert max(dive.arm_jolts) * TICK < 0.3  # m; an elbow that flips is over 0.6
    assert min(dive.palm_heights) > 0


def test_a_body_that_spins_at_once_does_not_fling_its_arms(yard):
    match, pose, at = yard()
    palms = []
    for tick in range(30):
        at.heading = 0.0 if tick < 5 else 2.0
        match.step()
        palms.append(pose.palms.copy())
    assert np.linalg.norm(np.diff(palms[2:], 2, axis=0), axis=-1).max() < 0.06
    x, y, _ = palms[-1][0] - palms[-1][1]
    assert math.atan2(-x, y) == pytest.approx(2.0, abs=0.15)


def test_poses_change_nothing_and_are_not_made_unseen():
    run, endings = RunOptions(seats=SCRIPTED).prepare(), []
    for stages in (UNSEEN, frozenset(Stage)):
        with run.match(run.lineup(), 2, None, stages) as match:
            endings.append((match.play(), match.tick, match.history[0]))
            assert bool(len(match.get("keeper", Pose).limbs)) == (Stage.POSE in stages)
    assert endings[0] == endings[1]


def test_figures_posed_once_a_picture_look_as_if_posed_every_tick():
    run = RunOptions(seed=2, seats=SCRIPTED).prepare()
    fast, slow = (Rounds(run, run.lineup()) for _ in range(2))
    gaps = []
    for _ in range(40):
        fast.tick()
        fast.tick()
        held = slow.match.get("offence", Pose).joints.copy()
        slow.tick(shown=False)
        assert (slow.match.get("offence", Pose).joints == held).all()
        slow.tick()
        one, other = (each.match.get("offence", Pose).joints for each in (fast, slow))
        gaps.append(np.linalg.norm(one - other, axis=1).mean())
    assert fast.match.history[0] == slow.match.history[0]
    assert max(gaps) < 0.04  # m


def test_a_hopper_is_posed_only_in_a_replay_whose_joints_may_be_exported(app, tmp_path):
    run = RunOptions("sprint", body="hopper", seconds=0.3).prepare(app)
    rounds = Rounds(run, run.lineup(), tmp_path)
    live = []
    while rounds.match.outcome is None:
        rounds.tick()
        live.append(rounds.match.get("runner", Pose).joints.copy())
    rounds.close()
    assert (live[2] == live[-1]).all()
    playback = Playback(app, read_log(rounds.recorded[0]))
    playback.run_to(2)
    early = playback.match.get("runner", Pose).joints.copy()
    playback.run_to(15)
    assert (playback.match.get("runner", Pose).joints != early).any()


@pytest.mark.parametrize("height", [1.0, 2.3])
def test_any_size_of_figure_dodges_with_locked_feet_and_then_stands_tidily(yard, height):
    wishes = np.random.default_rng(0).uniform(-4, 4, (10, 2)).tolist() + [(0, 0)] * 9
    match, pose, at = yard(
        lambda m: Intent(Steer(wishes[m.tick // 20])), f"{{ height = {height} }}"
    )
    toes, planted = [], []
    for _ in range(330):
        match.step()
        toes.append(pose.joints[game_body().toes] + (at.x, at.y, 0))
        planted.append(pose.planted.copy())
    held = np.array(planted[1:]) & np.array(planted[:-1])
    assert held[:200].mean() > 0.1
    assert np.linalg.norm(np.diff(toes, axis=0)[..., :2], axis=2)[held].max() < 0.02 * TICK
    assert held[-1].all()
    assert np.abs(pose.joints[game_body().toes, :2]).max() < 0.17 * height
    assert (pose.limbs[:, 6] + pose.limbs[:, 7]).max() == pytest.approx(height, rel=0.03)


def test_the_lean_answers_the_stick_in_the_first_tick(yard):
    match, pose, _ = yard(lambda match: Intent(Steer((0.0, 10.0))))
    before = pose.joints[game_body().head, 1]
    match.step()
    assert pose.joints[game_body().head, 1] > before + 0.015


@pytest.mark.parametrize("goal", [(0.55, -0.1, 1.05), (0.45, 0.0, 0.11), (0.25, -0.3, 1.9)])
def test_a_hand_goes_to_its_goal_and_comes_back(yard, goal):
    match, pose, _ = yard()
    rest, palms = pose.palms[1].copy(), []
    pose.goals["right_hand"] = Reach(goal)
    for tick in range(80):
        if tick == 40:
            pose.goals.clear()
        match.step()
        palms.append(pose.palms[1].copy())
    assert math.dist(palms[39], goal) < 0.01
    assert math.dist(palms[-1], rest) < 0.05
    assert np.linalg.norm(np.diff(palms, axis=0), axis=1).max() < 0.15


def test_a_cued_clip_holds_its_last_pose_until_it_is_lifted(yard):
    match, pose, _ = yard()
    pose.cue = Cue("sit")
    advance(match, 70)
    assert pose.joints[0, 2] == pytest.approx(0.57, abs=0.01)
    pose.cue = None
    advance(match, 30)
    assert pose.joints[0, 2] > 0.93


def test_a_bvh_file_can_be_a_node_of_the_tree(yard, cli, tmp_path):
    assert cli("motion", "mirror", "despair", "-o", tmp_path / "woe.bvh").status == 0
    more = '[clip.woe]\nfile = "woe.bvh"\nloop = true'
    match, pose, _ = yard(pose='{ clips.stand = "woe" }', more=more)
    advance(match, 10)
    assert pose.palms[:, 2].min() > 1.6


@pytest.mark.parametrize(
    ("pose", "more", "complaint"),
    [
        ('{ clips.stand = "redy" }', "", "yard.toml.*clips.*did you mean 'ready'"),
        ('{ clips.stnd = "ready" }', "", "yard.toml.*did you mean 'stand'"),
        ("{}", "[clip.run]\nkeys = [{ time = 0, turn.elbo = [0, 0, 0] }]", "clip.run.*'elbows'"),
        ("{}", '[clip.run]\nfile = "gone.bvh"', "clip.run.file.*gone.bvh"),
        (
            '{ skeleton = "odd" }',
            '[skeleton.odd]\nis_a = "humanoid"\njoints.left_knee.offset = [0.1, 0, -0.4]',
            "skeleton.odd.*must hang below",
        ),
    ],
)
def test_wrong_content_is_named_with_its_remedy(yard, pose, more, complaint):
    with pytest.raises(InputError, match=complaint):
        yard(pose=pose, more=more)


def test_a_log_plays_back_without_the_clips_of_its_game(cli, app, tmp_path):
    (tmp_path / "own.toml").write_text(
        '[clip.toe_poke]\nis_a = "kick"\n[scene.own]\nis_a = "football"\n'
        'entities.offence.components.Pose.clips.shoot = "toe_poke"'
    )
    cli("simulate", tmp_path / "own.toml", "--seed=0", "--logs", tmp_path, *SCRIPTED_OPTIONS)
    playback, heights = Playback(app, read_log(next(tmp_path.glob("*.jsonl")))), []
    pose = playback.match.get("offence", Pose)
    for tick in range(len(playback.log.rows)):
        playback.run_to(tick)
        if pose.cue == Cue("toe_poke") or pose.cue == Cue("toe_poke", mirrored=True):
            heights.append(pose.joints[game_body().toes, 2].max())
    assert max(heights) > 0.5  # the follow-through of the game's own kick
