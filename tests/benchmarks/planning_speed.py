"""Plan length and CPU time on the competition problems, beside pyperplan's greedy search.

uv run --group peers python tests/benchmarks/planning_speed.py

Both planners run as whole processes, start-up included. pyperplan is GPL, and is never imported.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from pddl_reader import read_task

from touchline.systems.app.cli.output import print_table, progress_bar

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))
from support.pddl import is_valid, listed_problems  # noqa: E402

DATA = HERE.parents[2] / "shared" / "data" / "pddl"
REPEATS = 3  # the least time of each is kept


def timed(*command):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, env = spent(), {**os.environ, "PYTHONHASHSEED": "0"}
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, env=env)
    return spent() - before, done


def ours(domain, problem):
    seconds, done = timed(HERE / "plan_pddl.py", domain, problem)
    plan = done.stdout.splitlines()
    assert done.returncode == 1 or is_valid(read_task(domain, problem), plan), problem
    return seconds, len(plan) if done.returncode == 0 else None


def pyperplan(domain, problem):
    with tempfile.TemporaryDirectory() as folder:  # it writes its plan beside the problem
        copy = shutil.copy(problem, folder)
        seconds, done = timed("-m", "pyperplan", "-s", "gbf", "-H", "hff", domain, copy)
        assert done.returncode == 0, done.stderr
        plan = Path(f"{copy}.soln")
        return seconds, len(plan.read_text().splitlines()) if plan.exists() else None


def main():
    if not DATA.is_dir():
        sys.exit(f"{DATA} is not here, so there is nothing to measure.")
    problems, rows = listed_problems(DATA), []
    with progress_bar() as report:
        for domain, problem, optimal in problems:
            report("Planning", len(rows) / len(problems))
            runs = [(ours(domain, problem), pyperplan(domain, problem)) for _ in range(REPEATS)]
            own, peer = map(min, zip(*runs, strict=True))
            assert (own[1] is None) == (optimal is None), problem
            rows.append((f"{domain.parent.name} {problem.stem}", optimal, own, peer))
    print_table(
        ("Problem", "Optimal", "Steps", "CPU s", "pyperplan's steps", "pyperplan's CPU s"),
        [(name, best, a[1], f"{a[0]:.2f}", b[1], f"{b[0]:.2f}") for name, best, a, b in rows],
    )
    totals = [sum(row[column][0] for row in rows) for column in (2, 3)]
    for name, column, total in zip(("Touchline", "pyperplan"), (2, 3), totals, strict=True):
        ratio = statistics.mean(row[column][1] / row[1] for row in rows if row[1])
        print(f"{name}: {ratio:.3f} × optimal on average, {total:.2f} CPU s in all")
    print(f"Time ratio: {totals[0] / totals[1]:.2f}")


if __name__ == "__main__":
    main()
