"""The recorded rounds as a list, from which one can be dropped and later restored."""

import functools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import (
    CORRECTION,
    LOG_SUFFIX,
    LOG_VERSION,
    MAX_LINE,
    PEOPLE,
    Cut,
    End,
    StoredSeat,
)
from touchline.engine.formats.cuts import DROPPED, cuts_file, read_cuts, write_cuts
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import move, safe_stem, unwritable
from touchline.engine.formats.log_copies import copies_among
from touchline.engine.formats.log_reader import read_header, read_log
from touchline.engine.formats.log_writer import name_of_round
from touchline.engine.formats.paths import exists
from touchline.engine.players.home import free_name
from touchline.engine.players.names import as_named_now
from touchline.engine.runs.rewinding import corrections_in

__all__ = ["DROPPED", "RecordedRound", "drop", "list_rounds", "restore", "round_at"]

_TAIL = 512  # bytes; more than any end row
_PACKING = {2: 7, 3: 10}  # by version, how many times smaller a round is than as text
_NOT_JSON = (OSError, msgspec.DecodeError, ValueError, RecursionError)
_RECORDED_NAME = re.compile(r"(.+)-(\d{8})-(\d{9})-seed(\d+)")  # as `LogWriter` names a log


class _SceneName(msgspec.Struct):
    name: str = ""


class _Heading(msgspec.Struct, tag="touchline-log"):
    """What a list needs of a header. Passing over the rest is far quicker."""

    version: int
    created: str
    seats: dict[str, list[StoredSeat]]
    scene: _SceneName
    seed: int = 0


_UNREADABLE = _Heading(0, "", {}, _SceneName())


@dataclass(frozen=True)
class RecordedRound:
    """Its file is not opened until something in it is asked for."""

    path: Path
    size: int  # bytes
    copies: tuple[Path, ...] = ()  # other files that hold it

    @functools.cached_property
    def dropped(self) -> bool:
        return _is_dropped(self.path)

    @property
    def readable(self) -> bool:
        return self._heading is not _UNREADABLE

    @property
    def unpacked_size(self) -> int:
        """Roughly, in bytes. The time to learn from it goes by this."""
        return self.size * _PACKING.get(self._heading.version, 1)

    @property
    def scene(self) -> str:
        return self._heading.scene.name

    @property
    def created(self) -> str:
        return self._heading.created

    @property
    def seed(self) -> int:
        return self._heading.seed

    @property
    def name(self) -> str:
        """The one that it was recorded under."""
        return name_of_round(self.scene, self.created, self.seed)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.path, *self.copies

    def actors(self) -> list[str]:
        """Those who were spawned too. That takes the whole log."""
        return list(read_log(self.path).seats)

    def cuts(self) -> list[Cut]:
        return read_cuts(self._cuts_files())

    def keep_cuts(self, cuts: Sequence[Cut]) -> None:
        """In place of those that it had."""
        for file in self._cuts_files():
            write_cuts(file, cuts)

    def moved(self, *, dropped: bool) -> "RecordedRound":
        """Drop it or restore it, with all its copies."""
        change = drop if dropped else restore
        path, *copies = (it if _is_dropped(it) == dropped else change(it) for it in self.files)
        return replace(self, path=path, copies=tuple(copies))

    def _cuts_files(self) -> list[Path]:
        every = self, *(RecordedRound(path, 0) for path in self.copies)
        return [cuts_file(each.path, each.name) for each in every]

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
            return _Heading(header.version, header.created, header.seats, scene, header.seed)
        return _UNREADABLE


def list_rounds(folders: Iterable[Path], scene: str, *, below: bool = True) -> list[RecordedRound]:
    """Newest first, dropped ones too, and each once however many copies there are.

    A file with the name of one of the scene's logs is not opened. Any other must prove to be one.
    """
    found: dict[tuple[str, str], dict[str, RecordedRound]] = {}  # by moment and seed, then by path
    stem = safe_stem(scene)
    for top in dict.fromkeys(each.resolve() for each in folders if each.is_dir()):
        for folder, entry, size in _logs_under(top, below):
            each, named = RecordedRound(folder / entry.name, size), _RECORDED_NAME.match(entry.name)
            if named and named[1] == stem:
                found.setdefault((named[2] + named[3], named[4]), {})[entry.path] = each
            elif each.readable and each.scene == scene:
                moment = re.sub(r"\D", "", each.created)[:17]
                found.setdefault((moment, str(each.seed)), {})[entry.path] = each
    return [each for key in sorted(found, reverse=True) for each in _once([*found[key].values()])]


def round_at(path: Path) -> RecordedRound:
    """With the copies that lie near it. It may have been dropped since it had that path."""
    if not exists(path) and exists(path.parent / DROPPED / path.name):
        path = path.parent / DROPPED / path.name
    scene = str(read_header(path).scene.get("name"))
    path = path.parent.resolve() / path.name
    near = list_rounds([path.parents[_is_dropped(path)]], scene, below=False)
    alone = RecordedRound(path, path.stat().st_size)
    return next((each for each in near if path in each.files), alone)


def _once(alike: Sequence[RecordedRound]) -> Sequence[RecordedRound]:
    """A round is dropped if any of its copies is."""
    if len(alike) == 1:
        return alike
    by_path = {each.path: each for each in alike}
    plainest_first = sorted(by_path, key=lambda path: (len(path.name), path))
    rounds = (
        sorted(copies, key=_is_dropped, reverse=True) for copies in copies_among(plainest_first)
    )
    return [replace(by_path[first], copies=tuple(rest)) for first, *rest in rounds][::-1]


def _is_dropped(log: Path) -> bool:
    return log.parent.name == DROPPED


def _logs_under(folder: Path, below: bool) -> Iterator[tuple[Path, os.DirEntry[str], int]]:
    """Each with its folder and its size. Empty and hidden files are left out."""
    entries = []
    with suppress(OSError), os.scandir(folder) as listing:
        entries = [each for each in listing if each.name == DROPPED or each.name[0] != "."]
    for entry in entries:
        with suppress(OSError):  # it has gone since
            if entry.is_dir(follow_symlinks=False):
                if below or entry.name == DROPPED:
                    yield from _logs_under(folder / entry.name, below)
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
