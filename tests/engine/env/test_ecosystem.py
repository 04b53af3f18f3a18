"""What wrappers, searches and learners ask of an environment."""

import copy
import pickle
import shutil

import esper
import numpy as np
import pytest
from numpy.testing import assert_equal
from pettingzoo.test.state_test import test_parallel_env as check_state
from pettingzoo.utils import aec_to_parallel, parallel_to_aec

from support.agents import BARRELS, NEAR_GOAL, play_on, random_actions, share_one_app
from touchline.engine.env import parallel_env, single_env, vector_env
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.verify import verify

KEEPER, BALL = slice(8, 12), slice(12, 16)


@pytest.fixture(autouse=True)
def _one_app(monkeypatch):
    share_one_app(monkeypatch)


def test_footballs_bounds_are_its_ground_and_speeds():
    env = parallel_env()
    space = env.observation_space("keeper")
    assert space.low.tolist() == [-30, -15, -10, -10] + [-30, -15, -9, -9] * 2 + [
        -30,
        -15,
        -30,
        -30,
    ]
    assert space.high[BALL].tolist() == [6, 15, 30, 30]
    assert env.observation_space("offence") == space


@pytest.mark.parametrize("scene", ["football_crowd", "duel"])
def test_the_bounds_cut_nothing_from_those_who_run_for_the_fences(scene):
    envs = vector_env(scene, matches=8, seconds=15)
    envs.reset(seed=0)
    space, states = envs.observation_space(envs.agents[0]), envs.state_space
    for _ in range(100):
        seen = np.array([*envs.step(dict.fromkeys(envs.agents, range(1, 9)))[0].values()])
        assert ((seen > space.low) & (seen < space.high)).all()
        assert ((envs.state() > states.low) & (envs.state() < states.high)).all()
    assert space.high.max() < 60


def test_what_is_faster_than_the_scenes_top_speed_is_clipped(tmp_path):
    (tmp_path / "slow.toml").write_text('[scene.slow]\nis_a = "football"\ntop_speed = 5')
    env = single_env(tmp_path / "slow.toml")
    seen, _ = env.reset(options={"places": {"ball": (-20, 9, 8, 0)}})
    assert seen[BALL].tolist() == [-20, 9, 5, 0]


@pytest.mark.parametrize(
    ("scene", "keywords"),
    [
        ("football", {"agents": ["keeper"], "seats": {"defence": "scripted"}}),
        ("football", {"body": "hopper", "seats": {"offence": "vision"}, "seconds": 0.8}),
        (BARRELS, {"settings": {"every": 10}, "seconds": 1}),
    ],
)
def test_copies_in_mid_game_play_on_alike(scene, keywords):
    env = parallel_env(scene, **{"settings": NEAR_GOAL} | keywords)
    env.reset(seed=3, options={"places": {env.possible_agents[0]: (-2, 1)}})
    play_on(env, 4)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = play_on(env, 12)
    for twin in twins:
        assert_equal(play_on(twin, 12), expected)


def test_copies_before_reset_keep_the_keywords_but_not_one_seed():
    env = single_env(agent="keeper", settings={"offence_x": [-3, -2]})
    starts = [copy.deepcopy(env).reset()[0][0] for _ in range(3)]
    assert len(set(starts)) > 1
    assert min(starts) >= -3


def test_a_copy_leaves_the_log_alone_and_a_dropped_one_is_freed(app, tmp_path):
    env = parallel_env(logs=tmp_path, seconds=1)
    env.reset(seed=1)
    play_on(env, 3)
    twin = copy.deepcopy(env)
    worlds = len(esper.list_worlds())
    for seed in range(3):
        twin = copy.deepcopy(env)
        play_on(twin, 2, seed)
    assert len(esper.list_worlds()) <= worlds + 1
    twin.close()
    play_on(env, 7)
    (log,) = map(read_log, tmp_path.iterdir())
    assert (len(log.rows), log.outcome, verify(app, log)) == (60, "timeout", None)
    twin.reset()
    twin.step({})
    assert len([*tmp_path.iterdir()]) == 2


def test_a_pickle_whose_game_has_changed_says_so(tmp_path):
    file = shutil.copytree(BARRELS, tmp_path / "barrels") / "barrels.toml"
    env = parallel_env(file.parent)
    env.reset(seed=0)
    env.step({"dodger": 1})
    kept = pickle.dumps(env)
    file.write_text(file.read_text().replace("max_speed = 4.0", "max_speed = 1.0"))
    with pytest.raises(TouchlineError, match="played differently"):
        pickle.loads(kept)


