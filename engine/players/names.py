"""Whose a recorded round is now. A log keeps the name that it was played under for ever."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, StoredSeat
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text
from touchline.engine.players.home import brains_folder
from touchline.engine.seats import Seat

MAX_NAME = 14  # characters
PLAYERS = "players.txt"  # in the home folder: the names that the lobby offers
CLONE_OF = "Clone of "
_NOBODY = re.compile(r"(a script|a program)( & .*)?|\d+ people")  # as `Manifest.label` says
_FILE = "names.json"
_DELETED = re.compile(r"(.*) \(deleted clone \d+\)")  # longer than anyone's name can be


class NameChange(msgspec.Struct, frozen=True):
    """The rounds that were `old`'s at a moment are `new`'s. Later ones of that name are not."""

    old: str
    new: str
    at: str  # as a log's `created`


def plain_name(text: str) -> str:
    """One short line of visible characters, which may be none."""
    words = ("".join(filter(str.isprintable, word)) for word in text[: 20 * MAX_NAME].split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))[:MAX_NAME].strip()


@functools.lru_cache(maxsize=256)
def owner_named_in(label: str) -> str | None:
    """The person whose clone has this name on the screen and in logs."""
    name = label.removeprefix(CLONE_OF).removesuffix(", corrected")
    return name if name and label.startswith(CLONE_OF) and not _NOBODY.fullmatch(name) else None


def owner_of_seat(seat: Seat | StoredSeat) -> str | None:
    """The person who sits there, or whose clone does."""
    return seat.name if seat.source in PEOPLE else owner_named_in(seat.name)


def deleted_name(scene: str, name: str) -> str:
    """A new one, under which the rounds of a deleted clone teach nobody."""
    return f"{name} (deleted clone {1 + sum(is_deleted(each.new) for each in changes(scene))})"


def is_deleted(name: str) -> bool:
    return bool(_DELETED.fullmatch(name))


def changes(scene: str) -> Sequence[NameChange]:
    """Oldest first."""
    path = brains_folder(scene) / _FILE
    try:
        status = path.stat()
    except OSError:
        return ()
    return _read(path, status.st_mtime_ns, status.st_size)


def change_name(scene: str, old: str, new: str) -> None:
    path = brains_folder(scene) / _FILE
    earlier = _decoded(path) if path.exists() else []
    change = NameChange(old, new, datetime.now(UTC).isoformat(timespec="milliseconds"))
    with replacing(path) as temporary:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode([*earlier, change])))


def as_named_now(
    scene: str, created: str, seats: dict[str, list[StoredSeat]]
) -> dict[str, list[StoredSeat]]:
    """The seats of a log that was created at that moment."""
    later = [each for each in changes(scene) if each.at >= created]

    def renamed(seat: StoredSeat) -> StoredSeat:
        for change in later if seat.source in (*PEOPLE, CORRECTION) else ():
            if seat.name.casefold() == change.old.casefold():
                seat = StoredSeat(seat.source, change.new)
        return seat

    return {actor: [*map(renamed, own)] for actor, own in seats.items()} if later else seats


@functools.lru_cache(maxsize=16)
def _read(path: Path, *version: int) -> Sequence[NameChange]:
    """While it is damaged, rounds go by the names in their logs."""
    try:
        return _decoded(path)
    except InputError:
        return ()


def _decoded(path: Path) -> list[NameChange]:
    try:
        return decode(read_text(path), list[NameChange])
    except ValueError as error:
        raise InputError(f"{path}: it is damaged ({error}); mend it or delete it") from error
