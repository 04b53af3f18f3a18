"""Appending a match to a new control log."""

import itertools
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import (
    LOG_SUFFIX,
    MAX_LOG_BYTES,
    Checksum,
    End,
    Header,
    Row,
)
from touchline.engine.formats.files import MB, safe_stem, unwritable
from touchline.engine.formats.log_packing import RowPacker, encode, pack_header


class LogWriter:
    """A journal on disk. When the disk fails it stops and keeps the reason, so play can go on."""

    def __init__(self, folder: Path) -> None:
        self.path = folder  # the log's own path, once it has a row
        self.failure: TouchlineError | None = None
        self._file: BinaryIO | None = None
        self._lines: list[bytes] = []
        self._packer = RowPacker()
        self._ticks = 0
        self._size = 0  # bytes
        self._stem = ""
        self._midway = False  # Ctrl-C can fall between any two lines, and leave the count wrong

    def begin(self, header: Header) -> None:
        self._stem = recorded_name(header)
        self._lines.append(encode(pack_header(header)))

    def write(self, row: Row) -> None:
        self._midway = True
        if self._ticks == 0:  # not before, so that a round which never starts leaves no file
            self._open()
        self._packer.add(row)
        self._ticks += 1
        if self._packer.full:
            self._flush()
        self._midway = False

    def end(self, outcome: str) -> None:
        if not self._midway:  # or else it is left as a kill would leave it
            self._midway = True
            self._flush(encode(End(outcome, self._ticks)) + b"\n")
        file, self._file = self._file, None
        if file is None:
            return
        try:
            with file:
                os.fsync(file.fileno())
        except OSError as error:
            self._stop(unwritable(self.path, error))

    def _open(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self.path, self._file = _create(self.path, self._stem)
        except OSError as error:
            self._stop(unwritable(self.path, error))
        self._flush()

    def _flush(self, tail: bytes = b"") -> None:
        lines, packer, self._lines, self._packer = self._lines, self._packer, [], RowPacker()
        if self._file is None:
            return
        if packer.count:
            lines.append(encode(packer.packed()))
        lines.append(encode(Checksum(zlib.crc32(b"".join(lines)))))
        second = b"\n".join(lines) + b"\n" + tail
        self._size += len(second)
        if self._size > MAX_LOG_BYTES:  # or it could not be opened again
            self._stop(_too_long(self.path))
            return
        try:
            self._file.write(second)
            self._file.flush()
        except OSError as error:
            self._stop(unwritable(self.path, error))

    def _stop(self, reason: TouchlineError) -> None:
        self.failure = reason
        if self._file is not None:
            with suppress(OSError):
                self._file.close()
        self._file = None


def recorded_name(header: Header) -> str:
    """The stem that its log was given, whatever the file is called now."""
    return name_of_round(str(header.scene.get("name")), header.created, header.seed)


def name_of_round(scene: str, created: str, seed: int) -> str:
    moment = "".join(filter(str.isdigit, created))
    return f"{safe_stem(scene)}-{moment[:8]}-{moment[8:17]}-seed{seed}"


def store_log(folder: Path, stem: str, content: bytes) -> None:
    """Keep a whole log that was recorded elsewhere."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _create(folder, stem)[1] as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise unwritable(folder, error) from error


def _too_long(path: Path) -> TouchlineError:
    return TouchlineError(
        f"{path}: recording stopped at {MAX_LOG_BYTES // MB:,} MB, the most that a log may hold; "
        "what it has is whole. Record fewer seconds, or fewer characters"
    )


def _create(folder: Path, stem: str) -> tuple[Path, BinaryIO]:
    """Exclusively, so that two games can record into one folder."""
    for attempt in itertools.count(1):
        path = folder / f"{stem}{f'-{attempt}' if attempt > 1 else ''}{LOG_SUFFIX}"
        with suppress(FileExistsError):
            return path, path.open("xb")
    raise AssertionError("unreachable")
