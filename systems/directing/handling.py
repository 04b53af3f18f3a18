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


def ticks_of(cue: BoundMotion, seconds: float) -> int:
    """The cue's duration, or else `seconds`, at its pace."""
    return max(1, to_ticks((seconds if cue.duration is None else cue.duration) / cue.pace))


def wait(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    yield from [None] * ticks_of(cue, 0.0)


def reach(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """One hand goes to a door's handle; both hands go to the sides of anything else."""
    who, target = cue.performer, stage.reference(cue)
    for _ in range(ticks_of(cue, 0.4)):
        for limb, point in _holds_on(stage, who, target).items():
            stage.order(orders.TouchThing(who, limb, point))
        yield


def grasp(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """Take hold of the reference, and bring it to the chest."""
    yield from _bring(stage, cue, _CARRIED_HEIGHT)


def release(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """Lower the reference to the ground, and let go."""
    thing = stage.reference(cue)
    yield from _bring(stage, cue, -float(stage.tree.extent(thing).low[2]))
    stage.order(orders.Release(thing))
    yield


def strike(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """The agent kicks the subject: straight on, or so that it comes to rest at the reference."""
    who, ball, layout = cue.performer, cue.roles["subj"], stage.layout
    body = stage.match.find(ball, RigidBody)
    if body is None or not body.rolling_drag:
        raise InputError(f"{ball} cannot roll; give it a RigidBody with a rolling_drag")
    place, speed = layout.ground(ball), (cue.speed or _KICK_SPEED) * cue.pace
    aim = place - layout.ground(who)
    if target := cue.roles.get("ref"):
        aim, thing = layout.ground(target) - place, stage.knowledge.things[target]
        if thing.spot is None or thing.spot.distance or thing.spot.anchor != ball:
            length = max(0.2, abs(aim) - 0.5 * ("character" in thing.kinds))
            speed = math.sqrt(2 * body.rolling_drag * length) * max(1.0, cue.pace)
    aim = cmath.rect(1, cmath.phase(aim))
    if layout.is_free(place - 0.45 * aim, who, 0.26):
        yield from walking.shuffle(stage, cue, place - 0.45 * aim)
    yield from walking.turn(stage, cue, lambda: cmath.phase(aim))
    toe, velocity = place - (body.radius + 0.05) * aim, min(speed, _HARDEST_KICK) * aim
    stage.order(orders.PlayClip(who, "kick"))
    try:
        for _ in range(to_ticks(_WIND_UP)):
            stage.order(orders.TouchThing(who, "right_foot", (toe.real, toe.imag, 0.1)))
            yield
        stage.order(orders.Release(ball, (velocity.real, velocity.imag)))
        stage.order(orders.Signal(who, "kick"))
        yield from [None] * to_ticks(_FOLLOW_THROUGH)
    finally:
        stage.order(orders.PlayClip(who, ""))


def settle(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """Wait until the subject has stopped moving."""
    at = stage.tree.member(cue.performer).at
    for _ in range(to_ticks(_LONGEST_SETTLE)):
        before = at.x, at.y
        yield
        if math.dist(before, (at.x, at.y)) < 1e-4:
            return


def pose(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """Play a clip for the duration. Its last pose is held until the clip `none`."""
    clip, known = cue.part.name, ["none", *stage.match.app.library.names("clip")]
    if clip not in known:
        raise InputError(f"a `pose` step names the unknown clip '{clip}'; {suggest(clip, known)}")
    stage.order(orders.PlayClip(cue.performer, "" if clip == "none" else clip))
    try:
        yield from wait(stage, cue)
    except GeneratorExit:  # it was cut short, so whatever the pose stood for has not happened
        stage.order(orders.PlayClip(cue.performer, ""))
        raise


def act(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """One motion of the body's own tree, aimed at the reference."""
    who, name = cue.performer, cue.part.name
    motor = stage.match.find(who, Motor)
    if motor is None or name not in motor.tree.motions:
        raise SetbackError(f"its body has no motion '{name}'")
    status, target = stage.match.get(who, MotorStatus), cue.roles.get("ref")
    point = stage.layout.ground(target) if target else None
    wish = Intent(act=Act(name, None if point is None else (point.real, point.imag)))
    for _ in range(to_ticks(_LONGEST_SETTLE)):
        stage.intend(who, wish)
        yield
        if status.elapsed == 1 and (status.motion == name or status.outcome == "refused"):
            break
    if status.motion != name:
        raise SetbackError(f"its body refuses to {name}")
    while not status.ready:
        yield


def hand_over(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    """Leave the actor to whoever has its seat, for the duration or else until it is stopped."""
    for _ in itertools.count() if cue.duration is None else range(ticks_of(cue, 0.0)):
        stage.intend(cue.performer, None)
        yield


def signal(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    stage.order(orders.Signal(cue.performer, cue.part.name))
    yield


def finish(stage: DirectedMatch, cue: BoundMotion) -> Iterator[None]:
    stage.order(orders.Finish(cue.performer, cue.part.name))
    yield


def _bring(stage: DirectedMatch, cue: BoundMotion, height: float) -> Iterator[None]:
    who, thing = cue.performer, stage.reference(cue)
    ahead = _CARRIED_AHEAD + float(stage.tree.extent(thing).high[:2].max())
    stage.order(orders.Carry(thing, who, (ahead, 0.0, height)))
    yield
    while (grip := stage.orders.grips.get(thing)) and not grip.steady:
        yield


def _holds_on(stage: DirectedMatch, who: str, target: str) -> dict[str, Point3]:
    layout = stage.layout
    if door := stage.match.find(target, Door):
        middle, normal, ahead, _ = layout.ways[target]
        along = min(door.slid - door.width / 2 + _HANDLE_INSET, door.width / 2 - _HANDLE_INSET)
        handle = middle + normal * complex(0.08 if ahead in layout.rooms_of(who) else -0.08, -along)
        # The handle is at the nearer jamb, so use the hand on that side.
        jamb = (layout.ground(who) - middle) / cmath.rect(1, stage.tree.member(who).at.heading)
        hand = "left_hand" if jamb.imag > 0 else "right_hand"
        return {hand: (handle.real, handle.imag, _HANDLE_HEIGHT)}
    x, y, z = layout.position(target).tolist()
    if target not in stage.match.entities:
        return {"right_hand": (x, y, z)}
    extent = stage.tree.extent(target)
    left = 1j * cmath.rect(float(extent.high[1]) + 0.05, stage.tree.member(who).at.heading)
    z += float(extent.centroid[2])
    return {
        "left_hand": (x + left.real, y + left.imag, z),
        "right_hand": (x - left.real, y - left.imag, z),
    }
