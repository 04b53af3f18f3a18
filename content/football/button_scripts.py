"""Scripted footballers for the arcade rules: the usual tactics, with habits of pressing buttons.

Each habit goes in front of a script of its role, and changes what that script wishes.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Signature, signature
from random import Random

from touchline.content.football import scripts
from touchline.content.football.scripts import Positions
from touchline.engine.perception import View
from touchline.engine.scripts import STAND, ScriptFactory, Wish

_STAMINA = 16  # its place in a view, after the subjects
_WOBBLE = 0.15  # rad; the engine adds its own only to a run
_LATE = 0.2  # s; how long ago the others were where they are seen
_STRANDED = 5.0  # m from his goal, beyond which a keeper has left it open
_FLIGHT = 0.25  # s from a lunge's start to its full stretch


@dataclass
class _Habit:
    random: Random
    reserve: float  # of its stamina, which it does not spend

    def __post_init__(self) -> None:
        self._sprinting = False
        self.plan()

    def plan(self) -> None:
        """Settles what differs from round to round."""

    def change(self, wish: Wish, play: Positions, stamina: float) -> Wish:
        raise NotImplementedError

    def hurried(self, wish: Wish, stamina: float, wanted: bool) -> Wish:
        """A sprint is not begun on the last of the bar, or it would be a stutter."""
        self._sprinting = wanted and stamina > self.reserve + (0 if self._sprinting else 0.3)
        if isinstance(wish, str) or wish == STAND or not self._sprinting:
            return wish
        bearing = cmath.phase(complex(*wish)) + self.random.gauss(0, _WOBBLE)
        return f"sprint_{round(4 * bearing / math.pi) % 8 * 45}"


@dataclass
class Bursting(_Habit):
    """An attacker who sprints past guards, and shoots early if the keeper has left his goal."""

    burst: float  # m from a guard

    def plan(self) -> None:
        self.burst *= self.random.uniform(0.75, 1.25)

    def change(self, wish: Wish, play: Positions, stamina: float) -> Wish:
        if isinstance(wish, str) or abs(play.ball - play.offence) > 2:
            return self.hurried(wish, stamina, True)
        threat = play.defence
        if abs(play.keeper) > _STRANDED:
            target = max(scripts.TARGETS, key=lambda name: scripts.shot_gap(play, name))
            if scripts.shot_gap(play, target) > 1.5:
                return target
            if abs(play.keeper - play.offence) < abs(threat - play.offence):
                threat, heading = play.keeper, scripts.unit(complex(*wish))
                wish = scripts.swerving(play._replace(defence=threat), heading, 5.0)
        return self.hurried(wish, stamina, abs(threat - play.offence) < self.burst)


@dataclass
class Lunging(_Habit):
    """A defender who lunges at a ball that is near, and sprints after one that is getting away."""

    lunge: float  # m from the ball
    chase: float  # m by which he wants to be nearer to the goal than the ball is

    def plan(self) -> None:
        self.lunge *= self.random.uniform(0.75, 1.25)

    def change(self, wish: Wish, play: Positions, stamina: float) -> Wish:
        if play.shot_is_on:
            return wish
        ball = play.ball + _LATE * play.ball_velocity
        if abs(ball + _FLIGHT * play.ball_velocity - play.defence) < self.lunge:
            return "lunge"
        return self.hurried(wish, stamina, abs(ball) - abs(play.defence) < self.chase)


@dataclass
class Diving(_Habit):
    """A keeper who dives at a shot that is out of reach, and sprints when out of position."""

    stretch: float  # m to his side, beyond which a shot needs a dive
    gamble: float  # the share of rounds in which he guesses, once the attacker is close
    hurry: float  # m from where he wants to be

    def plan(self) -> None:
        gambles = self.random.random() < self.gamble
        self._guess_within = self.random.uniform(3.0, 5.0) * gambles  # m

    def change(self, wish: Wish, play: Positions, stamina: float) -> Wish:
        if play.shot_is_on:
            aside = (play.shot_at(play.keeper.real) - play.keeper).imag
            if abs(aside) > self.stretch and play.ball.real < play.keeper.real:
                return "dive_left" if aside > 0 else "dive_right"
        elif abs(play.ball - play.keeper) < self._guess_within:
            self._guess_within = 0.0
            return self.random.choice(("dive_left", "dive_right"))
        far = not isinstance(wish, str) and math.hypot(*wish) > self.hurry
        return self.hurried(wish, stamina, far)


@dataclass(frozen=True)
class WithButtons:
    """A script whose tuning is shared out between its tactics and its habit."""

    tactics: ScriptFactory
    habit: type[_Habit]
    SUBJECTS = 4

    def __call__(self, random: Random, **tuning: float) -> Callable[[View], Wish]:
        own = {key: tuning.pop(key) for key in [*tuning] if key in self.habit.__match_args__}
        script, habit = self.tactics(random, **tuning), self.habit(random, **own)

        def wish(view: View) -> Wish:
            stamina = view[_STAMINA] if len(view) > _STAMINA else 0.0
            return habit.change(script(view), Positions.of(view), stamina)

        return wish

    @property
    def __signature__(self) -> Signature:
        """So that a style's tuning is checked as any other script's is."""
        habits = [*signature(self.habit).parameters.values()][1:]
        return Signature([*signature(self.tactics).parameters.values(), *habits])


SCRIPTS: dict[str, ScriptFactory] = {
    "sprinting_runner": WithButtons(scripts.StraightRunner, Bursting),
    "sprinting_winger": WithButtons(scripts.Winger, Bursting),
    "lunging_presser": WithButtons(scripts.Presser, Lunging),
    "lunging_blocker": WithButtons(scripts.Blocker, Lunging),
    "diving_keeper": WithButtons(scripts.Keeper, Diving),
}
