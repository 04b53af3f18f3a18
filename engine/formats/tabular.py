"""Delimited tables as programs and spreadsheets save them, read a row at a time."""

import csv
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB, replacing
from touchline.engine.formats.text import TITLE_LINES, has_over, open_lines

Columns = Mapping[str, Sequence[str]]
"""The headings under which each wanted column may appear. Messages use the first."""

MAX_BYTES = 2000 * MB
MAX_ROWS = 20_000_000
MAX_COLUMNS = 1000
_DELIMITERS = ",\t;|"
BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-"})
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# A space cannot be a decimal mark, and nor can a mark that comes twice or before the other.
_GROUPED = re.compile(
    r"[+-]?\d{1,3}(?:([' ])\d{3}(\1\d{3})*|([,.])\d{3}((\3\d{3})+|(?=[,.])(?!\3)))(?!\d)"
)
_GROUPED_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}([,.])\d{3}")


class Sheet:
    """Headings match whatever their case, spacing and punctuation: `Frame ID` is `frame.id`."""

    def __init__(self, path: Path, lines: Iterator[str], columns: Columns, max_rows: int) -> None:
        self.path = path
        self._columns, self._max_rows = columns, max_rows
        top = list(itertools.islice(lines, TITLE_LINES))
        if not any(line.strip() for line in top):
            raise InputError(f"{path}: the file is empty; give a table with a header")
        if any(line.count(mark) >= MAX_COLUMNS for line in top for mark in _DELIMITERS):
            raise InputError(f"{path}: it has over {MAX_COLUMNS:,} columns; remove unused ones")
        readings = (
            (self._find(cells := _split(line, delimiter)), cells, number, delimiter)
            for number, line in enumerate(top, 1)
            for delimiter in _DELIMITERS
        )
        best = max(readings, key=lambda reading: len(reading[0]))
        self.index: dict[str, int] = best[0]  # of each wanted column that is there
        _, self.header, self.header_line, delimiter = best
        self.cut_short = False  # whether the latest row had fewer cells than the header
        self._reader = csv.reader(
            itertools.chain(top[self.header_line :], lines),
            delimiter=delimiter,
            skipinitialspace=delimiter != "\t",
        )
        self.delimiter = delimiter

    @property
    def line(self) -> int:
        """The number of the latest line that was read."""
        return self.header_line + self._reader.line_num

    def has(self, *names: str) -> bool:
        return all(name in self.index for name in names)

    def require(self, *names: str) -> None:
        if missing := [self._columns[name] for name in names if name not in self.index]:
            listed = ", ".join(
                f"'{first}'" + (f" (or {', '.join(rest)})" if rest else "")
                for first, *rest in missing
            )
            raise InputError(
                f"{self.path}, line {self.header_line}: the header has no column {listed}; "
                f"add or rename {'it' if len(missing) == 1 else 'them'}"
            )

    def __iter__(self) -> Iterator[list[str]]:
        """Rows that reach every wanted column. Blank rows, comments and headers are passed over."""
        max_lines = self.header_line + self._max_rows
        if self.path.is_file() and has_over(self.path, max_lines, MAX_BYTES):
            raise InputError(
                f"{self.path}: it has over {self._max_rows:,} rows; "
                "delete blank ones, or split the file"
            )
        width, header, reader = len(self.header), self.header, self._reader
        lines_read = reader.line_num
        for row in reader:
            if reader.line_num > lines_read + 1:
                self._refuse_swallowed_rows(row, self.header_line + lines_read + 1)
            lines_read = reader.line_num
            first, short = row[0] if row else "", len(row) < width
            if len(row) != width or first[:1] in "# " or first == header[0]:
                if row == header or _is_comment(row, width) or not "".join(row).strip():
                    continue
                if any(cell.strip() for cell in row[width:]):
                    hint = "quote cells that hold commas" if self.delimiter == "," else "mend it"
                    raise self.error(f"the row has {len(row)} cells for {width} columns; {hint}")
                row += [""] * (width - len(row))
            self.cut_short = short
            yield row

    def text(self, row: Sequence[str], name: str) -> str:
        """Empty if the column is absent, or the cell says that it has no value."""
        cell = row[self.index[name]].strip() if name in self.index else ""
        return "" if cell.lower() in BLANKS else cell

    def require_filled(self, row: Sequence[str], *names: str) -> None:
        for name in names:
            if not self.text(row, name):
                raise self.error(
                    f"{self._columns[name][0]} is empty; "
                    "fill it in, or remove the row if it holds only totals, units or notes"
                )

    def number(self, row: Sequence[str], name: str) -> float:
        """NaN for a cell with no value. The decimal mark may be a comma."""
        cell = row[self.index[name]]
        try:
            value = float(cell)
        except ValueError:
            value = loose_number(cell) if self.text(row, name) else math.nan
        if math.isinf(value):
            raise self.error(f"{self._columns[name][0]} is '{cell}', not a number; correct it")
        return value

    def whole(self, row: Sequence[str], name: str) -> int:
        cell = row[self.index[name]]
        if cell.isdecimal() and len(cell) < 10:
            return int(cell)
        self.require_filled(row, name)
        self._refuse_ambiguity(cell, name)
        value = self.number(row, name)
        if not value.is_integer() or abs(value) > 1e9:
            raise self.error(f"{self._columns[name][0]} is '{cell}'; give a whole number")
        return int(value)

    def key(self, row: Sequence[str], name: str) -> str:
        """An identifier, the same whether it was written `17`, `17.0` or `1.7E1`."""
        text = self.text(row, name)
        self._refuse_ambiguity(text, name)
        value = loose_number(text)
        return str(int(value)) if value.is_integer() else text

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")

    def _refuse_swallowed_rows(self, row: Sequence[str], line: int) -> None:
        """A cell may have several lines, but after an unclosed quote it takes in whole rows."""
        if any(cell.count(self.delimiter) >= len(self.header) - 1 for cell in row):
            raise InputError(
                f"{self.path}, line {line}: a quoted cell runs on to line {self.line}; "
                "close its quote, or keep it to one line"
            )

    def _refuse_ambiguity(self, cell: str, name: str) -> None:
        """`12,000` is twelve or twelve thousand. So is `12.000`, where semicolons part cells."""
        found = _GROUPED_OR_DECIMAL.fullmatch(cell.strip())
        if found and (found[1] == "," or self.delimiter == ";"):
            raise self.error(
                f"{self._columns[name][0]} is '{cell}', in which '{found[1]}' may mark thousands "
                "or decimals; write the whole number with digits alone"
            )

    def _find(self, cells: Sequence[str]) -> dict[str, int]:
        places = {_plain(cell): place for place, cell in reversed(list(enumerate(cells)))}
        return {
            name: places[found[0]]
            for name, headings in self._columns.items()
            if (found := [plain for plain in map(_plain, headings) if plain in places])
        }


@contextmanager
def open_sheet(path: Path, columns: Columns, max_rows: int = MAX_ROWS) -> Iterator[Sheet]:
    with open_lines(path, MAX_BYTES) as lines:
        sheet = None
        try:
            yield (sheet := Sheet(path, lines, columns, max_rows))
        except csv.Error as error:
            place = f"{path}, line {sheet.line}" if sheet else path
            raise InputError(f"{place}: {error}; look above for an unclosed quote") from error


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(itertools.chain([columns], rows))


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell


def _is_comment(row: Sequence[str], width: int) -> bool:
    """A full row that starts `#12` or `#REF!` is data."""
    if not row or not row[0].startswith("#"):
        return False
    return row[0].startswith("# ") or len(row) != width or not any(row[1:])


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def loose_number(cell: str) -> float:
    """Infinite for anything that is not a number."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("’", "'")
    if grouped := _GROUPED.match(text):
        text = text.replace(grouped[1] or grouped[3], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.inf
