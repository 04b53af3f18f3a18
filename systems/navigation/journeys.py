"""The `vision` seat, and how a scene about getting somewhere ends."""

import math
from pathlib import Path

from touchline.components.intent import IDLE, Act, Actor, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.sight import Destination, Wayfinder
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.map_file import check_replaceable
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import System
from touchline.engine.seats import Seat
from touchline.systems.navigation.walker import Walker, walker_of

SOURCE = "vision"
GIVE_UP, REPORT = "give_up", "report"
"""Giving up and reporting errands done are acts, so that a log's intents alone give its outcome."""


def vision_seat(app: App, scene: Scene, role: str, detail: str) -> Seat:
    if detail:
        raise InputError(f"--seat {role}=vision:{detail}: it has no styles; write {role}=vision")
    seated = [b.components for b in scene.blueprints if b.components.get(Actor) == {"role": role}]
    if not all(Wayfinder in components for components in seated):
        raise InputError(
            f"--seat {role}=vision: '{scene.name}' has no sighted player for that role; "
            "give its characters a Wayfinder component"
        )
    return Seat(SOURCE, "By sight", _sit)


def _sit(match: Match, actor: str) -> Decider:
    walker = walker_of(match, actor)
    walker.set_errands([errand for errand in walker.wayfinder.errands if errand])
    if walker.wayfinder.save_map:
        check_replaceable(Path(walker.wayfinder.save_map))
    destination = match.world.find(match.entities[actor], Destination)
    if destination is None:
        if actor in _errand_runners(match):
            return _run_errands(match, walker)
        return lambda: walker.decide() or IDLE
    walker.go_to(destination.point, within=min(0.2, destination.within / 2))
    at = match.get(actor, Spatial)
    errand, giving_up = walker.controller.errand, Intent(act=Act(GIVE_UP))
    errand.insists = True

    def decide() -> Intent:
        intent = walker.decide()
        if walker.status == "running":
            return intent or IDLE
        short = math.dist(destination.point, (at.x, at.y)) > destination.within
        return giving_up if short and walker.controller.errand is errand else IDLE

    return decide


def _errand_runners(match: Match) -> set[str]:
    """Those whose errands end the match. Some scenes are open-ended, or end in other ways."""
    scene, world = match.scene, match.world
    if (
        scene.time_limit is None
        or "arrived" not in scene.outcomes
        or list(world.query(Destination))
    ):
        return set()
    return {name.text for name, wayfinder in world.query(Name, Wayfinder) if any(wayfinder.errands)}


def _run_errands(match: Match, walker: Walker) -> Decider:
    endings = {"arrived": Intent(act=Act(REPORT)), "failed": Intent(act=Act(GIVE_UP))}
    motor, reported = match.get(walker.name, MotorStatus), False

    def decide() -> Intent:
        nonlocal reported
        intent = walker.decide() or IDLE
        reported = reported or motor.motion == REPORT
        if reported or walker.errands or walker.awaits_orders:
            return intent
        return endings.get(walker.status, intent)

    return decide


def judge_errands(match: Match) -> System | None:
    running = _errand_runners(match)

    def judge() -> None:
        for event in match.events:
            if event.name == GIVE_UP and event.actor in running:
                match.finish("unreachable")
            elif event.name == REPORT and event.actor in running:
                running.remove(event.actor)
                if not running:
                    match.finish("arrived")

    return judge if running else None


def judge_arrivals(match: Match) -> System:
    travelling = list(match.world.query(Name, Destination, Spatial))

    def judge() -> None:
        travelling[:] = [
            (name, goal, at)
            for name, goal, at in travelling
            if math.dist(goal.point, (at.x, at.y)) > goal.within
        ]
        if not travelling:
            match.finish("arrived")
        for event in match.events:
            if event.name == GIVE_UP and any(name.text == event.actor for name, *_ in travelling):
                match.finish("unreachable")

    return judge


def save_maps(match: Match) -> System | None:
    savers = [walker for (walker,) in match.world.query(Walker) if walker.wayfinder.save_map]

    def save() -> None:
        while savers and match.outcome is not None:
            walker = savers.pop()
            walker.save_map(Path(walker.wayfinder.save_map))

    return save if savers else None
