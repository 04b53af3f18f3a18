"""One column of a play table: telling numbers from words, however the cells were saved."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.tabular import BLANKS, from_text, loose_number
from touchline.engine.models.schema import Value

MAX_WORDS = 100  # different ones in a column
MAX_NUMBER = 1e12
TRUTHS = {"false": 0.0, "true": 1.0}
_UNCLEAR = {mark: re.compile(rf"(?m)^ *-?[1-9]\d{{0,2}}[{mark}]\d{{3}} *$") for mark in ",."}
_DECIMAL = {
    mark: re.compile(rf"(?m)^(?!{unclear.pattern[5:]}) *-?\d*[{mark}]\d+ *$")
    for mark, unclear in _UNCLEAR.items()
}
_NEARLY_A_NUMBER = re.compile(r"[(+-]?[\d.,]*\d[.,]\d+[)%-]?|\(\d+\)|\d+[%-]")
_STRAY = 0.02  # a smaller share of words among numbers is a slip


@dataclass(frozen=True, slots=True)
class Cells:
    values: NDArray[np.float64]  # NaN where absent, and a word as its index
    kind: type[bool | int | float | str] = float
    words: tuple[str, ...] = ()
    place: str = ""  # of its first word, for messages

    @classmethod
    def of(cls, cells: Iterable[Value]) -> Self:
        """From Python's values."""
        cells = list(cells)
        kinds = {type(cell) for cell in cells if cell is not None}
        if str not in kinds:
            return cls(np.array(cells, float), kinds.pop() if len(kinds) == 1 else float)
        words = sorted({str(cell) for cell in cells if cell is not None})
        numbers = [math.nan if cell is None else words.index(str(cell)) for cell in cells]
        return cls(np.array(numbers, float), str, tuple(words))

    def at(self, rows: NDArray[np.intp]) -> Self:
        return replace(self, values=self.values[rows])

    def value(self, number: float) -> Value:
        if math.isnan(number):
            return None
        return self.words[int(number)] if self.kind is str else self.kind(number)

    def distinct(self) -> list[Value]:
        """Absent comes last."""
        return [self.value(number) for number in np.unique(self.values).tolist()]

    def indices(self, values: Sequence[Value]) -> NDArray[np.float64]:
        """Where each cell is among `values`, or NaN."""
        places = {key_of(value): float(place) for place, value in enumerate(values)}
        numbers, where = np.unique(self.values, return_inverse=True)
        found = [places.get(key_of(self.value(each)), math.nan) for each in numbers.tolist()]
        return np.array(found)[where]

    def required(self, path: Path, name: str, lines: Sequence[int]) -> NDArray[np.float64]:
        """Its values, which must all be numbers."""
        if self.kind is str:
            raise InputError(f"{self.place}: {name} is not a number; give it in seconds")
        if (empty := np.isnan(self.values)).any():
            raise InputError(
                f"{path}, line {lines[int(empty.argmax())]}: {name} is empty; "
                "fill it in, or remove the row if it holds only totals, units or notes"
            )
        return self.values


def key_of(value: object) -> str | None:
    """Equal for `NE` and `ne`, and for `1`, `1.0`, `"1"` and `True`."""
    if value is None:
        return None
    text = str(value).strip().casefold()
    number = TRUTHS.get(text, loose_number(text))
    return repr(number + 0.0) if math.isfinite(number) else text or None


def joined(name: str, parts: Sequence[Cells]) -> Cells:
    filled = [part for part in parts if not np.isnan(part.values).all()]
    kinds = {part.kind for part in filled}
    if str not in kinds:
        kind = kinds.pop() if len(kinds) == 1 else float if float in kinds else int
        return Cells(np.concatenate([part.values for part in parts]), kind)
    place = next(part.place for part in filled if part.kind is str)
    spellings = {key_of(value): str(value) for part in parts[::-1] for value in part.distinct()}
    words = [spellings[key] for key in sorted(filter(None, spellings))]
    _check_variety(name, place, len(words))
    return Cells(np.concatenate([part.indices(words) for part in parts]), str, tuple(words), place)


