"""Primitives of the hands and feet, and the body's own motions."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from touchline.components.building import Door
from touchline.components.intent import Act, Intent
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import RigidBody
from touchline.components.values import Point3
from touchline.engine.errors import InputError, suggest
from touchline.engine.planning.knowledge import BoundMotion
from touchline.engine.planning.planner_world import SetbackError
from touchline.engine.schedule import to_ticks
from touchline.systems.directing import orders, walking

if TYPE_CHECKING:
    from touchline.systems.directing.directed_match import DirectedMatch

_CARRIED_AHEAD, _CARRIED_HEIGHT = 0.2, 1.05  # m, to the near side of the thing and to its origin
_HANDLE_HEIGHT, _HANDLE_INSET = 1.0, 0.15  # m
_KICK_SPEED, _HARDEST_KICK = 4.0, 25.0  # m/s
_WIND_UP, _FOLLOW_THROUGH = 0.1, 0.3  # s
_LONGEST_SETTLE = 10.0  # s


def ticks_of(action: BoundMotion, seconds: float) -> int:
    """The action's duration, or else `seconds`, at its pace."""
    return max(1, to_ticks((seconds if action.duration is None else action.duration) / action.pace))


def wait(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    yield from [None] * ticks_of(action, 0.0)


def reach(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """One hand goes to a door's handle; both hands go to the sides of anything else."""
    who, target = action.performer, directed.reference(action)
    for _ in range(ticks_of(action, 0.4)):
        for limb, point in _holds_on(directed, who, target).items():
            directed.order(orders.TouchThing(who, limb, point))
        yield


def grasp(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Take hold of the reference, and bring it to the chest."""
    yield from _bring(directed, action, _CARRIED_HEIGHT)


def release(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Lower the reference to the ground, and let go."""
    thing = directed.reference(action)
    yield from _bring(directed, action, -float(directed.tree.extent(thing).low[2]))
    directed.order(orders.Release(thing))
    yield


def strike(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """The agent kicks the subject: straight on, or so that it comes to rest at the reference."""
    who, ball, layout = action.performer, action.roles["subj"], directed.layout
    body = directed.match.find(ball, RigidBody)
    if body is None or not body.rolling_drag:
        raise InputError(f"{ball} cannot roll; give it a RigidBody with a rolling_drag")
    place, speed = layout.ground(ball), (action.speed or _KICK_SPEED) * action.pace
    aim = place - layout.ground(who)
    if target := action.roles.get("ref"):
        aim, thing = layout.ground(target) - place, directed.knowledge.things[target]
        if thing.spot is None or thing.spot.distance or thing.spot.anchor != ball:
            length = max(0.2, abs(aim) - 0.5 * ("character" in thing.kinds))
            speed = math.sqrt(2 * body.rolling_drag * length) * max(1.0, action.pace)
    aim = cmath.rect(1, cmath.phase(aim))
    if layout.is_free(place - 0.45 * aim, who, 0.26):
        yield from walking.shuffle(directed, action, place - 0.45 * aim)
    yield from walking.turn(directed, action, lambda: cmath.phase(aim))
    toe, velocity = place - (body.radius + 0.05) * aim, min(speed, _HARDEST_KICK) * aim
    directed.order(orders.PlayClip(who, "kick"))
    try:
        for _ in range(to_ticks(_WIND_UP)):
            directed.order(orders.TouchThing(who, "right_foot", (toe.real, toe.imag, 0.1)))
            yield
        directed.order(orders.Release(ball, (velocity.real, velocity.imag)))
        directed.order(orders.Signal(who, "kick"))
        yield from [None] * to_ticks(_FOLLOW_THROUGH)
    finally:
        directed.order(orders.PlayClip(who, ""))


def settle(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Wait until the subject has stopped moving."""
    at = directed.tree.member(action.performer).at
    for _ in range(to_ticks(_LONGEST_SETTLE)):
        before = at.x, at.y
        yield
        if math.dist(before, (at.x, at.y)) < 1e-4:
            return


def pose(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Play a clip for the duration. Its last pose is held until the clip `none`."""
    clip, known = action.part.name, ["none", *directed.match.app.library.names("clip")]
    if clip not in known:
        raise InputError(f"a `pose` step names the unknown clip '{clip}'; {suggest(clip, known)}")
    directed.order(orders.PlayClip(action.performer, "" if clip == "none" else clip))
    try:
        yield from wait(directed, action)
    except GeneratorExit:  # it was cut short, so whatever the pose stood for has not happened
        directed.order(orders.PlayClip(action.performer, ""))
        raise


def act(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """One motion of the body's own tree, aimed at the reference."""
    who, name = action.performer, action.part.name
    motor = directed.match.find(who, Motor)
    if motor is None or name not in motor.tree.motions:
        raise SetbackError(f"its body has no motion '{name}'")
    status, target = directed.match.get(who, MotorStatus), action.roles.get("ref")
    point = directed.layout.ground(target) if target else None
    wish = Intent(act=Act(name, None if point is None else (point.real, point.imag)))
    for _ in range(to_ticks(_LONGEST_SETTLE)):
        directed.intend(who, wish)
        yield
        if status.elapsed == 1 and (status.motion == name or status.outcome == "refused"):
            break
    if status.motion != name:
        raise SetbackError(f"its body refuses to {name}")
    while not status.ready:
        yield


def hand_over(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Leave the actor to whoever has its seat, for the duration or else until it is stopped."""
    for _ in itertools.count() if action.duration is None else range(ticks_of(action, 0.0)):
        directed.intend(action.performer, None)
        yield


def signal(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    directed.order(orders.Signal(action.performer, action.part.name))
    yield


def finish(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    directed.order(orders.Finish(action.performer, action.part.name))
    yield


def _bring(directed: DirectedMatch, action: BoundMotion, height: float) -> Iterator[None]:
    who, thing = action.performer, directed.reference(action)
    ahead = _CARRIED_AHEAD + float(directed.tree.extent(thing).high[:2].max())
    directed.order(orders.Carry(thing, who, (ahead, 0.0, height)))
    yield
    while (grip := directed.orders.grips.get(thing)) and not grip.steady:
        yield


def _holds_on(directed: DirectedMatch, who: str, target: str) -> dict[str, Point3]:
    layout = directed.layout
    if door := directed.match.find(target, Door):
        middle, normal, ahead, _ = layout.ways[target]
        along = min(door.slid - door.width / 2 + _HANDLE_INSET, door.width / 2 - _HANDLE_INSET)
        handle = middle + normal * complex(0.08 if ahead in layout.rooms_of(who) else -0.08, -along)
        # The handle is at the nearer jamb, so use the hand on that side.
        jamb = (layout.ground(who) - middle) / cmath.rect(1, directed.tree.member(who).at.heading)
        hand = "left_hand" if jamb.imag > 0 else "right_hand"
        return {hand: (handle.real, handle.imag, _HANDLE_HEIGHT)}
    x, y, z = layout.position(target).tolist()
    if target not in directed.match.entities:
        return {"right_hand": (x, y, z)}
    extent = directed.tree.extent(target)
    left = 1j * cmath.rect(float(extent.high[1]) + 0.05, directed.tree.member(who).at.heading)
    z += float(extent.centroid[2])
    return {
        "left_hand": (x + left.real, y + left.imag, z),
        "right_hand": (x - left.real, y - left.imag, z),
    }
