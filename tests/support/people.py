"""Teachers with people's habits, for tests and for tuning. Others are held out for judging.

Each sees late by a delay that varies from round to round, holds an analog stick that drifts, and
keeps to what it has begun. Places and velocities are complex numbers; the goal's centre is 0.
"""

import cmath
import math

from touchline.components.intent import IDLE, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.content.football.scripts import Positions
from touchline.engine.perception import recall
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Seat, action_set_of

SHOTS = ("shoot_left", "shoot_centre", "shoot_right")
FULL_TILT = 4.0  # m/s; more than any body can do


def unit(vector):
    return vector / abs(vector) if vector else 0j


def toward(start, goal, slack=0.0):
    return goal - start if abs(goal - start) > slack else 0j


class Person:
    """One round of somebody's play. `wish` gives a direction, 0 to stand, or an action's name."""

    delay = (0.15, 0.35)  # s
    drift = 0.15  # rad
    holds = (0.0, 0.0)  # s for which a run is kept up, whatever happens
    pauses = 0.0  # the share of decisions that start a hesitation
    wakes = (0.0, 0.3)  # s after the whistle

    def __init__(self, random):
        self.random = random
        self.late = to_ticks(random.uniform(*self.delay))
        self._held, self._until, self._error = 0j, random.uniform(*self.wakes), 0.0
        self.plan()

    def plan(self):
        """Draws what is settled before the round begins."""

    def wish(self, play, now):
        raise NotImplementedError

    def stick(self, play, now):
        random, wish = self.random, self.wish(play, now)
        if isinstance(wish, str):
            return wish
        if now < self._until:
            return self._held
        if random.random() < self.pauses:
            self._held, self._until = 0j, now + random.uniform(0.2, 0.6)
        else:
            self._error = 0.6 * self._error + random.gauss(0, 0.8 * self.drift)
            self._held = unit(wish) * cmath.rect(1, self._error)
            self._until = now + random.uniform(*self.holds)
        return self._held


class Attacker(Person):
    ranges = (5.5, 8.0)  # m
    aims = (1, 1, 1)  # the odds of left, centre and right
    minds = 8.6  # m from the middle at which he notices the touchline

    def __init__(self, random):
        self.range = random.uniform(*self.ranges)
        super().__init__(random)

    def wish(self, play, now):
        if play.shot_is_on:
            return 0j
        if abs(play.ball - play.offence) > 2.5:
            return play.ball - play.offence
        if abs(play.offence) < self.range or play.offence.real > -2.5:
            return self.aim(play)
        way = self.run(play, now)
        leaving = abs(play.offence.imag) > self.minds and way.imag * play.offence.imag > 0
        return 1 + 0j if leaving else way

    def aim(self, play):
        return self.random.choices(SHOTS, self.aims)[0]

    def run(self, play, now):
        raise NotImplementedError

    def wing(self, play, y, cuts_in):
        at = play.offence
        return complex(3, y - at.imag) if at.real < cuts_in else -at

    def dodging(self, play, way, room):
        gap = play.offence - play.defence
        return unit(way) + unit(gap) * max(0.0, 1.6 * (1 - abs(gap) / room))


class Hugger(Attacker):
    """Nearly always down the right touchline, and across the keeper."""

    aims = (7, 1, 2)

    def plan(self):
        self.lane = self.random.uniform(6, 8.5) * (-1 if self.random.random() < 0.9 else 1)
        self.cuts_in = self.random.uniform(-9, -5)

    def run(self, play, now):
        return self.dodging(play, self.wing(play, self.lane, self.cuts_in), 3)


class LeftWinger(Person):
    """Keeps to the left wing, and nearly always shoots across the keeper. He is in no match-up."""

    delay, drift = (0.2, 0.45), 0.25

    def plan(self):
        self.lane, self.line = self.random.uniform(4, 7), self.random.uniform(-7.5, -4.5)
        self.shot = "shoot_right" if self.random.random() < 0.85 else "shoot_left"

    def wish(self, play, now):
        if play.offence.real > self.line:
            return self.shot
        crowded = abs(play.defence - play.offence) < 3.5 and play.defence.real > play.offence.real
        return complex(2, min(8.5, self.lane + 3 * crowded) - play.offence.imag)


