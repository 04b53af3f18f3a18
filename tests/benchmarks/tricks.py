"""Whether any single trick wins under the arcade rules. It exits 1 if one does.

uv run python tests/benchmarks/tricks.py

A trick is one thing done in every round, whatever the opponents do. Each kind of trick is tried in
all its variants against the scripted styles, and its best variant is measured on other rounds.
It wins if no styles of the other side take half of the rounds from it.
"""

import itertools
import math
import sys
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from touchline.content.football.scripts import Positions, go
from touchline.engine.games import load_app, open_scene
from touchline.engine.runs.simulation import play_out
from touchline.engine.scenes.scene import Style
from touchline.engine.scenes.tables import Location
from touchline.engine.scripts import STAND
from touchline.systems.app.cli.output import print_table, progress_bar
from touchline.systems.brains.scripted import style_seat

TRIALS, GAMES = 8, 150  # rounds against each pair of styles: to choose a variant, and to measure it
SEED = 2_026_000  # not the one that the rules were tuned on
AT_ONCE = 512  # rounds
NEVER, ALWAYS = 0.0, 99.0  # as a distance within which a button is pressed


def sprinting(wish):
    return f"sprint_{round(4 * math.atan2(wish[1], wish[0]) / math.pi) % 8 * 45}"


@dataclass
class SetPiece:
    """Runs up one lane, turns to the goal, and shoots at one target."""

    random: Random
    lane: float  # m to the left
    sprint: float  # m from the goal, within which it holds the button
    shoot: float  # likewise
    target: str

    def __call__(self, view):
        at = Positions.of(view).offence
        if abs(at) < self.shoot:
            return f"shoot_{self.target}"
        wish = go(at, complex(at.real + 2.5, self.lane) if at.real < -self.shoot / 2 - 3 else 0j)
        return sprinting(wish) if abs(at) < self.sprint else wish


@dataclass
class OneButton:
    """Stands on one spot or runs at the ball, and presses one button whenever the ball is near."""

    random: Random
    role: str
    spot: float | None  # m from the goal
    button: str
    within: float | None  # m; without it, at any shot

    def __call__(self, view):
        play = Positions.of(view)
        at = getattr(play, self.role)
        wish = go(at, play.ball) if self.spot is None else go(at, -self.spot + 0j, 0.3)
        if not (play.shot_is_on if self.within is None else abs(play.ball - at) < self.within):
            return wish
        if self.button == "sprint":
            return wish if wish == STAND else sprinting(wish)
        return self.button


def variants(script, **choices):
    return [
        Style(script, tuning=dict(zip(choices, values, strict=True)), interrupts=True)
        for values in itertools.product(*choices.values())
    ]


def attacks(lane, sprint, shoot):
    targets = "left", "centre", "right"
    return variants("set piece", lane=lane, sprint=sprint, shoot=shoot, target=targets)


def presses(role, spot, button, within):
    return variants("one button", role=[role], spot=spot, button=[button], within=within)


# The pitch is symmetric, so the left stands for either side.
TRICKS = {
    "offence": {
        "shoot from afar": attacks([0, 5], [NEVER], [10, 13, 16]),
        "hold sprint all the way": attacks([0, 4, 8], [ALWAYS], [5, 7]),
        "one burst through the middle": attacks([0, 2], [18, 14, 10], [4, 7]),
        "one burst down the wing": attacks([5, 8], [18, 14, 10], [4, 6, 8]),
    },
    "defence": {
        "lunge all the time": presses("defence", [None], "lunge", [ALWAYS]),
        "run at the ball and lunge": presses("defence", [None], "lunge", [1.5, 2, 2.5, 3, 4]),
        "wait on one spot and lunge": presses("defence", [3, 5, 8], "lunge", [1.5, 2.5, 3.5, None]),
        "sprint at the ball": presses("defence", [None], "sprint", [3, 6, ALWAYS]),
    },
    "keeper": {
        "dive one way at every shot": presses("keeper", [0.7, 1.5, 3], "dive_left", [None]),
        "dive one way early": presses("keeper", [0.7, 1.5, 3], "dive_left", [4, 6, 8]),
        "sprint out at the ball": presses("keeper", [None], "sprint", [4, 8, ALWAYS]),
    },
}


def without_buttons(role, paper):
    return [replace(style, interrupts=True) for style in paper.roles[role].styles.values()]


def wins(app, scene, role, styles, games, seed):
    """The share of rounds that each style wins, as [style, styles of the other side].

    A guard plays beside each style of the other guard.
    """
    others = sorted(scene.roles.keys() - {role}, key=lambda name: (name != "offence", name))
    pairs = list(itertools.product(*(scene.roles[name].styles.values() for name in others)))

    def seats(style):
        return [style_seat(style.script, style, Location("tricks"))]

    lineups = [
        {role: seats(style)} | dict(zip(others, map(seats, pair), strict=True))
        for style in styles
        for pair in pairs
    ]
    count = len(lineups)
    endings = play_out(
        app,
        [(scene, each) for each in lineups],
        lambda n: seed + n // count,
        games * count,
        AT_ONCE,
        lambda scene: None,
    )
    won = [scene.outcomes[each.outcome].rewards[role] > 0 for each in endings]
    answers = len(pairs) if role == "offence" else len(scene.roles["offence"].styles)
    return np.reshape(won, (games, len(styles), answers, -1)).mean(axis=(0, 3))


def main():
    app = load_app()
    app.scripts |= {"set piece": SetPiece, "one button": OneButton}
    scene, paper = open_scene(app, "football_arcade"), open_scene(app)
    rows, winners = [], []
    with progress_bar() as report:
        for role, tricks in TRICKS.items():
            styles = {f"style: {name}": [it] for name, it in scene.roles[role].styles.items()}
            kinds = styles | {"no buttons": without_buttons(role, paper)} | tricks
            for number, (name, tried) in enumerate(kinds.items()):
                report(role.capitalize(), number / len(kinds))
                best = tried[0]
                if len(tried) > 1:
                    trials = max(TRIALS, GAMES // len(tried))
                    best = tried[wins(app, scene, role, tried, trials, SEED).mean(axis=1).argmax()]
                (shares,) = wins(app, scene, role, [best], GAMES, SEED + GAMES)
                rows.append((role, name, len(tried), f"{shares.mean():.0%}", f"{shares.min():.0%}"))
                if name in tricks and shares.min() > 0.5:
                    winners.append(f"{role}: {name}, {best.tuning}")
    print_table(("role", "way of playing", "variants", "wins", "against its best answer"), rows)
    return "\n".join(f"This trick wins: {each}" for each in winners) or 0


if __name__ == "__main__":
    sys.exit(main())
