"""Each football role played by sight against the two scripted others, with good eyes and poor.

uv run python tests/benchmarks/sighted_football.py [ROUNDS]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.systems.app.cli.output import print_table, progress_bar

OUTCOMES = ("goal", "tackled", "saved", "out", "timeout")
CASES = [
    ("nobody", ""),
    ("offence", ""),
    ("offence", "range = 1.2, columns = 192, rate = 15"),
    ("offence", "field_of_view = 0.8, range = 30.0, rate = 15"),
    ("defence", ""),
    ("keeper", ""),
    ("keeper", "blindfolded = true"),
]


def outcomes(role, eye, rounds, folder):
    scene = "football"
    if eye:
        scene = Path(folder) / "poor_sight.toml"
        scene.write_text(
            f'[scene.poor_sight]\nis_a = "football"\nentities.{role}.components.Eye = {{ {eye} }}\n'
        )
    seats = {r: "vision" if r == role else "scripted" for r in ("offence", "defence", "keeper")}
    counts = Counter(
        r.outcome for r in simulate(RunOptions(str(scene), seats=seats).prepare(), rounds)
    )
    return [f"{counts[outcome] / rounds:.0%}" for outcome in OUTCOMES]


def main():
    rounds, rows = int(sys.argv[1]) if sys.argv[1:] else 200, []
    with tempfile.TemporaryDirectory() as folder, progress_bar() as report:
        for number, (role, eye) in enumerate(CASES):
            report("Playing", number / len(CASES))
            rows.append((role, eye or "as shipped", *outcomes(role, eye, rounds, folder)))
    print_table(("by sight", "eye", *OUTCOMES), rows)


if __name__ == "__main__":
    main()
