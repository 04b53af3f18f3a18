"""The `vision` seat, and how a scene about getting somewhere ends."""

import math
from dataclasses import dataclass
from pathlib import Path

from touchline.components.intent import IDLE, Act, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.resources import Forecast
from touchline.components.sight import Destination, Wayfinder
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.map_file import check_replaceable
from touchline.engine.match import Match
from touchline.engine.navigation.ground import TOO_FAR
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK_RATE, System
from touchline.engine.seats import Seat
from touchline.systems.navigation.walker import Walker, walker_of

SOURCE = "vision"
GIVE_UP, REPORT = "give_up", "report"
"""Giving up and reporting errands done are acts, so that a log's intents alone give its outcome."""


@dataclass(slots=True)
class Journey:
    """Given to each character whose destination or errands the match is waiting for."""

    over: bool = False


def vision_seat(app: App, scene: Scene, role: str, detail: str) -> Seat:
    if detail:
        raise InputError(f"--seat {role}=vision:{detail}: it has no styles; write {role}=vision")
    if not all(Wayfinder in each.components for each in scene.blueprints if each.role == role):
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
    destination = match.find(actor, Destination)
    if destination is None:
        if _errands_end_match(match, walker.wayfinder):
            return _run_errands(match, walker)
        return lambda: walker.decide() or IDLE
    at, point = match.get(actor, Spatial), complex(*destination.point)
    if not walker.navigator.can_map(point, complex(at.x, at.y)):
        raise InputError(f"{actor}'s Destination: {TOO_FAR}; put it nearer")
    walker.go_to(destination.point, within=min(0.2, destination.within / 2))
    errand, giving_up = walker.controller.errand, Intent(act=Act(GIVE_UP))
    errand.insists = True

    def decide() -> Intent:
        intent = walker.decide()
        if walker.status == "running":
            return intent or IDLE
        short = math.dist(destination.point, (at.x, at.y)) > destination.within
        return giving_up if short and walker.controller.errand is errand else IDLE

    return decide


def _errands_end_match(match: Match, wayfinder: Wayfinder) -> bool:
    """Some scenes are open-ended, or end in other ways."""
    ends = match.scene.time_limit is not None and "arrived" in match.scene.outcomes
    return ends and any(wayfinder.errands) and not match.world.query(Destination)


def _run_errands(match: Match, walker: Walker) -> Decider:
    endings = {"arrived": Intent(act=Act(REPORT)), "failed": Intent(act=Act(GIVE_UP))}
    motor = match.get(walker.name, MotorStatus)

    def decide() -> Intent:
        intent = walker.decide() or IDLE
        walker.has_reported |= motor.motion == REPORT
        if walker.has_reported or walker.errands or walker.awaits_orders:
            return intent
        return endings.get(walker.status, intent)

    return decide


def judge_journeys(match: Match) -> System:
    world = match.world
    journeys, destined = world.query(Journey), world.query(Journey, Destination, Spatial)

    def begin(row: tuple[Name, Destination | Wayfinder]) -> None:
        if isinstance(row[1], Destination) or _errands_end_match(match, row[1]):
            world.add(match.entities[row[0].text], Journey())

    def judge() -> None:
        for journey, goal, at in destined:
            journey.over = journey.over or math.dist(goal.point, (at.x, at.y)) <= goal.within
        for event in match.events:
            if event.name in (GIVE_UP, REPORT) and (own := match.find(event.actor, Journey)):
                if event.name == GIVE_UP and not own.over:
                    match.finish("unreachable")
                own.over |= event.name == REPORT and not match.find(event.actor, Destination)
        if journeys and all(journey.over for (journey,) in journeys):
            match.finish("arrived")

    world.watch(world.query(Name, Destination), begin)
    world.watch(world.query(Name, Wayfinder), begin)
    return judge


def forecast_arrival(match: Match) -> System:
    walkers, forecast = match.world.query(Walker, Journey), match.world.resource(Forecast)

    def estimate() -> None:
        if not match.tick % TICK_RATE:
            times = [walker.controller.seconds_left() for walker, _ in walkers]
            forecast.seconds_left = max(times, default=0.0) or forecast.seconds_left

    return estimate


def retire_walkers(match: Match) -> System:
    """One that is deleted stops, and so leaves the notes. At the end the rest save their maps."""
    walkers = match.world.query(Walker)
    match.world.watch(walkers, removed=lambda row: row[0].stop())

    def save() -> None:
        for (walker,) in () if match.outcome is None else walkers:
            if walker.wayfinder.save_map and not walker.has_saved:
                walker.has_saved = True
                walker.save_map(Path(walker.wayfinder.save_map))

    return save
