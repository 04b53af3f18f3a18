"""Replacing each `"$parameter"` with its value and each `"@section.name"` with that frame."""

from collections.abc import Callable, Mapping
from typing import Any

from touchline.engine.errors import suggest
from touchline.engine.scenes.tables import MAX_DEPTH, Location, Table

MAX_VALUES = 2_000_000  # in a resolved scene; the largest crowd has under half a million


class Expansion:
    """References can double a frame at every step, so values are counted before any is copied."""

    def __init__(
        self, frame: Callable[[str, str, Location], Table], parameters: Mapping[str, Any]
    ) -> None:
        self._frame, self._parameters = frame, parameters
        self._sizes: dict[str, int] = {}  # by reference or parameter
        self._total = 0

    def admit(self, value: Any, place: Location) -> None:
        """Count what a value will grow to, together with those admitted before."""
        self._total += self._size(value, place, 0)
        if self._total > MAX_VALUES:
            raise place.error(
                f"with its parts and references it has over {MAX_VALUES:,} values; use fewer"
            )

    def expand(self, value: Any, place: Location, depth: int = 0) -> Any:
        """A copy of a value that has been admitted."""
        if depth > MAX_DEPTH:
            raise place.error(_TOO_DEEP)
        if isinstance(value, Table):
            table = Table(value.place)
            for key, item in value.items():
                at = value.place_of(key)
                expanded = self.expand(item, at, depth + 1)
                if isinstance(self._parameters, Table) and _starts(item, "$"):
                    at = self._parameters.place_of(item[1:])  # where a wrong value would be mended
                table.put(key, expanded, at)
            return table
        if isinstance(value, list):
            return [self.expand(item, place, depth + 1) for item in value]
        if _starts(value, "@"):
            return self.expand(self._meaning(value, place), place, depth + 1)
        return self._meaning(value, place) if _starts(value, "$") else value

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
            return 1 + sum(
                self._size(item, value.place_of(key), depth + 1) if _grows(item) else 1
                for key, item in value.items()
            )
        if isinstance(value, list):
            return 1 + sum(self._size(v, place, depth + 1) if _grows(v) else 1 for v in value)
        if value not in self._sizes:
            meaning = self._meaning(value, place)
            self._sizes[value] = (
                self._size(meaning, place, depth + 1) if value[0] == "@" else _count(meaning)
            )
        return self._sizes[value]


_TOO_DEEP = f"references go round in a circle, or over {MAX_DEPTH} deep; remove one"


def _starts(value: Any, marks: str | tuple[str, ...]) -> bool:
    return isinstance(value, str) and value.startswith(marks)


def _grows(value: Any) -> bool:
    return isinstance(value, Table | list) or _starts(value, ("$", "@"))


def _count(value: Any) -> int:
    """The values in a parameter's own, in which nothing is replaced."""
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + sum(map(_count, value)) if isinstance(value, list) else 1