class ColumnReader:
    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        self._numbers: list[NDArray[np.float64]] = []
        self._codes: list[NDArray[np.int16]] = []  # into `_words`, or -1
        self._words: dict[str, tuple[int, str, int]] = {}  # by key: its code, spelling and line
        self._fractions = False
        self.decimal_marks: set[str] = set()  # those that can be nothing else
        self.unclear: dict[str, tuple[int, str]] = {}  # by mark: the first line and cell like 1,000
        self._last = ""

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        codes = np.full(len(cells), -1, np.int16)
        try:
            numbers = np.array(cells, float)
        except ValueError:
            firsts = dict(zip(cells[::-1], lines[::-1], strict=True))
            read = {cell: self._read(cell, firsts[cell]) for cell in dict.fromkeys(cells)}
            numbers, codes[:] = np.array([read[cell] for cell in cells]).T
        if (huge := np.abs(numbers) > MAX_NUMBER).any():
            raise InputError(
                f"{self._path}, line {lines[huge.argmax()]}: {self._name} is "
                f"'{cells[huge.argmax()]}', beyond ±{MAX_NUMBER:g}; empty the cell if it means none"
            )
        text = "\n".join(cells)
        for mark, sure in _DECIMAL.items():
            if mark in text:
                self._fractions = True
                if sure.search(text):
                    self.decimal_marks.add(mark)
                elif mark not in self.unclear and (found := _UNCLEAR[mark].search(text)):
                    self.unclear[mark] = (
                        lines[min(text.count("\n", 0, found.start()), len(lines) - 1)],
                        found[0],
                    )
        self._numbers.append(numbers)
        self._codes.append(codes)
        self._last = cells[-1].strip()

    def ends_oddly(self) -> bool:
        """Whether the last cell is like no other, as the start of a word or of a number is."""
        numbers, codes = np.concatenate(self._numbers), np.concatenate(self._codes)
        if codes[-1] < 0:
            return not self._last and bool((np.isfinite(numbers) | (codes >= 0))[:-1].all())
        start = self._last.casefold()
        begins_another = any(key != start and key.startswith(start) for key in self._words)
        return codes[-1] not in codes[:-1] and (begins_another or len(self._words) == 1)

    def cells(self, count: int, is_action: bool) -> Cells:
        """Among numbers, words such as `NA` mean absent. An action's `none` is a word."""
        numbers, codes = np.concatenate(self._numbers)[:count], np.concatenate(self._codes)[:count]
        used = {key: word for key, word in self._words.items() if word[0] in codes}
        numeric = np.isfinite(numbers)
        blanks = BLANKS - {"none"} if is_action or not numeric.any() else BLANKS
        real = [word for key, word in used.items() if key not in blanks and key not in TRUTHS]
        if not real:
            for key in TRUTHS.keys() & used.keys():
                numbers[codes == used[key][0]] = TRUTHS[key]
            whole = not self._fractions and not (numbers % 1 > 0).any()
            is_truth = TRUTHS.keys() & used.keys() and not numeric.any()
            return Cells(numbers, bool if is_truth else int if whole else float)
        _, spelling, line = real[0]
        place, kinds = f"{self._path}, line {line}", np.unique(numbers[numeric])
        stray = not is_action and (codes >= 0).sum() < _STRAY * numeric.sum()
        if stray or len(kinds) > MAX_WORDS or _NEARLY_A_NUMBER.fullmatch(spelling):
            raise InputError(
                f"{place}: {self._name} is '{spelling}' in a column of numbers; "
                "write it as a plain number, or empty the cell"
            )
        words = [word for _, word, _ in self._words.values()] + [f"{each:g}" for each in kinds]
        values = np.where(codes >= 0, codes, np.nan)
        values[numeric] = len(self._words) + np.searchsorted(kinds, numbers[numeric])
        return Cells(values, str, tuple(words), place)

    def _read(self, cell: str, line: int) -> tuple[float, int]:
        text = from_text(cell.strip())
        number = loose_number(text) if text else math.nan
        if not math.isinf(number):
            return number, -1
        code, _, first = self._words.setdefault(text.casefold(), (len(self._words), text, line))
        _check_variety(self._name, f"{self._path}, line {first}", len(self._words))
        return math.nan, code


def check_marks(path: Path, readers: Mapping[str, ColumnReader], delimiter: str) -> None:
    """`1,000` is one or a thousand. It is one if the table's other numbers have a decimal comma."""
    sure = {mark for reader in readers.values() for mark in reader.decimal_marks}
    for name, reader in readers.items():
        for mark, (line, cell) in reader.unclear.items():
            if mark not in sure and (sure or mark == delimiter):
                raise InputError(
                    f"{path}, line {line}: {name} is '{cell.strip()}', in which '{mark}' may mark "
                    "thousands or decimals; save numbers without a mark for thousands"
                )


def _check_variety(name: str, place: str, words: int) -> None:
    if words > MAX_WORDS:
        raise InputError(
            f"{place}: {name} has over {MAX_WORDS} different words, too many to learn from; "
            "remove the column, or give numbers"
        )
