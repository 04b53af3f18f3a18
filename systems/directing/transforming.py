"""The paper's three primitives: translate, rotate and scale."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from touchline.components.spatial import Tracked
from touchline.components.values import Point3
from touchline.engine.errors import InputError
from touchline.engine.planning.knowledge import BoundMotion
from touchline.engine.scenes.shapes import AXES, Array
from touchline.engine.schedule import TICK
from touchline.systems.directing import orders
from touchline.systems.directing.handling import ticks_of
from touchline.systems.directing.part_tree import TreePart

if TYPE_CHECKING:
    from touchline.systems.directing.directed_match import DirectedMatch


def translate(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """`by` a vector or along a `direction` of its own; `to` a point; or toward the reference."""
    member, part = _movable(directed, action), action.part
    if part.direction or (action.speed and action.duration and not (part.by or part.to)):
        # A speed for a time: it follows its own nose, or its target, as either turns.
        for _ in range(ticks_of(action, 1.0)):
            if part.direction:
                way = member.axes @ AXES[part.direction]
            else:
                way = directed.layout.position(directed.reference(action)) - member.position
                way /= max(math.hypot(*way), (action.speed or 1.0) * action.pace * TICK)
            directed.order(
                orders.Move(member.name, _plain(way * (action.speed or 1.0) * action.pace * TICK))
            )
            yield
        return
    if part.by:
        way = member.axes @ part.by
    else:
        way = (part.to or directed.layout.position(directed.reference(action))) - member.position
    ticks = ticks_of(action, math.hypot(*way) / (action.speed or 1.0))
    for _ in range(ticks):
        directed.order(orders.Move(member.name, _plain(way / ticks)))
        yield


def rotate(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """`by` or `to` three angles; or until its front, or its top, points at the reference."""
    member, part = _movable(directed, action), action.part
    now = np.array([*member.angles[:2], member.angles[2] if member.parent else member.at.heading])
    if part.by:
        change = np.array(part.by)
    elif part.to:
        change = part.to - now
    else:
        change = (
            _aim(member, directed.layout.position(directed.reference(action)), part.direction) - now
        )
        change[2] = math.remainder(change[2], math.tau)
    ticks = ticks_of(action, float(np.abs(change).max()) / (part.speed or 2.0))
    for _ in range(ticks):
        directed.order(orders.Turn(member.name, _plain(change / ticks)))
        yield


def scale(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    member, part = _movable(directed, action), action.part
    start = np.array(member.scale)
    end = np.array(part.to) if part.to else start * np.array(part.by)
    ticks = ticks_of(action, float(np.abs(end - start).max()) / (part.speed or 1.0))
    for size in np.linspace(start, end, ticks + 1)[1:]:
        directed.order(orders.Scale(member.name, _plain(size)))
        yield


def _aim(member: TreePart, target: Array, direction: str | None) -> Array:
    way = target - member.position
    x, y, z = way @ member.parent.axes if member.parent else way
    yaw = math.atan2(y, x) - member.bearing if x or y else member.at.heading
    pitch = math.atan2(math.hypot(x, y), z) if direction == "top" else member.angles[1]
    return np.array([member.angles[0], pitch, yaw])


def _movable(directed: DirectedMatch, action: BoundMotion) -> TreePart:
    if directed.match.find(action.performer, Tracked) is None:
        raise InputError(
            f"a `{action.motion}` step moves '{action.performer}', which is missing or is scenery; "
            'name an object that is_a "solid" or "mobile"'
        )
    return directed.tree.member(action.performer)


def _plain(vector: Array) -> Point3:
    x, y, z = vector.tolist()
    return x, y, z
