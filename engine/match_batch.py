"""Matches of one scene in one world, and the systems that run over them all."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.components.motor import Motor
from touchline.components.resources import Clock
from touchline.components.spatial import Scatter, Spatial
from touchline.engine.column_store import Column
from touchline.engine.errors import TouchlineError
from touchline.engine.events import Events
from touchline.engine.formats.control_log import Journal
from touchline.engine.history import History
from touchline.engine.plugins import App, SystemEntry
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import Detail, Stage, System
from touchline.engine.world import Selection, World

if TYPE_CHECKING:
    from touchline.engine.match import Match


class MatchBatch:
    """What a batched system is given. Each match plays exactly as it would alone.

    That holds if no system mixes the rows of two matches, and if its arithmetic gives the same bits
    in an array of any length.
    """

    def __init__(self, app: App, scene: Scene, stages: Collection[Stage], size: int = 0) -> None:
        """Without a `size` it is `alone`: one match that may run any system, but cannot restart."""
        self.app, self.scene, self.stages, self.alone = app, scene, stages, not size
        size = size or 1
        self.world = world = World()
        world.names += [{} for _ in range(size - 1)]
        self.matches: list[Match] = []
        self.events = [Events() for _ in range(size)]  # by match; made together, to be read quickly
        self.eventful: list[Match] = []  # those in which something happened in the latest tick
        self.clock = world.resource(Clock)
        self.in_play: Column = np.ones(size, bool)  # by match: it has no outcome yet
        self.started: Column = np.zeros(size, np.int64)  # by match, on the clock
        self.ended_at: Column = np.full(size, np.inf)  # likewise
        self.history = world.resource(History, lambda: History(world, self.clock, self.started))
        self.built: dict[SystemEntry, System | None] = {}
        self._details = Detail.ALL if self.alone else Detail.NONE
        self.systems: list[System] = []
        self._unposed: list[System] = []
        self._entries = [each for each in app.systems_in_order() if each.stage in stages]
        self._wrap: Callable[[SystemEntry, System], System] | None = None
        self._bodies: set[str] = set()
        self._on_restart: list[Callable[[Sequence[Match]], object]] = []

    def add(self, match: Match) -> int:
        self.matches.append(match)
        return len(self.matches) - 1

    def start(self) -> None:
        """Once every match has its first entities."""
        world = self.world
        world.flush()
        world.watch(world.query(Motor), lambda row: self._bodies.add(row[0].kind))
        self._build_systems()
        self.eventful = self.matches.copy()
        if not self.alone:
            self._restore = world.save()

    def require(self, details: Detail) -> None:
        """For a system that finds, as it is built, that it reads more than it was added with."""
        self._details |= details

    def match_at(self, row: int) -> Match:
        return self.matches[self.world.store.match.item(row)]  # type: ignore[no-any-return]

    def name_at(self, row: int) -> str:
        name: str = self.world.store.name[row]
        return name

    def match_of(self, component: object) -> Match:
        """Given a `@columnar` component of one of its entities."""
        return self.matches[0] if self.alone else self.match_at(row_of(component))

    def playing(self, selection: Selection) -> Column:
        """For each of its entities, whether that one's match has no outcome yet."""
        return self.in_play[selection.matches]

    def is_playing(self, row: int) -> bool:
        """The same for one row."""
        return self.in_play.item(self.world.store.match.item(row))  # type: ignore[no-any-return]

    def mask_of(self, matches: Sequence[Match]) -> Column:
        """By match, whether it is one of these."""
        chosen = np.zeros(len(self.matches), bool)
        chosen[[match.index for match in matches]] = True
        return chosen

    def matter(self, rows: Any) -> Any:
        """For a kernel's rows: false where a match of a batch has ended, and nobody sees it."""
        return self.alone or self.ended_at[self.world.store.match[rows]] >= self.clock.tick

    def ticks(self, selection: Selection) -> int | Column:
        """The tick of each entity's match."""
        if self.alone:
            return self.clock.tick
        ticks: Column = self.clock.tick - self.started[selection.matches]
        return ticks

    def step(self, *, shown: bool = True, posed: bool = True) -> None:
        self.clock.shown = shown
        for match in self.matches if self.alone else self.eventful:
            match.events.clear()
        if self.world.changes:  # made between ticks
            self.flush()
        for system in self.systems if posed else self._unposed:
            system()
        self.clock.tick += 1
        if self.world.changes:
            self.flush()
        self.eventful = [*compress(self.matches, self.events)]

    def flush(self) -> None:
        if not self.alone:
            raise TouchlineError(
                f"a batched system of '{self.scene.name}' added or removed an entity or a "
                "component in mid-match; register that one with add_system"
            )
        self.world.flush()
        self._build_systems()

    def on_restart(self, reset: Callable[[Sequence[Match]], object]) -> None:
        """Have `reset` called with the matches that start afresh, to renew what is not in columns.

        Their columns are by then as they were at first, except that `Scatter` has been drawn anew.
        """
        self._on_restart.append(reset)

    def restart(self, games: Sequence[tuple[Match, int, Journal | None]]) -> None:
        """Between ticks, begin new games in the rows of some matches. Not if it is `alone`."""
        matches = [match for match, _, _ in games]
        self._restore(chosen := self.mask_of(matches))
        at, facts = self.world.store.cells(Spatial), self.world.columns(Actor).facts
        for match, seed, journal in games:
            match.reseed(seed, journal)
            for name, ranges, row in self._scattered[match.index]:
                at.x[row], at.y[row] = match.scatter(name, ranges)
        actors = self.world.select(Actor)
        for each in filter(None, facts[actors.where(chosen[actors.matches])].tolist()):
            each.clear()
        for reset in self._on_restart:
            reset(matches)
        self.eventful += matches

    def wrap_systems(self, wrap: Callable[[SystemEntry, System], System] | None) -> None:
        """Run `wrap(entry, system)` in place of each system, to time it. `None` undoes this."""
        self._wrap = wrap
        running = [
            (entry.stage, wrap(entry, system) if wrap else system)
            for entry in self._entries
            if (system := self.built.get(entry)) is not None and entry.keeps in self._details
        ]
        self.systems = [system for _, system in running]
        self._unposed = [system for stage, system in running if stage is not Stage.POSE]

    def close(self) -> None:
        for match in self.matches:
            match.close()
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _scattered(self) -> list[list[tuple[str, Scatter, int]]]:
        """By match, the name, the ranges and the row of each entity that starts at random."""
        names = [each.name for each in self.scene.blueprints if Scatter in each.components]
        return [
            [(name, match.get(name, Scatter), row_of(match.get(name, Spatial))) for name in names]
            for match in self.matches
        ]

    def _build_systems(self) -> None:
        """Each once, when what it waits for is there. Building one may bring that for another."""
        before, count = len(self.built), -1
        while count < (count := len(self.built)):
            for entry in self._entries:
                if entry not in self.built and any(map(self._is_present, entry.when)):
                    self.built[entry] = entry.build(self if entry.batched else self.matches[0])
                    self.require(entry.reads)
                    self.world.flush()
        if count > before:
            self.wrap_systems(self._wrap)

    def _is_present(self, condition: type | str | None) -> bool:
        if isinstance(condition, str):
            return condition in self._bodies
        return condition is None or condition in self.world.kinds
