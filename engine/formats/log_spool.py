"""The rows of a long log, kept packed in a temporary file so that memory does not grow with them.

The log itself is not held open or read again, so it may be moved or deleted while it is shown.
"""

import bisect
import tempfile
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import overload

import msgspec

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import PackedRows, Row
from touchline.engine.formats.files import MB
from touchline.engine.formats.log_packing import RowPacker, unpack

SHORT = 3 * MB  # of unpacked rows, which take about 20 MB as objects: two minutes of football
_CACHED = 3  # blocks: the one in use and its neighbours

_decode = msgspec.msgpack.Decoder(PackedRows).decode


class SpooledRows(Sequence[Row]):
    """It is read like a list. A change to one of its rows is not kept."""

    def __init__(self, log: Path) -> None:
        self._log = log
        with self._using_the_disk():
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ticks = array("q", [0])  # at which each block starts, and then the end
        self._offsets = array("q", [0])  # likewise, in bytes
        self._cache: dict[int, list[Row]] = {}  # by block, the latest used last
        self._start, self._latest = 0, list[Row]()

    def append(self, packed: PackedRows, count: int) -> None:
        block = memoryview(msgspec.msgpack.encode(packed))
        self._ticks.append(self._ticks[-1] + count)
        self._offsets.append(self._offsets[-1] + len(block))
        with self._using_the_disk():
            while block:  # a disk that is filling takes only part
                block = block[self._file.write(block) :]

    def __len__(self) -> int:
        return self._ticks[-1]

    @overload
    def __getitem__(self, index: int) -> Row: ...

    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...

    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[tick] for tick in range(len(self))[index]]
        if not 0 <= index - self._start < len(self._latest):
            index = range(len(self))[index]
            block = bisect.bisect(self._ticks, index) - 1
            self._start, self._latest = self._ticks[block], self._rows_of(block)
        return self._latest[index - self._start]

    def __iter__(self) -> Iterator[Row]:
        for block in range(len(self._ticks) - 1):
            yield from self._rows_of(block)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | SpooledRows):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is a list, as an open file cannot be copied or sent to another process."""
        return list, (), None, iter(self)

    def _rows_of(self, block: int) -> list[Row]:
        if (rows := self._cache.pop(block, None)) is None:
            with self._using_the_disk():
                self._file.seek(self._offsets[block])
                content = self._file.read(self._offsets[block + 1] - self._offsets[block])
            rows = unpack(_decode(content))[0]
        self._cache[block] = rows
        if len(self._cache) > _CACHED:
            del self._cache[next(iter(self._cache))]
        return rows

    @contextmanager
    def _using_the_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TouchlineError(
                f"{self._log}: a long log needs room in the temporary folder ({error.strerror}); "
                "free space there, or name another folder in TMPDIR"
            ) from error


class RowCollector:
    """Gathers a log's rows as they are read: in a list while they are few, and then in a spool."""

    def __init__(self, log: Path) -> None:
        self.count = 0
        self.turnover = array("q")  # the ticks with spawns or deletions
        self._log = log
        self._size = 0
        self._held: list[tuple[list[Row], PackedRows | None]] = []
        self._spool: SpooledRows | None = None
        self._packer = RowPacker()  # for rows that came a line each

    def add(self, rows: list[Row], size: int, packed: PackedRows | None) -> None:
        """The rows of one line, with their unpacked size."""
        self.count += len(rows)
        self._size += size
        for row in rows:
            if row.spawned or row.deleted:
                self.turnover.append(row.tick)
        self._held.append((rows, packed))
        if self._size > SHORT:
            self._spool_held()

    def finish(self) -> Sequence[Row]:
        if self._spool is None:
            return [row for rows, _ in self._held for row in rows]
        self._empty_packer(self._spool)
        return self._spool

    def _spool_held(self) -> None:
        if self._spool is None:
            self._spool = SpooledRows(self._log)
        for rows, packed in self._held:
            if packed or self._packer.full:
                self._empty_packer(self._spool)
            if packed:
                self._spool.append(packed, len(rows))
            else:
                self._packer.add(*rows)
        self._held.clear()

    def _empty_packer(self, spool: SpooledRows) -> None:
        if self._packer.count:
            spool.append(self._packer.packed(), self._packer.count)
            self._packer = RowPacker()
