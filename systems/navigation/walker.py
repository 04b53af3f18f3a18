"""A character that finds its way by sight, and the orders that it takes.

walker = walker_of(match, "striker")      # while the actor's seat is being built
walker.go_to("kit_room")                  # a room, a door, a thing, a person or an (x, y)
intent = walker.decide()                  # each tick; `None` unless an order is running
walker.status                             # idle, running, arrived or failed (see `reason`)
"""

from pathlib import Path

from touchline.components.building import Door, WallGrid
from touchline.components.intent import Intent
from touchline.components.sight import Personality, Silhouette, Wayfinder
from touchline.components.spatial import Name, Obstacle, Spatial, Tracked
from touchline.components.values import Point
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.map_file import read_graph, write_graph
from touchline.engine.match import Match
from touchline.engine.navigation.controller import Controller, Errand, Status
from touchline.engine.navigation.ground import OPEN
from touchline.engine.navigation.navigator import Navigator, graph_of
from touchline.engine.navigation.places import PlaceGraph
from touchline.engine.navigation.senses import SORT_MASK, Senses, Sort
from touchline.engine.navigation.wall_cells import blocked_cells
from touchline.systems.navigation.building import building_of, doorway_of
from touchline.systems.perception.sight import faces_of, id_of, open_eyes

NOTE = "dla"
"""The topic in a log row's notes that names each actor's active DLA."""

_AT_A_POINT, _BY_A_THING = 0.2, 1.0  # m


