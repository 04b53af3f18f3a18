"""Writing a play table while a game runs."""

import csv
import gzip
import io
import math
import numbers
import os
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.files import unwritable
from touchline.engine.formats.play_cells import MAX_NUMBER
from touchline.engine.formats.play_table import GAME, KEYS, PLAYER, TIME, action_names, plain
from touchline.engine.formats.tabular import as_text
from touchline.engine.formats.text import open_lines

_PACKED_EVERY = 0.5  # s of play; a gzipped table grows by whole members, so it is never damaged
_LAST_ROW = 1 << 16  # bytes; more than any row


class Recorder:
    """Each row reaches the file as it is added. A table that is already there is added to.

    The first row's state fixes the columns. `player` is the name on rows that give none.
    """

    def __init__(
        self, path: str | PathLike[str], actions: Sequence[str] | str, player: str | None = None
    ) -> None:
        self.path, self._actions, self._player = Path(path), action_names(actions), player
        self._packed = self.path.suffix.lower() == ".gz"
        self._header: list[str] = []
        self._text = io.StringIO()
        self._rows = csv.writer(self._text, lineterminator="\n")
        self._written_at: tuple[object, float] = (None, 0.0)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("ab+", buffering=0)
        except OSError as error:
            raise unwritable(self.path, error) from error

    def add(
        self,
        game: object,
        time: float,
        state: Mapping[str, Any],
        action: Mapping[str, Any],
        player: str | None = None,
    ) -> None:
        """One decision: what the player saw at `time` seconds into `game`, and what they did."""
        if self._file.closed:
            raise TouchlineError(f"{self.path}: the recorder is closed; open another")
        for name in self._actions:
            if name not in action:
                raise InputError(f"{self.path}: the action has no '{name}'; give it in every row")
        reserved = {plain(name) for name in (*KEYS, *self._actions)}
        if clashes := [name for name in state if plain(name) in reserved]:
            raise InputError(f"{self.path}: '{clashes[0]}' cannot be a column of state; rename it")
        row = {GAME: game, TIME: round(float(time), 6)}
        if named := player or self._player:
            row[PLAYER] = named
        row |= {**state, **{name: action[name] for name in self._actions}}
        cells = {name: self._cell(name, value) for name, value in row.items()}
        self._header = self._header or self._begin(list(row))
        if cells.keys() != set(self._header):
            either = cells.keys() ^ set(self._header)
            odd = next(name for name in (*self._header, *cells) if name in either)
            raise InputError(
                f"{self.path}: this row {'adds' if odd in cells else 'lacks'} the column '{odd}'; "
                "give the same columns in every row, with None for what is absent, or record to "
                "another file"
            )
        self._rows.writerow([cells[name] for name in self._header])
        earlier, when = self._written_at
        if not self._packed or game != earlier or abs(time - when) >= _PACKED_EVERY:
            self._written_at = game, time
            self._write()

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                self._write()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(self, columns: list[str]) -> list[str]:
        """The header: the file's own if it has one, whose last row a kill may have cut short."""
        size = os.fstat(self._file.fileno()).st_size
        if not size:
            self._rows.writerow(map(as_text, columns))
            return columns
        with open_lines(self.path, size * 1000) as lines:
            header = next(csv.reader(lines), [])
        by_heading = {as_text(name): name for name in columns}
        if not self._packed and GAME in header:
            self._file.seek(max(0, size - _LAST_ROW))
            last = self._file.read().rpartition(b"\n")[2]
            if last and last.count(b",") < len(header) - 1:
                self._file.truncate(size - len(last))
            elif last:
                self._text.write("\n")
        return [by_heading.get(heading, heading) for heading in header] or [""]

    def _cell(self, name: str, value: Any) -> object:
        value = value.item() if getattr(value, "shape", None) == () else value  # numpy's own
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return None
        if isinstance(value, numbers.Real) and abs(float(value)) <= MAX_NUMBER:
            return value
        if isinstance(value, str):
            return as_text(" ".join(value.splitlines()))
        raise InputError(
            f"{self.path}: '{name}' is {value!r}; "
            f"give a word, None or a number within ±{MAX_NUMBER:g}"
        )

    def _write(self) -> None:
        content = self._text.getvalue().encode()
        self._text.seek(0)
        self._text.truncate()
        try:
            self._file.write(gzip.compress(content) if self._packed and content else content)
        except OSError as error:
            raise unwritable(self.path, error) from error
