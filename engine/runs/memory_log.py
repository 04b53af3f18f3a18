"""A journal in memory."""

from collections import deque
from pathlib import Path

from msgspec.structs import replace

from touchline.components.spatial import Tracked
from touchline.engine.formats.control_log import Header, Journal, Log, Row
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import to_ticks

ROOM = 100_000  # placements, or about 50 MB: a whole point of five a side, 50 s of a crowd of 22


class MemoryLog:
    """Beyond `room` placements it forgets the start of the match. It passes all to `also`."""

    header: Header

    def __init__(self, also: Journal | None = None, room: float = ROOM) -> None:
        self.rows: deque[Row] = deque()
        self._also, self._room = also, room
        self._outcome: str | None = None
        self._forgotten = Row(0, {}, {})  # the sum of the forgotten rows' spawns and deletions

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def whole(self) -> bool:
        return not self.rows or self.rows[0].tick == 0

    def begin(self, header: Header) -> None:
        self.header = header
        if self._also:
            self._also.begin(header)

    def write(self, row: Row) -> None:
        if self.rows and (len(self.rows) + 1) * len(row.state) > self._room:
            self._forgotten = _after(self._forgotten, self.rows.popleft())
        self.rows.append(row)
        if self._also:
            self._also.write(row)

    def end(self, outcome: str) -> None:
        self._outcome = self._outcome or outcome
        if self._also:
            self._also.end(outcome)

    def log(self, ticks: int | None = None) -> Log:
        """What it holds, or the first `ticks` of that, numbered from 0."""
        rows = [replace(row, tick=tick) for tick, row in enumerate(self.rows)][:ticks]
        rows[:1] = [_after(self._forgotten, first) for first in rows[:1]]
        return Log(Path(), self.header, rows, self._outcome if len(rows) == len(self) else None)


def _after(earlier: Row, row: Row) -> Row:
    """The row, with the spawns and deletions of an earlier one that it is to stand for as well."""
    kept = {name: each for name, each in earlier.spawned.items() if name not in row.deleted}
    deleted = [*earlier.deleted, *row.deleted] if row.deleted else earlier.deleted
    return replace(row, spawned=kept | row.spawned, deleted=deleted)


def fits_a_memory_log(scene: Scene) -> bool:
    """Whether a match of the scene will be whole in one, unless it spawns much."""
    tracked = sum(Tracked in each.components for each in scene.blueprints)
    return scene.time_limit is not None and to_ticks(scene.time_limit) * tracked <= ROOM
