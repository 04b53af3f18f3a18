"""The recorded rounds as a list, from which one can be dropped and later restored."""

import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import CORRECTION, LOG_SUFFIX, PEOPLE, End, StoredSeat
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import move, unwritable
from touchline.engine.formats.log_reader import log_files, read_header, read_log
from touchline.engine.players.home import free_name
from touchline.engine.runs.rewinding import corrections_in

DROPPED = ".dropped"
"""A folder beside the logs. It is hidden, so `train` and `export` pass it by."""

_TAIL = 512  # bytes; more than any end row


@dataclass(frozen=True, slots=True)
class RecordedRound:
    path: Path
    size: int  # bytes
    scene: str
    created: str
    players: dict[str, StoredSeat]  # by actor; for one that was taken over, the correction
    end: End | None

    @property
    def dropped(self) -> bool:
        return self.path.parent.name == DROPPED

    @property
    def teaches(self) -> list[str]:
        """The people whose clones learn from it."""
        return [one.name for one in self.players.values() if one.source in (*PEOPLE, CORRECTION)]


def list_rounds(folders: Iterable[Path], scene: str) -> list[RecordedRound]:
    """Newest first, dropped ones too. Files that are not logs of the scene are left out."""
    rounds = []
    for folder in dict.fromkeys(each.resolve() for each in folders if each.is_dir()):
        for path in [*log_files([folder]), *folder.glob(f"**/{DROPPED}/*{LOG_SUFFIX}")]:
            try:
                rounds.append(_summary(path, path.stat().st_size))
            except (OSError, InputError):
                continue
    found = {each.path: each for each in rounds if each.scene == scene}
    return sorted(found.values(), key=lambda each: (each.created, each.path.name), reverse=True)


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


@functools.lru_cache(maxsize=10_000)
def _summary(path: Path, size: int) -> RecordedRound:
    """From the first and last lines alone, unless someone may have taken over."""
    header = read_header(path)
    with path.open("rb") as file:
        file.seek(-min(size, _TAIL), os.SEEK_END)
        last = file.read().strip().rpartition(b"\n")[2]
    try:
        end = decode(last.decode(), End)
    except ValueError:
        end = None
    players = {actor: seats[-1] for actor, seats in header.seats.items() if seats}
    correctors = {
        a: s for a, seats in header.seats.items() for s in seats if s.source == CORRECTION
    }
    if correctors:
        players |= {a: correctors[a] for a in corrections_in(read_log(path)) if a in correctors}
    return RecordedRound(path, size, str(header.scene.get("name")), header.created, players, end)
