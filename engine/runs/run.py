"""A series of matches, as the options of a command describe it."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import UNSEEN, Match, game_seed
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import Stage
from touchline.engine.seats import Lineup, Seat, check_roles, make_lineup


def fresh_seed() -> int:
    """Short enough to be read out and typed again."""
    return secrets.randbelow(10**6)


@dataclass(frozen=True, slots=True)
class RunOptions:
    """Plain values, so that another process can prepare the same series."""

    scene: str = "football"
    seed: int = 0
    logs: Path | None = None
    brains: Path | None = None
    seats: dict[str, str] = field(default_factory=dict)
    body: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    seconds: float | None = None

    def prepare(self, app: App | None = None) -> "Run":
        app = app or load_app()
        scene = open_scene(app, self.scene, self.settings, body=self.body, seconds=self.seconds)
        check_roles(app, scene, self.seats)
        return Run(self, app, scene)


@dataclass(frozen=True, slots=True)
class Run:
    options: RunOptions
    app: App
    scene: Scene

    def lineup(self, without: Collection[str] = ()) -> dict[str, list[Seat]]:
        """Everyone whom the options seat. Roles in `without` get their default instead."""
        seats = {role: who for role, who in self.options.seats.items() if role not in without}
        return make_lineup(self.app, self.scene, seats, self.options.brains)

    def match(
        self, lineup: Lineup, game: int, log: LogWriter | None, stages: Collection[Stage] = UNSEEN
    ) -> Match:
        seed = game_seed(self.options.seed, game)
        return Match(self.app, self.scene, lineup, seed, journal=log, stages=stages)
