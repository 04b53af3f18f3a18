"""The snapshots of the games that are learned from, in a temporary file instead of memory."""

import tempfile
import weakref
from array import array

import msgspec

from touchline.components.percept import Snapshot
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import plain_number
from touchline.engine.formats.files import MB

_IN_MEMORY = 8 * MB  # about nine minutes of football, which so never reach the disk
_AT_ONCE = 50_000  # bytes that are written together
_DECODED = 4  # snapshots that are kept ready
_encode = msgspec.msgpack.Encoder(enc_hook=plain_number).encode
_decode = msgspec.msgpack.Decoder(Snapshot).decode


class SnapshotFile:
    """Many games may share one. It is deleted along with the last of their examples."""

    def __init__(self) -> None:
        self.size = 0  # bytes
        self._file = file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._waiting = bytearray()
        self._latest: dict[int, Snapshot] = {}  # by start; a crowd decides many times at one tick
        weakref.finalize(self, file.close)

    def append(self, snapshot: Snapshot) -> None:
        self._waiting += (encoded := _encode(snapshot))
        self.size += len(encoded)
        if len(self._waiting) > _AT_ONCE:
            self._write()

    def read(self, start: int, stop: int) -> Snapshot:
        if start not in self._latest:
            if len(self._latest) == _DECODED:
                self._latest.clear()
            if self._waiting:
                self._write()
            self._file.seek(start)
            self._latest[start] = _decode(self._file.read(stop - start))
        return self._latest[start]

    def _write(self) -> None:
        try:
            self._file.seek(self.size - len(self._waiting))
            self._file.write(self._waiting)
            self._file.flush()
        except OSError as error:
            raise _no_room(error) from error
        self._waiting.clear()


def _no_room(error: OSError) -> TouchlineError:
    return TouchlineError(
        f"{tempfile.gettempdir()}: the games cannot be kept here while they are learned from "
        f"({error.strerror}); make room, or set TMPDIR to another folder"
    )


class Snapshots:
    """One game's, by tick. Add them all before those of the file's next game."""

    def __init__(self, file: SnapshotFile) -> None:
        self._file = file
        self._bounds = array("q", [file.size])

    def append(self, snapshot: Snapshot) -> None:
        self._file.append(snapshot)
        self._bounds.append(self._file.size)

    def __getitem__(self, tick: int) -> Snapshot:
        return self._file.read(self._bounds[tick], self._bounds[tick + 1])
