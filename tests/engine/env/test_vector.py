"""Many matches at once play the same games as one."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from numpy.testing import assert_equal

from support.agents import BARRELS, NEAR_GOAL, random_actions, share_one_app
from touchline.engine.env import parallel_env, single_env, single_vector_env, vector_env
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.verify import verify

SHORT = {"settings": NEAR_GOAL}
STRIKE = {"places": {"ball": (-6, 0, 9, 1), "keeper": (-1, -1)}, "settings": {"time_limit": 0.8}}


@pytest.fixture(autouse=True)
def _one_app(monkeypatch):
    share_one_app(monkeypatch)


def row(results, match):
    return [{agent: each[match] for agent, each in by_agent.items()} for by_agent in results]


def compare(scene, keywords, steps, options=None, matches=3):
    """Returns the vector environment, and the outcomes and rewards that were met."""
    envs = vector_env(scene, matches=matches, **keywords)
    one, random = parallel_env(scene, **keywords | {"logs": None}), np.random.default_rng(1)
    first, history = (envs.reset(seed=7, options=options)[0], envs.state()), []
    for _ in range(steps):
        actions = random_actions(envs, random, matches)
        history.append((actions, envs.step(actions), envs.state()))
    outcomes, rewards = [], set()
    for match in range(matches):
        assert_equal(one.reset(7 + match, options)[0], *row(first[:1], match))
        assert_equal(one.state(), first[1][match])
        for actions, (*results, infos), states in history:
            if one.agents:
                *expected, own = one.step(*row([actions], match))
            else:
                seen, own = one.reset(options=options)
                expected = [seen, *[dict.fromkeys(seen, 0)] * 3]
            assert_equal(row(results, match), expected)
            assert_equal(states[match], one.state())
            assert infos["outcome"][match] == own[envs.agents[0]].get("outcome", "")
            outcomes += filter(None, [infos["outcome"][match]])
            rewards.update(expected[1].values())
    return envs, outcomes, rewards


@pytest.mark.parametrize(
    ("scene", "keywords", "options", "batched"),
    [
        ("football", SHORT, None, True),
        ("football", SHORT | {"agents": ["keeper"]}, None, True),
        ("football", SHORT | {"agents": ["keeper"], "seats": {"offence": "scripted"}}, None, True),
        ("football", {}, STRIKE, True),
        ("teams", {"agents": ["red_1"], "settings": {"side": 2}, "seconds": 0.75}, None, True),
        (BARRELS, {"settings": {"every": 10}, "seconds": 1}, None, False),
    ],
)
def test_match_i_is_the_game_of_its_seed_through_restarts(scene, keywords, options, batched):
    envs, outcomes, _ = compare(scene, keywords, 30 if keywords == SHORT else 18, options)
    assert envs.batched == batched
    assert len(outcomes) >= 3
    assert scene == "football" or "timeout" in outcomes
    assert keywords != SHORT or {"goal", "saved"} <= set(outcomes)


def test_a_crowd_pays_for_each_attack_as_it_does_alone():
    keywords = {"settings": {"characters": 14}, "seconds": 2, "agents": ["offence_1", "keeper_2"]}
    options = {"places": {"offence_1": (-23.5, 19.5, -3, 3), "ball_2": (-4, -10, 9, 0)}}
    envs, outcomes, rewards = compare("football_crowd", keywords, 8, options, matches=2)
    assert (envs.batched, outcomes) == (True, [])
    assert rewards - {0}


@pytest.mark.parametrize("matches", [1, 3])
def test_each_game_has_a_log_that_verifies(app, tmp_path, matches):
    keywords = {"logs": tmp_path, "agents": ["offence", "keeper"]}
    envs, outcomes, _ = compare("football", keywords, 12, STRIKE, matches)
    envs.close()
    logs = [read_log(path) for path in tmp_path.iterdir()]
    assert sorted(it.outcome for it in logs if it.outcome != "abandoned") == sorted(outcomes)
    assert {log.header.seed for log in logs} > set(range(7, 7 + matches))
    assert [verify(app, log) for log in logs] == [None] * len(logs)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_gymnasium_view_is_gymnasiums_own_vector_of_single_envs(mode):
    keywords = {"agent": "keeper", **SHORT}
    ours = gymnasium.make_vec("Touchline-v0", 2, autoreset_mode=mode, **keywords)
    one = single_env(**keywords)
    theirs = SyncVectorEnv([lambda: copy.deepcopy(one)] * 2, autoreset_mode=mode)
    assert isinstance(ours, single_vector_env)
    assert ours.metadata["autoreset_mode"] is mode
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    ours, theirs = map(RecordEpisodeStatistics, (ours, theirs))
    assert_equal(ours.reset(seed=[3, 9]), theirs.reset(seed=[3, 9]))
    for actions in np.random.default_rng(0).integers(9, size=(20, 2)):
        (*found, infos), (*expected, wanted) = ours.step(actions), theirs.step(actions)
        assert_equal(found, expected)
        assert infos.keys() == wanted.keys()
        for key in wanted.keys() & {"_outcome", "final_obs", "_final_obs"}:
            assert_equal(list(infos[key]), list(wanted[key]))
        over = found[2] | found[3]
        outcomes = (it.get("final_info", it).get("outcome", over)[over] for it in (infos, wanted))
        assert_equal(*outcomes)
    assert list(ours.return_queue) == list(theirs.return_queue) != []
    assert_equal(ours.reset()[0], theirs.reset()[0])


@pytest.mark.parametrize("matches", [1, 3])
def test_a_copy_plays_on_alike_and_records_only_the_games_that_it_starts(tmp_path, matches):
    def play(envs, steps):
        random = np.random.default_rng(steps)
        return [envs.step(random_actions(envs, random, matches)) for _ in range(steps)]

    envs = vector_env("football", tmp_path, matches=matches, agents=["offence"], **SHORT)
    envs.reset(seed=2)
    play(envs, 17)
    before = set(tmp_path.iterdir())
    copy.deepcopy(envs).close()
    twin = pickle.loads(pickle.dumps(envs))
    assert set(tmp_path.iterdir()) == before
    assert_equal(twin.state(), envs.state())
    expected = play(twin, 16)
    twin.close()
    assert set(tmp_path.iterdir()) > before
    assert_equal(play(envs, 16), expected)


def test_mistakes_are_named():
    envs = vector_env(matches=2)
    with pytest.raises(TouchlineError, match="reset"):
        envs.step({})
    envs.reset()
    for mistake, words in [
        (lambda: envs.step({"keeper": [0, 9]}), "keeper, match 1: 9 is not"),
        (lambda: envs.step({"keeper": [0.5, 0]}), "match 0: 0.5"),
        (lambda: envs.step({"keeper": [0]}), "give 2 whole numbers"),
        (lambda: envs.step({"keper": [0, 0]}), "did you mean 'keeper'"),
        (lambda: envs.reset(seed=[1]), "one for each match"),
        (lambda: envs.reset(options={"wind": 1}), "'wind' is unknown"),
        (lambda: vector_env(matches=0), "from 1 to"),
        (lambda: vector_env("teams").reset(options={"settings": {"side": 2}}), "who plays"),
        (lambda: single_vector_env(autoreset_mode="Disabled"), "SameStep"),
    ]:
        with pytest.raises(InputError, match=words):
            mistake()