class Gambler(Attacker):
    """Draws a plan each round: a wing, the middle, or a shot from afar."""

    holds = (0.0, 0.5)
    aims = (2, 1, 4)

    def plan(self):
        self.lane = self.random.choices((6.5, 0, -5.5), (5, 3, 2))[0]
        if self.random.random() < 0.25:
            self.range = self.random.uniform(10, 13)

    def run(self, play, now):
        return self.dodging(play, self.wing(play, self.lane, -8), 4)


class Feinter(Attacker):
    """Runs at the defender, shows one side, takes the other, and shoots late, past the keeper."""

    ranges = (4.0, 6.0)
    delay = (0.1, 0.25)

    def plan(self):
        self.side = 1 if self.random.random() < 0.75 else -1
        self.room, self.began = self.random.uniform(5.5, 7), None

    def run(self, play, now):
        if self.began is None and abs(play.defence - play.offence) < self.room:
            self.began = now
        if self.began is None or now > self.began + 1.7:
            return self.dodging(play, -play.offence, 2.5)
        return 1 - 1j * self.side if now < self.began + 0.4 else 0.4 + 1j * self.side

    def aim(self, play):
        return SHOTS[2 * (play.keeper.imag + self.random.gauss(0, 0.4) > 0)]


class Ditherer(Attacker):
    """Starts late, stops to think, shies from the defender and shoots early."""

    ranges = (7.0, 11.0)
    delay = (0.3, 0.5)
    drift, pauses, wakes = 0.3, 0.07, (0.3, 1.2)
    aims = (1, 3, 1)

    def run(self, play, now):
        return self.dodging(play, 0.25j - unit(play.offence), 7)


class Weaver(Attacker):
    """Swings from side to side in a rhythm of his own, and snatches at a shot when pressed."""

    aims = (5, 0, 3)

    def plan(self):
        self.phase, self.period = self.random.uniform(0, math.tau), self.random.uniform(1.6, 2.8)

    def run(self, play, now):
        if abs(play.defence - play.offence) < 2.5 and abs(play.offence) < 11:
            return self.aim(play)
        swing = 0.9 * math.sin(self.phase + math.tau * now / self.period)
        return self.dodging(play, -play.offence * cmath.rect(1, swing), 4.5)


class Bolter(Attacker):
    """Flees the defender in long runs, mostly to the left, and sometimes over the line."""

    drift, holds, minds = 0.25, (0.2, 0.7), 8.3
    aims = (1, 2, 4)

    def plan(self):
        self.lane = self.random.uniform(5, 9) * (1 if self.random.random() < 0.7 else -1)

    def run(self, play, now):
        return self.dodging(play, self.wing(play, self.lane, -6), 6)


class Dawdler(Attacker):
    """Turns back when the way is shut, and tries the other side. The clock can beat him."""

    drift, pauses = 0.2, 0.03
    ranges = (6.0, 9.0)

    def plan(self):
        self.side, self.turned = self.random.choice((1, 1, -1)), -9.0

    def run(self, play, now):
        ahead = (play.defence - play.offence) / unit(-play.offence)
        if abs(ahead) < 4 and ahead.real > 2 * abs(ahead.imag) and now > self.turned + 2.5:
            self.side, self.turned = -self.side, now
        if now < self.turned + 0.8:
            return self.dodging(play, -0.7 + 1j * self.side, 3)
        return self.dodging(play, self.wing(play, 5 * self.side, -8), 3.5)


class Chaser(Person):
    """Runs at where the ball was, and overshoots."""

    delay, holds = (0.25, 0.45), (0.2, 0.7)

    def wish(self, play, now):
        return play.ball + 0.3 * play.ball_velocity - play.defence


class Jockey(Person):
    """Backs off on the goal side, a little to the left, until his patience ends."""

    def plan(self):
        self.gap, self.patience = self.random.uniform(2, 3.5), self.random.uniform(2.5, 6)

    def wish(self, play, now):
        if now > self.patience:
            return play.ball + 0.4 * play.ball_velocity - play.defence
        return toward(play.defence, play.ball - self.gap * unit(play.ball) + 0.8j, 0.7)


