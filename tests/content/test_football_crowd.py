"""Many footballers on one field, sharing three brains."""

from collections import Counter

import pytest

from support.playing import SCRIPTED, advance
from touchline.components.intent import Actor
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.engine.formats.log_reader import read_log
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.runs.playback import Playback, recorded_scene
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify


def crowd(characters=22, **options):
    return RunOptions("football_crowd", settings={"characters": characters}, **options).prepare()


def start(run):
    return run.match(run.lineup(), 0, None)


@pytest.mark.parametrize("characters", [3, 4, 12, 22, 100])
def test_there_are_as_many_as_asked_and_the_field_grows(characters):
    with start(crowd(characters)) as match:
        actors = match.world.query(Actor, Percept)
        roles = Counter(actor.role for actor, _ in actors)
        assert roles.total() == characters
        assert min(roles[role] for role in SCRIPTED) >= 1
        assert sum("ball" in name for name in match.entities) == roles["offence"]
        assert max(Counter(percept.origin for _, percept in actors).values()) <= 11


@pytest.mark.parametrize("characters", ["2", "12001", "many"])
def test_an_impossible_crowd_is_refused(cli, characters):
    ran = cli("simulate", "football_crowd", "--seconds=1", f"--set=characters={characters}")
    assert (ran.status, "--set characters" in ran.err) == (2, True)


def test_the_bundled_clones_shoot_and_score_at_every_goal():
    with start(crowd(44, seconds=20)) as match:
        events = advance(match, 1200)
        assert match.outcome == "timeout"
        counts = Counter(event.name for event in events)
        scorers = {event.actor for event in events if event.name == "goal"}
        assert len({match.get(name, Percept).origin for name in scorers}) == 4
    ended = sum(counts[name] for name in ("goal", "tackled", "saved"))
    assert ended > 2 * 24  # every attacker has started again, twice on average
    assert counts["kick"] > 0.7 * ended
    assert counts["out"] + counts["timeout"] < 0.05 * ended


def test_each_attends_to_the_nearest_attacker_and_that_attackers_ball():
    with start(crowd()) as match:
        defender, attacker = match.get("defence_1", Spatial), match.get("offence_4", Spatial)
        attacker.x, attacker.y = defender.x - 0.9, defender.y
        stray = match.get("ball_2", Spatial)
        stray.x, stray.y = defender.x, defender.y
        match.step()
        subjects = match.get("defence_1", Percept).subjects
        assert subjects == ("offence_4", "defence_1", "keeper_1", "ball_4")


def test_an_attacker_who_never_finishes_starts_again():
    run = crowd(3)
    with run.match({}, 0, None) as match:
        events = advance(match, 901)
        assert [(event.name, event.actor) for event in events] == [("timeout", "offence_1")]
        assert match.outcome is None


def test_its_logs_verify_play_back_and_teach_in_each_goals_own_frame(app, cli, tmp_path):
    list(simulate(crowd(14, seconds=9, seats=SCRIPTED, logs=tmp_path / "logs"), games=1))
    log = read_log(next((tmp_path / "logs").iterdir()))
    assert verify(app, log) is None
    playback = Playback(app, log)
    playback.run_to(400)
    assert playback.match.get("keeper_2", Spatial).y == log.rows[400].state["keeper_2"][1]
    playback.close()

    examples = examples_by_role(log, recorded_scene(app, log))
    assert max(abs(each.view()[9]) for each in examples["keeper"]) < 3  # the goals are at ±10
    assert {"shoot_left", "shoot_right"} <= {each.action for each in examples["offence"]}
    assert cli("train", tmp_path / "logs", "-o", tmp_path / "brains").status == 0
    assert cli("simulate", "football", "--brains", tmp_path / "brains").status == 0


def test_a_guard_whose_outcome_is_misspelt_is_refused(cli, tmp_path):
    (tmp_path / "typo.toml").write_text(
        '[scene.typo]\nis_a = "football"\nentities.keeper.components.Guard.outcome = "svaed"'
    )
    ran = cli("check", tmp_path / "typo.toml")
    assert ran.status == 2
    assert "did you mean 'saved'?" in ran.err
