"""Running a play in a match: lining up, following routes, and the defender's assignment."""

import math
from dataclasses import dataclass, field, replace

from touchline.components.intent import Actor, Decider, Intent, Seek
from touchline.components.motor import Motor
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.content.coverage.brain import PERSON
from touchline.content.coverage.plays import Play
from touchline.engine.errors import InputError, suggest
from touchline.engine.match import Match
from touchline.engine.models.arrays import Floats
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK, System
from touchline.engine.seats import Seat
from touchline.engine.support.geometry import turned_toward

OFFENCE = "route_runner"
"""The kind of entity that a zone defender watches, and that `Playbook.shift` moves."""


@dataclass(slots=True)
class Cover:
    """A defender's assignment: a man, or the zone around a point."""

    man: str | None = None
    zone: Point | None = None

    def __post_init__(self) -> None:
        if (self.man is None) == (self.zone is None):
            raise ValueError("give either `man` or `zone`")

    @property
    def coverage(self) -> str:
        return "zone" if self.man is None else "man"


@dataclass(slots=True)
class Playbook:
    """A scene's playbook. Each match runs the play that is called, or else one that it draws."""

    plays: dict[str, Play]
    call: str = ""
    shift: Point = (0.0, 0.0)  # of the whole offence
    name: str = field(default="", init=False)  # of the play that is being run
    play: Play = field(init=False)  # as it is being run
    scale: float = field(default=1.0, init=False)  # of its routes, to suit the slowest body
    paths: dict[str, Floats] = field(default_factory=dict, init=False)  # by entity, then by tick

    def __post_init__(self) -> None:
        if not self.plays or (self.call and self.call not in self.plays):
            raise ValueError(f"there is no play '{self.call}'; {suggest(self.call, self.plays)}")


def line_up(match: Match) -> System | None:
    """Puts everyone at the start of their route. It then moves those who have no body."""
    ((drill,), *_) = match.world.query(Playbook)
    drill.name = drill.call or match.random("play").choice(list(drill.plays))
    offence = {each.name for each in match.scene.blueprints if OFFENCE in each.kinds}
    try:
        play = drill.plays[drill.name].varied(match.random("variation"))
        routes = {n: r.moved(*drill.shift) if n in offence else r for n, r in play.routes.items()}
    except ValueError as error:
        raise InputError(
            f"play.{drill.name}: its routes end up far off the field; "
            "use a smaller shift, slide or jitter"
        ) from error
    drill.play = replace(play, routes=routes)
    speeds = [top_speed(match.app, motor) for (motor,) in match.world.query(Motor)]
    drill.scale = min(speeds, default=PERSON.max_speed) / PERSON.max_speed
    carried = []
    for name, route in routes.items():
        if (at := _spatial(match, name)) is None:
            raise InputError(
                f"play.{drill.name}.routes.{name}: '{match.scene.name}' has no such player; "
                + suggest(name, match.seats)
            )
        path = drill.paths[name] = route.path(play.seconds) * drill.scale
        at.x, at.y, at.vx, at.vy = path[0].tolist()
        if match.world.find(match.entities[name], Actor) is None:
            carried.append((at, path.tolist()))

    def carry() -> None:
        for at, path in carried:
            at.x, at.y, vx, vy = path[min(match.tick, len(path) - 1)]
            at.vx, at.vy = (vx, vy) if match.tick < len(path) else (0.0, 0.0)
            if (heading := heading_of(vx, vy)) is not None:
                at.heading = turned_toward(at.heading, heading, PERSON.turn_rate * TICK)

    return carry if carried else None


def route_seat(app: App, scene: Scene, role: str, detail: str) -> Seat:
    """Runs its route whatever the defence does. On a tracked play, that is the real player's."""
    if not any(Playbook in blueprint.components for blueprint in scene.blueprints):
        raise InputError(f"--seat {role}=route: '{scene.name}' has no plays; try it in man_drill")

    def build(match: Match, actor: str) -> Decider:
        ((drill,), *_) = match.world.query(Playbook)

        def decide() -> Intent | None:
            path = drill.paths.get(actor)
            if path is None or match.tick >= len(path):
                return None
            x, y, vx, vy = path[match.tick].tolist()
            return Intent(Seek((x, y), (vx, vy)), heading_of(vx, vy))

        return decide

    return Seat("route", "Runs the route", build)


def top_speed(app: App, motor: Motor) -> float:
    """What the body can really do, up to the person's speed at which plays and tables are kept."""
    return min(motor.max_speed, app.top_speeds.get(motor.kind, math.inf), PERSON.max_speed)


def heading_of(vx: float, vy: float) -> float | None:
    """The way that a runner faces: a spring's target is too near to tell it."""
    return math.atan2(vy, vx) if math.hypot(vx, vy) > 0.5 else None


def _spatial(match: Match, name: str) -> Spatial | None:
    return match.world.find(match.entities[name], Spatial) if name in match.entities else None
