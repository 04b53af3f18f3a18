"""Football that waits for its kick-off, and runs on after the whistle so that a take has an end."""

from dataclasses import dataclass, field

from touchline.components.intent import IDLE, Act, Actor, Intent
from touchline.components.pose import Pose
from touchline.components.spatial import Name
from touchline.components.values import NonNegative, Positive
from touchline.content.football.components import Attack, Ball, Goal, Guard, Striker, Whistle
from touchline.content.football.rules import WON, blow_the_whistle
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
    due: int = field(default=0, init=False)  # the tick of full time, and then that of the end


def hold_players(match: Match) -> System:
    """Brains think all along, but their players move only while the ball is in play."""
    sides = match.world.query(Actor, Striker), match.world.query(Actor, Guard)

    def hold() -> None:
        if match.notes.get(NOTE) != PLAYING:
            for actor, _ in (*sides[0], *sides[1]):
                if actor.source not in _DIRECTED:
                    actor.intent, actor.source = _JOY if WON in actor.facts else IDLE, ""

    return hold


def keep_time(match: Match) -> System:
    """At the kick-off the ball becomes a `Ball`, which starts football's own systems."""
    if not all(len(match.world.query(kind)) == 1 for kind in (KickOff, Striker, Goal)):
        raise InputError(
            f"scene.{match.scene.name}.entities: a kick-off needs exactly one KickOff, one "
            "Striker and one Goal; add what is missing, or remove the extra ones"
        )
    balls = match.world.query(Name, KickOff)

    def judge() -> None:
        for name, terms in balls:
            attack, time_is_up = match.find(name.text, Attack), match.tick >= terms.due
            if attack is None:
                if any(event.name == "kick_off" for event in match.events):
                    match.world.add(match.entities[name.text], Ball(ends_match=False))
                    match.notes[NOTE], terms.due = PLAYING, match.tick + to_ticks(terms.seconds)
            elif match.notes[NOTE] != PLAYING:
                if time_is_up:
                    match.finish(match.notes[NOTE])
            elif attack.outcome or time_is_up:
                attack.outcome = match.notes[NOTE] = attack.outcome or "timeout"
                blow_the_whistle(match, attack.winner)
                terms.due = match.tick + to_ticks(terms.aftermath)

    return judge


def show_the_play(match: Match) -> System:
    """From the notes alone, since in a replay no rule runs and time may be wound back."""
    world = match.world
    balls, poses, whistle = world.query(Name, KickOff), world.query(Pose), world.resource(Whistle)

    def show() -> None:
        state = match.notes.get(NOTE)
        whistle.outcome = None if state == PLAYING else state
        for name, _ in balls:
            in_play = match.find(name.text, Ball) is not None
            if state is not None and not in_play:
                world.add(match.entities[name.text], Ball(ends_match=False))
            elif state is None and in_play:
                world.remove(match.entities[name.text], Ball)
                for (pose,) in poses:
                    pose.cue, pose.goals = None, {}
        if world.changes and match.is_playback:  # which may be paused here
            match.flush()

    return show