class Dozer(Person):
    """Presses in some rounds; in the others he stands until the ball is near."""

    drift, pauses, wakes = 0.25, 0.05, (0.2, 0.9)

    def plan(self):
        self.notices = 30 if self.random.random() < 0.4 else self.random.uniform(4, 7)

    def wish(self, play, now):
        if abs(play.ball - play.defence) > self.notices:
            return 0j
        self.notices = 30
        return play.ball + 0.5 * play.ball_velocity - play.defence


class Sentry(Person):
    """Slides along a line of his choosing, and lunges."""

    holds = (0.0, 0.4)

    def plan(self):
        self.line, self.lunge = self.random.uniform(-10, -6), self.random.uniform(2, 4)

    def wish(self, play, now):
        if abs(play.ball - play.defence) < self.lunge or play.ball.real > self.line:
            return play.ball + 0.3 * play.ball_velocity - play.defence
        return toward(play.defence, complex(self.line, 0.7 * play.ball.imag), 0.8)


class Goalkeeper(Person):
    def wish(self, play, now):
        if play.shot_is_on:
            return toward(play.keeper, play.shot_at(play.keeper.real), 0.3)
        return self.wait(play, now)

    def wait(self, play, now):
        raise NotImplementedError


class Idler(Goalkeeper):
    """Hardly moves before the shot, and in some rounds not even then."""

    delay = (0.25, 0.45)

    def plan(self):
        self.tries = self.random.random() < 0.7

    def wish(self, play, now):
        return super().wish(play, now) if self.tries else self.wait(play, now)

    def wait(self, play, now):
        return toward(play.keeper, 1.3 * unit(play.ball), 1.0)


class Guesser(Goalkeeper):
    """Picks a post, mostly the right, before the shot comes."""

    def plan(self):
        self.post = -1 + (1.2j if self.random.random() < 0.25 else -1.2j)
        self.nerve = self.random.uniform(7, 11)

    def wait(self, play, now):
        return toward(play.keeper, self.post if abs(play.ball) < self.nerve else -1, 0.5)


class Fidget(Goalkeeper):
    """Never still, and comes off his line in half the rounds."""

    drift, holds = 0.25, (0.0, 0.4)

    def plan(self):
        self.advance = self.random.choice((1.5, 4.0))

    def wait(self, play, now):
        advance = self.advance if abs(play.ball) < 12 else 1.5
        spot = advance * unit(play.ball) + 0.6j * math.sin(4 * now)
        return toward(play.keeper, complex(min(spot.real, -0.8), spot.imag), 0.4)


PEOPLE = {
    kind.__name__.lower(): kind
    for kinds in (
        (Hugger, Gambler, Feinter, Ditherer, Weaver, Bolter, Dawdler),
        (Chaser, Jockey, Dozer, Sentry),
        (Idler, Guesser, Fidget),
    )
    for kind in kinds
}
MATCHUPS = (
    ("hugger", "jockey", "fidget"),
    ("gambler", "sentry", "idler"),
    ("feinter", "chaser", "idler"),
    ("feinter", "jockey", "guesser"),
    ("ditherer", "dozer", "guesser"),
    ("weaver", "sentry", "fidget"),
    ("bolter", "chaser", "fidget"),
    ("dawdler", "sentry", "idler"),
)


def seat(kind, name=None, source="pad"):
    """`kind` is a name in `PEOPLE`, or a subclass of `Person`."""
    kind = PEOPLE.get(kind, kind)

    def build(match, actor):
        person = kind(match.random(f"person in {actor}"))
        percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
        action_set, intent = action_set_of(match, actor), IDLE

        def decide():
            nonlocal intent
            if status.ready:
                view = recall(actor, percept, match.history, person.late)
                wish = person.stick(Positions.of(view), match.seconds)
                if isinstance(wish, str):
                    intent = action_set.intents[action_set.index_of[wish]]
                else:
                    intent = Intent(Steer((FULL_TILT * wish.real, FULL_TILT * wish.imag)))
            return intent

        return decide

    return Seat(source, name or kind.__name__.lower(), build)
