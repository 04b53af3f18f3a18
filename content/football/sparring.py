"""Made-up players of every sort, from whom football's priors learn what play is like.

No recordings of people playing this game exist, so a prior needs scripts, and as varied as can be.
Each player is one draw of `tuning`. Places and velocities are complex numbers, as in `scripts`.
"""

import math
from dataclasses import dataclass, replace
from random import Random

from touchline.content.football.button_scripts import Bursting, Diving, Lunging, WithButtons
from touchline.content.football.scripts import TARGETS, Positions, go, shot_gap, swerving, unit
from touchline.engine.perception import View
from touchline.engine.scenes.scene import Style
from touchline.engine.scripts import STAND, ScriptFactory, Wish

_BUILT_IN = 0.25  # the share of players who are one of the game's own styles, retuned


@dataclass
class _Sparrer:
    random: Random
    waking: float  # the odds, at each of its first decisions, that it is still not under way
    pausing: float  # and at any later one, that it stops for a moment

    def __post_init__(self) -> None:
        self._stopped, self._begun = True, False
        self.plan()

    def __call__(self, view: View) -> Wish:
        odds = self.waking if not self._begun else 0.5 if self._stopped else self.pausing
        self._stopped = self.random.random() < odds
        self._begun |= not self._stopped
        wish = self.wish(Positions.of(view))
        return STAND if self._stopped and not isinstance(wish, str) else wish

    def plan(self) -> None:
        """Settles what differs from round to round."""

    def wish(self, play: Positions) -> Wish:
        raise NotImplementedError


@dataclass
class _SparringAttacker(_Sparrer):
    lane: float  # m from the middle
    leftward: float  # the share of rounds on the left; below 0, whichever side it starts on
    slant: float  # m ahead, at which it aims to reach its lane
    cut: float  # the x from which it heads for goal
    reach: float  # m from which it shoots
    roundness: float  # 1 measures that from the goal's centre, and 0 from its line
    wariness: float  # m
    nerves: float  # m by which a close defender brings the shot forward
    left: float  # its liking for each target
    right: float
    across: float  # for the far post
    eye: float  # for the least covered one
    whim: float
    follows: float  # above 0, it runs after its shot

    def plan(self) -> None:
        self._roll = self.random.random()
        self.reach += self.random.gauss(0, 0.3 + self.whim)
        self.lane *= self.random.uniform(0.8, 1.2)

    def wish(self, play: Positions) -> Wish:
        at = play.offence
        if play.shot_is_on or abs(play.ball - at) > 2:
            return go(at, play.ball) if self.follows > 0 or not play.shot_is_on else STAND
        distance = math.hypot(at.real, self.roundness * at.imag)
        if distance < self.reach + self.nerves * (abs(play.defence - at) < 2.2) or at.real > -2:
            return max(TARGETS, key=lambda name: self._liking(play, name))
        side = math.copysign(1, at.imag if self.leftward < 0 else self.leftward - self._roll)
        aim = complex(at.real + self.slant, side * self.lane) if at.real < self.cut else 0j
        return swerving(play, unit(aim - at), self.wariness)

    def _liking(self, play: Positions, name: str) -> float:
        aside = TARGETS[name].imag
        habit = (self.left if aside > 0 else self.right) if aside else 0.0
        habit += self.across * (aside * play.offence.imag < 0)
        return habit + self.eye * shot_gap(play, name) + self.random.gauss(0, 0.3)


@dataclass
class _SparringDefender(_Sparrer):
    alert: float  # m from goal, within which the ball must come before it stirs
    cushion: float  # m that it keeps on the goal's side of the ball
    deepest: float  # m from goal, to which it drops
    highest: float  # and beyond which it does not go
    aside: float  # m
    anticipation: float  # s
    pounce: float  # m
    slack: float  # m
    whim: float

    def plan(self) -> None:
        self.alert += self.random.gauss(0, 3 * self.whim)
        self.aside += self.random.gauss(0, 0.5 * self.whim)

    def wish(self, play: Positions) -> Wish:
        ball = play.ball + self.anticipation * play.ball_velocity
        if abs(play.ball - play.defence) < self.pounce:
            return go(play.defence, ball)
        if abs(play.ball) > self.alert:
            return STAND
        depth = min(max(abs(ball) - self.cushion, min(self.deepest, abs(ball))), self.highest)
        return go(play.defence, unit(ball) * depth + 1j * self.aside, self.slack)


