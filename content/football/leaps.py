"""The defender's lunge and the keeper's dive: a moment of long reach, then a while on the grass."""

import math
from dataclasses import dataclass, field

import numpy as np

from touchline.components.columnar import coded, columnar
from touchline.components.intent import Actor
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.components.values import NonNegative, Positive
from touchline.content.football.components import Guard
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK_RATE, System, to_ticks

FOOTING = "footing"  # the fact that a leap needs
_UNSTEADY = to_ticks(0.2)  # after getting up, so that presses made on the ground are not played


@columnar
@dataclass(slots=True)
class Leap:
    """With a target it goes straight across the pitch, to that side. Without, it is at the ball."""

    motion: str = field(metadata=coded())
    speed: Positive  # m/s
    flight: Positive  # s; the rest of the motion is spent on the ground
    reach: Positive  # m, in flight
    grounded_reach: NonNegative
    lead: NonNegative = 0.0  # s by which it aims ahead of the ball
    usual_reach: float = field(default=0.0, init=False)
    vx: float = field(default=0.0, init=False)
    vy: float = field(default=0.0, init=False)
    heading: float = field(default=0.0, init=False)
    unsteady: int = field(default=1, init=False)  # ticks until it may leap


def carry_out_leaps(batch: MatchBatch) -> System:
    world, subjects = batch.world, batch.scene.subjects
    leapers = world.select(Leap, Guard, Actor, MotorStatus, Spatial, Percept)
    leap, guard = world.columns(Leap), world.columns(Guard)
    status, at = world.columns(MotorStatus), world.columns(Spatial)

    def carry_out() -> None:
        rows = leapers.rows
        leaping = status.motion[rows] == leap.motion[rows]
        if not np.count_nonzero(leaping | (leap.unsteady[rows] > 0)):
            return
        for place in (leaping & (status.elapsed[rows] == 1)).nonzero()[0].tolist():
            take_off(*leapers.items[place])
        own = leapers.where(leaping)
        flying = status.elapsed.take(own) <= leap.flight.take(own) * TICK_RATE
        status.root_vx[own] = np.where(flying, leap.vx.take(own), 0.0)
        status.root_vy[own] = np.where(flying, leap.vy.take(own), 0.0)
        guard.reach[own] = np.where(flying, leap.reach.take(own), leap.grounded_reach.take(own))
        at.heading[own] = leap.heading.take(own)
        for place in (~leaping & (leap.unsteady[rows] > 0)).nonzero()[0].tolist():
            _get_up(*leapers.items[place][:3])

    def take_off(
        own: Leap, hands: Guard, actor: Actor, doing: MotorStatus, body: Spatial, percept: Percept
    ) -> None:
        seen = dict(zip(subjects, percept.subjects, strict=False))
        ball = batch.match_of(own).find(seen.get("ball", ""), Spatial)
        way = own.heading = body.heading
        if doing.act and doing.act.target:
            way = math.copysign(math.pi / 2, doing.act.target[1] - percept.origin[1])
            own.heading = math.pi  # square to the goal line
        elif ball:
            x, y = ball.x + own.lead * ball.vx, ball.y + own.lead * ball.vy
            way = own.heading = math.atan2(y - body.y, x - body.x)
        body.vx = own.vx = own.speed * math.cos(way)
        body.vy = own.vy = own.speed * math.sin(way)
        own.usual_reach, own.unsteady = own.usual_reach or hands.reach, _UNSTEADY
        actor.facts.discard(FOOTING)

    return carry_out


def _get_up(leap: Leap, guard: Guard, actor: Actor) -> None:
    if leap.usual_reach:
        guard.reach, leap.usual_reach = leap.usual_reach, 0.0
    leap.unsteady -= 1
    if not leap.unsteady:
        actor.facts.add(FOOTING)
