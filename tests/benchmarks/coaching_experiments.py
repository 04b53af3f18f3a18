"""The paper's experiments, coached by scripted drags and judged on plays that were not coached.

xvfb-run uv run python tests/benchmarks/coaching_experiments.py [FOLDER FOR FIGURES]

Each drag goes, in whole pixels, to the window's own mouse handlers. The hand is a script with a
tremor, not a person.
"""

import os
import sys
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from touchline.content.coverage.brain import LAG
from touchline.content.coverage.coaching.session import CoachingSession, open_table
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.rebuild_brains import ScriptedHand
from touchline.content.coverage.tracking import learn_from_tracking, plots
from touchline.content.coverage.tracking.tracked_pairs import gather_pairs
from touchline.engine.formats.brain_file import write_brain
from touchline.engine.match import UNSEEN
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import TICK, to_ticks
from touchline.systems.app.cli.output import print_table
from touchline.systems.app.devices.display import open_window

PAIRS = Path(__file__).parents[3] / "shared/data/tracking/pairs.csv"
METHODS = ("default", "paper")
TREMOR = 0.25  # m, wandering over about half a second
SETTLED = to_ticks(1.0)  # by when a defender has had time to take his side
SHIFTS = ("0,2", "0,-2", "2,0", "-2,0")
RULES = {  # where the linebacker must be at the throw
    "halfback_wide": lambda x, y: x < 5 and y > 12,
    "halfback_stop": lambda x, y: 5 < x < 10 and y > 13.5,
    "halfback_angle": lambda x, y: x > 9 and y < 8.5,
}


class Bench:
    def __init__(self, folder):
        self.native = open_window()
        from touchline.systems.app.screens.game_window import GameWindow

        self.window, self.folder, self.random = GameWindow(self.native), folder, Random(0)
        self.app = RunOptions().prepare().app

    def open(self, scene, path, method=None, **settings):
        from touchline.content.coverage.coaching.screen import CoachScreen

        run = RunOptions(scene, settings=settings).prepare(self.app)
        session = CoachingSession(run, open_table(run, path, method), path, "scripted:hand", UNSEEN)
        session.speed = 1.0
        self.window.push(CoachScreen(self.window, session))
        return session

    def drag(self, aim, start=0):
        """From the tick `start` to the throw, toward `aim()`."""
        from pyglet.window.mouse import LEFT

        window, screen, shake = self.window, self.window.screens[-1], np.zeros(2)
        screen.update(0.0)
        while screen.session.ready > 0 or screen.session.tick < start:
            screen.update(TICK)
        pressed = False
        while not screen.session.attempt.over:
            shake += -shake / 30 + [self.random.gauss(0, TREMOR / 15**0.5) for _ in range(2)]
            x, y = screen.picture.camera.to_pixels((*(aim() + shake), 0.0))
            x, y = round(x), round(self.native.height - y)
            if pressed:
                window.on_mouse_drag(x, y, 0, 0, LEFT, 0)
            else:
                window.on_mouse_press(x, y, LEFT, 0)
            pressed = True
            screen.update(TICK)
        window.on_mouse_release(x, y, LEFT, 0)

    def close(self):
        self.window.screens.pop().close()

    def coach(self, scene, style, plays, method):
        from pyglet.window import key

        path = self.folder / f"{style}-{method}.brain"
        session = self.open(scene, path, method)
        for _ in range(plays):
            self.drag(ScriptedHand(session.attempt.match, style).move)
            self.window.on_key_press(key.N, 0)
        self.close()
        return path

    def watch(self, scene, brain, games, **settings):
        """Each game's play, and the defender's and the receiver's places at each tick."""
        options = RunOptions(scene, 1000, seats={"defender": str(brain)}, settings=settings)
        run = options.prepare(self.app)
        lineup = run.lineup()
        for game in range(games):
            with run.match(lineup, game, None) as match:
                places = []
                while match.outcome is None:
                    match.step()
                    places.append([match.history[0][name][:2] for name in ("defender", "receiver")])
                yield match.world.query(Playbook)[0][0].name, *np.swapaxes(places, 0, 1)


