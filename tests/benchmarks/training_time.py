"""The time and peak memory of `train` and `compare` on scripted football, on Linux or macOS.

uv run python tests/benchmarks/training_time.py [--games 200 2000] [--method knn] [--against EXE]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from touchline.systems.app.cli.output import print_table

COMPARED = 200  # games
SEATS = [f"--seat={role}=scripted" for role in ("offence", "defence", "keeper")]
RSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def measure(*command):
    """CPU seconds, wall seconds and peak resident MB of a whole process, with one thread."""
    start = time.perf_counter()
    threads = {f"{name}_THREADS": "1" for name in ("OMP_NUM", "OPENBLAS_NUM", "VECLIB_MAXIMUM")}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | threads) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    return f"{cpu:.1f}", f"{wall:.1f}", usage.ru_maxrss // RSS_PER_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[20, COMPARED, 2000])
    parser.add_argument("--method", default="network")
    parser.add_argument("--against", help="an older `touchline`, which also records the logs")
    parser.add_argument("--logs", type=Path, help="a folder to use, instead of recording any")
    options = parser.parse_args()
    programs = {"older": options.against} if options.against else {}
    programs["this"] = shutil.which("touchline", path=Path(sys.executable).parent)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.logs or Path(scratch, "logs")
        if not options.logs:
            recorder = options.against or programs["this"]
            measure(recorder, "simulate", f"--games={max(options.games)}", *SEATS, "--logs", folder)
        for games in options.games:
            logs, trained = sorted(folder.glob("*.jsonl"))[:games], []
            for name, program in programs.items():
                brains = Path(scratch, name)
                figures = measure(program, "train", *logs, "--method", options.method, "-o", brains)
                trained.append({file.name: file.read_bytes() for file in brains.iterdir()})
                note = "the same brains" if trained[:-1] == trained[-1:] else ""
                rows.append(("train", len(logs), name, *figures, note))
                if games == COMPARED:
                    page = Path(scratch, "report.html")
                    figures = measure(program, "compare", *logs, "--brains", brains, "-o", page)
                    rows.append(("compare", len(logs), name, *figures, ""))
    print_table(("command", "games", "program", "CPU s", "wall s", "peak MB", ""), rows)


if __name__ == "__main__":
    main()
