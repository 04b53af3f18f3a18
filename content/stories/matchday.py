"""Football that waits for its kick-off."""

from dataclasses import dataclass

from touchline.components.intent import IDLE, Actor
from touchline.components.spatial import Name
from touchline.components.values import Positive
from touchline.content.football.rules import Ball, Guard, Referee, Striker, celebrate
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks

KICK_OFF = "kick_off"
"""The event that starts play, and then the topic of a note that says it has started."""

_DIRECTED = ("planner", "replay")


@dataclass(slots=True)
class KickOff:
    """On a ball that comes into play at the event `kick_off`."""

    seconds: Positive  # that the attack then has


def hold_players(match: Match) -> System:
    """Brains think all along, but their players wait for the whistle."""
    players = [row[0] for kind in (Striker, Guard) for row in match.world.query(Actor, kind)]
    rejoice = celebrate(match)

    def hold() -> None:
        if KICK_OFF in match.notes:
            rejoice()
            return
        for actor in players:
            if actor.source not in _DIRECTED:
                actor.intent, actor.source = IDLE, ""

    return hold


def referee(match: Match) -> System:
    rules: System | None = None
    full_time = 0

    def judge() -> None:
        nonlocal rules, full_time
        if rules is not None:
            rules()
            if match.tick >= full_time:
                match.finish("timeout")
        elif any(event.name == KICK_OFF for event in match.events):
            full_time = match.tick + to_ticks(_bring_into_play(match).seconds)
            rules, match.notes[KICK_OFF] = Referee(match), True

    return judge


def _bring_into_play(match: Match) -> KickOff:
    name, kick_off = match.world.query(Name, KickOff)[0]
    if not match.world.query(Ball):
        match.world.add(match.entities[name.text], Ball())
        match.world.flush()
    return kick_off
