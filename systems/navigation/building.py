"""Rooms and doors: which room a point is in, which rooms a door joins, and how doors move."""

import cmath
import math

from touchline.components.building import Door, Room
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.components.values import Point
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.navigation.dlas import OPEN
from touchline.engine.navigation.places import Place
from touchline.engine.schedule import TICK, System
from touchline.engine.support.geometry import distance_to_segment, rotated

CLOSE = "close"
DOOR_REACH = 1.3  # m from a character's centre to the nearest part of the doorway
_DOOR_SPEED = 2.4  # m/s
_BESIDE = 0.6  # m from a doorway into the room on each side


class Building:
    """A resource: the true layout of a match, for rules, planners and screens. No DLA sees it."""

    def __init__(self, match: Match) -> None:
        world = match.world
        self.rooms: dict[str, Place] = {}
        self._doors = world.query(Name, Door, Spatial)
        rooms = world.query(Name, Room, Spatial)
        world.watch(rooms, self._add_room, lambda row: self.rooms.pop(row[0].text))

    def _add_room(self, row: tuple[Name, Room, Spatial]) -> None:
        name, room, at = row
        centre, size = complex(at.x, at.y), complex(*room.size)
        self.rooms[name.text] = Place(name.text, centre, size, at.heading)

    @property
    def joins(self) -> dict[str, tuple[str | None, str | None]]:
        """The room on each side of each door."""
        joins = {}
        for name, door, at in self._doors:
            (x, y), (dx, dy) = doorway_of(door, at), rotated(0, _BESIDE, at.heading)
            joins[name.text] = self.room_at((x + dx, y + dy)), self.room_at((x - dx, y - dy))
        return joins

    def room_at(self, point: Point) -> str | None:
        for name, room in self.rooms.items():
            local = (complex(*point) - room.centre) * cmath.rect(2, -room.heading)
            if abs(local.real) <= room.size.real and abs(local.imag) <= room.size.imag:
                return name
        return None


def building_of(match: Match) -> Building:
    return match.world.resource(Building, lambda: Building(match))


def doorway_of(door: Door, at: Spatial) -> Point:
    """The middle of its opening, wherever its leaf is."""
    return door.doorway or (at.x, at.y)


def work_doors(match: Match) -> System:
    """The acts `open` and `close` work the door in reach. A door never shuts on anyone."""
    doors = match.world.query(Name, Door, Spatial)
    bodies = match.world.query(Spatial, RigidBody)
    actors = match.world.query(Name, Spatial, MotorStatus)

    def use(actor: str, where: Point, target: Point, opening: bool) -> None:
        name, door, at = min(doors, key=lambda row: _from_doorway(target, row[1], row[2]))
        in_reach = _from_doorway(where, door, at) <= DOOR_REACH
        if in_reach and not door.locked and door.open != opening:
            door.open = opening
            match.events.append(
                Event("door_opened" if opening else "door_closed", actor, name.text)
            )

    def work() -> None:
        for name, at, status in actors:
            act = status.act
            if act and act.name in (OPEN, CLOSE) and status.elapsed == status.strike and doors:
                use(name.text, (at.x, at.y), act.target or (at.x, at.y), act.name == OPEN)
        for _, door, at in doors:
            if door.open and door.slid < door.width:
                _slide(door, at, min(door.width, door.slid + _DOOR_SPEED * TICK))
            elif not door.open and door.slid > 0:
                gaps = (_from_doorway((s.x, s.y), door, at) - body.radius for s, body in bodies)
                if min(gaps, default=math.inf) > 0.08:
                    _slide(door, at, max(0.0, door.slid - _DOOR_SPEED * TICK))

    match.world.watch(doors, lambda row: _slide(row[1], row[2], row[1].width * row[1].open))
    return work


def _slide(door: Door, at: Spatial, distance: float) -> None:
    x, y = door.doorway = doorway_of(door, at)
    dx, dy = rotated(distance, 0, at.heading)
    door.slid, at.x, at.y = distance, x + dx, y + dy


def _from_doorway(point: Point, door: Door, at: Spatial) -> float:
    (x, y), (dx, dy) = doorway_of(door, at), rotated(door.width / 2, 0, at.heading)
    return distance_to_segment(point, (x - dx, y - dy), (x + dx, y + dy))
