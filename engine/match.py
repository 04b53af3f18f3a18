"""One scene, running: step it, read it, close it."""

import hashlib
import math
import operator
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any, Self, TypeVar

from touchline.components.look import Look
from touchline.components.percept import Snapshot
from touchline.components.resources import Notes
from touchline.components.spatial import Name, Obstacle, Scatter, Spatial
from touchline.components.values import Point
from touchline.engine.errors import suggest
from touchline.engine.events import Event, Events
from touchline.engine.formats.control_log import Journal
from touchline.engine.history import MatchHistory
from touchline.engine.match_batch import MatchBatch
from touchline.engine.plugins import App
from touchline.engine.scenes.resolve import template_of
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.schedule import TICK_RATE, Stage
from touchline.engine.seats import Lineup, Seating
from touchline.engine.support.garbage import seldom_collecting

T = TypeVar("T")

UNSEEN = frozenset(Stage) - {Stage.POSE}
"""The stages of a match that nobody looks at."""

_SCENERY = {Spatial, Look, Obstacle}  # an entity of no other components is shared by a batch


class Match:
    """A world, and the systems that run over it. Its other members are the world's resources.

    It is a function of its scene, its seed and its deciders: no wall clock, no shared generator.
    It is a batch of one, unless `play_together` makes it.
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
        batch: MatchBatch | None = None,
    ) -> None:
        self.app, self.scene, self.seed, self.journal = app, scene, operator.index(seed), journal
        self.stages = stages
        self.batch = batch or MatchBatch(app, scene, stages)
        self.world, self.clock, self.index = (
            self.batch.world,
            self.batch.clock,
            self.batch.add(self),
        )
        self.entities = self.world.names[self.index]
        self._resources: dict[type, Any] = {}
        self._started = 0  # the world's tick
        self._outcome: str | None = None
        self.events: list[Event] = self.resource(Events, lambda: self.batch.events[self.index])
        self._notes = self.resource(Notes)
        self.seating = self.resource(Seating, lambda: Seating(lineup))
        self.seats = self.seating.by_actor
        self.history: Sequence[Snapshot] = MatchHistory(self.batch.history, self.index)
        if batch is None:
            with seldom_collecting():
                for blueprint in scene.blueprints:
                    self.build(blueprint)
                self.batch.start()

    @property
    def tick(self) -> int:
        return self.clock.tick - self._started

    @tick.setter
    def tick(self, tick: int) -> None:
        self.clock.tick = tick + self._started

    @property
    def seconds(self) -> float:
        return self.tick / TICK_RATE

    @property
    def outcome(self) -> str | None:
        return self._outcome

    @outcome.setter
    def outcome(self, outcome: str | None) -> None:
        self._outcome = outcome
        self.batch.ended_at[self.index] = math.inf if outcome is None else self.clock.tick
        self.batch.in_play[self.index] = outcome is None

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
        self.batch.step(shown=shown, posed=posed)

    def flush(self) -> None:
        """Let spawns and deletions reach the queries, and start the systems that they call for."""
        self.batch.flush()

    def play(self) -> str:
        """Step until there is an outcome."""
        while self._outcome is None:
            self.batch.step()
        return self._outcome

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
        if Scatter in components and Spatial not in map(type, given):
            at = components[Spatial]
            at.x, at.y = self.scatter(blueprint.name, components[Scatter])
        name = Name(blueprint.name, blueprint.kinds)
        return self.world.spawn(name, *components.values(), match=self.index)

    def scatter(self, name: str, ranges: Scatter) -> Point:
        # A later entity of the same name starts somewhere else.
        random = self.random(f"start of {name}{self.tick or ''}")
        return random.uniform(*ranges.x), random.uniform(*ranges.y)

    def resource(self, kind: type[T], make: Callable[[], T] | None = None) -> T:
        """This match's one instance of a class. If it has the world to itself, the world's."""
        if self.batch.alone:
            return self.world.resource(kind, make)
        if kind not in self._resources:
            self._resources[kind] = (make or kind)()
        found: T = self._resources[kind]
        return found

    def get(self, name: str, kind: type[T]) -> T:
        """A named entity's component. Raises `KeyError` if either is missing."""
        if (component := self.world.find(self.entities.get(name, 0), kind)) is not None:
            return component
        if name in self.entities:
            raise KeyError(f"'{name}' has no {kind.__name__}; give it that component")
        raise KeyError(f"no entity is called '{name}'; {suggest(name, self.entities)}")

    def find(self, name: str, kind: type[T]) -> T | None:
        """A named entity's component, or `None` if either is missing."""
        return self.world.find(self.entities.get(name, 0), kind)  # entities count from 1

    def random(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that no draw shifts another's."""
        return Random(f"{self.seed}/{purpose}")

    def reseed(self, seed: int, journal: Journal | None) -> None:
        """Its own part in `MatchBatch.restart`."""
        self.seed, self.journal, self.outcome = seed, journal, None
        self._started = self.batch.started[self.index] = self.clock.tick
        self.events.clear()
        self._notes.current = {}
        self._resources = {Events: self.events, Notes: self._notes, Seating: self.seating}

    def close(self) -> None:
        if self.journal is not None:
            self.journal.end(self.outcome or "abandoned")
        if self.batch.alone:
            self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def play_together(
    app: App,
    scene: Scene,
    games: Sequence[tuple[Lineup, int, Journal | None]],
) -> MatchBatch:
    """A match for each lineup, seed and journal, in one world. Ask `can_play_together` first."""
    batch = MatchBatch(app, scene, UNSEEN, len(games))
    for lineup, seed, journal in games:
        Match(app, scene, lineup, seed, journal=journal, batch=batch)
    # An entity's rows in all the matches are neighbours, so that systems work on slices.
    first, *others = batch.matches
    for blueprint in scene.blueprints:
        entity = first.build(blueprint)
        for match in others:
            if blueprint.components.keys() <= _SCENERY:
                match.entities[blueprint.name] = entity
            else:
                match.build(blueprint)
    batch.start()
    return batch


def can_play_together(app: App, scene: Scene, lineup: Lineup) -> bool:
    if not _may_be_batched(scene, lineup):
        return False
    with Match(app, scene, lineup) as match:
        return is_batchable(match)


def is_batchable(match: Match) -> bool:
    """If all its systems and seats are batched, and its obstacles are the same in every match."""
    systems = all(entry.batched for entry in match.batch.built)
    return systems and _may_be_batched(match.scene, match.seating.lineup)


def _may_be_batched(scene: Scene, lineup: Lineup) -> bool:
    parts = (each.components.keys() for each in scene.blueprints)
    if any(Obstacle in kinds and not kinds <= _SCENERY for kinds in parts):
        return False
    return all(seat.batched for seats in lineup.values() for seat in seats)


def game_seed(seed: int, game: int) -> int:
    """The seed of a series' nth game. Series with neighbouring seeds share no games."""
    if game == 0:
        return seed
    return int.from_bytes(hashlib.sha256(f"{seed}/{game}".encode()).digest()[:5])