def styles(bench, figures):
    """Six routes are coached, and the playbook's other six are judged, five variations of each."""
    unseen = bench.app.library.frame("scene", "man_drill", None)["entities"]["drill"]
    unseen = list(unseen["components"]["Drill"]["plays"])[6:]
    rows = []
    for method in METHODS:
        runs = {}
        for style in ("tight", "loose", "inside", "outside"):
            brain = bench.coach("man_drill", style, 6, method)
            runs[style] = [
                run[1:] for play in unseen for run in bench.watch("man_drill", brain, 5, play=play)
            ]
        tight, loose = (
            np.mean([np.linalg.norm(d - r, axis=1).mean() for d, r in runs[style]])
            for style in ("tight", "loose")
        )
        sides = [
            [sign * (d - r)[start:, 1] * np.sign(r[0, 1]) > 0 for d, r in runs[style]]
            for start in (0, SETTLED)
            for style, sign in (("inside", -1), ("outside", 1))
        ]
        shares = (f"{np.concatenate(each).mean():.1%}" for each in sides)
        rows.append((method, f"{tight:.2f}", f"{loose:.2f}", f"{loose - tight:.2f}", *shares))
        for pair in (("inside", "outside"), ("tight", "loose")) if figures else ():
            paths = {"receiver": runs[pair[0]][0][1][::6]} | {s: runs[s][0][0][::6] for s in pair}
            title = f"An unseen {unseen[0]} route, {method} method"
            plots.plot_paths(figures / f"{'-'.join(pair)}-{method}.png", [(title, paths)])
    columns = ("tight (m)", "loose (m)", "difference", "inside", "outside")
    print_table(("method", *columns, "inside after 1 s", "outside after 1 s"), rows)


def zone(bench):
    rows = []
    for method in METHODS:
        brain = bench.coach("zone_drill", "reader", 12, method)
        shares = [
            np.mean(
                [
                    RULES[play](*defender[-1])
                    for play in RULES
                    for _, defender, _ in bench.watch("zone_drill", brain, 20, play=play, shift=by)
                ]
            )
            for by in ("0,0", *SHIFTS)
        ]
        rows.append((method, *(f"{share:.0%}" for share in shares)))
    print_table(("zone rules right", "unshifted", *(f"shifted {by}" for by in SHIFTS)), rows)


def partial_examples(bench, figures):
    """As in the paper, the coach has seen the table play the withheld play badly.

    He then shows, on the last 1.5 s of four other plays with similar routes, the position that
    the withheld play's real defender kept. The play itself is never coached.
    """
    tracked_pairs = gather_pairs([PAIRS]).pairs
    notes = [learn_from_tracking.examples_of(tracked) for tracked in tracked_pairs]

    def without(tracked):
        return learn_from_tracking.learn(
            [notes[d.number] for d in tracked_pairs if d.game != tracked.game]
        )

    def error(tracked, path):
        return learn_from_tracking.mean_errors([tracked], [path])[0]

    tried = [
        (tracked, *learn_from_tracking.try_out(without(tracked), [tracked]))
        for tracked in tracked_pairs[::3]
    ]
    rows, panels = [], []
    for tracked, before in sorted(tried, key=lambda each: -error(*each))[:8]:
        path = bench.folder / f"without-{tracked.number}.brain"
        write_brain(path, without(tracked).store())
        others = [other for other in tracked_pairs if other.game != tracked.game]
        for other in sorted(others, key=lambda other: unlikeness(tracked, other))[:4]:
            session = bench.open("man_drill", path, play=str(PAIRS), pair=str(other.number))
            bench.drag(
                as_in(tracked, other, session), max(0, session.attempt.length - to_ticks(1.5))
            )
            bench.close()
        (after,) = learn_from_tracking.try_out(learn_from_tracking.open_man_table(path), [tracked])
        rows.append((tracked.number, error(tracked, before), error(tracked, after)))
        paths = {"receiver": tracked.receiver, "real defender": tracked.defender}
        panels.append((tracked.about, paths | {"data alone": before, "with coaching": after}))
    rows.append(("mean", *np.mean(rows, axis=0)[1:]))
    rows = [(name, f"{before:.2f}", f"{after:.2f}") for name, before, after in rows]
    print_table(("withheld pair", "mean error before (m)", "after four partial examples"), rows)
    if figures:
        plots.plot_paths(figures / "partial-examples.png", panels)


def sideline_up(tracked, places):
    return places * (1, np.sign(tracked.receiver[0, 1]))


def unlikeness(tracked, other):
    frames = np.arange(len(tracked.receiver))
    routes = [
        sideline_up(each, each.receiver - each.defender[0])[frames.clip(0, len(each.receiver) - 1)]
        for each in (tracked, other)
    ]
    return np.linalg.norm(routes[0] - routes[1], axis=1).mean()


def as_in(tracked, other, session):
    offsets = sideline_up(other, sideline_up(tracked, tracked.defender - tracked.receiver))
    route = session.attempt.playbook.paths["receiver"]

    def aim():
        frame = min(round(session.tick / 6), len(offsets) - 1)
        return route[session.tick, :2] + LAG * route[session.tick, 2:] + offsets[frame]

    return aim


def main(figures=None):
    figures = figures and Path(figures)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOUCHLINE_HOME"] = folder  # so that the user's drawn plays stay out of it
        bench = Bench(Path(folder))
        styles(bench, figures)
        zone(bench)
        if PAIRS.exists():
            partial_examples(bench, figures)
        else:
            print(f"Partial examples are skipped: {PAIRS} is not here")
        bench.window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
