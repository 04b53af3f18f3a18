"""Seeded play through the environments for outside agents."""

import functools

import numpy as np

from support.desktop import ROOT
from touchline.engine.games import load_app
from touchline.engine.runs.run import RunOptions

_APP = functools.cache(load_app)
BARRELS = ROOT / "tests/fixtures/barrels"
NEAR_GOAL = {"offence_x": [-5, -3], "defence_x": [-7, -5], "time_limit": 1.25}
"""Settings of `football` that give short games with every outcome."""


def random_actions(env, random, matches=None):
    return {
        agent: random.integers(env.action_space(agent).n, size=matches)
        for agent in env.possible_agents
    }


def play_on(env, steps, seed=0):
    """Everything that a `parallel_env` gives, through as many games as there are."""
    random, results = np.random.default_rng(seed), []
    for _ in range(steps):
        results.append(env.step(random_actions(env, random)) if env.agents else env.reset())
        results.append(env.state())
    return results


def share_one_app(monkeypatch):
    """Loading the built-in games takes longer than most of these tests' play."""

    def prepare(options, own=RunOptions.prepare):
        return own(options, _APP() if options.scene.isidentifier() else None)

    monkeypatch.setattr(RunOptions, "prepare", prepare)
