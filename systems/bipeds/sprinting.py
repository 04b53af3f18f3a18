"""A runner on a straight track, and shoves.

A shove travels in the runner's intent, as an act that no body performs. That is how one that was
given with the mouse reaches the log, and is given again when the log is verified.
"""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from touchline.components.intent import Act, Actor, Decider, Intent, Steer
from touchline.components.pose import Pose
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.components.values import Point
from touchline.engine.errors import InputError
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import System, to_ticks
from touchline.engine.seats import Seat

SHOVE = "shove"
HARDEST_SHOVE = 2000.0  # N·s

_SHOVED_AT = to_ticks(10.0)
_LANE_KEEPING = 0.6  # m/s back toward the lane, for each m out of it
_IN_LANE = 0.15  # m; as far as a standing figure can lean without a step


@dataclass(slots=True)
class Sprinter:
    speed: Annotated[float, Meta(ge=-10, le=10)]  # m/s along x
    shove: Annotated[float, Meta(ge=-HARDEST_SHOVE, le=HARDEST_SHOVE)] = 0.0  # N·s along x, at 10 s
    pending: Point | None = field(default=None, init=False)  # N·s, to be given at the next tick
    lane: float = field(default=0.0, init=False)  # the y at which it was seated


def has_a_sprinter(scene: Scene) -> bool:
    return any(Sprinter in blueprint.components for blueprint in scene.blueprints)


def pace_seat(app: App, scene: Scene, role: str, detail: str) -> Seat:
    if not all(Sprinter in each.components for each in scene.blueprints if each.role == role):
        raise InputError(f"--seat {role}=pace: '{scene.name}' sets it no pace; try it in sprint")

    def build(match: Match, actor: str) -> Decider:
        sprinter, at = match.get(actor, Sprinter), match.get(actor, Spatial)
        sprinter.lane = at.y

        def decide() -> Intent:
            act = Act(SHOVE, sprinter.pending) if sprinter.pending else None
            sprinter.pending, astray = None, sprinter.lane - at.y
            drift = _LANE_KEEPING * max(-1.0, min(1.0, astray)) if abs(astray) > _IN_LANE else 0.0
            return Intent(Steer((sprinter.speed, drift)), 0.0, act)

        return decide

    return Seat("scripted", "Keeps the pace", build)


def give_shoves(match: Match) -> System:
    runners = match.world.query(Name, Sprinter, Actor, Spatial, RigidBody)

    def give() -> None:
        for name, sprinter, actor, at, body in runners:
            if impulse := _impulse(match, sprinter, actor):
                at.vx += impulse[0] / body.mass
                at.vy += impulse[1] / body.mass
                match.events.append(Event(SHOVE, name.text, strength=abs(complex(*impulse))))

    return give


def show_shoves(match: Match) -> System:
    runners = match.world.query(Sprinter, Actor, Pose, RigidBody)

    def show() -> None:
        for sprinter, actor, pose, body in runners:
            if impulse := _impulse(match, sprinter, actor):
                pose.blows.append((impulse[0] / body.mass, impulse[1] / body.mass))

    return show


def _impulse(match: Match, sprinter: Sprinter, actor: Actor) -> Point | None:
    act = actor.intent.act
    x, y = act.target if act and act.name == SHOVE and act.target else (0.0, 0.0)
    x += sprinter.shove if match.tick == _SHOVED_AT else 0.0
    return (x, y) if x or y else None
