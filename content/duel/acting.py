"""How duellists look as they kick. It reads only what a log holds, so a replay looks the same."""

import math
from dataclasses import dataclass, field

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.components.pose import Cue, Pose
from touchline.components.spatial import Name, Spatial
from touchline.content.duel.components import KICK, PASS, Court, Kicker
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks

_SWING = to_ticks(0.3)
_LIT = "#ffffff"


@dataclass(slots=True)
class Swing:
    began: int = field(default=-_SWING, init=False)  # the tick of the player's last strike


def act_out(match: Match) -> System:
    players = match.world.query(Name, Swing, Pose, Actor, Spatial)
    balls = match.world.query(Court, Spatial)
    looks = match.world.query(Kicker, Actor, Look)

    def prepare(row: tuple[Name, Swing, Pose, Actor, Spatial]) -> None:
        row[2].rehearsed = Cue("strike"), Cue("strike", True), Cue("despair")

    def pose_players() -> None:
        # Physics has run by now, so the strikes of this tick are among its events.
        strikers = {event.actor for event in match.events if event.name == "strike"}
        for name, swing, pose, actor, at in players:
            for _, ball in balls if name.text in strikers else ():
                bearing = math.atan2(ball.y - at.y, ball.x - at.x)
                swing.began = match.tick
                pose.cue = Cue("strike", bool(pose.planted[1] and not pose.planted[0]), bearing)
            if not 0 <= match.tick - swing.began < _SWING:
                conceded = match.outcome in match.scene.roles and match.outcome != actor.role
                pose.cue = Cue("despair") if conceded and math.hypot(at.vx, at.vy) < 1 else None
        for _, actor, look in looks:
            kicking = actor.intent.act is not None and actor.intent.act.name in (KICK, PASS)
            look.ring_colour = _LIT if kicking else look.colour

    match.world.watch(players, prepare)
    return pose_players
