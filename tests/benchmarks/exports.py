"""The time of one decision in each exported form, beside Python's, and the size of each file.

It needs the programs that `.ci/runtimes` installs, and the recordings in `../shared/data`.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.desktop import ROOT
from support.runtimes import SCRIPTS, Onnx, Script
from support.shooter import persons_rows
from touchline.engine import clone
from touchline.systems.app.cli.output import print_table

ROUNDS = {"js": 100, "cs": 200, "gd": 5}  # the least counts, once any compiler has warmed up


def least(work, count, rounds=10):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e6 * min(times) / count


def main(folder):
    made = clone.load(ROOT / "content/duel/brains/prior.brain")
    rows = persons_rows(ROOT.parent / "shared/data/people/tables/p01.csv.gz", 400)
    states, player = [state for state, _ in rows][200:], made.player()
    python = least(lambda: [player.act(state) for state in states], len(states))
    found = [("Python", python, None)]
    for language in SCRIPTS:
        script = Script(language, made, folder)
        timed = script.call([["new", 0], ["time", states, ROUNDS[language]]])[1]
        found.append((f".{language}", timed["microseconds"], script.file))
    model = Onnx(made, folder)
    for players in (1, len(states)):
        given = dict(zip(("last", "memory"), model.start(players), strict=True))
        given["state"] = model.coded(states[:players], "state")
        each = least(lambda given=given: model.run(**given), players, 200)
        found.append((f".onnx, {players} at once", each, model.file))
    print_table(
        ("form", "µs a decision", "of Python's", "kB"),
        [
            (
                name,
                f"{took:,.0f}",
                f"{took / python:.2f}×",
                file.stat().st_size // 1000 if file else "",
            )
            for name, took, file in found
        ],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
