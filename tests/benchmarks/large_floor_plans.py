"""The cost of walking from corner to corner of a large, made-up floor plan.

uv run python tests/benchmarks/large_floor_plans.py SIDE [STYLE…]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.large_maps import STYLES, write_map

GAME = Path(__file__).parents[2] / "run_game.py"


def measure(path, known):
    settings = ["--set", f"map={path}", "--set", f"known={known}"]
    command = [sys.executable, GAME, "simulate", "floorplan", *settings]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        outcome, *_, walked = process.stdout.read().splitlines()[-1].split()
        used = os.wait4(process.pid, 0)[2]
    cost = f"{used.ru_utime + used.ru_stime:.0f} CPU s, {used.ru_maxrss / 1000:.0f} MB"
    return f"{outcome} after {float(walked) / 60:.0f} min; {cost}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", type=int)
    parser.add_argument("styles", nargs="*", default=[style for style in STYLES if style != "maze"])
    parser.add_argument("--known", nargs="+", default=["true", "false"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for style in options.styles:
            path = write_map(Path(folder) / "large.map", style, options.side)
            for known in options.known:
                print(f"{style}, known={known}: {measure(path, known)}", flush=True)


if __name__ == "__main__":
    main()
