"""Replacing each `"$parameter"` with its value and each `"@section.name"` with that frame."""

from collections.abc import Callable, Mapping
from typing import Any

from touchline.engine.errors import suggest
from touchline.engine.scenes.tables import MAX_DEPTH, Location, Table

MAX_VALUES = 2_000_000  # in a resolved scene; the largest crowd has under half a million
_NESTED = Table, list


class Expansion:
    """References can double a frame at every step, so values are counted before any is copied."""

    def __init__(
        self, frame: Callable[[str, str, Location], Table], parameters: Mapping[str, Any]
    ) -> None:
        self._frame, self._parameters = frame, parameters
        self._sizes: dict[str, int] = {}  # by reference or parameter
        # A crowd inherits the same few tables. Each is kept here, so that its id is not reused.
        self._tables: dict[int, tuple[Table, int]] = {}  # with its size
        self._copies: dict[tuple[int, int], tuple[Table, Table]] = {}  # by id and depth
        self._total = 0

    def admit(self, value: Any, place: Location) -> None:
        """Count what a value will grow to, together with those admitted before."""
        self._total += self._size(value, place, 0)
        if self._total > MAX_VALUES:
            raise place.error(
                f"with its parts and references it has over {MAX_VALUES:,} values; use fewer"
            )

    def expand(self, value: Any, place: Location, depth: int = 0) -> Any:
        """A copy of a value that has been admitted. A table that is met again has the same copy."""
        if depth > MAX_DEPTH:
            raise place.error(_TOO_DEEP)
        if isinstance(value, Table):
            if (key := (id(value), depth)) not in self._copies:
                self._copies[key] = value, self._expanded(value, depth)
            return self._copies[key][1]
        if isinstance(value, list):
            return [self.expand(v, place, depth + 1) if _grows(v) else v for v in value]
        if _starts(value, "@"):
            return self.expand(self._meaning(value, place), place, depth + 1)
        return self._meaning(value, place) if _starts(value, "$") else value

    def _expanded(self, table: Table, depth: int) -> Table:
        copy = table.without()
        for key, item in table.items():
            if _grows(item):
                copy[key] = self.expand(item, table.place_of(key), depth + 1)
                if isinstance(self._parameters, Table) and _starts(item, "$"):
                    # A wrong value would be mended there.
                    copy.put(key, copy[key], self._parameters.place_of(item[1:]))
        return copy

    def _meaning(self, word: str, place: Location) -> Any:
        if word[0] == "@":
            section, _, name = word[1:].partition(".")
            return self._frame(section, name, place)
        if word[1:] not in self._parameters:
            known = self._parameters
            raise place.error(f"unknown parameter '{word}'; {suggest(word[1:], known)}")
        return self._parameters[word[1:]]

    def _size(self, value: Any, place: Location, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise place.error(_TOO_DEEP)
        if isinstance(value, Table):
            if id(value) not in self._tables:
                size = 1
                for key, item in value.items():
                    size += self._size(item, value.place_of(key), depth + 1) if _grows(item) else 1
                self._tables[id(value)] = value, size
            return self._tables[id(value)][1]
        if isinstance(value, list):
            return 1 + sum(self._size(v, place, depth + 1) if _grows(v) else 1 for v in value)
        if value not in self._sizes:
            meaning = self._meaning(value, place)
            self._sizes[value] = (
                self._size(meaning, place, depth + 1) if value[0] == "@" else _count(meaning)
            )
        return self._sizes[value]


_TOO_DEEP = f"references go round in a circle, or over {MAX_DEPTH} deep; remove one"


def _starts(value: Any, mark: str) -> bool:
    return isinstance(value, str) and value.startswith(mark)


def _grows(value: Any) -> bool:
    return value.startswith(("$", "@")) if isinstance(value, str) else isinstance(value, _NESTED)


def _count(value: Any) -> int:
    """The values in a parameter's own, in which nothing is replaced."""
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + sum(map(_count, value)) if isinstance(value, list) else 1
