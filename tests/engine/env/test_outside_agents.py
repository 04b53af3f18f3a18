"""The PettingZoo and Gymnasium views of a match."""

import importlib
import pickle
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from touchline.engine.env import parallel_env, single_env
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.training import train
from touchline.engine.runs.verify import verify

STAND, FORWARD, LEFT, SHOOT_LEFT, SHOOT_RIGHT = 0, 1, 3, 9, 11
X, Y, VX, VY, BALL = 0, 1, 2, 3, 12


def finish(env):
    while env.agents:
        last = env.step({})
    return last


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on the style of names and spaces
def test_pettingzoos_own_checks_pass():
    parallel_api_test(parallel_env("football"), num_cycles=200)
    parallel_seed_test(parallel_env)
    api_test(parallel_to_aec(parallel_env("football")), num_cycles=50)
    parallel_api_test(parallel_env("football_crowd", settings={"characters": 5}, seconds=2))


@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_checks_pass():
    check_env(gymnasium.make("Touchline-v0", agent="keeper").unwrapped, skip_render_check=True)


def test_everyone_observes_the_four_and_a_run_holds():
    env = parallel_env()
    first, _ = env.reset(seed=4)
    assert [env.action_space(agent).n for agent in env.agents] == [12, 9, 9]
    assert (first["offence"] == first["keeper"]).all()
    assert -22 <= first["offence"][X] <= -19
    env.step({"offence": LEFT, "defence": STAND, "keeper": STAND})
    for _ in range(9):
        seen, *_ = env.step({})
    assert seen["offence"][[VX, VY]] == pytest.approx([0, 3.2], abs=1e-4)
    assert seen["offence"][Y] - first["offence"][Y] == pytest.approx(3.0, abs=0.1)  # one second


def test_a_shot_waits_for_the_body_and_is_ignored_without_the_ball(tmp_path):
    env = parallel_env(logs=tmp_path)
    env.reset(seed=1)
    for action in (FORWARD, SHOOT_LEFT, FORWARD, SHOOT_RIGHT, *[SHOOT_RIGHT] * 6):
        seen, *_ = env.step({"offence": action})
    env.close()
    rows = read_log(next(tmp_path.iterdir())).rows
    shots = [row for row in rows if row.intents["offence"].act]
    assert [(row.tick, row.intents["offence"].target) for row in shots] == [(12, (0, 2.2))]
    assert seen["offence"][BALL + VX] > 8
    assert seen["offence"][VX] == pytest.approx(3.2)


def test_the_last_step_has_the_outcome_and_its_rewards():
    env = parallel_env()
    env.reset(seed=0)
    env.step({"offence": LEFT})
    _, rewards, ended, cut_short, infos = finish(env)
    assert infos == dict.fromkeys(env.possible_agents, {"outcome": "out"})  # noqa: RUF024
    assert rewards == {"offence": -1, "defence": 1, "keeper": 1}
    assert (ended["keeper"], cut_short["keeper"]) == (True, False)
    with pytest.raises(TouchlineError, match="reset"):
        env.step({"offence": LEFT})
    env.reset()
    _, _, ended, cut_short, infos = finish(env)
    assert (infos["keeper"], ended["keeper"], cut_short["keeper"]) == (
        {"outcome": "timeout"},
        False,
        True,
    )


def test_a_seed_fixes_a_series_of_different_games():
    def series(env):
        return np.array([env.reset(seed=9)[0], env.reset()[0], env.reset()[0]])

    starts = series(single_env())
    assert (starts == series(pickle.loads(pickle.dumps(single_env())))).all()
    assert len(set(starts[:, X])) == 3


@pytest.mark.parametrize("actions", [{"keeper": 9}, {"offence": -1}, {"offence": 1.5}, {"x": 0}])
def test_a_wrong_action_is_refused(actions):
    env = parallel_env()
    env.reset()
    with pytest.raises(InputError):
        env.step(actions)


def test_one_seats_games_against_clones_verify_and_train(app, tmp_path):
    env = single_env(logs=str(tmp_path), name="dqn")
    for seed in range(3):
        (seen, _), over = env.reset(seed=seed), False
        while not over:
            seen, _, over, _, _ = env.step(FORWARD if seen[X] < -12 else SHOOT_LEFT)
    log = read_log(next(tmp_path.iterdir()))
    assert [each.source for each in log.rows[0].intents.values()] == ["agent", "brain", "brain"]
    assert verify(app, log) is None
    brains = train(app, [tmp_path]).brains
    assert {role: brain.manifest.teachers for role, brain in brains.items()} == {
        "offence": ["agent:dqn"]
    }


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "touchline.engine.env")
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r'`rl` extra.* install .*"gymnasium.*" "pettingzoo'):
        importlib.import_module("touchline.engine.env")


def test_the_libraries_usual_calls_are_accepted():
    assert parallel_env(agents="keeper", render_mode=None).possible_agents == ["keeper"]
    env = single_env(agent="offence")
    assert env.action_names()[9:] == ["shoot_left", "shoot_centre", "shoot_right"]
    assert env.render() is None
