"""Carries out orders. It knows nothing of plans, so a replay needs only the orders in its log."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.components.resources import Notes
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.scenes.shapes import Array, rotation
from touchline.engine.schedule import TICK
from touchline.systems.directing import orders
from touchline.systems.directing.orders import ORDERS, STAGECRAFT, Order, Poses
from touchline.systems.directing.part_tree import rig_of

_HAND_SPEED = 2.0  # m/s, at which a thing comes to where it is to be carried


@dataclass(slots=True)
class Grip:
    holder: str
    offset: Array  # where the thing is, in the holder's axes
    wanted: Array

    @property
    def steady(self) -> bool:
        return bool((self.offset == self.wanted).all())


class OrderRunner:
    def __init__(self, match: Match) -> None:
        self._match = match
        self.rig = rig_of(match)
        self.rig.update()
        self.pending: list[Order] = []
        self.grips: dict[str, Grip] = {}  # by what is held
        self._clips: dict[str, str] = {}
        self._touches: list[orders.TouchThing] = []

    def __call__(self) -> None:
        match, given = self._match, self.pending
        if (recorded := match.world.resource(Notes).recorded) is not None:
            given = orders.read_note(recorded, ORDERS, list[Order], [])
        self.pending, self._touches = [], []
        for order in given:
            if order.name and order.name not in match.entities:
                raise InputError(f"an order names '{order.name}', which is not in the scene")
            self._obey(order)
        for name, grip in self.grips.items():
            self._carry(self.rig.member(name).at, grip)
        if not self.rig.roots:  # with solids, the rig has a system of its own
            self.rig.place_parts()
        holding = {grip.holder: name for name, grip in self.grips.items()}
        poses = Poses(self._clips.copy(), holding, self._touches)
        for topic, note, empty in ((ORDERS, given, []), (STAGECRAFT, poses, Poses())):
            if note == empty:
                match.notes.pop(topic, None)
            else:
                match.notes[topic] = note

    def _obey(self, order: Order) -> None:
        name = order.name
        match order:
            case orders.Move(by=by):
                self.rig.member(name).move(by)
            case orders.Turn(by=by):
                self.rig.member(name).turn(by)
            case orders.Scale(to=scale):
                self.rig.member(name).scale = scale
            case orders.Carry(holder=holder, offset=offset):
                at = self.rig.member(holder).at
                now = (self.rig.member(name).position - (at.x, at.y, 0)) @ rotation(
                    0, 0, at.heading
                )
                self.grips[name] = Grip(holder, now, np.array(offset))
            case orders.Release(velocity=velocity):
                self.grips.pop(name, None)
                at = self.rig.member(name).at
                at.vx, at.vy = velocity
            case orders.PlayClip(clip=clip):
                self._clips = {n: c for n, c in {**self._clips, name: clip}.items() if c}
            case orders.TouchThing():
                self._touches.append(order)
            case orders.Signal(event=event):
                self._match.events.append(Event(event, name))
            case orders.Finish(outcome=outcome):
                self._match.finish(outcome)

    def _carry(self, at: Spatial, grip: Grip) -> None:
        gap = math.dist(grip.wanted, grip.offset)
        if gap <= _HAND_SPEED * TICK:
            grip.offset = grip.wanted
        else:
            grip.offset = grip.offset + (grip.wanted - grip.offset) * (_HAND_SPEED * TICK / gap)
        holder = self.rig.member(grip.holder).at
        x, y, at.z = (rotation(0, 0, holder.heading) @ grip.offset).tolist()
        at.x, at.y, at.vx, at.vy = holder.x + x, holder.y + y, holder.vx, holder.vy


def order_runner_of(match: Match) -> OrderRunner:
    """The first call must come while the match's systems are being built."""
    if not (found := match.world.query(OrderRunner)):
        match.world.spawn(OrderRunner(match))
        match.world.flush()
    return found[0][0]
