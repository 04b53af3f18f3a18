"""Carries out orders. It knows nothing of plans, so a replay needs only the orders in its log."""

import math
from dataclasses import dataclass, field

import numpy as np

from touchline.components.resources import Notes
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.scenes.shapes import Array, rotation
from touchline.engine.schedule import TICK, System
from touchline.systems.directing import orders
from touchline.systems.directing.orders import ORDERED_POSES, ORDERS, Order, Poses
from touchline.systems.directing.part_tree import PartTree, tree_of

_HAND_SPEED = 2.0  # m/s, at which a thing comes to where it is to be carried


@dataclass(slots=True)
class Grip:
    holder: str
    offset: Array  # where the thing is, in the holder's axes
    wanted: Array

    @property
    def steady(self) -> bool:
        return bool((self.offset == self.wanted).all())


@dataclass(slots=True)
class Orders:
    """A resource: the orders for this tick, and those that stay in force."""

    pending: list[Order] = field(default_factory=list)
    grips: dict[str, Grip] = field(default_factory=dict)  # by what is held
    clips: dict[str, str] = field(default_factory=dict)

    def forget(self, name: str) -> None:
        self.clips.pop(name, None)
        self.grips = {n: grip for n, grip in self.grips.items() if name not in (n, grip.holder)}


def carry_out_orders(match: Match) -> System:
    world, tree = match.world, tree_of(match)
    state, notes = world.resource(Orders), world.resource(Notes)
    world.watch(world.query(Name), removed=lambda row: state.forget(row[0].text))

    def carry_out() -> None:
        given, state.pending = state.pending, []
        if notes.recorded is not None:
            given = orders.read_note(notes.recorded, ORDERS, list[Order], [])
        for order in given:
            for name in (order.name, order.holder if isinstance(order, orders.Carry) else ""):
                if name and name not in match.entities:
                    raise InputError(f"an order names '{name}', which is not in the scene")
            _obey(match, tree, state, order)
        for name, grip in state.grips.items():
            _carry(tree.member(name).at, tree.member(grip.holder).at, grip)
        holding = {grip.holder: name for name, grip in state.grips.items()}
        touches = [order for order in given if isinstance(order, orders.TouchThing)]
        poses = Poses(state.clips.copy(), holding, touches)
        for topic, note, empty in ((ORDERS, given, []), (ORDERED_POSES, poses, Poses())):
            if note == empty:
                match.notes.pop(topic, None)
            else:
                match.notes[topic] = note

    return carry_out


def _obey(match: Match, tree: PartTree, state: Orders, order: Order) -> None:
    name = order.name
    match order:
        case orders.Move(by=by):
            tree.member(name).move(by)
        case orders.Turn(by=by):
            tree.member(name).turn(by)
        case orders.Scale(to=scale):
            tree.member(name).scale = scale
        case orders.Carry(holder=holder, offset=offset):
            at = tree.member(holder).at
            now = (tree.member(name).position - (at.x, at.y, 0)) @ rotation(0, 0, at.heading)
            state.grips[name] = Grip(holder, now, np.array(offset))
        case orders.Release(velocity=velocity):
            state.grips.pop(name, None)
            at = tree.member(name).at
            at.vx, at.vy = velocity
        case orders.PlayClip(clip=clip):
            state.clips = {n: c for n, c in {**state.clips, name: clip}.items() if c}
        case orders.Signal(event=event):
            match.events.append(Event(event, name))
        case orders.Finish(outcome=outcome):
            match.finish(outcome)


def _carry(at: Spatial, holder: Spatial, grip: Grip) -> None:
    gap = math.dist(grip.wanted, grip.offset)
    if gap <= _HAND_SPEED * TICK:
        grip.offset = grip.wanted
    else:
        grip.offset = grip.offset + (grip.wanted - grip.offset) * (_HAND_SPEED * TICK / gap)
    x, y, at.z = (rotation(0, 0, holder.heading) @ grip.offset).tolist()
    at.x, at.y, at.vx, at.vy = holder.x + x, holder.y + y, holder.vx, holder.vy
