"""Touchline beside its peers and baselines, in one run. `docs/benchmarks.md` has the method.

uv run python tests/benchmarks/speed.py [matches] [crowds] [jobs] [memory] [window]
"""

import gc
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import pymunk
from threadpoolctl import threadpool_limits

from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.engine.simulation import simulate

HERE = Path(__file__).parent
REPEATS = 7


@contextmanager
def peers():
    """Set PEERS_PYTHON to use an interpreter that has them, and spare the download of PyTorch."""
    python = os.environ.get("PEERS_PYTHON")
    command = [*([python] if python else ["uv", "run", "--quiet", "--script"]), HERE / "peers.py"]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=one_thread, text=True, **pipes) as process:

        def speed_of(name):
            print(name, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield lambda *names: {name: lambda name=name: speed_of(name) for name in names}


def playing(games, **recipe):
    """Each round's set-up is counted. Reading the content, which is done once, is not."""
    setup = Recipe(**recipe).prepare()

    def speed():
        start = time.process_time()
        seconds = sum(result.seconds for result in simulate(setup, games))
        return seconds / (time.process_time() - start)

    return speed


def crowd(characters, seconds):
    return playing(1, scene="football_crowd", settings={"characters": characters}, seconds=seconds)


def bare_space():
    space = pymunk.Space()
    for index in range(4):
        body = pymunk.Body(100, 1)
        body.position, body.velocity = (0, 3 * index), (1, 0)
        space.add(body, pymunk.Circle(body, 0.3))
    start = time.process_time()
    for _ in range(60_000):
        space.step(1 / 60)
    return 1000 / (time.process_time() - start)


def compare(works):
    """Medians of runs that take turns, so that a busy moment hurts them all alike."""
    runs = [{name: work() for name, work in works.items()} for _ in range(REPEATS)]
    speeds = {name: statistics.median(run[name] for run in runs) for name in works}
    first = next(iter(speeds.values()))
    print_table(
        ("work", "simulated s per CPU s", "against the first"),
        [(name, f"{speed:,.1f}", f"{speed / first:.2f}×") for name, speed in speeds.items()],
    )
    return speeds


def matches():
    with peers() as named, tempfile.TemporaryDirectory() as logs:
        compare(
            named("mpe2 simple_tag, 3 agents", "VMAS football, 3 players")
            | {
                "football, 3 brains": playing(60),
                "the same, recording": playing(60, logs=Path(logs)),
            }
            | named("VMAS football, 1,024 at once")
            | {"a bare Space.step, 4 discs": bare_space}
        )


def crowds():
    sizes = {22: 30, 100: 10, 1000: 10}  # seconds, long enough for attacks to end
    with peers() as named:
        speeds = compare(
            named("mpe2 simple_tag, 22 agents", "Google Research Football, 22")
            | {f"crowd of {size}": crowd(size, seconds) for size, seconds in sizes.items()}
        )
    peaks = {}
    for size in (100, 1000):
        tracemalloc.start()
        crowd(size, 1)()
        peaks[size] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    print(
        f"1,000 against 100: {speeds['crowd of 100'] / speeds['crowd of 1000']:.1f}× the time and "
        f"{peaks[1000] / peaks[100]:.1f}× the heap ({peaks[1000] / 1e6:.0f} MB)"
    )


def jobs(games=2000):
    """The one figure in wall time: the whole command, start-up included."""
    seconds, tables = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, 2):
            table = Path(folder) / f"{count}.csv"
            command = ["simulate", f"--games={games}", f"--jobs={count}", f"--results={table}"]
            start = time.perf_counter()
            program = [sys.executable, HERE.parents[1] / "run_game.py"]
            subprocess.run([*program, *command], check=True, capture_output=True)
            seconds[count], tables[count] = time.perf_counter() - start, table.read_text()
    print(
        f"{games} games: {seconds[1]:.1f} s with one job and {seconds[2]:.1f} s with two "
        f"({seconds[1] / seconds[2]:.2f}×); identical results: {tables[1] == tables[2]}"
    )


def memory(rounds=10_000):
    import resource

    for result in simulate(Recipe().prepare(), rounds):
        if result.game + 1 in (rounds // 10, rounds // 2, rounds):
            gc.collect()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            blocks = sys.getallocatedblocks()
            print(f"After {result.game + 1:,} rounds: {peak:.1f} MB at most, {blocks:,} blocks")


def window():
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"] if shutil.which("xvfb-run") else []
    subprocess.run([*screen, sys.executable, HERE / "frame_time.py"], check=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, matches, crowds, jobs, window)}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            print(f"\n{name}", flush=True)
            parts[name]()
