"""How teams play: the bundled players against ball-chasers, and clones against their teachers.

uv run python tests/benchmarks/teams.py [POINTS]
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.team_play import clone_of, play
from touchline.systems.app.cli.output import print_table

SEED = 7311  # not one that the players were tuned on, or learned from
TARGET = 0.7  # of the points against chasers
PASSER, CHASER, BUNDLED = "scripted:passer", "scripted:chaser", None
TAUGHT_SIDE, TAUGHT_SECONDS = 3, 600
HEADINGS = "a side", "team", "won", "lost", "goals/min", "passes/min", "spacing", "crowding"
HEADINGS += "in goal", "marked"


def row(side, label, record):
    return (
        side,
        label,
        *(f"{record.share(result):.0%}" for result in ("won", "lost")),
        *(f"{record.a_minute(count):.1f}" for count in (record.points["won"], record.passes)),
        f"{record.mean('spacing'):.1f} m",
        *(f"{record.mean(name):.0%}" for name in ("crowding", "guarding", "marking")),
    )


def against_chasers(points):
    """Returns the least share of points that a bundled team won."""
    rows, shares = [], []
    for side in range(2, 6):
        print(f"{side} a side, against chasers", file=sys.stderr)
        passers, chasers = play(PASSER, CHASER, side, points, SEED)
        clones, _ = play(BUNDLED, CHASER, side, points, SEED)
        teams = {"passers": passers, "bundled clone": clones, "chasers, against passers": chasers}
        rows += [row(side, *team) for team in teams.items()]
        shares += passers.share("won"), clones.share("won")
    print_table(HEADINGS, rows)
    return min(shares)


def against_teachers(points):
    rows = []
    for style in ("passer", "chaser"):
        with tempfile.TemporaryDirectory() as folder:
            clone = clone_of(style, TAUGHT_SIDE, TAUGHT_SECONDS, Path(folder))
            for side in (2, 3, 5):
                print(f"{side} a side, the {style} against its clone", file=sys.stderr)
                clones, teachers = play(clone, f"scripted:{style}", side, points, SEED)
                rows += row(side, f"{style}s", teachers), row(side, "their clone", clones)
    print_table(HEADINGS, rows)


def main(points=100):
    least = against_chasers(points)
    against_teachers(points // 2)
    if least < TARGET:
        sys.exit(f"A bundled team won {least:.0%} against chasers, and {TARGET:.0%} is the target.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
