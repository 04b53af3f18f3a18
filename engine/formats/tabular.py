"""Delimited tables as programs and spreadsheets save them, read a row at a time."""

import codecs
import csv
import gzip
import io
import itertools
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing

Columns = Mapping[str, Sequence[str]]
"""The headings under which each wanted column may appear. Messages use the first."""

MAX_ROWS = 20_000_000
_MAX_LINE = 1 << 20  # characters
_TITLE_LINES = 30  # that may come before the header
_DELIMITERS = ",\t;|"
_BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-"})
_GROUPED = re.compile(r"[+-]?\d{1,3}([,.'\s])\d{3}(\1\d{3})+")  # two marks cannot be decimal ones


class Sheet:
    """Headings match whatever their case, spacing and punctuation: `Frame ID` is `frame.id`."""

    def __init__(self, path: Path, lines: Iterator[str], columns: Columns) -> None:
        self.path = path
        self._columns = columns
        top = list(itertools.islice(lines, _TITLE_LINES))
        if not any(line.strip() for line in top):
            raise InputError(f"{path}: the file is empty; give a table with a header")
        readings = [
            (self._find(cells := _split(line, delimiter)), cells, number, delimiter)
            for number, line in enumerate(top, 1)
            for delimiter in _DELIMITERS
        ]
        best = max(readings, key=lambda reading: len(reading[0]))
        self.index: dict[str, int] = best[0]  # of each wanted column that is there
        _, self._header, self._header_line, delimiter = best
        self._reader = csv.reader(
            itertools.chain(top[self._header_line :], lines),
            delimiter=delimiter,
            skipinitialspace=delimiter != "\t",
        )
        self._commas_split = delimiter == ","

    @property
    def line(self) -> int:
        """The number of the latest line that was read."""
        return self._header_line + self._reader.line_num

    def has(self, *names: str) -> bool:
        return all(name in self.index for name in names)

    def require(self, *names: str) -> None:
        if missing := [self._columns[name] for name in names if name not in self.index]:
            listed = ", ".join(
                f"'{first}'" + (f" (or {', '.join(rest)})" if rest else "")
                for first, *rest in missing
            )
            raise InputError(
                f"{self.path}, line {self._header_line}: the header has no column {listed}; "
                f"add {'it' if len(missing) == 1 else 'them'}"
            )

    def __iter__(self) -> Iterator[list[str]]:
        """Rows that reach every wanted column. Blank rows, comments and headers are passed over."""
        width, header = len(self._header), self._header
        for count, row in enumerate(self._reader):
            if count == MAX_ROWS:
                raise self.error(f"there are over {MAX_ROWS:,} rows; split the file")
            first = row[0] if row else ""
            if len(row) != width or first[:1] in "# " or first == header[0]:
                if row == header or first.startswith("#") or not "".join(row).strip():
                    continue
                if any(cell.strip() for cell in row[width:]):
                    hint = "quote cells that hold commas" if self._commas_split else "mend it"
                    raise self.error(f"the row has {len(row)} cells for {width} columns; {hint}")
                row += [""] * (width - len(row))
            yield row

    def text(self, row: Sequence[str], name: str) -> str:
        """Empty if the column is absent, or the cell says that it has no value."""
        cell = row[self.index[name]].strip() if name in self.index else ""
        return "" if cell.lower() in _BLANKS else cell

    def number(self, row: Sequence[str], name: str) -> float:
        """NaN for a cell with no value. The decimal mark may be a comma."""
        cell = row[self.index[name]]
        try:
            value = float(cell)
        except ValueError:
            value = _loose_number(cell) if self.text(row, name) else math.nan
        if math.isinf(value):
            raise self.error(f"{self._columns[name][0]} is '{cell}', not a number; correct it")
        return value

    def whole(self, row: Sequence[str], name: str) -> int:
        value = self.number(row, name)
        if not value.is_integer() or abs(value) > 1e9:
            cell = row[self.index[name]]
            raise self.error(f"{self._columns[name][0]} is '{cell}'; give a whole number")
        return int(value)

    def key(self, row: Sequence[str], name: str) -> str:
        """An identifier, the same whether it was written `17`, `17.0` or `1.7E1`."""
        text = self.text(row, name)
        value = _loose_number(text)
        return str(int(value)) if value.is_integer() else text

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")

    def _find(self, cells: Sequence[str]) -> dict[str, int]:
        places = {_plain(cell): place for place, cell in reversed(list(enumerate(cells)))}
        return {
            name: places[found[0]]
            for name, headings in self._columns.items()
            if (found := [plain for plain in map(_plain, headings) if plain in places])
        }


@contextmanager
def open_sheet(path: Path, columns: Columns) -> Iterator[Sheet]:
    """The file may be gzipped, whatever its name, and in UTF-8, UTF-16 or Windows-1252."""
    try:
        with path.open("rb") as raw:
            packed = raw.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=raw) if packed else raw
            start = stream.read(1 << 16)
            if start.startswith(b"PK\x03\x04"):
                raise InputError(f"{path}: this is a workbook or a ZIP; save the table as CSV")
            stream.seek(0)
            with io.TextIOWrapper(stream, _encoding(start), errors="replace") as text:
                yield Sheet(path, iter(lambda: text.readline(_MAX_LINE), ""), columns)
    except (EOFError, zlib.error, gzip.BadGzipFile, csv.Error) as error:
        raise InputError(f"{path}: the file is damaged ({error}); fetch it again") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(itertools.chain([columns], rows))


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _loose_number(cell: str) -> float:
    """Infinite for anything that is not a number."""
    text = cell.strip().replace("−", "-")
    if grouped := _GROUPED.match(text):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.inf
