"""Touchline beside its peers and baselines, in one run. `docs/benchmarks.md` has the method.

uv run python tests/benchmarks/speed.py [matches] [crowds] [jobs] [memory] [window] [vmas]
"""

import functools
import gc
import math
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

from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.systems.app.cli.output import print_table

HERE = Path(__file__).parent
REPEATS = 7
PEERS = {"envpool": "envpool>=1,<2", "mpe2": "mpe2>=1.2,<2", "vmas": "vmas>=1.5,<2"}

missing_peers = []


@contextmanager
def peer(package, *names):
    """Its works by name, or none if it cannot be installed here. uv keeps it for the next run."""
    install = ["uv", "run", "--isolated", "--no-project", "--python", sys.executable]
    python = os.environ.get("PEERS_PYTHON")
    command = [python] if python else [*install, "--with", PEERS[package], "python"]
    if not shutil.which(command[0]):
        sys.exit(
            f"{command[0]} is not found; install uv, or set PEERS_PYTHON to one with {package}"
        )
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, HERE / "peers.py"], env=one_thread, **pipes) as process:

        def speed_of(name):
            print(name, file=process.stdin, flush=True)
            return float(process.stdout.readline() or "nan")

        if any(math.isnan(speed_of(name)) for name in names):  # which also warms them up
            print(f"{package} does not run here, for the reason above, and is left out.")
            missing_peers.append(package)
            names = ()
        yield {name: functools.partial(speed_of, name) for name in names}


def playing(games, **options):
    """Each round's set-up is counted. Reading the content, which is done once, is not."""
    run = RunOptions(**options).prepare()

    def speed():
        start = time.process_time()
        seconds = sum(result.seconds for result in simulate(run, games))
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
    (baseline, first), *_ = speeds.items()
    print_table(
        ("work", "simulated s per CPU s", f"against {baseline}"),
        [(name, f"{speed:,.1f}", f"{speed / first:.2f}×") for name, speed in speeds.items()],
    )
    return speeds


def matches():
    with peer("mpe2", "mpe2 simple_tag, 3 agents") as tag, tempfile.TemporaryDirectory() as logs:
        ours = {
            "football, 3 brains": playing(60),
            "the same, recording": playing(60, logs=Path(logs)),
        }
        compare(tag | ours | {"a bare Space.step, 4 discs": bare_space})


def vmas():
    print("VMAS brings PyTorch: on Linux, a download of about 3 GB the first time.", flush=True)
    with peer("vmas", "VMAS football, 3 players", "VMAS football, 1,024 at once") as theirs:
        compare({"football, 3 brains": playing(60)} | theirs)


def crowds():
    sizes = {22: 30, 100: 20, 1000: 20}  # seconds, longer than an attack may last
    with (
        peer("mpe2", "mpe2 simple_tag, 22 agents") as tag,
        peer("envpool", "Google Research Football, 22") as research,
    ):
        ours = {f"crowd of {size}": crowd(size, seconds) for size, seconds in sizes.items()}
        speeds = compare(tag | research | ours)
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


def jobs():
    """In wall time, of whole commands. Two at once show the most that these cores can give."""

    def run(*commands):
        simulate = sys.executable, HERE.parents[1] / "run_game.py", "simulate"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        start = time.perf_counter()
        processes = [subprocess.Popen([*simulate, *options], **quiet) for options in commands]
        if any(process.wait() for process in processes):
            sys.exit(f"simulate {' '.join(commands[0])} failed")
        return time.perf_counter() - start

    rows = []
    for games, repeats in ((500, REPEATS), (2000, 3)):
        with tempfile.TemporaryDirectory() as folder:
            tables = {count: Path(folder) / f"{count}.csv" for count in (1, 2)}
            ways = [
                [(f"--games={games}", f"--jobs={count}", f"--results={table}")]
                for count, table in tables.items()
            ]
            ways.append([(f"--games={games // 2}",)] * 2)
            runs = [[run(*commands) for commands in ways] for _ in range(repeats)]
            same = tables[1].read_text() == tables[2].read_text()
        one, two, apart = map(statistics.median, zip(*runs, strict=True))
        ratios = f"{one / two:.2f}×", f"{one / apart:.2f}×"
        rows.append((games, f"{one:.1f} s", f"{two:.1f} s", *ratios, same))
    print_table(("games", "one job", "two jobs", "ratio", "two commands", "identical"), rows)


def memory(rounds=10_000):
    import resource

    for result in simulate(RunOptions().prepare(), rounds):
        if result.game + 1 in (rounds // 10, rounds // 2, rounds):
            gc.collect()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            blocks = sys.getallocatedblocks()
            print(f"After {result.game + 1:,} rounds: {peak:.1f} MB at most, {blocks:,} blocks")


def window():
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"] if shutil.which("xvfb-run") else []
    subprocess.run([*screen, sys.executable, HERE / "frame_time.py"], check=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, matches, crowds, jobs, window, vmas)}
    if strangers := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {strangers.pop()!r}; choose from {', '.join(parts)}")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as home:
        os.environ["TOUCHLINE_HOME"] = home  # or the window would learn from the user's rounds
        # In this order, for `memory` reads the process's peak, which a crowd would have raised.
        for name in (name for name in parts if name in (sys.argv[1:] or parts)):
            print(f"\n{name}", flush=True)
            parts[name]()
    sys.exit(f"Left out: {', '.join(missing_peers)}" if missing_peers else 0)