@dataclass
class _SparringKeeper(_Sparrer):
    advance: float  # m
    tracking: float  # 1 stays on the line from the goal to the ball, and 0 in the middle
    aside: float  # m
    rush: float  # m from goal, within which it goes for the ball
    reflex: float  # above 0, it goes for a shot
    slack: float  # m
    whim: float

    def plan(self) -> None:
        self.rush += self.random.gauss(0, 2 * self.whim)
        self.aside += self.random.gauss(0, 0.4 * self.whim)

    def wish(self, play: Positions) -> Wish:
        if play.shot_is_on and self.reflex > 0:
            return go(play.keeper, play.shot_at(play.keeper.real), 0.25)
        if abs(play.ball) < self.rush:
            return go(play.keeper, play.ball)
        post = unit(play.ball) * self.advance
        across = self.tracking * post.imag + self.aside + self.random.gauss(0, 0.3 * self.whim)
        return go(play.keeper, complex(min(post.real, -0.6), across), self.slack)


SCRIPTS: dict[str, ScriptFactory] = {
    "any offence": _SparringAttacker,
    "any defence": _SparringDefender,
    "any keeper": _SparringKeeper,
    "any offence with buttons": WithButtons(_SparringAttacker, Bursting),
    "any defence with buttons": WithButtons(_SparringDefender, Lunging),
    "any keeper with buttons": WithButtons(_SparringKeeper, Diving),
}


def made_up(role: str, built_in: list[Style], random: Random) -> Style:
    """Its script is one of `SCRIPTS`, or else one of the game's own."""
    if random.random() < _BUILT_IN:
        model = random.choice(built_in)
        script = model.script
        tuning = {key: value * random.uniform(0.7, 1.3) for key, value in model.tuning.items()}
    else:
        script, tuning = f"any {role}", _tuning(role, random)
    flaws = random.uniform(0.1, 0.42), random.uniform(0.03, 0.3), 0.35 * random.random() ** 2
    return Style(script, *flaws, tuning, interrupts=random.random() < 0.35)


def made_up_with_buttons(role: str, built_in: list[Style], random: Random) -> Style:
    """Some never press a button, and some hold it until they are winded."""
    style, span = replace(made_up(role, built_in, random), interrupts=True), random.uniform
    if style.script not in SCRIPTS:
        return style

    def seldom_never(value: float, never: float) -> float:
        return value if random.random() < 0.8 else never

    habits = {
        "offence": {"burst": random.choice([span(2, 8), span(2, 8), 40])},
        "defence": {"lunge": seldom_never(span(0.9, 3), 0), "chase": span(-1, 8)},
        "keeper": {
            "stretch": seldom_never(span(0.2, 1.3), 40),
            "gamble": random.random() ** 3,
            "hurry": span(0.4, 2),
        },
    }[role]
    habits["reserve"] = seldom_never(random.choice([-1, span(0, 0.4)]), 1)
    return replace(style, script=f"{style.script} with buttons", tuning=style.tuning | habits)


def _tuning(role: str, random: Random) -> dict[str, float]:
    span = random.uniform

    def maybe(odds: float, value: float, otherwise: float = 0.0) -> float:
        return value if random.random() < odds else otherwise

    shared = {"waking": maybe(0.4, span(0, 0.85)), "pausing": maybe(0.3, span(0, 0.15))}
    shared["whim"] = span(0, 1)
    if role == "offence":
        return shared | {
            "lane": maybe(0.8, span(0, 8)),
            "leftward": maybe(0.7, span(-0.5, 1.5), -1),
            "slant": span(1.5, 7),
            "cut": span(-14, -3),
            "reach": span(3.5, 9) + maybe(0.3, span(0, 6)),
            "roundness": maybe(0.6, 1),
            "wariness": maybe(0.8, span(1.5, 5)),
            "nerves": maybe(0.5, span(0, 4)),
            **{name: random.gauss(0.2, 0.7) for name in ("left", "right")},
            "across": maybe(0.4, span(-1, 2)),
            "eye": maybe(0.5, span(0, 1.5)),
            "follows": maybe(0.4, 1),
        }
    if role == "defence":
        return shared | {
            "alert": maybe(0.4, span(9, 20), 40),
            "cushion": maybe(0.65, span(1, 6)),
            "deepest": span(2, 8),
            "highest": maybe(0.4, span(4, 13), 40),
            "aside": maybe(0.4, span(-1.8, 1.8)),
            "anticipation": span(0, 0.8),
            "pounce": span(1, 4.5),
            "slack": span(0.2, 1),
        }
    return shared | {
        "advance": span(0.8, 4),
        "tracking": maybe(0.6, span(0, 1.6), 1),
        "aside": maybe(0.4, span(-1.2, 1.2)),
        "rush": maybe(0.3, span(4, 11), -10),
        "reflex": maybe(0.8, 1),
        "slack": span(0.2, 0.9),
    }
