"""Football that waits for its kick-off, and runs on after the whistle so that a take has an end."""

import copy
from dataclasses import dataclass

from touchline.components.intent import IDLE, Act, Actor, Intent
from touchline.components.percept import Percept
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.components.values import NonNegative, Positive
from touchline.content.football.acting import Acting
from touchline.content.football.rules import Attack, Ball, Goal, Guard, Striker
from touchline.engine.errors import InputError
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks

NOTE, PLAYING = "matchday", "playing"
"""From the kick-off a row has this note: first `playing`, and from the whistle the outcome."""

_DIRECTED = ("planner", "replay")
_JOY = Intent(act=Act("celebrate"))


@dataclass(slots=True)
class KickOff:
    """On a ball that comes into play at the event `kick_off`."""

    seconds: Positive  # that the attack then has
    aftermath: NonNegative = 1.2  # s from the whistle to the end of the match


def hold_players(match: Match) -> System:
    """Brains think all along, but their players move only while the ball is in play."""
    players = [row[0] for kind in (Striker, Guard) for row in match.world.query(Actor, kind)]

    def hold() -> None:
        if match.notes.get(NOTE) != PLAYING:
            for actor in players:
                if actor.source not in _DIRECTED:
                    actor.intent, actor.source = _JOY if "won" in actor.facts else IDLE, ""

    return hold


class MatchdayReferee:
    def __init__(self, match: Match) -> None:
        if not all(len(match.world.query(kind)) == 1 for kind in (KickOff, Striker, Goal)):
            raise InputError(
                f"scene.{match.scene.name}.entities: a kick-off needs exactly one KickOff, one "
                "Striker and one Goal; add what is missing, or remove the extra ones"
            )
        self._match = match
        self._ball, self._terms = match.world.query(Name, KickOff)[0]
        self._attack: Attack | None = None
        self._due = 0  # the tick of full time, and after the whistle that of the end

    def __call__(self) -> None:
        match, attack = self._match, self._attack
        if attack is None:
            if any(event.name == "kick_off" for event in match.events):
                self._kick_off()
            return
        attack.carry()
        if match.notes[NOTE] != PLAYING:
            if match.tick >= self._due:
                match.finish(match.notes[NOTE])
        elif outcome := attack.judge() or (match.tick >= self._due and "timeout"):
            if attack.stopper or outcome == "goal":
                (attack.stopper[3] if attack.stopper else attack.actor).facts.add("won")
            match.notes[NOTE], self._due = outcome, match.tick + to_ticks(self._terms.aftermath)

    def _kick_off(self) -> None:
        match, world = self._match, self._match.world
        _bring_into_play(match)
        striker = world.query(Name, Striker)[0][0]
        guards = world.query(Name, Guard, Spatial, Actor, Percept)
        goal, shots = world.query(Goal, Spatial)[0], match.random("shots")
        self._attack = Attack(match, striker.text, self._ball.text, goal, guards, shots)
        match.notes[NOTE], self._due = PLAYING, match.tick + to_ticks(self._terms.seconds)


def act_out(match: Match) -> System:
    """Football's own kicks, tackles and dives, to which the whistle is the outcome."""
    seen = copy.copy(match)
    acting, was_on = Acting(seen), False

    def act() -> None:
        nonlocal was_on
        if (state := match.notes.get(NOTE)) is not None:
            _bring_into_play(match)  # in a replay, no referee has
            seen.tick, seen.outcome = match.tick, None if state == PLAYING else state
            acting()
        elif was_on:  # a replay has been wound back
            for (pose,) in match.world.query(Pose):
                pose.cue, pose.goals = None, {}
        was_on = state is not None

    return act


def _bring_into_play(match: Match) -> None:
    """Any sooner, and football's own referee would have put the ball at the striker's feet."""
    if not match.world.query(Ball):
        match.world.add(match.entities[match.world.query(Name, KickOff)[0][0].text], Ball())
        match.world.flush()
