"""Turning tables into typed values. msgspec judges each value; this module says where it was."""

import dataclasses
import functools
import inspect
import itertools
import types
import typing
from typing import Any, TypeVar

import msgspec

from touchline.engine.errors import InputError, suggest
from touchline.engine.scenes.allowed import allowed_by
from touchline.engine.scenes.tables import Location, Table, shown

T = TypeVar("T")

MAX_NUMBER = 1e9  # so that no sum or product of a few overflows
_ANY_VALUES = dict[str, Any]


def build(schema: type[T], table: Table) -> T:
    """An instance of a dataclass. Its `__post_init__` may refuse with a `ValueError`."""
    return instantiate(schema, arguments(schema, table), table.place)


def instantiate(schema: type[T], values: dict[str, Any], place: Location) -> T:
    try:
        return schema(**values)
    except ValueError as error:
        raise place.error(str(error)) from error


def arguments(schema: type, table: Table, *, complete: bool = True) -> dict[str, Any]:
    """The checked keyword arguments for a dataclass."""
    hints, required = _fields(schema)
    for key in table:
        if key not in hints:
            raise table.place_of(key).error(f"unknown key; {suggest(key, hints)}")
    for key in required:
        if complete and key not in table:
            raise table.place.error(f"'{key}' is missing; add it")
    return {key: _convert(hints[key], value, table.place_of(key)) for key, value in table.items()}


@functools.cache
def _fields(schema: type) -> tuple[dict[str, Any], list[str]]:
    try:
        hints = typing.get_type_hints(schema, include_extras=True)
    except NameError as error:
        raise InputError(
            f"{inspect.getfile(schema)}: in the annotations of {schema.__name__}, {error}; "
            "import it at the top of that file"
        ) from error
    fields = [field for field in dataclasses.fields(schema) if field.init]
    missing = dataclasses.MISSING
    required = [f.name for f in fields if f.default is missing and f.default_factory is missing]
    return {field.name: hints[field.name] for field in fields}, required


def _convert(hint: Any, value: Any, place: Location) -> Any:
    if hint is str and type(value) is str:
        return value
    if hint == _ANY_VALUES and isinstance(value, Table) and _moderate([*value.values()], float):
        return dict(value)
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union) and members[1:] == (types.NoneType,):
        return None if value is None else _convert(members[0], value, place)
    if isinstance(value, Table):
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            return build(hint, value)
        if origin is dict:
            return {key: _convert(members[1], v, value.place_of(key)) for key, v in value.items()}
    if isinstance(value, list) and origin is tuple and members[-1] is Ellipsis:
        return tuple(_convert(members[0], item, place.at(i)) for i, item in enumerate(value))
    if not _moderate(value, float if hint is Any else (int, float)):  # a parameter may be an id
        raise place.error(f"{shown(value)} is not a finite number within ±{MAX_NUMBER:g}; give one")
    try:
        return msgspec.convert(value, hint)
    except msgspec.ValidationError as error:
        if error.__cause__:  # a dataclass in a list has refused in its own words
            raise place.error(f"{error.__cause__}; change {shown(value)}") from error
        raise place.error(f"it must be {allowed_by(hint)}; change {shown(value)}") from error


def _moderate(value: Any, kinds: type[float] | tuple[type[int], type[float]]) -> bool:
    if isinstance(value, list):
        return all(map(_moderate, value, itertools.repeat(kinds)))
    return not isinstance(value, kinds) or abs(value) <= MAX_NUMBER
