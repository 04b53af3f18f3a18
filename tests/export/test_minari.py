"""Exported episodes, loaded by Minari, against what the environment gave while they were played."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from support.desktop import unavailable
from support.owners import record_as, rounds_in
from touchline.engine.env import parallel_env
from touchline.engine.formats.control_log import Cut
from touchline.engine.runs.run import RunOptions

pytestmark = pytest.mark.slow
BARRELS = Path(__file__).parents[1] / "window/barrels"


@pytest.fixture
def minari(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    try:
        import minari
    except ImportError:
        unavailable("this needs the `exports` group")
    return minari


def play(env, seed, choose):
    """By agent: observations, actions, rewards, terminations and truncations."""
    met = defaultdict(lambda: ([], [], [], [], []))
    seen, _ = env.reset(seed=seed)
    for agent in env.agents:
        met[agent][0].append(seen[agent].copy())
    while env.agents:
        actions = {agent: choose(agent, len(met[agent][1])) for agent in env.agents}
        seen, *results, _ = env.step(actions)
        for agent in actions:
            for series, values in zip(met[agent], (seen, actions, *results), strict=True):
                series.append(np.copy(values[agent]))
    return met


def exported(minari):
    """By seed and actor, with its dataset."""
    found = {}
    for name in minari.list_local_datasets():
        dataset = minari.load_dataset(name)
        notes = dataset.storage.get_episode_metadata(dataset.episode_indices)
        for episode, note in zip(dataset.iterate_episodes(), notes, strict=True):
            found.setdefault((note["seed"], note["actor"]), (episode, dataset))
    return found


@pytest.mark.parametrize(
    ("scene", "options"),
    [
        ("football", {"settings": {"time_limit": 6.05}}),
        ("duel", {"seconds": 4}),
        ("football_crowd", {"settings": {"characters": 4}, "seconds": 6}),
        (BARRELS, {"agents": ["hero"]}),
    ],
)
def test_episodes_are_what_the_environment_gave(cli, minari, tmp_path, scene, options):
    env, chance = parallel_env(scene, tmp_path / "logs", **options), random.Random(0)

    def choose(agent, step):
        if agent.startswith("offence") and chance.random() < 0.7:
            return env.action_names(agent).index("run_0")
        return chance.randrange(
            9 if step < 15 and "offence" in agent else env.action_space(agent).n
        )

    played = {seed: play(env, seed, choose) for seed in range(8)}
    game = ["--game", scene] if scene == BARRELS else []
    ran = cli("export", tmp_path / "logs", "--minari", "-o", tmp_path / "datasets", *game)
    assert ran.status == 0, ran.err
    found = exported(minari)
    for seed, agents in played.items():
        for agent, (seen, _, rewards, ended, cut_short) in agents.items():
            episode, dataset = found[seed, agent]
            assert dataset.observation_space == env.observation_space(agent)
            assert dataset.action_space == env.action_space(agent)
            np.testing.assert_array_equal(episode.observations, np.array(seen), strict=True)
            assert episode.rewards.tolist() == rewards
            assert episode.terminations.tolist() == ended
            assert episode.truncations.tolist() == cut_short
        # An ignored shot leaves no trace, so the actions are judged by the game that they give.
        again = play(env, seed, lambda agent, step, at=seed: found[at, agent][0].actions[step])
        for agent, (seen, *_) in agents.items():
            np.testing.assert_array_equal(again[agent][0], seen)
    paid = any(any(met[2]) for each in played.values() for met in each.values())
    assert paid or scene in ("duel", BARRELS)


def test_people_are_chosen_cuts_are_left_out_and_nothing_is_replaced(cli, minari, home, tmp_path):
    run = RunOptions().prepare()
    record_as(run, {"offence": ("Ada", "direct")}, [0])
    record_as(run, {"keeper": ("Bo", "line")}, [1])
    bos, adas = rounds_in(run)
    adas.keep_cuts([Cut(30, 60)])
    export = "export", home, home, "--minari", "-o", tmp_path / "datasets"
    cli(*export)
    offence = minari.load_dataset("football-offence-v0")
    assert [len(each) for each in offence] == [5, -(-adas.end.ticks // 6) - 10]
    assert offence[0].truncations.tolist() == [False] * 4 + [True]
    assert minari.load_dataset("football-defence-v0").total_episodes == 3
    seen, _ = offence.recover_environment().reset(seed=adas.seed)
    np.testing.assert_array_equal(seen, offence[0].observations[0])

    assert "did you mean 'Ada'" in cli(*export, "--player", "Adda").err
    assert cli(*export, "--player", "bo").out.split()[-4:-1] == ["football-keeper-v1", "Bo", "1"]
    assert minari.load_dataset("football-keeper-v1").total_steps == -(-bos.end.ticks // 6)


def test_the_folder_may_be_relative(minari, cli, one_log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("export", one_log, "--minari", "-o", "datasets").status == 0
    assert minari.load_dataset("football-offence-v0").total_episodes == 1
