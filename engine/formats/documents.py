"""JSON that Touchline stores: within limits, of a version that it knows, and of the right shape."""

import itertools
import re
from array import array
from typing import TypeVar

import msgspec

from touchline.engine.errors import InputError

T = TypeVar("T")

MAX_NESTING = 100
MAX_VALUES = 4_000_000  # twice what a scene may hold, so that any log's header fits

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes: in, in, out, out
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


class _Versioned(msgspec.Struct):
    version: int


def decode(text: str, schema: type[T]) -> T:
    """Raises `ValueError`, saying what is wrong and where."""
    content = text.encode()
    check_bulk(content)
    return _parse(content, schema)


def _parse(content: bytes, schema: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=schema)
    except msgspec.DecodeError as error:
        raise ValueError(_by_line(str(error), content)) from error


def decode_versioned(text: str, schema: type[T], newest: int, place: object, noun: str) -> T:
    """The same, but one that a later release wrote is an `InputError`, whatever its shape."""
    if (version := decode(text, _Versioned).version) > newest:
        raise InputError(
            f"{place}: this is a version {version} {noun}, and this Touchline reads up to "
            f"version {newest}; upgrade Touchline"
        )
    return _parse(text.encode(), schema)


def check_bulk(content: bytes) -> None:
    """Raises `ValueError` for JSON that would take too much memory or stack, without parsing it."""
    if (openings := content.count(b"[") + content.count(b"{")) + content.count(b",") > MAX_VALUES:
        raise ValueError(f"it has over {MAX_VALUES:,} values")
    if openings > MAX_NESTING:
        steps = array("b", _STRING.sub(b"", content).translate(_STEPS, _NOT_BRACKETS))
        if max(itertools.accumulate(steps, initial=0)) > MAX_NESTING:
            raise ValueError(f"it is nested over {MAX_NESTING} deep")


def _by_line(problem: str, content: bytes) -> str:
    """msgspec counts bytes, which no editor shows."""
    found = re.search(r" \(byte (\d+)\)$", problem)
    if found is None or b"\n" not in content:
        return problem
    line = content.count(b"\n", 0, int(found[1])) + 1
    return f"{problem[: found.start()]} on line {line}"
