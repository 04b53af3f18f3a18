"""Simulated seconds per CPU second with three learned brains, beside mpe2's three-agent tag.

uv run --group peers python tests/benchmarks/tick_speed.py
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from mpe2 import simple_tag_v4
from threadpoolctl import threadpool_limits

from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.engine.simulation import simulate

REPEATS = 7
PEER_STEP = 0.1  # s


def touchline(logs=None):
    setup = Recipe(logs=logs).prepare()
    return lambda: sum(result.seconds for result in simulate(setup, games=60))


def simple_tag(episodes=20, steps=60):
    """Rounds of six seconds with random actions. The peer's agents do no thinking."""
    env = simple_tag_v4.parallel_env(
        num_good=1, num_adversaries=2, num_obstacles=0, max_cycles=steps
    )
    actions = np.random.default_rng(0).integers(5, size=(steps, 3)).tolist()

    def run():
        for episode in range(episodes):
            env.reset(seed=episode)
            for row in actions:
                env.step(dict(zip(env.agents, row, strict=True)))
        return episodes * steps * PEER_STEP

    return run


def main():
    with tempfile.TemporaryDirectory() as logs, threadpool_limits(1):
        works = {
            "mpe2 simple_tag, 3 agents": simple_tag(),
            "football, 3 brains": touchline(),
            "the same, recording": touchline(Path(logs)),
        }
        speeds = {name: [] for name in works}
        for _ in range(REPEATS):  # in turn, so that a busy moment hurts them all alike
            for name, work in works.items():
                start = time.process_time()
                speeds[name].append(work() / (time.process_time() - start))
    medians = {name: statistics.median(runs) for name, runs in speeds.items()}
    peer = next(iter(medians.values()))
    print_table(
        ("work", "simulated s per CPU s", "µs per 1/60 s", "against the peer"),
        [(n, f"{v:.0f}", f"{1e6 / 60 / v:.1f}", f"{v / peer:.2f}×") for n, v in medians.items()],
    )


if __name__ == "__main__":
    main()
