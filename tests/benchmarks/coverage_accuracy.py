"""Tables learned from real pairs, leaving one game out, in closed loop through the point mass.

uv run python tests/benchmarks/coverage_accuracy.py [PAIRS.csv]
"""

import math
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from touchline.components.intent import Seek
from touchline.content.coverage.brain import Defender
from touchline.content.coverage.senses import SAMPLE_RATE
from touchline.content.coverage.tracking import learn_from_tracking
from touchline.content.coverage.tracking.learn_from_tracking import pilot_of, shadow
from touchline.content.coverage.tracking.tables import FRAME_RATE
from touchline.content.coverage.tracking.tracked_pairs import gather_pairs
from touchline.systems.app.cli.output import print_table, progress_bar

PAIRS = Path(__file__).parents[3] / "shared/data/tracking/pairs.csv"
SHOVE = 2.0  # m, of the push and of the correction
DRAG = (0.8, 1.6)  # s after the snap; the push comes at its start
JUDGED = slice(12, 17)  # frames of the drag, once the body has had time to get there


def held_out(tracked_pairs, method, report):
    """Each pair, with a table that has seen nothing of its game."""
    notes = [learn_from_tracking.examples_of(tracked, method) for tracked in tracked_pairs]
    games = sorted({tracked.game for tracked in tracked_pairs})
    for index, game in enumerate(games):
        report(f"Trying {method}", index / len(games))
        others = [
            each for each, tracked in zip(notes, tracked_pairs, strict=True) if tracked.game != game
        ]
        brain = learn_from_tracking.learn(others, method)
        yield from ((tracked, brain) for tracked in tracked_pairs if tracked.game == game)


def pushed(tracked, brain):
    """In a direction that differs from pair to pair."""
    defender = Defender(brain)
    own = pilot_of(defender)

    def pilot(at, receiver):
        if defender.sample + 1 == DRAG[0] * SAMPLE_RATE:
            at.x += SHOVE * math.cos(tracked.number)
            at.y += SHOVE * math.sin(tracked.number)
        return own(at, receiver)

    return shadow(tracked, pilot)


def correct(tracked, brain):
    """Drag the defender 2 m inside where the uncorrected table would have pulled him."""
    wanted = []
    uncorrected = Defender(brain)
    before = pilot_of(uncorrected)

    def note(at, receiver):
        move = before(at, receiver)
        wanted.append(uncorrected.to_world(uncorrected.answer.action) + SHOVE * inside(tracked))
        return move

    shadow(tracked, note)
    defender = Defender(brain)
    own = pilot_of(defender)

    def pilot(at, receiver):
        move = own(at, receiver)
        if not DRAG[0] <= defender.sample / SAMPLE_RATE <= DRAG[1]:
            return move
        point = tuple(wanted[defender.sample])
        defender.learn(point, tracked.name)
        return Seek(point)

    shadow(tracked, pilot)


def inside(tracked):
    return np.array([0.0, -math.copysign(1, tracked.receiver[0, 1])])


def run_again(tracked):
    """The same route, run 8% slower from a metre further out, against 0.3 m more cushion."""
    start = tracked.receiver[0]
    receiver = start + 0.92 * (tracked.receiver - start) - inside(tracked)
    return replace(
        tracked, receiver=receiver, defender=tracked.defender - inside(tracked) + (0.3, 0)
    )


def trial(tracked, brain):
    twin = run_again(tracked)
    path, twin_path = learn_from_tracking.try_out(brain, [tracked, twin])
    astray = np.linalg.norm(pushed(tracked, brain) - path, axis=1)
    correct(tracked, brain)
    after, twin_after = learn_from_tracking.try_out(brain, [tracked, twin])
    brain.table.undo()
    return path, (
        astray[round((DRAG[0] + 0.5) * FRAME_RATE)],
        astray[-1],
        np.mean((after - path)[JUDGED] @ inside(tracked)),
        np.mean((twin_after - twin_path)[JUDGED] @ inside(tracked)),
    )


def main(pairs=PAIRS):
    with progress_bar() as report:
        tracked_pairs = gather_pairs([Path(pairs)], report).pairs
        errors = learn_from_tracking.mean_errors(
            tracked_pairs, list(map(learn_from_tracking.hold_the_offset, tracked_pairs))
        )
        rows = [("hold the offset", *(f"{error:.3f}" for error in errors), *[""] * 4)]
        for method in ("paper", "default"):
            tried = [
                (tracked, *trial(tracked, brain))
                for tracked, brain in held_out(tracked_pairs, method, report)
            ]
            ordered, paths, responses = zip(*tried, strict=True)
            figures = (
                *learn_from_tracking.mean_errors(ordered, paths),
                *np.mean(responses, axis=0),
            )
            rows.append((method, *(f"{figure:.3f}" for figure in figures)))
    games = {tracked.game for tracked in tracked_pairs}
    print(f"{len(tracked_pairs)} pairs from {len(games)} games; metres")
    print_table(
        (
            "defender",
            "mean error",
            "final error",
            "left of a 2 m push after 0.5 s",
            "at the throw",
            "of a 2 m correction, obeyed",
            "on a similar play",
        ),
        rows,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
