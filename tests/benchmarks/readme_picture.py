"""Films the README's picture: a simulated pad plays a match, and then scores against its clones.

xvfb-run -a uv run python tests/benchmarks/readme_picture.py [FILE]

A change to the rules or the learner changes the play. If the round is no longer a good goal,
choose another `SEED` or `ROUND`.
"""

import math
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.desktop import ROOT
from support.pad_players import play_football
from support.virtual_pads import BUTTONS, Bus
from support.visitor import Visitor
from touchline.engine.players.football_rules import ARCADE
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.devices.display import SIZE

SEED, ROUND = 5, 6  # Fox attacks in rounds 4 to 6 and 10 to 12 of the second match
FRAME = 1 / 15  # s
WEBP = {"quality": 38, "method": 6, "kmax": 1}  # whole frames, or the grass smears


def play(visitor, pad):
    """One frame of simple football, with sprints, lunges and dives for the clones to learn."""
    screen = visitor.screen
    play_football(visitor, [pad], "xb"[screen.title == "Playing" and screen.rounds.number % 2])
    if screen.title == "Playing" and (history := screen.rounds.match.history):
        (role,), state = screen.people, history[0]
        place, ball = state[role][:2], state["ball"][:2]
        sprints = role == "offence" and math.dist(place, state["defence"][:2]) < 3
        pad.set(("Button", BUTTONS.index("y"), int(sprints)))
        if role == "defence" and math.dist(place, ball) < 1.8:
            pad.tap("a")
        if role == "keeper" and math.dist(ball, state["offence"][:2]) > 1.5 and ball[0] > -7:
            pad.tap("x" if ball[1] > place[1] else "b")
    visitor.window._update(FRAME)


def meet_the_clones(visitor, pad):
    visitor.tap(pad, "a", "a", "a")  # play, join, ready
    match = visitor.screen
    while visitor.screen.title != "Full time":
        play(visitor, pad)
    pad.stick(0, 0)
    visitor.until_unseen(lambda: visitor.screen.age > 1)
    visitor.choose("Play against your own clone")
    visitor.until_unseen(lambda: visitor.screen is match)
    return match.rounds


def film(visitor, pad):
    """From the round's kick-off to the end of its replay."""
    from touchline.systems.app.render.gpu import capture  # not before the window is open

    rounds = meet_the_clones(visitor, pad)
    while rounds.ordinal < ROUND:
        play(visitor, pad)
    result = rounds.results[-1]
    while rounds.results[-1] is result and visitor.screen.title != "Full time":
        frame = capture(SIZE, lambda: visitor.window.draw(FRAME))
        if not rounds.waiting:
            yield frame.reduce(2)
        play(visitor, pad)
    if result.outcome != "goal":
        sys.exit(f"Round {ROUND} ended in '{result.outcome}'. Choose another SEED or ROUND.")


def main(path):
    with TemporaryDirectory() as folder:
        # Nobody has played in this home, and a visitor who keeps shots has a full-sized window.
        os.environ.update(TOUCHLINE_HOME=folder, TOUCHLINE_SHOTS=folder)
        bus = Bus(Path(folder, "input"))
        pad = bus.plug()
        first, *rest = film(Visitor(RunOptions(ARCADE, seed=SEED), bus), pad)
    timing = {"duration": round(1000 * FRAME), "loop": 0}
    first.save(path, save_all=True, append_images=rest, **timing, **WEBP)
    print(f"{path}: {1 + len(rest)} frames, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/match.webp")
