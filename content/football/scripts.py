"""Scripted footballers: opponents for empty seats, and teachers for tests and bundled brains.

Places and velocities are complex numbers, x + iy. The goal's centre is 0.
"""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from touchline.engine.perception import View
from touchline.engine.scripts import STAND, Wish

_SHOT_SPEED = 6.0  # m/s; nobody dribbles this fast
TARGETS = {"shoot_left": 2.2j, "shoot_centre": 0j, "shoot_right": -2.2j}


class Positions(NamedTuple):
    offence: complex
    offence_velocity: complex
    defence: complex
    defence_velocity: complex
    keeper: complex
    keeper_velocity: complex
    ball: complex
    ball_velocity: complex

    @classmethod
    def of(cls, view: View) -> "Positions":
        return cls(*map(complex, view[0:16:2], view[1:16:2]))

    @property
    def shot_is_on(self) -> bool:
        return self.ball_velocity.real > 0 and abs(self.ball_velocity) > _SHOT_SPEED

    def shot_at(self, x: float) -> complex:
        """Where the ball will be when it has come to `x`."""
        return self.ball + self.ball_velocity * (x - self.ball.real) / self.ball_velocity.real


class _Footballer:
    SUBJECTS = 4  # those of a `Positions`


@dataclass
class _Attacker(_Footballer):
    random: Random
    shooting_range: float  # m from the goal

    def __post_init__(self) -> None:
        self.shooting_range += self.random.gauss(0, 0.7)

    def __call__(self, view: View) -> Wish:
        play = Positions.of(view)
        if play.shot_is_on:
            return STAND
        if abs(play.ball - play.offence) > 2:
            return go(play.offence, play.ball)
        distance = abs(play.offence)
        hurried = abs(play.defence - play.offence) < 2.2 and distance < self.shooting_range + 2.5
        if distance < self.shooting_range or hurried or play.offence.real > -2:
            return self._shot(play)
        return self._run(play)

    def _run(self, play: Positions) -> Wish:
        raise NotImplementedError

    def _shot(self, play: Positions) -> Wish:
        """The target that looks least covered, by a rough eye."""
        return max(TARGETS, key=lambda name: shot_gap(play, name) + self.random.gauss(0, 0.3))


@dataclass
class StraightRunner(_Attacker):
    """Goes through the middle, and side-steps the defender late."""

    wariness: float  # m at which the side-step starts

    def _run(self, play: Positions) -> Wish:
        return swerving(play, unit(-play.offence), self.wariness)


@dataclass
class Winger(_Attacker):
    """Takes the nearer wing, and cuts in toward the post."""

    width: float  # m from the middle

    def _run(self, play: Positions) -> Wish:
        side = 1 if play.offence.imag >= 0 else -1
        if play.offence.real < -8:
            aim = complex(play.offence.real + 2.5, side * self.width)
        else:
            aim = complex(-1, side * 2)
        return swerving(play, unit(aim - play.offence), 3.0)


@dataclass
class Presser(_Footballer):
    """Goes for the ball from the first whistle."""

    random: Random
    anticipation: float  # s

    def __call__(self, view: View) -> Wish:
        play = Positions.of(view)
        return go(play.defence, play.ball + self.anticipation * play.ball_velocity)


@dataclass
class Blocker(_Footballer):
    """Drops between the ball and the goal, and waits for the attacker to come close."""

    random: Random
    depth: float  # m from the goal
    pounce: float  # m

    def __call__(self, view: View) -> Wish:
        play = Positions.of(view)
        ball = play.ball + 0.2 * play.ball_velocity
        if abs(ball - play.defence) < self.pounce:
            return go(play.defence, ball)
        return go(play.defence, unit(ball) * min(self.depth, abs(ball) - 1), slack=0.6)


@dataclass
class Keeper(_Footballer):
    """Stays on the line from the goal to the ball, and goes for a shot once he has seen it."""

    random: Random
    advance: float  # m from the goal's centre

    def __call__(self, view: View) -> Wish:
        play = Positions.of(view)
        if play.shot_is_on:
            return go(play.keeper, play.shot_at(play.keeper.real), slack=0.25)
        post = unit(play.ball) * self.advance
        return go(play.keeper, complex(min(post.real, -0.6), post.imag), slack=0.4)


def shot_gap(play: Positions, name: str) -> float:
    """How far the nearest guard is from the line of a shot, in metres."""
    line = unit(TARGETS[name] - play.offence)
    offsets = [(guard - play.offence) / line for guard in (play.defence, play.keeper)]
    return min((abs(at.imag) for at in offsets if at.real > 0), default=3.0)


def swerving(play: Positions, heading: complex, wariness: float) -> Wish:
    """`heading`, bent away from a defender who is in the way."""
    threat = (play.defence - play.offence) / heading  # real: ahead; imaginary: to the left
    if abs(threat) < wariness and threat.real > -0.3:
        away = -1j if threat.imag > 0 else 1j
        heading *= unit(1 + away * (0.6 + 2.4 * (1 - abs(threat) / wariness)))
    if abs(play.offence.imag) > 8.5 and heading.imag * play.offence.imag > 0:
        heading = 1  # the touchline is near
    return heading.real, heading.imag


def go(start: complex, goal: complex, slack: float = 0.0) -> Wish:
    way = goal - start
    return (way.real, way.imag) if abs(way) > slack else STAND


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1
