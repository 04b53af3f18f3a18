"""The recorded rounds as a list, from which one can be dropped and later restored."""

import functools
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import (
    CORRECTION,
    LOG_SUFFIX,
    LOG_VERSION,
    MAX_LINE,
    PEOPLE,
    End,
    StoredSeat,
)
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import move, safe_stem, unwritable
from touchline.engine.formats.log_reader import read_header, read_log
from touchline.engine.players.home import free_name
from touchline.engine.players.names import as_named_now
from touchline.engine.runs.rewinding import corrections_in

DROPPED = ".dropped"
"""A folder beside the logs. It is hidden, so `train` and `export` pass it by."""

_TAIL = 512  # bytes; more than any end row
_PACKING = 7  # how many times smaller a round is in version 2
_NOT_JSON = (OSError, msgspec.DecodeError, ValueError, RecursionError)
_RECORDED_NAME = re.compile(r"(.+)-(\d{8})-(\d{9})-seed")  # as `LogWriter` names a log


class _SceneName(msgspec.Struct):
    name: str = ""


class _Heading(msgspec.Struct, tag="touchline-log"):
    """What a list needs of a header. Passing over the rest is far quicker."""

    version: int
    created: str
    seats: dict[str, list[StoredSeat]]
    scene: _SceneName


_UNREADABLE = _Heading(0, "", {}, _SceneName())


@dataclass(frozen=True)
class RecordedRound:
    """Its file is not opened until something in it is asked for."""

    path: Path
    size: int  # bytes

    @functools.cached_property
    def dropped(self) -> bool:
        return self.path.parts[-2:-1] == (DROPPED,)

    @property
    def readable(self) -> bool:
        return self._heading is not _UNREADABLE

    @property
    def unpacked_size(self) -> int:
        """Roughly, in bytes. The time to learn from it goes by this."""
        return self.size * (_PACKING if self._heading.version > 1 else 1)

    @property
    def scene(self) -> str:
        return self._heading.scene.name

    @property
    def created(self) -> str:
        return self._heading.created

    @property
    def seated(self) -> dict[str, StoredSeat]:
        """By actor, whoever played when nobody had taken over."""
        return {actor: seats[-1] for actor, seats in self._seats.items() if seats}

    @functools.cached_property
    def players(self) -> dict[str, StoredSeat]:
        """By actor; for one that was taken over, the correction. That takes the whole log."""
        players, seating = self.seated, self._seats.items()
        if correctors := {a: s for a, seats in seating for s in seats if s.source == CORRECTION}:
            with suppress(InputError):
                corrected = corrections_in(read_log(self.path))
                players |= {actor: correctors[actor] for actor in corrected if actor in correctors}
        return players

    @property
    def teaches(self) -> list[str]:
        """The people whose clones learn from it."""
        return [one.name for one in self.players.values() if one.source in (*PEOPLE, CORRECTION)]

    @functools.cached_property
    def end(self) -> End | None:
        with suppress(OSError, ValueError), self.path.open("rb") as file:
            file.seek(max(0, self.size - _TAIL))
            return decode(file.read(_TAIL).strip().rpartition(b"\n")[2].decode(), End)
        return None

    @functools.cached_property
    def _seats(self) -> dict[str, list[StoredSeat]]:
        return as_named_now(self.scene, self.created, self._heading.seats)

    @functools.cached_property
    def _heading(self) -> _Heading:
        with suppress(*_NOT_JSON), self.path.open("rb") as file:
            heading = msgspec.json.decode(file.readline(MAX_LINE), type=_Heading)
            return heading if heading.version <= LOG_VERSION else _UNREADABLE
        with suppress(InputError):  # an editor may have saved it in another encoding
            header = read_header(self.path)
            scene = _SceneName(str(header.scene.get("name")))
            return _Heading(header.version, header.created, header.seats, scene)
        return _UNREADABLE


def list_rounds(folders: Iterable[Path], scene: str) -> list[RecordedRound]:
    """Newest first, dropped ones too.

    A file with the name of one of the scene's logs is not opened. Any other must prove to be one.
    """
    found: dict[str, tuple[str, str, RecordedRound]] = {}
    stem = safe_stem(scene)
    for top in dict.fromkeys(each.resolve() for each in folders if each.is_dir()):
        for folder, entry, size in _logs_under(top):
            each, named = RecordedRound(folder / entry.name, size), _RECORDED_NAME.match(entry.name)
            if named and named[1] == stem:
                found[entry.path] = named[2] + named[3], entry.name, each
            elif each.readable and each.scene == scene:
                found[entry.path] = re.sub(r"\D", "", each.created)[:17], entry.name, each
    return [each for *_, each in sorted(found.values(), key=lambda row: row[:2], reverse=True)]


def _logs_under(folder: Path) -> Iterator[tuple[Path, os.DirEntry[str], int]]:
    """Each with its folder and its size. Empty and hidden files are left out."""
    entries = []
    with suppress(OSError), os.scandir(folder) as listing:
        entries = [each for each in listing if each.name == DROPPED or each.name[0] != "."]
    for entry in entries:
        with suppress(OSError):  # it has gone since
            if entry.is_dir(follow_symlinks=False):
                yield from _logs_under(folder / entry.name)
            elif entry.name.lower().endswith(LOG_SUFFIX) and (size := _size_of(entry)):
                yield folder, entry, size


def _size_of(entry: os.DirEntry[str]) -> int:
    """Windows lists an old size for a file that is still being written, so the file is asked."""
    return os.stat(entry).st_size  # noqa: PTH116


def drop(log: Path) -> Path:
    """Set a log aside, and return where it now is."""
    return _move_into(log, log.parent / DROPPED)


def restore(log: Path) -> Path:
    return _move_into(log, log.parent.parent)


def _move_into(log: Path, folder: Path) -> Path:
    free = free_name(folder / log.name)
    try:
        folder.mkdir(exist_ok=True)
        move(log, free)
    except OSError as error:
        raise unwritable(log, error) from error
    return free
