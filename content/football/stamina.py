"""Sprinting, and the short bar of stamina that pays for it."""

from dataclasses import dataclass, field

import numpy as np

from touchline.components.columnar import WORDS, columnar
from touchline.components.intent import Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.readout import Bar
from touchline.components.spatial import Name
from touchline.components.values import Fraction, Positive
from touchline.engine.events import Event
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System
from touchline.engine.support.vectors import limited

SPRINT = "sprint"  # the motion, and the event at its start
BREATH = "breath"  # the fact that it needs
_FRESH, _WINDED = "#e8f6ff", "#ff8a3c"  # the usual green would be lost on the grass
_STEPS = 40  # in which a bar is shown


@columnar
@dataclass(slots=True)
class Stamina:
    """Whoever empties it is winded: slower, and unable to sprint until it has partly filled."""

    pace: Positive  # of a sprint, as a multiple of the top speed
    winded_pace: Positive
    lasts: Positive  # s of sprinting
    fills_in: Positive  # s
    recovers_at: Fraction
    left: float = field(default=1.0, init=False)
    has_breath: bool = field(default=False, init=False)  # as the actor's facts have it
    sprinting: bool = field(default=False, init=False)
    shown: float = field(default=-1.0, init=False)  # on the bar


def spend_stamina(batch: MatchBatch) -> System:
    """For the tick before, so that deciders see what is left."""
    runners, stamina = batch.world.select(Stamina, Actor, Name), batch.world.columns(Stamina)

    def spend() -> None:
        rows = runners.rows
        rate = np.where(
            stamina.sprinting[rows], -1 / stamina.lasts[rows], 1 / stamina.fills_in[rows]
        )
        stamina.left[rows] = left = (stamina.left[rows] + rate * TICK).clip(0.0, 1.0)
        had = stamina.has_breath[rows]
        has = np.where(had, left > 0, left >= stamina.recovers_at[rows])
        for place in (has != had).nonzero()[0].tolist():
            own, actor, name = runners.items[place]
            own.has_breath = not own.has_breath
            if own.has_breath:
                actor.facts.add(BREATH)
            else:
                actor.facts.discard(BREATH)
                batch.match_of(own).events.append(Event("winded", name.text))

    return spend


def pace_runners(batch: MatchBatch) -> System:
    """A sprint lasts a tick and starts again while its button is held, so it can be steered."""
    world = batch.world
    runners = world.select(Stamina, Name, MotorStatus, Motor, Actor)
    stamina, status = world.columns(Stamina), world.columns(MotorStatus)
    actor, motor, code = world.columns(Actor), world.columns(Motor), WORDS.code(SPRINT)

    def pace() -> None:
        rows = runners.rows
        sprinting = status.motion[rows] == code
        if len(own := runners.where(sprinting)):
            vx, vy = limited(actor.wish_vx[own], actor.wish_vy[own], motor.max_speed[own])
            paces = stamina.pace.take(own)
            status.root_vx[own], status.root_vy[own] = vx * paces, vy * paces
            sprinting &= (status.root_vx[rows] != 0) | (status.root_vy[rows] != 0)
            for place in (sprinting & ~stamina.sprinting[rows]).nonzero()[0].tolist():
                its, name, *_ = runners.items[place]
                batch.match_of(its).events.append(Event(SPRINT, name.text))
        stamina.sprinting[rows] = sprinting
        setting_off = status.yields[rows] & (status.elapsed[rows] == 1)
        if len(own := runners.where(setting_off & ~stamina.has_breath[rows])):
            status.root_vx[own] *= stamina.winded_pace.take(own)
            status.root_vy[own] *= stamina.winded_pace.take(own)

    return pace


def show_stamina(batch: MatchBatch) -> System | None:
    if not batch.alone and all(match.journal is None for match in batch.matches):
        return None
    runners, stamina = batch.world.select(Stamina, Bar), batch.world.columns(Stamina)

    def show() -> None:
        shares = np.rint(stamina.left[runners.rows] * _STEPS) / _STEPS
        states = np.where(stamina.has_breath[runners.rows], shares, -2 - shares)
        for place in (states != stamina.shown[runners.rows]).nonzero()[0].tolist():
            own, bar = runners.items[place]
            own.shown, bar.value = states.item(place), shares.item(place) * bar.full
            bar.colour = _FRESH if own.has_breath else _WINDED

    return show
