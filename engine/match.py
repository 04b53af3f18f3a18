"""One scene, running: step it, read it, close it."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Collection, Iterator
from random import Random
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from touchline.components.intent import Actor
from touchline.components.percept import Snapshot
from touchline.components.spatial import Name, Scatter, Spatial
from touchline.engine.events import Event
from touchline.engine.scenes.scene import MAX_DELAY, Blueprint, Scene
from touchline.engine.schedule import TICK_RATE, Stage, System, to_ticks
from touchline.engine.world import World

if TYPE_CHECKING:
    from touchline.engine.formats.control_log import Journal
    from touchline.engine.plugins import App
    from touchline.engine.seats import Lineup, Seat

T = TypeVar("T")

UNSEEN = frozenset(Stage) - {Stage.POSE}
"""The stages of a match that nobody looks at."""


class Match:
    """A function of its scene, its seed and its deciders: no wall clock, no shared generator."""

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
        self.app = app
        self.scene = scene
        self.seed = seed
        self.journal = journal
        self.world = World()
        self.tick = 0
        self.shown = True
        """False when another tick will follow before the next picture, so posing may wait."""
        self.outcome: str | None = None
        self.events: list[Event] = []  # of the latest tick
        self.notes: dict[str, Any] = {}  # plain data that systems want in this tick's log row
        self.recorded: dict[str, Any] | None = None
        """While a log is re-simulated, its notes for this tick: inputs other than intents."""
        self.history: deque[Snapshot] = deque(maxlen=to_ticks(MAX_DELAY) + 1)  # newest first
        self.entities: dict[str, int] = {}
        self.seats: dict[str, list[Seat]] = {}  # by actor
        self._last_tick = max(1, to_ticks(scene.time_limit)) - 1 if scene.time_limit else None

        for blueprint in scene.blueprints:
            self.spawn(blueprint)
        for name, actor in list(self.world.query(Name, Actor)):
            seats = self.seats[name.text] = list(lineup.get(name.text, lineup.get(actor.role, ())))
            actor.deciders = [(seat.source, seat.build(self, name.text)) for seat in seats]
        self.world.flush()
        self.schedule = {
            name: system for stage in Stage if stage in stages for name, system in self._of(stage)
        }
        self.systems = list(self.schedule.values())  # a stopwatch may wrap these

    @property
    def seconds(self) -> float:
        return self.tick / TICK_RATE

    def step(self, *, shown: bool = True) -> None:
        """Advance one tick. After the outcome the scene plays on, undirected and unrecorded."""
        self.shown = shown
        self.events.clear()
        for system in self.systems:
            system()
        self.tick += 1

    def skip(self, ticks: int) -> None:
        """Step without posing, for a stretch that nobody will see."""
        posing = {name for name, entry in self.app.systems.items() if entry.stage is Stage.POSE}
        every = self.systems
        self.systems = [system for name, system in self.schedule.items() if name not in posing]
        for _ in range(ticks):
            self.step()
        self.systems = every

    def play(self) -> str:
        """Step until there is an outcome."""
        while self.outcome is None:
            self.step()
        return self.outcome

    def finish(self, outcome: str) -> None:
        """Settle the match. The first outcome stands."""
        if self.outcome is None:
            self.outcome = outcome

    def spawn(self, blueprint: Blueprint) -> int:
        components = {kind: kind(**values) for kind, values in blueprint.components.items()}
        if scatter := components.get(Scatter):
            random = self.random(f"start of {blueprint.name}")
            components[Spatial].x = random.uniform(*scatter.x)
            components[Spatial].y = random.uniform(*scatter.y)
        entity = self.world.spawn(Name(blueprint.name, blueprint.kinds), *components.values())
        self.entities[blueprint.name] = entity
        return entity

    def get(self, name: str, kind: type[T]) -> T:
        """A named entity's component. It is a look-up: call it when a system is built."""
        return self.world.get(self.entities[name], kind)

    def random(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that no draw shifts another's."""
        return Random(f"{self.seed}/{purpose}")

    def close(self) -> None:
        if self.journal is not None:
            self.journal.end(self.outcome or "abandoned")
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def _of(self, stage: Stage) -> Iterator[tuple[str, System]]:
        entries = [(name, each) for name, each in self.app.systems.items() if each.stage is stage]
        for name, entry in sorted(entries, key=lambda named: named[1].order):
            if entry.when is not None and not self.world.query(entry.when):
                continue
            if (system := entry.build(self)) is not None:
                yield name, system
        if stage is Stage.RULES:
            yield "call_time", self._call_time
        if stage is Stage.FLUSH:
            yield "flush", self.world.flush

    def _call_time(self) -> None:
        if self.tick == self._last_tick:
            self.finish("timeout")


def game_seed(seed: int, game: int) -> int:
    """The seed of a series' nth game. Series with neighbouring seeds share no games."""
    if game == 0:
        return seed
    return int.from_bytes(hashlib.sha256(f"{seed}/{game}".encode()).digest()[:5])
