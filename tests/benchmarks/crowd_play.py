"""How attacks end in `football_crowd`, with the bundled clones and with their teachers.

uv run python tests/benchmarks/crowd_play.py
"""

from collections import Counter

from touchline.content.football.rebuild_brains import TEACHERS
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.cli.output import print_table

OUTCOMES = ("goal", "tackled", "saved", "out", "timeout")
SCRIPTS = {role: f"scripted:{style}" for role, style in TEACHERS.items()}


def attacks(seats):
    run, counts = RunOptions("football_crowd", seats=seats, seconds=300).prepare(), Counter()
    with run.match(run.lineup(), 0, None) as match:
        while match.outcome is None:
            match.step()
            counts.update(event.name for event in match.events if event.name in OUTCOMES)
    return counts.total(), *(f"{counts[name] / counts.total():.0%}" for name in OUTCOMES)


if __name__ == "__main__":
    print_table(
        ("22 characters, 300 s", "attacks", *OUTCOMES),
        [("bundled clones", *attacks({})), ("their scripts", *attacks(SCRIPTS))],
    )
