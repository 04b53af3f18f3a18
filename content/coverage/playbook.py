"""Running a play in a match: lining up, following routes, and the defender's assignment."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from touchline.components.intent import Actor, Decider, Intent, Seek
from touchline.components.motor import Motor
from touchline.components.spatial import Name, Spatial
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


@dataclass(slots=True)
class RoutePath:
    """Moves a player who has no body."""

    path: list[list[float]]  # x, y, vx and vy at each tick


def line_up(match: Match) -> System:
    """Puts everyone at the start of their route. It then moves those who have no body."""
    world = match.world
    playbooks, tracks = world.query(Playbook), world.query(RoutePath, Spatial)

    def join(row: tuple[Name, Spatial]) -> None:
        """A copy of a player, `receiver_1`, runs the rest of that route from where it appears."""
        name, at = row[0].text, row[1]
        for (playbook,) in playbooks:
            paths = playbook.paths
            if name not in paths and (path := paths.get(name.rpartition("_")[0])) is not None:
                x, y = path[min(match.tick, len(path) - 1), :2]
                paths[name] = path + np.array([at.x - x, at.y - y, 0, 0])
            if name in paths and match.find(name, Actor) is None:
                world.add(match.entities[name], RoutePath(paths[name].tolist()))

    def carry() -> None:
        for track, at in tracks:
            at.x, at.y, vx, vy = track.path[min(match.tick, len(track.path) - 1)]
            at.vx, at.vy = (vx, vy) if match.tick < len(track.path) else (0.0, 0.0)
            if (heading := heading_of(vx, vy)) is not None:
                at.heading = turned_toward(at.heading, heading, PERSON.turn_rate * TICK)

    world.watch(playbooks, lambda row: _call_play(match, row[0]))
    world.watch(world.query(Name, Spatial), join)
    return carry


def _call_play(match: Match, playbook: Playbook) -> None:
    playbook.name = playbook.call or match.random("play").choice(list(playbook.plays))
    offence = {name.text for (name,) in match.world.query(Name) if OFFENCE in name.kinds}
    try:
        play = playbook.plays[playbook.name].varied(match.random("variation"))
        shifted = {n: r.moved(*playbook.shift) for n, r in play.routes.items() if n in offence}
    except ValueError as error:
        raise InputError(
            f"play.{playbook.name}: its routes end up far off the field; "
            "use a smaller shift, slide or jitter"
        ) from error
    playbook.play = replace(play, routes=play.routes | shifted)
    speeds = [top_speed(match.app, motor) for (motor,) in match.world.query(Motor)]
    playbook.scale = min(speeds, default=PERSON.max_speed) / PERSON.max_speed
    for name, route in playbook.play.routes.items():
        if (at := match.find(name, Spatial)) is None:
            raise InputError(
                f"play.{playbook.name}.routes.{name}: '{match.scene.name}' has no such player; "
                + suggest(name, match.seats)
            )
        path = playbook.paths[name] = route.path(play.seconds) * playbook.scale
        at.x, at.y, at.vx, at.vy = path[0].tolist()


def route_seat(app: App, scene: Scene, role: str, detail: str) -> Seat:
    """Runs its route whatever the defence does. On a tracked play, that is the real player's."""
    if not any(Playbook in blueprint.components for blueprint in scene.blueprints):
        raise InputError(f"--seat {role}=route: '{scene.name}' has no plays; try it in man_drill")

    def build(match: Match, actor: str) -> Decider:
        playbooks = match.world.query(Playbook)

        def decide() -> Intent | None:
            path = playbooks[0][0].paths.get(actor) if playbooks else None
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
