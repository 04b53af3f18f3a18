"""Reads each person's controls once a tick, and seats people as deciders."""

from dataclasses import dataclass, field
from functools import partial

from touchline.components.intent import Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.engine.formats.control_log import CORRECTION, PadValues
from touchline.engine.match import Match
from touchline.engine.schedule import ROW, System
from touchline.engine.seats import Seat, action_set_of
from touchline.engine.support.geometry import rotated
from touchline.systems.input.controls import Controls, Direction


@dataclass(slots=True)
class Person:
    """Their controls can be swapped, so a seat survives an unplugged pad."""

    name: str
    controls: Controls


@dataclass(slots=True)
class Controlled:
    """An actor that a person plays, and what their controls said this tick."""

    person: Person
    values: PadValues = field(default_factory=PadValues)
    direction: Direction = (0, 0)
    press: str | None = None
    tap_ends: int = 0  # tick


def latch_controls(match: Match) -> System:
    played = match.world.query(Controlled, MotorStatus)

    def latch() -> None:
        for held, status in played:
            controls = held.person.controls
            held.values = controls.values
            free = status.ready or status.yields
            if match.tick < held.tap_ends:
                held.press = controls.read_press(consume=free)
                continue
            if free and controls.tapped:  # for one tick it would not be felt, or learned
                held.tap_ends = match.tick + ROW
            held.direction, held.press = controls.read(consume=free)

    return latch


def person_seat(person: Person) -> Seat:
    return Seat(person.controls.source, person.name, partial(_play, person))


def correction_seat(person: Person) -> Seat:
    """Goes before a brain's seat. With the controls let go it has no opinion, so the brain plays.

    `person.name` is that of the clone's owner, whoever holds the controls.
    """

    def build(match: Match, actor: str) -> Decider:
        play = _play(person, match, actor)
        held = match.get(actor, Controlled)
        return lambda: play() if any(held.direction) or held.press or held.values.buttons else None

    return Seat(CORRECTION, person.name, build)


def _play(person: Person, match: Match, actor: str) -> Decider:
    held = Controlled(person)
    match.world.add(match.entities[actor], held)
    action_set = action_set_of(match, actor, interrupts=True)
    yaw = match.scene.view.yaw
    runs = {
        (right, up): action_set.toward(*rotated(up, -right, yaw))
        for right in (-1, 0, 1)
        for up in (-1, 0, 1)
    }
    lasting = [button for each in action_set.actions if each.held for button in each.buttons]

    def decide() -> Intent:
        run = runs[held.direction]
        for button in (held.press, *(each for each in lasting if each in held.values.buttons)):
            if button and (intent := action_set.pressed(button, run)):
                return intent
        return action_set.intents[run]

    return decide
