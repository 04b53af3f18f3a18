"""The plays that a coach goes through: tracked ones, or the playbook and those he has drawn."""

import itertools
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.tracking import tracked_plays
from touchline.engine.match import game_seed
from touchline.engine.players.home import home
from touchline.engine.runs.run import Run


@dataclass(frozen=True, slots=True)
class Call:
    """One running of one play, which can be repeated exactly."""

    run: Run
    seed: int


def source_of(playbook: Playbook) -> str:
    """What a table calls the play under way. Equal names are the very same running."""
    if playbook.play.source == "tracked":
        return playbook.name
    routes = repr([route.points for route in playbook.play.routes.values()])
    return f"{playbook.name} ({playbook.play.source} {zlib.crc32(routes.encode()):08x})"


class Playlist:
    def __init__(self, run: Run) -> None:
        self._run = run
        scene = run.scene
        self.folder = home() / "plays" / scene.name  # of drawn plays
        asked = str(scene.parameters.get("play", ""))
        playbook = next(
            each.components[Playbook] for each in scene.blueprints if Playbook in each.components
        )
        called = playbook["plays"].get(playbook.get("call", ""))
        self.tracked = called is not None and called.source == "tracked"
        self._entries: list[dict[str, str]]
        if self.tracked:
            count = tracked_plays.count_pairs(Path(asked))
            self._entries = [{"pair": str(number)} for number in range(count)]
            self.position = int(scene.parameters["pair"])
        elif "play" in scene.parameters:
            names = [name for name, play in playbook["plays"].items() if play.source == "synthetic"]
            names += map(str, sorted(self.folder.glob("*.toml")))
            names += [asked] if asked and asked not in names else []
            self._entries = [{"play": name} for name in names]
            self.position = names.index(asked) if asked else 0
        else:
            self._entries, self.position = [{}], 0

    def __len__(self) -> int:
        return len(self._entries)

    def call(self) -> Call:
        """Each lap of the list brings new variations of the synthetic plays."""
        options = self._run.options
        settings = options.settings | self._entries[self.position % len(self)]
        run = replace(options, scene=self._run.scene.name, settings=settings)
        return Call(run.prepare(self._run.app), game_seed(options.seed, self.position))

    def unseen(self, seen: set[str]) -> bool:
        """Move to the next tracked play that is not in `seen`. False if there is none."""
        path = Path(self._run.scene.parameters["play"])
        for position in range(self.position + 1, self.position + len(self)):
            entry = self._entries[position % len(self)]
            pair = None if "play" in entry else entry.get("pair")
            if pair is not None and not tracked_plays.is_among(path, int(pair), seen):
                self.position = position
                return True
        return False

    def new_file(self) -> Path:
        paths = (self.folder / f"route_{number}.toml" for number in itertools.count(1))
        return next(path for path in paths if not path.exists())

    def append(self, drawn: Path) -> None:
        self._entries.append({"play": str(drawn)} | ({"pair": "0"} if self.tracked else {}))
        self.position = len(self) - 1
