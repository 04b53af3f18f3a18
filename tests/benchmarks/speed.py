"""Touchline beside its peers and baselines, in one run. `docs/benchmarks.md` has the method.

uv run python tests/benchmarks/speed.py [matches] [crowds] [large] [jobs] [memory] [window] [vmas]
"""

import functools
import gc
import math
import multiprocessing
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
from threadpoolctl import threadpool_limits

from touchline.engine.dynamics import handles
from touchline.engine.env import parallel_env, vector_env
from touchline.engine.env.agent_run import STEP
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import play_games, simulate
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


def in_turn(games):
    """As the window and a game with its own systems play."""
    run = RunOptions().prepare()
    lineup = run.lineup()

    def speed():
        start = time.process_time()
        seconds = sum(next(play_games(run, lineup, range(n, n + 1))).seconds for n in range(games))
        return seconds / (time.process_time() - start)

    return speed


def crowd(characters, seconds):
    """A large field takes long to read and to set up, so here only its ticks are counted."""
    run = RunOptions("football_crowd", settings={"characters": characters}).prepare()

    def speed():
        with run.match(run.lineup(), 0, None) as match:
            start = time.process_time()
            for _ in range(60 * seconds):
                match.step()
            return seconds / (time.process_time() - start)

    return speed


def random_agents(matches, steps):
    """Through `parallel_env` or, for many matches, `vector_env`. Restarts are counted."""
    env = vector_env("football", matches=matches) if matches else parallel_env("football")
    env.reset(seed=0)
    random = np.random.default_rng(0)
    sizes = {agent: env.action_space(agent).n for agent in env.agents}
    actions = [
        {a: random.integers(n, size=matches) for a, n in sizes.items()} for _ in range(steps)
    ]

    def speed():
        start = time.process_time()
        for row in actions:
            if not env.agents:
                env.reset()
            env.step(row)
        return (matches or 1) * steps * STEP / (time.process_time() - start)

    return speed


def pymunks_share(work):
    """Of the work's time, within pymunk's own step and in moving discs to and from it."""
    spent, step = [0.0], handles.Exchanger.step

    def timed(*arguments):
        start = time.perf_counter()
        step(*arguments)
        spent[0] += time.perf_counter() - start

    with mock.patch.object(handles.Exchanger, "step", timed):
        start = time.perf_counter()
        work()
        return spent[0] / (time.perf_counter() - start)


def compare(works, repeats=REPEATS):
    """Medians of runs that take turns, so that a busy moment hurts them all alike."""
    runs = [{name: work() for name, work in works.items()} for _ in range(repeats)]
    speeds = {name: statistics.median(run[name] for run in runs) for name in works}
    (baseline, first), *_ = speeds.items()
    print_table(
        ("work", "simulated s per CPU s", f"against {baseline}"),
        [(name, f"{speed:,.2f}", f"{speed / first:.2f}×") for name, speed in speeds.items()],
    )
    return speeds


def print_shares(works):
    print("pymunk's share:", ", ".join(f"{name} {pymunks_share(it):.0%}" for name, it in works))


def matches():
    with peer("mpe2", "mpe2 simple_tag, 3 agents") as tag, tempfile.TemporaryDirectory() as logs:
        ours = {
            "simulate, 2,000 games of 3 brains": playing(2000),
            "200 games, recording": playing(200, logs=Path(logs)),
            "one match through parallel_env": random_agents(None, 1200),
            "one match of 3 brains": in_turn(20),
        }
        compare(tag | ours, repeats=5)
    print_shares(each for each in ours.items() if "recording" not in each[0])


def vmas():
    print("VMAS brings PyTorch: on Linux, a download of about 3 GB the first time.", flush=True)
    with peer("vmas", "VMAS football, 1,024 at once") as theirs:
        ours = {"vector_env, 1,024 matches": random_agents(1024, 60)}
        compare(theirs | ours)
    print_shares(ours.items())


def crowds():
    with (
        peer("mpe2", "mpe2 simple_tag, 22 agents") as tag,
        peer("envpool", "Google Research Football, 22") as research,
    ):
        compare(tag | research | {"crowd of 22": crowd(22, 30), "crowd of 100": crowd(100, 20)})


def large():
    """Each size in a process of its own, so that its memory can be read."""
    rows = []
    for size in (1000, 10_000):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows.append((size, *process.submit(_large_crowd, size).result()))
    print_table(
        ("characters", "simulated s per CPU s", "reading s", "MB added", "pymunk's share"),
        [(f"{n:,}", f"{x:.2f}", f"{s:.1f}", f"{mb:.0f}", f"{p:.0%}") for n, x, s, mb, p in rows],
    )
    (_, small, _, little, _), (_, big, _, much, _) = rows
    print(f"10,000 against 1,000: {small / big:.1f}× the time and {much / little:.1f}× the memory")


def _peak_kb():
    """On Linux. `getrusage` would count the peak of the process that started this one."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _large_crowd(size):
    with threadpool_limits(1):
        crowd(3, 1)()
        before, start = _peak_kb(), time.process_time()
        work, speeds = crowd(size, 20), []  # longer than an attack may last
        reading = time.process_time() - start
        share = pymunks_share(lambda: speeds.append(work()))
    added = _peak_kb() - before
    return speeds[0], reading, added / 1024, share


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
    for games, repeats in ((2000, 3), (10_000, 3)):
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
    parts = {part.__name__: part for part in (memory, matches, crowds, large, jobs, window, vmas)}
    if strangers := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {strangers.pop()!r}; choose from {', '.join(parts)}")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as home:
        os.environ["TOUCHLINE_HOME"] = home  # or the window would learn from the user's rounds
        # In this order, for `memory` reads the process's peak, which a crowd would have raised.
        for name in (name for name in parts if name in (sys.argv[1:] or parts)):
            print(f"\n{name}", flush=True)
            parts[name]()
    sys.exit(f"Left out: {', '.join(missing_peers)}" if missing_peers else 0)