class Walker:
    def __init__(self, match: Match, actor: str) -> None:
        self.name = actor
        self.building = building_of(match)
        self.sight = open_eyes(match, actor)
        self.wayfinder = match.find(actor, Wayfinder) or Wayfinder()
        self.errands: list[str] = []  # to go on to; any order clears them
        self.awaits_orders = False  # after its errands, rather than ending the match
        self.has_reported = False  # that its errands are done
        self.has_saved = False  # its map, at the end of the match
        self._match = match
        self._at = match.get(actor, Spatial)
        self._thought_about: Senses | None = None
        self._intent: Intent | None = None
        left, bottom, right, top = match.scene.bounds
        self.navigator = Navigator(
            self._first_graph(), (complex(left, bottom), complex(right, top))
        )
        personality = match.find(actor, Personality) or Personality()
        self.controller = Controller(
            self.navigator, personality, self.wayfinder.speed, match.app.dlas
        )

    @property
    def status(self) -> Status:
        return self.controller.status

    @property
    def reason(self) -> str:
        """Why it failed, as a clause: "a door is shut in the way"."""
        return self.controller.reason

    @property
    def place(self) -> str | None:
        """Where it believes itself to be, on its own map."""
        place = self.navigator.graph.place_at(complex(self._at.x, self._at.y))
        return place.name if place else None

    def go_to(
        self,
        target: Point | str,
        *,
        within: float | None = None,
        speed: float | None = None,
        opens_doors: bool = True,
    ) -> None:
        """Walk to a point, or to where a named thing is now. A room not on its map is searched for.

        It stops `within` so many metres: 0.2 of a point and 1 of anything else, by default.
        """
        errand = Errand(within=within or _AT_A_POINT, opens_doors=opens_doors)
        if not isinstance(target, str):
            errand.point = complex(*target)
        elif self.navigator.graph.place_named(target):
            errand.place = target
        elif (name := self._entity(target)) in self.building.rooms:
            errand.place = name
        else:
            errand.point, errand.within = self._where(name), within or _BY_A_THING
        self._send(errand, speed)

    def follow(self, leader: str, *, speed: float | None = None, opens_doors: bool = True) -> None:
        """Keep behind someone until told otherwise. It is told where they are now, and no more."""
        name = self._entity(leader)
        leader_id = id_of(self._match, name)
        if leader_id & SORT_MASK != Sort.CHARACTER or name == self.name:
            raise InputError(f"{self.name} cannot follow '{leader}'; name another character")
        self._send(Errand(self._where(name), leader=leader_id, opens_doors=opens_doors), speed)

    def stop(self) -> None:
        self.errands, self._intent = [], None
        self.controller.stop()
        self._note()

    def decide(self) -> Intent | None:
        """A `Decider`. It thinks when there is a new image, and keeps its intent in between."""
        senses = self.sight.senses
        if senses is not None and senses is not self._thought_about:
            self._thought_about = senses
            if self.errands and self.status != "running":
                first, *rest = self.errands
                if first in self._match.entities:
                    self.go_to(first)
                else:
                    self.controller.status, self.controller.reason = "failed", f"{first} has gone"
                self.errands = rest
            self._recognise_rooms()
            self._intent = self.controller.think(senses)
            self._note()
        return self._intent

    def save_map(self, path: Path) -> None:
        self.navigator.graph.ground.cover(here := complex(self._at.x, self._at.y), here)
        self.navigator.revise()
        write_graph(path, self.navigator.graph)

    def set_errands(self, targets: list[str]) -> None:
        self.errands = [self._entity(target) for target in targets]

    def _recognise_rooms(self) -> None:
        """It knows a room for what it is on stepping in, or on seeing as far as the middle."""
        graph = self.navigator.graph
        if strange := [r for r in self.building.rooms.values() if not graph.place_named(r.name)]:
            entered = self.building.room_at((self._at.x, self._at.y))
            for room in strange:
                if room.name == entered or graph.ground.state_at(room.centre) == OPEN:
                    self.navigator.learn(room)

    def _send(self, errand: Errand, speed: float | None) -> None:
        if speed is not None and not speed > 0:
            raise InputError(f"{self.name} cannot walk at {speed} m/s; give a speed above zero")
        self.errands = []
        self.controller.speed = speed or self.wayfinder.speed
        self.controller.send(errand)

    def _note(self) -> None:
        notes, active = self._match.notes, self.controller.active
        current = notes.get(NOTE, {})
        if current.get(self.name, "") != active:  # a new table, as earlier rows may hold the old
            notes[NOTE] = {name: dla for name, dla in {**current, self.name: active}.items() if dla}

    def _entity(self, wanted: str) -> str:
        """An entity's full name, given that or the last part of it."""
        entities = self._match.entities
        if wanted in entities:
            return wanted
        found = [name for name in entities if name.endswith(f".{wanted}")]
        if len(found) == 1:
            return found[0]
        known = [name.rpartition(".")[2] for name in (*self.building.rooms, *self._match.seats)]
        remedy = f"choose from {', '.join(found)}" if found else suggest(wanted, known)
        raise InputError(f"{self.name} cannot be sent to '{wanted}'; {remedy}")

    def _where(self, name: str) -> complex:
        at = self._match.find(name, Spatial)
        if at is None:
            raise InputError(f"{self.name} cannot be sent to '{name}'; give it a Spatial")
        door = self._match.find(name, Door)
        return complex(*doorway_of(door, at)) if door else complex(at.x, at.y)

    def _first_graph(self) -> PlaceGraph:
        match = self._match
        if self.wayfinder.load_map:
            return read_graph(Path(self.wayfinder.load_map))
        if not self.wayfinder.knows_building:
            return PlaceGraph()
        walls = []
        for name, at, obstacle in match.world.query(Name, Spatial, Obstacle):
            is_wall = id_of(match, name.text) & SORT_MASK == Sort.WALL
            if is_wall and not match.find(name.text, Tracked):
                walls += faces_of(at, obstacle, match.find(name.text, Silhouette))
        grids = [blocked_cells(grid) for (grid,) in match.world.query(WallGrid)]
        return graph_of(walls, grids, self.building.rooms.values(), complex(self._at.x, self._at.y))


def walker_of(match: Match, actor: str) -> Walker:
    """An actor's walker, which the first call makes."""
    if (walker := match.find(actor, Walker)) is None:
        walker = Walker(match, actor)
        match.world.add(match.entities[actor], walker)
    return walker
