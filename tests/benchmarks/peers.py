"""The peers of `speed.py`, which runs this in an environment of its own for each.

For each name on stdin it prints that peer's simulated seconds per CPU second. Every peer takes
ten steps a simulated second, on one thread, with random actions: none of them has to think.
"""

import contextlib
import functools
import sys
import time

import numpy as np

STEP = 0.1  # s
STEPS = 60  # a round of six seconds
random = np.random.default_rng(0)


def simple_tag(agents, rounds):
    from mpe2 import simple_tag_v4

    good = agents // 2
    env = simple_tag_v4.parallel_env(
        num_good=good, num_adversaries=agents - good, num_obstacles=0, max_cycles=STEPS
    )
    actions = random.integers(5, size=(STEPS, agents)).tolist()

    def run():
        for seed in range(rounds):
            env.reset(seed=seed)
            for row in actions:
                env.step(dict(zip(env.agents, row, strict=True)))
        return rounds * STEPS * STEP

    return run


def vmas_football(matches):
    import torch
    import vmas

    torch.set_num_threads(1)
    teams = {"n_blue_agents": 2, "n_red_agents": 1, "ai_blue_agents": False, "ai_red_agents": False}
    env = vmas.make_env("football", matches, seed=0, observe_teammates=False, **teams)
    actions = [env.get_random_actions() for _ in range(STEPS)]

    def run():
        env.reset()
        for row in actions:
            env.step(row)
        return matches * STEPS * STEP

    return run


def research_football():
    import envpool

    env = envpool.make("gfootball/11_vs_11_stochastic-v1", "gymnasium", num_envs=1, num_threads=1)
    env.reset()

    def run():
        for action in random.integers(19, size=(STEPS, 1)):
            env.step(action)
        return STEPS * STEP

    return run


PEERS = {
    "mpe2 simple_tag, 3 agents": lambda: simple_tag(3, rounds=20),
    "mpe2 simple_tag, 22 agents": lambda: simple_tag(22, rounds=1),
    "VMAS football, 1,024 at once": lambda: vmas_football(1024),
    "Google Research Football, 22": research_football,
}

if __name__ == "__main__":
    prepared = functools.cache(lambda name: PEERS[name]())
    for line in sys.stdin:
        with contextlib.redirect_stdout(sys.stderr):
            work = prepared(line.strip())
            start = time.process_time()
            speed = work() / (time.process_time() - start)
        print(speed, flush=True)
