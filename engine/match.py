"""One scene, running: step it, read it, close it."""

import hashlib
from collections import deque
from collections.abc import Callable, Collection
from random import Random
from typing import Any, Self, TypeVar

from touchline.components.motor import Motor
from touchline.components.resources import Clock, History, MatchResult, Notes
from touchline.components.spatial import Name, Scatter, Spatial
from touchline.engine.errors import suggest
from touchline.engine.events import Events
from touchline.engine.formats.control_log import Journal
from touchline.engine.plugins import App, SystemEntry
from touchline.engine.scenes.resolve import template_of
from touchline.engine.scenes.scene import MAX_DELAY, Blueprint, Scene
from touchline.engine.schedule import TICK_RATE, Stage, System, to_ticks
from touchline.engine.seats import Lineup, Seating
from touchline.engine.world import World

T = TypeVar("T")

UNSEEN = frozenset(Stage) - {Stage.POSE}
"""The stages of a match that nobody looks at."""


class Match:
    """A world, and the systems that run over it. Its other members are the world's resources.

    It is a function of its scene, its seed and its deciders: no wall clock, no shared generator.
    """

    def __init__(
        self,
        app: App,
        scene: Scene,
        lineup: Lineup,
        seed: int = 0,
        *,
        journal: Journal | None = None,
        stages: Collection[Stage] = UNSEEN,
    ) -> None:
        self.app, self.scene, self.seed, self.journal = app, scene, seed, journal
        self.stages = stages
        self.world = world = World()
        self.entities = world.entities
        self.clock, self.result = world.resource(Clock), world.resource(MatchResult)
        self.events, self._notes = world.resource(Events), world.resource(Notes)
        self.seats = world.resource(Seating, lambda: Seating(lineup)).by_actor
        past = History(deque(maxlen=to_ticks(MAX_DELAY) + 1))
        self.history = world.resource(History, lambda: past).snapshots
        for blueprint in scene.blueprints:
            self.build(blueprint)

        self._entries = [each for each in app.systems_in_order() if each.stage in stages]
        self._built: dict[SystemEntry, System | None] = {}
        self._wrap: Callable[[SystemEntry, System], System] | None = None
        self.systems: list[System] = []
        self._unposed: list[System] = []
        self._bodies: set[str] = set()
        world.watch(world.query(Motor), lambda row: self._bodies.add(row[0].kind))
        self._build_systems()

    @property
    def tick(self) -> int:
        return self.clock.tick

    @tick.setter
    def tick(self, tick: int) -> None:
        self.clock.tick = tick

    @property
    def seconds(self) -> float:
        return self.clock.tick / TICK_RATE

    @property
    def outcome(self) -> str | None:
        return self.result.outcome

    @outcome.setter
    def outcome(self, outcome: str | None) -> None:
        self.result.outcome = outcome

    @property
    def notes(self) -> dict[str, Any]:
        return self._notes.current

    @notes.setter
    def notes(self, notes: dict[str, Any]) -> None:
        self._notes.current = notes

    @property
    def is_playback(self) -> bool:
        """Whether it only shows a log, with nobody deciding and no rules."""
        return Stage.DECIDE not in self.stages

    def step(self, *, shown: bool = True, posed: bool = True) -> None:
        """Advance one tick. After the outcome the scene plays on, undirected and unrecorded."""
        self.clock.shown = shown
        self.events.clear()
        if self.world.changes:  # made between ticks
            self.flush()
        for system in self.systems if posed else self._unposed:
            system()
        self.clock.tick += 1
        if self.world.changes:
            self.flush()

    def flush(self) -> None:
        """Let spawns and deletions reach the queries, and start the systems that they call for."""
        self.world.flush()
        self._build_systems()

    def play(self) -> str:
        """Step until there is an outcome."""
        while self.result.outcome is None:
            self.step()
        return self.result.outcome

    def finish(self, outcome: str) -> None:
        """Settle the match. The first outcome stands."""
        if self.outcome is None:
            self.outcome = outcome

    def spawn(self, what: str, *components: object, name: str | None = None) -> int:
        """Make one more of the scene's entity `what`, or else of that object, as `what_1` onward.

        `components` join those that content gives it, or replace them.
        """
        template = template_of(self.app, self.scene, what)
        name = name or self.world.numbered(what)
        return self.build(Blueprint(name, template.kinds, template.components), *components)

    def build(self, blueprint: Blueprint, *given: object) -> int:
        components = blueprint.instances()
        components.update({type(each): each for each in given})
        if (scatter := components.get(Scatter)) and Spatial not in map(type, given):
            # A later entity of the same name starts somewhere else.
            random = self.random(f"start of {blueprint.name}{self.tick or ''}")
            components[Spatial].x = random.uniform(*scatter.x)
            components[Spatial].y = random.uniform(*scatter.y)
        return self.world.spawn(Name(blueprint.name, blueprint.kinds), *components.values())

    def get(self, name: str, kind: type[T]) -> T:
        """A named entity's component. Raises `KeyError` if either is missing."""
        if (component := self.find(name, kind)) is not None:
            return component
        if name in self.entities:
            raise KeyError(f"'{name}' has no {kind.__name__}; give it that component")
        raise KeyError(f"no entity is called '{name}'; {suggest(name, self.entities)}")

    def find(self, name: str, kind: type[T]) -> T | None:
        """A named entity's component, or `None` if either is missing."""
        entity = self.entities.get(name)
        return None if entity is None else self.world.find(entity, kind)

    def random(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that no draw shifts another's."""
        return Random(f"{self.seed}/{purpose}")

    def wrap_systems(self, wrap: Callable[[SystemEntry, System], System] | None) -> None:
        """Run `wrap(entry, system)` in place of each system, to time it. `None` undoes this."""
        self._wrap = wrap
        running = [
            (entry.stage, wrap(entry, system) if wrap else system)
            for entry in self._entries
            if (system := self._built.get(entry)) is not None
        ]
        self.systems = [system for _, system in running]
        self._unposed = [system for stage, system in running if stage is not Stage.POSE]

    def close(self) -> None:
        if self.journal is not None:
            self.journal.end(self.outcome or "abandoned")
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _build_systems(self) -> None:
        """Each once, when what it waits for is there. Building one may bring that for another."""
        before, count = len(self._built), -1
        while count < (count := len(self._built)):
            for entry in self._entries:
                if entry not in self._built and any(map(self._is_present, entry.when)):
                    self._built[entry] = entry.build(self)
                    self.world.flush()
        if count > before:
            self.wrap_systems(self._wrap)

    def _is_present(self, condition: type | str | None) -> bool:
        if isinstance(condition, str):
            return condition in self._bodies
        return condition is None or bool(self.world.query(condition))


def game_seed(seed: int, game: int) -> int:
    """The seed of a series' nth game. Series with neighbouring seeds share no games."""
    if game == 0:
        return seed
    return int.from_bytes(hashlib.sha256(f"{seed}/{game}".encode()).digest()[:5])
