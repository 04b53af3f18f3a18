"""The registries that plugins fill. A plugin is a function `register(app)`."""

from __future__ import annotations

import functools
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.engine.learning.features import FEATURE_KINDS, FeatureKind
from touchline.engine.learning.lesson import Lesson
from touchline.engine.scenes.library import Library
from touchline.engine.schedule import Detail, Stage, System

if TYPE_CHECKING:
    from touchline.engine.formats.brain_file import BrainFile
    from touchline.engine.match import Match
    from touchline.engine.match_batch import MatchBatch
    from touchline.engine.navigation.reflexes import Reflex
    from touchline.engine.scenes.scene import Scene
    from touchline.engine.scenes.tables import Table
    from touchline.engine.scripts import ScriptFactory
    from touchline.engine.seats import Seat

SystemFactory = Callable[["Match"], System | None]
"""Builds a system for one match, or declines with `None`. Look things up here, not in the tick."""

BatchedFactory = Callable[["MatchBatch"], System | None]
"""Likewise, for a system that works on columns and so serves any number of matches."""

SceneGenerator = Callable[[Mapping[str, Any]], dict[str, Any]]
"""Makes part of a scene's table from its parameters, for what TOML cannot list in advance."""


@dataclass(slots=True, eq=False)
class SystemEntry:
    stage: Stage
    build: Callable[[Any], System | None]
    when: list[type | str | None]  # any one of these starts it
    order: int
    game: Path | None  # whose plugin added it
    batched: bool  # whether `build` takes a `MatchBatch`, and not a `Match`
    reads: Detail = Detail.ALL
    keeps: Detail = Detail.NONE  # if this is its only work

    @property
    def name(self) -> str:
        return str(getattr(self.build, "__name__", type(self.build).__name__))


@functools.cache
def lazily(path: str) -> SystemFactory:
    """The factory `module:name`, imported only when a match needs it, to keep start-up short."""

    def build(match: Match) -> System | None:
        factory: SystemFactory = pkgutil.resolve_name(path)
        return factory(match)

    build.__name__ = path.partition(":")[2]
    return build


class App:
    """Everything that matches can be made of. A later entry replaces one of the same name."""

    def __init__(self) -> None:
        self.library = Library()
        self.loaded_games: list[Path] = []  # those that came from a path, not from a package
        self.components: dict[str, type] = {}
        self.systems: list[SystemEntry] = []
        self._registering: Path | None = None
        self.bodies: set[str] = set()
        self.top_speeds: dict[str, float] = {}
        """m/s, of the kinds of body that cannot reach every `Motor.max_speed`."""
        self.features: dict[str, FeatureKind] = dict(FEATURE_KINDS)
        self.methods: dict[str, Callable[[Lesson], BrainFile]] = {}
        """The choices of `train --method`."""
        self.scripts: dict[str, ScriptFactory] = {}
        self.generators: dict[str, SceneGenerator] = {}
        self.dlas: dict[str, Reflex] = {}
        """What sighted characters can do, by the names that logs give them."""
        self.seats: dict[str, Callable[[App, Scene, str, str], Seat]] = {}
        """Given the role, and whatever follows the colon in `--seat ROLE=KIND:DETAIL`."""
        self.brains: dict[str, Callable[[App, Scene, str, BrainFile], Seat]] = {}
        """By the `kind` in a brain file's manifest."""
        self.predicates: dict[str, Callable[..., bool]] = {}
        self.primitives: dict[str, Callable[..., Iterator[None]]] = {}
        """A game's own facts and smallest motions, for directing; see `docs/directing.md`."""
        self.embedders: dict[str, Callable[[Table], None]] = {}
        """By component: each reads the files that its table names into it, so logs stand alone."""
        self.checks: list[Callable[[App], object]] = []
        """Run by `touchline check`, for rules that span several frames."""

    def add_components(self, *kinds: type) -> None:
        """Let content attach these dataclasses, by class name."""
        self.components.update({kind.__name__: _dataclass(kind) for kind in kinds})

    def add_system(
        self, stage: Stage, build: SystemFactory, *, when: type | str | None = None, order: int = 0
    ) -> None:
        """Run a system in every match, or from when a `when` component or kind of body appears.

        Within a stage a lower `order` runs first, and equals run as they were added. A function
        that is added to a stage twice runs there once.
        """
        self._add(SystemEntry(stage, build, [when], order, self._registering, batched=False))

    def add_batched_system(
        self,
        stage: Stage,
        build: BatchedFactory,
        *,
        when: type | str | None = None,
        order: int = 0,
        reads: Detail = Detail.ALL,
        keeps: Detail = Detail.NONE,
    ) -> None:
        """The same for a system over columns. A scene with no others plays many matches at once.

        One that `keeps` a detail is left out of a batch in which no system `reads` it.
        """
        self._add(SystemEntry(stage, build, [when], order, self._registering, True, reads, keeps))

    def _add(self, new: SystemEntry) -> None:
        for entry in self.systems:
            if entry.build == new.build and entry.stage is new.stage:
                entry.when, entry.order = [*entry.when, *new.when], new.order
                return
        self.systems.append(new)

    def add_body(self, kind: str, build: SystemFactory) -> None:
        """Offer `kind` to `Motor.kind` and `--body`. Its system moves the bodies of that kind."""
        self.bodies.add(kind)
        self.add_system(Stage.ACTUATE, build, when=kind)

    def register_game(self, plugin: Path, register: Callable[[App], object]) -> None:
        """Run a game's plugin. Its systems replace those that it added when it was last opened."""
        self.systems = [entry for entry in self.systems if entry.game != plugin]
        self._registering = plugin
        try:
            register(self)
        finally:
            self._registering = None

    def systems_in_order(self) -> list[SystemEntry]:
        return sorted(self.systems, key=lambda entry: (entry.stage.value, entry.order))

    def add_section(self, name: str, schema: type) -> None:
        """Let content files hold `[name.something]` tables, each a valid `schema` dataclass."""
        self.library.schemas[name] = _dataclass(schema)


def _dataclass(kind: type) -> type:
    """Checked while the plugin's own line is on the stack, so that the message can name it."""
    if not is_dataclass(kind):
        raise TypeError(f"{kind.__name__} needs @dataclass above it")
    return kind
