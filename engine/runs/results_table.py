"""A table of results that grows a row at a time, and that an interrupted run carries on."""

import csv
import hashlib
import io
import itertools
import operator
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import LOG_SUFFIX
from touchline.engine.formats.files import move, remove, replacing, sole_writer, unwritable
from touchline.engine.formats.log_reader import read_log

_BUSY = "another run is still writing it; wait for that one to end, or give other --results"


class ResultsTable:
    """While a run is unfinished, `NAME.resume` lies beside its table and says which run it is."""

    def __init__(self, path: Path | None, columns: Sequence[str], run: Iterable[bytes]) -> None:
        """`run` is everything that decides the results. A finished run's table is replaced."""
        self.rows: list[Sequence[str]] = []  # from before the interruption
        self.set_aside: Path | None = None  # where another run's unfinished table now is
        self._path = path
        self._file: io.TextIOBase | None = None
        self._began: float | None = None  # of the interrupted run, if this one resumes it
        with ExitStack() as lock:
            if path is not None:
                lock.enter_context(sole_writer(path, _BUSY))
                self._open(path, columns, run_name(run))
            self._lock = lock.pop_all()

    def _open(self, path: Path, columns: Sequence[str], digest: str) -> None:
        self._marker = _marker_of(path)
        with suppress(OSError, UnicodeDecodeError):
            if self._marker.read_text("ascii") == digest:
                self._began = self._marker.stat().st_mtime
                self.rows = _whole_rows(path.read_text("utf-8"), len(columns))
            elif len(path.read_bytes().splitlines()) > 1:
                self.set_aside = _set_aside(path)
        with replacing(path) as table, table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([columns, *self.rows])
        try:
            if not self.rows and path.is_file():
                self._marker.write_text(digest, "ascii")
            self._file = path.open("a", newline="", encoding="utf-8", buffering=1)
        except OSError as error:
            raise unwritable(path, error) from error

    def add(self, row: Sequence[object]) -> None:
        if self._file is not None and self._path is not None:
            try:
                csv.writer(self._file, lineterminator="\n").writerow(row)
            except OSError as error:
                raise unwritable(self._path, error) from error

    def drop_unlisted_log(self, folder: Path | None, seed: int) -> None:
        """Call it once the first game after an interruption has been played again.

        The interruption may have fallen between that game's log and its row. Another run may have
        used the folder and the seed since, so a log goes only if the newest holds all its rows.
        """
        if folder is None or self._began is None:  # a new run had no log; any is another's
            return
        logs = [(log.stat().st_mtime, log) for log in folder.glob(f"*-seed{seed}{LOG_SUFFIX}")]
        recent = [log for written, log in sorted(logs) if written >= self._began]
        for log in recent[:-1]:
            if not log.stat().st_size or _is_repeated(log, recent[-1]):
                remove(log)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        with self._lock:
            if self._file is not None:
                with suppress(OSError):  # then `add` has already said so
                    self._file.close()
                if error is None:
                    remove(self._marker)


def run_name(run: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in run:
        digest.update(part)
    return digest.hexdigest()[:16]


def _marker_of(table: Path) -> Path:
    return Path(f"{table}.resume")


def _set_aside(table: Path) -> Path:
    """With its marker, so that it can be resumed under its new name."""
    names = (table.with_stem(f"{table.stem}-unfinished-{n}") for n in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    try:
        move(table, aside)
        move(_marker_of(table), _marker_of(aside))
    except OSError as error:
        raise unwritable(aside, error) from error
    return aside


def _is_repeated(earlier: Path, later: Path) -> bool:
    try:
        first, second = read_log(earlier), read_log(later)
    except InputError:
        return False
    same_seats = first.header.seats == second.header.seats
    no_longer = len(first.rows) <= len(second.rows)
    return same_seats and no_longer and all(map(operator.eq, first.rows, second.rows))


def _whole_rows(text: str, width: int) -> list[Sequence[str]]:
    """Games 0, 1, 2… for as long as they are all there."""
    rows: list[Sequence[str]] = []
    for row in list(csv.reader(io.StringIO(text[: text.rfind("\n") + 1])))[1:]:
        if len(row) != width or row[0] != str(len(rows)):
            break
        rows.append(row)
    return rows
