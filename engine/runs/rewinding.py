"""Going back in a match. A physics space cannot be copied exactly, so it is played again."""

from collections import deque
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from touchline.components.intent import Actor, Decider, Intent
from touchline.components.spatial import Tracked
from touchline.engine.formats.control_log import CORRECTION, Header, Journal, Log, Row
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.learning.examples import REPLAYED
from touchline.engine.match import UNSEEN, Match
from touchline.engine.plugins import App
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import Stage, to_ticks
from touchline.engine.seats import Lineup, Seat

_SETTLING = 12  # ticks before the moment in which figures are posed, so that they have their stride
_ROOM = 60_000  # placements, or about 30 MB: four minutes of football, 30 s of a crowd of 22


class MemoryLog:
    """A journal in memory, which forgets the start of a long match. It passes all to `also`."""

    header: Header

    def __init__(self, also: Journal | None = None) -> None:
        self._also = also
        self._rows: deque[Row] = deque()
        self._outcome: str | None = None

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def whole(self) -> bool:
        return not self._rows or self._rows[0].tick == 0

    def begin(self, header: Header) -> None:
        self.header = header
        if self._also:
            self._also.begin(header)

    def write(self, row: Row) -> None:
        self._rows.append(row)
        if len(self._rows) * len(row.state) > _ROOM:
            self._rows.popleft()
        if self._also:
            self._also.write(row)

    def end(self, outcome: str) -> None:
        self._outcome = self._outcome or outcome
        if self._also:
            self._also.end(outcome)

    def log(self, ticks: int | None = None) -> Log:
        """What it holds, or the first `ticks` of that, numbered from 0."""
        rows = [replace(row, tick=tick) for tick, row in enumerate(self._rows)][:ticks]
        return Log(Path(), self.header, rows, self._outcome if len(rows) == len(self) else None)


def fits_a_memory_log(scene: Scene) -> bool:
    """Whether every match of the scene will be whole on a tape."""
    tracked = sum(Tracked in each.components for each in scene.blueprints)
    return scene.time_limit is not None and to_ticks(scene.time_limit) * tracked <= _ROOM


def save(log: Log, folder: Path) -> Path:
    writer = LogWriter(folder)
    writer.begin(log.header)
    for row in log.rows:
        writer.write(row)
    writer.end(log.outcome or "abandoned")
    if writer.failure:
        raise writer.failure
    return writer.path


def corrections_in(log: Log) -> dict[str, int]:
    """For each actor that was taken over, the first tick at which that started a motion."""
    first: dict[str, int] = {}
    for row in log.rows:
        for actor in row.started:
            if row.intents[actor].source == CORRECTION:
                first.setdefault(actor, row.tick)
    return first


def resume(
    app: App,
    log: Log,
    tick: int,
    lineup: Lineup,
    journal: Journal | None = None,
    stages: Collection[Stage] = UNSEEN,
) -> Match:
    """The log's match as it stood before `tick`, with `lineup` to play on from there."""

    def repeat(match: Match, actor: str) -> Decider:
        def decide() -> Intent | None:
            stored = log.rows[match.tick].intents.get(actor) if match.tick < tick else None
            return stored.restore() if stored else None

        return decide

    scene = recorded_scene(app, log, playable=True)
    earlier = Seat(REPLAYED, "Replay", repeat)
    seats = {
        each.name: [earlier, *lineup.get(each.name, lineup.get(actor["role"], ()))]
        for each in scene.blueprints
        if (actor := each.components.get(Actor))
    }
    match = Match(app, scene, seats, log.header.seed, journal=journal, stages=stages)
    match.skip(max(0, tick - _SETTLING))
    while match.tick < tick:
        match.step()
    return match
