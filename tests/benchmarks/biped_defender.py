"""Biped defenders against the real ones, each run by a table that has not seen that game.

uv run python tests/benchmarks/biped_defender.py PLOT.png [PAIRS.csv]

Plays are shrunk by 2.5 to suit a top speed of 4 m/s, and errors are given at the real scale. The
plot has the first four pairs of the sample, at the bipeds' scale.
"""

import sys
from pathlib import Path

import numpy as np

from touchline.components.spatial import Spatial
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.seats import seat_for
from touchline.content.coverage.tracking import learn_from_tracking
from touchline.content.coverage.tracking.plots import plot_paths
from touchline.content.coverage.tracking.tables import FRAME_RATE
from touchline.content.coverage.tracking.tracked_pairs import gather_pairs
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import make_lineup
from touchline.systems.app.cli.output import print_table, progress_bar

PAIRS = Path(__file__).parents[3] / "shared/data/tracking/pairs.csv"
BODIES = ("point_mass", "hopper", "jointed")
EVERY = 6  # pairs; the sample
SCALE = 2.5


def cover(app, pairs, tracked, brain, body):
    """The real receiver's path, the real defender's, and the body's."""
    settings = {"play": str(pairs), "pair": tracked.number, "top_speed": 10 / SCALE}
    scene = open_scene(app, "man_drill", settings, body=body)
    lineup = make_lineup(app, scene) | {"defender": [seat_for(brain, "held out")]}
    with Match(app, scene, lineup) as match:
        at, places, stride = match.get("defender", Spatial), [], TICK_RATE // FRAME_RATE
        while match.outcome is None:
            if match.tick % stride == 0:
                places.append((at.x, at.y))
            match.step()
        paths = match.get("drill", Playbook).paths
    real = (paths[name][::stride, :2][: len(places)] for name in ("receiver", "ghost"))
    return *real, np.array(places)


def main(plot, pairs=PAIRS):
    app, tracked_pairs = load_app(), gather_pairs([Path(pairs)]).pairs
    notes = [learn_from_tracking.examples_of(tracked) for tracked in tracked_pairs]
    errors, panels = {body: [] for body in BODIES}, []
    with progress_bar() as report:
        for tracked in tracked_pairs[::EVERY]:
            report("Covering", tracked.number / len(tracked_pairs))
            others = [
                n
                for n, other in zip(notes, tracked_pairs, strict=True)
                if other.game != tracked.game
            ]
            brain, paths = learn_from_tracking.learn(others), {}
            for body in BODIES:
                receiver, real, paths[body] = cover(app, pairs, tracked, brain, body)
                errors[body].append(SCALE * np.linalg.norm(paths[body] - real, axis=1).mean())
            panels.append((tracked.about, {"receiver": receiver, "real defender": real} | paths))
    plot_paths(Path(plot), panels[:4])
    rows = [(body, len(each), f"{np.mean(each):.2f}") for body, each in errors.items()]
    print_table(("body", "pairs", "mean distance from the real defender, m"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
