"""SuperSuit's usual wrappers and Gymnasium's checks of rendering, on the environment for agents."""

import copy
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

from support.children import Child
from support.desktop import unavailable
from touchline.engine.env import parallel_env, vector_env

pytestmark = pytest.mark.slow


@pytest.fixture
def supersuit():
    try:
        import supersuit
    except ImportError:
        unavailable("this needs the `exports` group")
    return supersuit


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_wrapper_plays_whole_games(supersuit):
    env = parallel_env(seconds=0.5)
    for name, *arguments in [
        ("agent_indicator_v0",),
        ("black_death_v3",),
        ("clip_reward_v0",),
        ("dtype_v0", np.float64),
        ("flatten_v0",),
        ("frame_skip_v0", 3),
        ("frame_stack_v1", 3),
        ("normalize_obs_v0",),
        ("pad_action_space_v0",),
        ("pad_observations_v0",),
        ("sticky_actions_v0", 0.3),
    ]:
        parallel_api_test(getattr(supersuit, name)(copy.deepcopy(env), *arguments), 20)


def test_vectorised_copies_play_and_record_games_of_their_own(supersuit, tmp_path):
    env = supersuit.normalize_obs_v0(parallel_env(logs=tmp_path, seconds=0.5))
    env = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.pad_action_space_v0(env))
    envs = supersuit.concat_vec_envs_v1(env, 2)
    envs.reset()
    for _ in range(7):
        seen, *_ = envs.step(np.ones(6, int))
    envs.close()
    assert 0.1 < seen.min() < 0.4 < 0.6 < seen.max() < 0.9
    assert (seen[0] != seen[3]).any()
    assert len([*tmp_path.iterdir()]) == 4


def draw_in_several_environments():
    envs = vector_env(matches=2, render_mode="rgb_array")
    envs.reset(seed=0)
    envs.step({})
    twin = copy.deepcopy(envs)
    frames, copied = (np.array(each.render(), int) for each in (envs, twin))
    twin.close()
    assert np.abs(frames - copied).mean() < 0.1 < np.abs(frames[0] - frames[1]).mean()
    assert np.abs(frames - envs.render()).mean() < 0.1
    check_env(gymnasium.make("Touchline-v0", agent="keeper").unwrapped)


def test_every_render_mode_passes_gymnasiums_checks_with_no_display(opengl, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    ran = Child(draw_in_several_environments).finish()
    assert ran.status == 0, ran.err
    assert ran.err.count("goes on unseen") == (sys.platform == "linux")
