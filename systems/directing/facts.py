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


def inside(stage: DirectedMatch, thing: str, room: str) -> bool:
    return thing != room and room in stage.layout.rooms_of(thing)


def outside(stage: DirectedMatch, thing: str, room: str) -> bool:
    return not inside(stage, thing, room)


def near(stage: DirectedMatch, one: str, other: str) -> bool:
    """Within reach, and with no wall between."""
    layout, kinds = stage.layout, stage.knowledge.things[other].kinds
    if "room" in kinds:
        return inside(stage, one, other)
    if one == other or not clear(stage, other):
        return False
    if set(layout.rooms_of(one)).isdisjoint(layout.rooms_of(other)):
        return False
    limit = next(metres for kind, metres in _NEAR.items() if kind in kinds)
    if abs(layout.ground(one) - layout.ground(other)) <= limit:
        return True
    if not _NEAR.keys().isdisjoint(kinds[:-1]) or "character" in kinds:
        return False
    member, extent = stage.tree.member(other), stage.tree.extent(other)
    local = (layout.position(one) - member.position) @ member.axes
    gap = local - np.clip(local, extent.low, extent.high)
    return min((extent.high - extent.low)[:2]) > 2 * _LARGE and math.hypot(*gap[:2]) <= _NEAR_A_SIDE


def facing(stage: DirectedMatch, one: str, other: str) -> bool:
    way = stage.layout.ground(other) - stage.layout.ground(one)
    return abs(cmath.phase(way * cmath.rect(1, -stage.tree.member(one).at.heading))) <= _FACING


def clear(stage: DirectedMatch, place: str) -> bool:
    """A spot is clear if it is on the ground and out of the walls. Objects always are."""
    spot = stage.knowledge.things[place].spot
    if spot is None:
        return True
    level = spot.direction not in ("top", "bottom")
    return level and stage.layout.clearance(stage.layout.ground(place)) >= ELBOW_ROOM - 0.08


def joins(stage: DirectedMatch, way: str, room: str, other: str) -> bool:
    return way in stage.layout.ways and {room, other} == set(stage.layout.rooms_of(way))


def is_open(stage: DirectedMatch, way: str) -> bool:
    door = stage.match.find(way, Door)
    return door.open and door.slid >= door.width if door else way in stage.layout.ways


def closed(stage: DirectedMatch, way: str) -> bool:
    door = stage.match.find(way, Door)
    return door is not None and not door.open and door.slid == 0


def unlocked(stage: DirectedMatch, way: str) -> bool:
    door = stage.match.find(way, Door)
    return door is not None and not door.locked


def part_of(stage: DirectedMatch, part: str, whole: str) -> bool:
    return part.startswith(f"{whole}.")


def holds(stage: DirectedMatch, holder: str, thing: str) -> bool:
    grip = stage.orders.grips.get(thing)
    return grip is not None and grip.holder == holder


def loose(stage: DirectedMatch, thing: str) -> bool:
    return thing not in stage.orders.grips


def empty_handed(stage: DirectedMatch, holder: str) -> bool:
    return all(grip.holder != holder for grip in stage.orders.grips.values())


def standing(stage: DirectedMatch, character: str) -> bool:
    return not stage.holds(("seated", character))


def contacts(stage: DirectedMatch, one: str, other: str) -> bool:
    things, entities = stage.knowledge.things, stage.match.entities
    bodies = all(name in entities and "room" not in things[name].kinds for name in (one, other))
    return bodies and stage.tree.touching(one, other)


PREDICATES: dict[str, Callable[..., bool]] = {
    "open": is_open,
    **{
        test.__name__: test
        for test in (inside, outside, near, facing, clear, joins, closed, unlocked, part_of)
    },
    **{test.__name__: test for test in (holds, loose, empty_handed, standing, contacts)},
}