def test_aec_conversion_gives_the_same_game_and_state():
    env, random = parallel_env(settings=NEAR_GOAL), np.random.default_rng(0)
    converted = aec_to_parallel(parallel_to_aec(copy.deepcopy(env)))
    assert_equal(converted.reset(seed=1), env.reset(seed=1))
    while env.agents:
        actions = random_actions(env, random)
        assert_equal(converted.step(actions), env.step(actions))
        assert_equal(converted.state(), env.state())
    assert (converted.agents, converted.state_space) == ([], env.state_space)


def test_the_state_has_everyone_in_the_worlds_axes_and_then_what_else_agents_see():
    check_state(parallel_env(seconds=0.5))
    crowd = parallel_env("football_crowd", settings={"characters": 14}, agents=["keeper_1"])
    seen, _ = crowd.reset(options={"places": {"keeper_1": (-1, 11)}})
    assert crowd.state().shape == crowd.state_space.shape == (4 * (14 + 8),)
    assert (crowd.state()[:2].tolist(), seen["keeper_1"][8:10].tolist()) == ([-1, 11], [-1, 1])
    env = single_env(BARRELS, "dodger", settings={"every": 10})
    env.reset(seed=0)
    for _ in range(5):
        assert_equal(env.step(0)[0], env.state())


def test_options_place_and_set_for_one_game_whose_log_verifies(app, tmp_path):
    env = parallel_env(logs=tmp_path)
    places = {"keeper": (-1, 2.5), "ball": np.array([-4, 0, 10, 0], np.float32)}
    seen, _ = env.reset(1, {"places": places, "settings": {"offence_x": (-7, -7)}})
    assert seen["keeper"][8:].tolist() == [-1, 2.5, 0, 0, -4, 0, 10, 0]
    assert seen["keeper"][0] == -7
    while env.agents:
        *_, infos = env.step({})
    (log,) = map(read_log, tmp_path.iterdir())
    assert (infos["keeper"], verify(app, log)) == ({"outcome": "goal"}, None)
    assert_equal(env.reset(seed=1), parallel_env().reset(seed=1))


def test_a_ball_placed_at_the_attackers_feet_can_be_shot():
    env = single_env()
    env.reset(options={"places": {"offence": (-20, 0), "ball": (-19.6, 0)}})
    assert [env.step(10)[0][BALL][2] > 9 for _ in range(3)] == [False, True, True]


def test_a_placed_ball_skips_the_kick_off(app, tmp_path):
    env = parallel_env("teams", tmp_path)
    env.reset(0, {"places": {"red_1": (8, 5), "ball": (9, 5)}, "settings": {"side": 2}})
    assert env.agents == ["red_1", "red_2", "blue_1", "blue_2"]
    assert env.step({})[0]["red_1"][[0, 1, 8, 9]].tolist() == [8, 5, 9, 5]
    env.close()
    assert verify(app, read_log(next(tmp_path.iterdir()))) is None


def test_one_of_a_count_can_be_placed(tmp_path):
    (tmp_path / "wall.toml").write_text(
        '[scene.wall]\nis_a = "football"\nentities.defence.count = 3'
    )
    env = parallel_env(tmp_path / "wall.toml")
    env.reset(seed=0)
    expected = env.state()
    expected[8:10] = -5, 6
    env.reset(seed=0, options={"places": {"defence_2": (-5, 6)}})
    assert_equal(env.state(), expected)


def test_a_wrong_option_is_named_and_the_game_goes_on():
    env = parallel_env()
    env.reset()
    for options, words in [
        ({"time_limit": 3}, "'time_limit' is unknown.*settings"),
        ({"settings": {"time_limt": 3}}, "did you mean 'time_limit'"),
        ({"places": {"bal": (0, 0)}}, "did you mean 'ball'"),
        ({"places": {"ball": (9, 0)}}, "off the field"),
        ({"places": {"ball": (np.nan, 0)}}, r"give \(x, y\)"),
        ({"places": {"ball": "here"}}, r"give \(x, y\)"),
        ({"places": [1]}, "give a dictionary"),
    ]:
        with pytest.raises(InputError, match=words):
            env.reset(options=options)
    with pytest.raises(InputError, match="whole number"):
        env.reset(seed=1.5)
    assert env.step({})[0].keys() == {*env.possible_agents}
