"""Predicates that are sensed from the world. Any other is remembered from add and delete lists."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from touchline.components.building import Door
from touchline.systems.directing.layout import ELBOW_ROOM

if TYPE_CHECKING:
    from touchline.systems.directing.directed_match import DirectedMatch

_NEAR = {"spot": 0.3, "portable": 0.9, "way": 1.25, "object": 1.45}  # m from the centre
_NEAR_A_SIDE = 0.7  # m, for things too large to get that near the centre of
_LARGE = 0.8  # m from the centre to the nearest side
_FACING = 0.1  # rad


def inside(directed: DirectedMatch, thing: str, room: str) -> bool:
    return thing != room and room in directed.layout.rooms_of(thing)


def outside(directed: DirectedMatch, thing: str, room: str) -> bool:
    return not inside(directed, thing, room)


def near(directed: DirectedMatch, one: str, other: str) -> bool:
    """Within reach, and with no wall between."""
    layout, kinds = directed.layout, directed.knowledge.things[other].kinds
    if "room" in kinds:
        return inside(directed, one, other)
    if one == other or not clear(directed, other):
        return False
    if set(layout.rooms_of(one)).isdisjoint(layout.rooms_of(other)):
        return False
    limit = next(metres for kind, metres in _NEAR.items() if kind in kinds)
    if abs(layout.ground(one) - layout.ground(other)) <= limit:
        return True
    if not _NEAR.keys().isdisjoint(kinds[:-1]) or "character" in kinds:
        return False
    member, extent = directed.tree.member(other), directed.tree.extent(other)
    local = (layout.position(one) - member.position) @ member.axes
    gap = local - np.clip(local, extent.low, extent.high)
    return min((extent.high - extent.low)[:2]) > 2 * _LARGE and math.hypot(*gap[:2]) <= _NEAR_A_SIDE


def facing(directed: DirectedMatch, one: str, other: str) -> bool:
    way = directed.layout.ground(other) - directed.layout.ground(one)
    return abs(cmath.phase(way * cmath.rect(1, -directed.tree.member(one).at.heading))) <= _FACING


def clear(directed: DirectedMatch, place: str) -> bool:
    """A spot is clear if it is on the ground and out of the walls. Objects always are."""
    spot = directed.knowledge.things[place].spot
    if spot is None:
        return True
    level = spot.direction not in ("top", "bottom")
    return level and directed.layout.clearance(directed.layout.ground(place)) >= ELBOW_ROOM - 0.08


def joins(directed: DirectedMatch, way: str, room: str, other: str) -> bool:
    return way in directed.layout.ways and {room, other} == set(directed.layout.rooms_of(way))


def is_open(directed: DirectedMatch, way: str) -> bool:
    door = directed.match.find(way, Door)
    return door.open and door.slid >= door.width if door else way in directed.layout.ways


def closed(directed: DirectedMatch, way: str) -> bool:
    door = directed.match.find(way, Door)
    return door is not None and not door.open and door.slid == 0


def unlocked(directed: DirectedMatch, way: str) -> bool:
    door = directed.match.find(way, Door)
    return door is not None and not door.locked


def part_of(directed: DirectedMatch, part: str, whole: str) -> bool:
    return part.startswith(f"{whole}.")


def holds(directed: DirectedMatch, holder: str, thing: str) -> bool:
    grip = directed.orders.grips.get(thing)
    return grip is not None and grip.holder == holder


def loose(directed: DirectedMatch, thing: str) -> bool:
    return thing not in directed.orders.grips


def empty_handed(directed: DirectedMatch, holder: str) -> bool:
    return all(grip.holder != holder for grip in directed.orders.grips.values())


def standing(directed: DirectedMatch, character: str) -> bool:
    return not directed.holds(("seated", character))


def contacts(directed: DirectedMatch, one: str, other: str) -> bool:
    things, entities = directed.knowledge.things, directed.match.entities
    bodies = all(name in entities and "room" not in things[name].kinds for name in (one, other))
    return bodies and directed.tree.touching(one, other)


PREDICATES: dict[str, Callable[..., bool]] = {
    "open": is_open,
    **{
        test.__name__: test
        for test in (inside, outside, near, facing, clear, joins, closed, unlocked, part_of)
    },
    **{test.__name__: test for test in (holds, loose, empty_handed, standing, contacts)},
}
