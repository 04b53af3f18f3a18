"""`football_crowd` with its learned brains: beside mpe2's 22-agent tag, and as the crowd grows.

uv run --group peers python tests/benchmarks/crowd_speed.py
"""

import statistics
import time
import tracemalloc
from collections import Counter

import numpy as np
from mpe2 import simple_tag_v4
from threadpoolctl import threadpool_limits

from touchline.content.football.rebuild_brains import TEACHERS
from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.engine.simulation import simulate

REPEATS = 3
PEER_STEP = 0.1  # s
SECONDS = {22: 30, 100: 10, 1000: 10}  # by characters; long enough for attacks to end
OUTCOMES = ("goal", "tackled", "saved", "out", "timeout")
SCRIPTS = {role: f"scripted:{style}" for role, style in TEACHERS.items()}


def crowd(characters, seconds, **options):
    settings = {"characters": characters}
    return Recipe("football_crowd", settings=settings, seconds=seconds, **options).prepare()


def playing(characters):
    """Spawning is counted; reading the content and resolving the scene, done once, is not."""
    setup = crowd(characters, SECONDS[characters])
    return lambda: sum(result.seconds for result in simulate(setup, games=1))


def simple_tag(steps=60):
    env = simple_tag_v4.parallel_env(
        num_good=11, num_adversaries=11, num_obstacles=0, max_cycles=steps
    )
    actions = np.random.default_rng(0).integers(5, size=(steps, 22)).tolist()

    def run():
        env.reset(seed=0)
        for row in actions:
            env.step(dict(zip(env.agents, row, strict=True)))
        return steps * PEER_STEP

    return run


def peak_megabytes(characters):
    tracemalloc.start()
    list(simulate(crowd(characters, 1), games=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def attacks(**options):
    setup, counts = crowd(22, 300, **options), Counter()
    with setup.match(setup.lineup(), 0, None) as match:
        while match.outcome is None:
            match.step()
            counts.update(event.name for event in match.events if event.name in OUTCOMES)
    return counts.total(), *(f"{counts[name] / counts.total():.0%}" for name in OUTCOMES)


def main():
    works = {"mpe2 simple_tag, 22": simple_tag(), **{f"crowd, {n}": playing(n) for n in SECONDS}}
    speeds = {name: [] for name in works}
    for _ in range(REPEATS):  # in turn, so that a busy moment hurts them all alike
        for name, work in works.items():
            start = time.process_time()
            speeds[name].append(work() / (time.process_time() - start))
    medians = {name: statistics.median(runs) for name, runs in speeds.items()}
    peer = next(iter(medians.values()))
    print_table(
        ("work", "simulated s per CPU s", "against the peer"),
        [(name, f"{speed:.2f}", f"{speed / peer:.2f}×") for name, speed in medians.items()],
    )
    small, large = peak_megabytes(100), peak_megabytes(1000)
    print(
        f"\n1,000 against 100: {medians['crowd, 100'] / medians['crowd, 1000']:.1f}× the time, "
        f"{large / small:.1f}× the Python heap ({large:.0f} MB)\n"
    )
    print_table(
        ("22 characters, 300 s", "attacks", *OUTCOMES),
        [("bundled clones", *attacks()), ("their scripts", *attacks(seats=SCRIPTS))],
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
