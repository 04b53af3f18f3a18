"""Scripted teachers with people's faults: lopsided, late and inconsistent.

They share no rules with the game's own scripts. They judge the methods in `likeness.py`, so no
test may use them and no setting may be chosen on them.
Places are complex numbers, x + iy, and the attacker's left is +y.
"""

import cmath

from touchline.components.intent import IDLE
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.content.football.scripts import Positions
from touchline.engine.perception import recall
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Seat, action_set_of


def curler(random):
    """Starts up the middle, always swings out to the left, and mostly shoots at the near post."""
    turn, width, reach = random.uniform(-19, -15), random.uniform(5, 7.5), random.uniform(7, 9.5)
    shot = "shoot_left" if random.random() < 0.75 else "shoot_centre"

    def wish(play):
        if abs(play.offence) < reach or play.offence.real > -3:
            return shot
        if play.offence.real < turn and abs(play.defence - play.offence) > 5:
            return 1 + 0j
        return complex(-8, width) - play.offence if play.offence.real < -9 else -play.offence

    return wish


def moody(random):
    """Goes right in most rounds and straight in the rest, dithers, and shoots from any range."""
    lane = -5.5 if random.random() < 0.7 else 0
    reach = random.uniform(5.5, 10.5)
    shot = random.choice(["shoot_left", "shoot_left", "shoot_centre", "shoot_right"])

    def wish(play):
        if abs(play.offence) < reach or play.offence.real > -3:
            return shot
        if random.random() < 0.06:
            return 0j
        away = play.offence - play.defence
        shy = 2.5j * (1 if away.imag > 0 else -1) * (abs(away) < 3 and away.real < 0)
        goal = complex(play.offence.real + 3, lane) if play.offence.real < -9 else 0j
        return _unit(goal - play.offence) + shy

    return wish


def shepherd(random):
    """Backs off on the attacker's right, and makes a stand at the edge of the area."""
    side = random.gauss(-1.2, 0.4)

    def wish(play):
        post = complex(min(play.offence.real + 4, -6), 0.7 * play.offence.imag + side)
        near = abs(play.ball - play.defence) < 2.5
        return play.ball - play.defence if near else _unless_there(post - play.defence, 0.8)

    return wish


def erratic(random):
    """Stays put until the attacker crosses a line that differs each round, and then charges."""
    line = random.uniform(-21, -12)
    return lambda play: 0j if play.offence.real < line else play.ball + 1 - play.defence


def leaner(random):
    """Stands left of centre, and drifts a little with the attacker."""
    lean = random.gauss(0.7, 0.25)

    def wish(play):
        if play.shot_is_on:
            return _unless_there(1j * play.ball_velocity.imag, 1.5)
        return _unless_there(complex(-1, lean + 0.2 * play.offence.imag) - play.keeper, 0.5)

    return wish


def rusher(random):
    """Waits on the line, and in most rounds runs out at an attacker who comes near."""
    nerve = random.uniform(7, 11) if random.random() < 0.7 else 0

    def wish(play):
        if abs(play.ball) < nerve:
            return play.ball - play.keeper
        return _unless_there(-1 - play.keeper, 0.7)

    return wish


def seat(habit):
    """Each round has its own delay, of 0.2 to 0.45 s, and the thumb is slow to change its mind."""

    def build(match, actor):
        random = match.random(f"habit of {actor}")
        wish, delay = habit(random), to_ticks(random.uniform(0.2, 0.45))
        percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
        action_set, intent = action_set_of(match, actor), IDLE

        def decide():
            nonlocal intent
            if status.ready and (intent.act or not match.tick or random.random() > 0.2):
                wished = wish(Positions.of(recall(actor, percept, match.history, delay)))
                if isinstance(wished, str):
                    intent = action_set.intents[action_set.index_of[wished]]
                else:
                    way = wished * cmath.rect(1, random.gauss(0, 0.25))
                    intent = action_set.intents[action_set.toward(way.real, way.imag)]
            return intent

        return decide

    return Seat("scripted", habit.__name__, build)


def _unit(way):
    return way / abs(way) if way else 1


def _unless_there(way, slack):
    return way if abs(way) > slack else 0j
