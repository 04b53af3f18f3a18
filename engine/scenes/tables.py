"""TOML tables that remember where each key was written, so that errors can point there."""

from typing import Any, NamedTuple

import numpy as np

from touchline.engine.errors import InputError

MAX_DEPTH = 64  # of nesting, inheritance and references; far above real use, below Python's stack
_NUMPYS = np.generic, np.ndarray
_SCALARS = frozenset({str, float, int, bool})


class Location(NamedTuple):
    file: str
    keys: str = ""

    def at(self, key: str | int) -> "Location":
        if isinstance(key, int):
            return Location(self.file, f"{self.keys}[{key}]")
        return Location(self.file, f"{self.keys}.{key}" if self.keys else key)

    def error(self, problem: str) -> InputError:
        where = f"{self.file}, at {self.keys}" if self.keys else self.file
        return InputError(f"{where}: {problem}")


class Table(dict[str, Any]):
    __slots__ = ("_places", "place")

    def __init__(self, place: Location) -> None:
        self.place = place
        self._places: dict[str, Location] = {}

    def put(self, key: str, value: Any, place: Location) -> None:
        self[key] = value
        self._places[key] = place

    def place_of(self, key: str) -> Location:
        return self._places.get(key) or self.place.at(key)

    def without(self, *keys: str) -> "Table":
        kept = Table(self.place)
        kept.update(self)
        kept._places.update(self._places)
        for key in keys:
            kept.pop(key, None)
            kept._places.pop(key, None)
        return kept

    def table(self, key: str) -> "Table":
        """The table under `key`, or an empty one."""
        value = self[key] if key in self else Table(self.place.at(key))
        if not isinstance(value, Table):
            raise self.place_of(key).error(
                f"expected a table, not {shown(value)}; write `key = value`s"
            )
        return value


def placed(value: Any, place: Location, depth: int = 0) -> Any:
    """Plain data, with each of its dictionaries made a `Table`."""
    if isinstance(value, _NUMPYS):  # from a generator
        value = value.tolist()
    if not isinstance(value, dict | list | tuple):
        return value
    if depth > MAX_DEPTH:
        raise place.error(f"values are nested over {MAX_DEPTH} deep; flatten them")
    if isinstance(value, dict):
        table = Table(place)
        for key, item in value.items():
            table[key] = item if type(item) in _SCALARS else placed(item, place.at(key), depth + 1)
        return table
    return [
        item if type(item) in _SCALARS else placed(item, place.at(index), depth + 1)
        for index, item in enumerate(value)
    ]


def copied(value: Any) -> Any:
    """One that shares no table or list with it."""
    if isinstance(value, Table):
        table = value.without()
        table.update({key: copied(item) for key, item in value.items()})
        return table
    return [*map(copied, value)] if isinstance(value, list) else value


def shown(value: Any) -> str:
    """A value as a message quotes it."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def merged(base: Table, over: Table) -> Table:
    """Tables merge, anything else is replaced, and `over` wins. Neither argument changes."""
    result = Table(over.place)
    for key, value in base.items():
        result.put(key, value, base.place_of(key))
    for key, value in over.items():
        if isinstance(value, Table) and isinstance(base.get(key), Table):
            value = merged(base[key], value)
        result.put(key, value, over.place_of(key))
    return result
