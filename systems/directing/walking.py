"""Primitives that get a character somewhere. The navigator finds the path, and its DLAs steer."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from touchline.components.building import Door
from touchline.components.intent import Intent, Steer
from touchline.engine.planning.knowledge import BoundMotion
from touchline.engine.planning.planner_world import SetbackError
from touchline.engine.schedule import TICK, to_ticks
from touchline.systems.navigation.walker import Walker

if TYPE_CHECKING:
    from touchline.systems.directing.directed_match import DirectedMatch

WALK = 1.3  # m/s, for a character with no `Wayfinder`
_STAND_OFF = {"portable": 0.55, "character": 1.05, "object": 0.6}  # m from the centre
_BEFORE_A_WAY, _PAST_A_WAY = 0.75, 0.7  # m
_DEEPEST = 7.0  # m that "go to the pitch" leads on toward its middle
_MOVED = 0.4  # m that a target may move before the route is made again
_PATIENCE, _SLOWEST = 8.0, 0.3  # s, and share of its speed; a slower journey is given up
_CORNER = 0.35  # m from a point on the way at which it makes for the next
_SHUFFLE = 0.9  # m/s
_TURN = 5.0  # rad/s
_SEAT_DEPTH = 0.28  # m from the edge of a seat to where its sitter's feet are


def travel(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """To beside an object, on to a spot, or well into a room."""
    who, target, layout = action.performer, directed.reference(action), directed.layout
    kinds, near = directed.knowledge.things[target].kinds, ("near", who, target)
    if "spot" in kinds:
        goal = layout.ground(target)
        yield from _navigate(directed, action, lambda: goal, lambda: directed.holds(near))
        yield from shuffle(directed, action, goal)
    elif "room" in kinds:
        way = layout.ground(target) - layout.ground(who)
        middle = layout.ground(who) + way * min(1.0, _DEEPEST / (abs(way) or 1))
        goal = _free(directed, who, middle, 0.0, (target,))
        yield from _navigate(
            directed, action, lambda: goal, lambda: abs(layout.ground(who) - goal) < 0.3
        )
    elif "way" in kinds:
        middle, outward, _ = layout.approach(target, who)
        goal = _free(directed, who, middle + _BEFORE_A_WAY * outward, 0.0, layout.rooms_of(who))
        yield from _navigate(directed, action, lambda: goal, lambda: directed.holds(near))
    else:
        yield from _go_beside(directed, action, target, kinds)


def cross(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """Through a door or an opening, and clear of it."""
    who, way, layout = action.performer, directed.reference(action), directed.layout
    if way not in layout.ways:
        raise SetbackError(f"{directed.knowledge.label(way)} is no way through")
    middle, outward, room = layout.approach(way, who)
    goal = _free(directed, who, middle - outward * (_PAST_A_WAY + 0.6), 0.0, (room,))
    if action.duration and not action.speed:
        action = replace(action, speed=(abs(goal - layout.ground(who)) - 0.6) / action.duration)

    def through() -> bool:
        return ((middle - layout.ground(who)) / outward).real >= _PAST_A_WAY

    yield from _navigate(directed, action, lambda: goal, through)


def face(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    who, target, ground = action.performer, directed.reference(action), directed.layout.ground
    yield from turn(directed, action, lambda: cmath.phase(ground(target) - ground(who)))


def line_up(directed: DirectedMatch, action: BoundMotion) -> Iterator[None]:
    """The last step: to arm's length from a thing or a handle, or with one's back to a seat."""
    who, target, layout = action.performer, directed.reference(action), directed.layout
    kinds, here = directed.knowledge.things[target].kinds, layout.ground(who)
    if door := directed.match.find(target, Door):
        middle, normal, ahead, _ = layout.ways[target]
        outward = normal if ahead in layout.rooms_of(who) else -normal
        goal = middle + 0.5 * outward - 1j * normal * door.width * (0.25 if door.open else -0.25)
        heading = cmath.phase(-outward)
    elif "seat" in kinds:
        goal, heading = _seat(directed, who, target)
    else:
        way = layout.ground(target) - here
        spare = abs(way) - (0.85 if "character" in kinds else 0.45)
        goal, heading = here + cmath.rect(max(0.0, spare), cmath.phase(way)), cmath.phase(way)
    yield from shuffle(directed, action, goal)
    yield from turn(directed, action, lambda: heading)


def shuffle(directed: DirectedMatch, action: BoundMotion, goal: complex) -> Iterator[None]:
    """A few steps straight to a place, for as long as that could take."""
    who, speed = action.performer, _SHUFFLE * min(1.0, action.pace)
    at = directed.tree.member(who).at
    for _ in range(to_ticks(1 + abs(goal - complex(at.x, at.y)) / speed)):
        way = goal - complex(at.x, at.y)
        if abs(way) < 0.05:
            return
        velocity = way * min(4.0, speed / abs(way))
        keep = at.heading if abs(way) < 0.3 else None
        directed.intend(who, Intent(Steer((velocity.real, velocity.imag)), keep))
        yield


def turn(
    directed: DirectedMatch, action: BoundMotion, wanted: Callable[[], float]
) -> Iterator[None]:
    at, step = directed.tree.member(action.performer).at, _TURN * action.pace * TICK
    for _ in range(to_ticks(1) + int(math.tau / step)):
        gap = math.remainder(wanted() - at.heading, math.tau)
        if abs(gap) < 0.01:
            return
        directed.intend(action.performer, Intent(face=at.heading + max(-step, min(step, gap))))
        yield


def _go_beside(
    directed: DirectedMatch, action: BoundMotion, target: str, kinds: tuple[str, ...]
) -> Iterator[None]:
    who, layout = action.performer, directed.layout
    radius = next(metres for kind, metres in _STAND_OFF.items() if kind in kinds)
    seen, goal = complex(math.inf), 0j

    def place() -> complex:
        nonlocal seen, goal
        if abs(layout.ground(target) - seen) > _MOVED:
            seen = layout.ground(target)
            goal = _free(directed, who, seen, radius, layout.rooms_of(target))
        return goal

    def there() -> bool:
        close = abs(layout.ground(who) - layout.ground(target)) <= abs(goal - seen) + 0.2
        return close and directed.holds(("near", who, target))

    yield from _navigate(directed, action, place, there)
    if not directed.holds(("near", who, target)):
        yield from shuffle(directed, action, goal)


def _navigate(
    directed: DirectedMatch,
    action: BoundMotion,
    goal: Callable[[], complex],
    there: Callable[[], bool],
) -> Iterator[None]:
    who, layout = action.performer, directed.layout
    walker = directed.match.find(who, Walker)
    speed = (action.speed or (walker.wayfinder.speed if walker else WALK)) * action.pace
    patience = _PATIENCE + abs(goal() - layout.ground(who)) / (_SLOWEST * speed)
    route: list[complex] = []
    sent = None
    try:
        for _ in range(to_ticks(patience)):
            if route[-1:] != [point := goal()]:
                route = [*layout.round_people(who, point), point]
            if there():
                return
            way = route[0] - layout.ground(who)
            if len(route) > 1 and (abs(way) < _CORNER or (walker and walker.status == "arrived")):
                del route[0]
            if walker is None:
                velocity = way * min(3.0, speed / (abs(way) or 1))
                directed.intend(who, Intent(Steer((velocity.real, velocity.imag))))
            else:
                if sent != (sent := route[0]):
                    walker.go_to(
                        (sent.real, sent.imag), within=0.15, speed=speed, opens_doors=False
                    )
                # Until its next look the walker has no opinion; keep going, so legs join smoothly.
                directed.intend(who, walker.decide() or directed.last_intent(who))
                if walker.status == "failed":
                    raise SetbackError(walker.reason)
                if walker.status == "arrived" and len(route) == 1:
                    return
            yield
        raise SetbackError("the way is taking too long")
    finally:
        if walker:
            walker.stop()


def _free(
    directed: DirectedMatch, who: str, centre: complex, radius: float, rooms: tuple[str, ...]
) -> complex:
    if (point := directed.layout.free_near(centre, radius, who, rooms)) is None:
        raise SetbackError("there is no room to stand there")
    return point


def _seat(directed: DirectedMatch, who: str, seat: str) -> tuple[complex, float]:
    """The nearest free place along either of a seat's long sides, and the way to face from it."""
    layout, at, extent = directed.layout, directed.tree.member(seat).at, directed.tree.extent(seat)
    length, depth = ((extent.high - extent.low) / 2)[:2].tolist()
    along = cmath.rect(1, at.heading)
    if depth > length:
        length, depth, along = depth, length, along * 1j
    places = [
        (
            complex(at.x, at.y) + along * (share * (length - 0.25) + side * (depth + _SEAT_DEPTH)),
            side,
        )
        for side in (1j, -1j)
        for share in (0, -0.5, 0.5, -1, 1)
    ]
    free = [(point, side) for point, side in places if layout.is_free(point, who, 0.25)]
    if not free:
        raise SetbackError(f"there is no room on {directed.knowledge.label(seat)}")
    point, side = min(free, key=lambda place: abs(place[0] - layout.ground(who)))
    return point, cmath.phase(along * side)
