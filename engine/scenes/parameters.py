"""A scene's parameters: their defaults, their ranges, and what `--set` makes of them."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from touchline.engine.errors import InputError, suggest
from touchline.engine.scenes.allowed import allowed_by
from touchline.engine.scenes.tables import Location, Table, shown
from touchline.engine.scenes.validation import build

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")


@dataclass(frozen=True, slots=True)
class ParameterRange:
    """What a parameter may be set to. For a list, it holds for each value."""

    min: float | None = None
    above: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()
    ascending: bool = False  # a list's values, as for the two ends of an interval

    def hint(self, default: Any) -> Any:
        """The type of a default, narrowed to this range. Raises `ValueError` if it cannot be."""
        if self.ascending and not _is_ascending(default):
            raise ValueError("`ascending` needs a default that lists numbers, lowest first")
        if isinstance(default, list):
            each = replace(self, ascending=False)
            return tuple.__class_getitem__(tuple(map(each.hint, default)))
        kind, ends = type(default), {"ge": self.min, "gt": self.above, "le": self.max}
        bounds: dict[str, Any] = {name: end for name, end in ends.items() if end is not None}
        if self.min is not None and self.above is not None:  # as when one is inherited
            del bounds["gt" if self.min > self.above else "ge"]
        if bounds and kind not in (int, float):
            raise ValueError("`min`, `above` and `max` are for numbers; remove them")
        if self.choices and kind is not str:
            raise ValueError("`choices` are for words; give `min` and `max` instead")
        if kind is int:
            if any(end % 1 for end in bounds.values()):
                raise ValueError("its default is a whole number; give whole numbers here too")
            bounds = {name: int(end) for name, end in bounds.items()}
        if self.choices:
            return Literal[self.choices]
        return Annotated[kind, msgspec.Meta(**bounds)] if bounds else kind


def set_parameters(scene: str, frame: Table, settings: Mapping[str, object]) -> Table:
    """The defaults, with the settings in their place."""
    defaults = frame.table("parameters")
    ranges, values = _ranges_in_force(defaults, frame.table("ranges")), defaults.without()
    for key, given in settings.items():
        if key not in defaults:
            raise InputError(
                f"--set {key}: '{scene}' has no such parameter; {suggest(key, defaults)}"
            )
        default, place = defaults[key], Location(f"--set {key}={given}")
        if not _is_settable(default):
            raise place.error("only numbers, words, truths and their lists can be set; edit it")
        allowed = ranges.get(key, ParameterRange())
        hint = allowed.hint(default)
        try:
            value = _like(default, given)
            msgspec.convert(value, hint)
        except (ValueError, OverflowError, msgspec.ValidationError) as error:
            raise place.error(_refusal(key, hint, default, given)) from error
        if allowed.ascending and not _is_ascending(value):
            raise place.error(f"{key} must be given lowest first, as {_written(sorted(value))}")
        values.put(key, value, place)
    return values


def _ranges_in_force(defaults: Table, ranges: Table) -> dict[str, ParameterRange]:
    in_force = {}
    for key in ranges:
        place, declared = ranges.place_of(key), build(ParameterRange, ranges.table(key))
        if key not in defaults:
            raise place.error(f"there is no such parameter; {suggest(key, defaults)}")
        try:
            _check_default(defaults[key], declared)
            in_force[key] = declared
        except ValueError as error:
            # A scene that extends another's, and gives such a default, has left its range behind.
            if place.file == defaults.place_of(key).file:
                raise place.error(str(error)) from error
    return in_force


def _check_default(default: Any, declared: ParameterRange) -> None:
    hint = declared.hint(default)
    try:
        msgspec.convert(default, hint)
    except msgspec.ValidationError as error:
        raise ValueError(
            f"the default, {shown(default)}, is not {allowed_by(hint)}; change one of them"
        ) from error


def _is_ascending(value: Any) -> bool:
    numbers = isinstance(value, list) and all(isinstance(each, int | float) for each in value)
    return numbers and value == sorted(value)


def _is_settable(default: Any) -> bool:
    if isinstance(default, list):
        return all(map(_is_settable, default))
    return isinstance(default, int | float | str)


def _like(default: Any, given: object) -> Any:
    """A setting, read as the type of its default. A list is written `1,2`."""
    if isinstance(given, np.generic | np.ndarray):
        given = given.tolist()
    if isinstance(default, list):
        items = given.strip(" []()").split(",") if isinstance(given, str) else given
        if not isinstance(items, list | tuple):
            raise ValueError("not a list")
        items = [item.strip() if isinstance(item, str) else item for item in items]
        return [_like(sample, item) for sample, item in zip(default, items, strict=True)]
    if isinstance(given, str) and not isinstance(default, str):
        word = given.strip().lower().replace("−", "-")
        if isinstance(default, bool):
            given = _TRUTHS.get(word)
        else:
            given = int(word) if word.lstrip("+-").isdigit() else float(word)
    if isinstance(given, float) and not math.isfinite(given):
        raise ValueError("not finite")
    if isinstance(given, bool) and not isinstance(default, bool):
        raise ValueError("a truth is not a number")
    return msgspec.convert(given, type(default), strict=False)


def _refusal(key: str, hint: Any, default: Any, given: object) -> str:
    example = f", such as {_written(default)}"
    if isinstance(default, float) and _DECIMAL_COMMA.fullmatch(str(given)):
        example = ", written with a decimal point and no comma"
    elif isinstance(default, bool | str):
        example = ""
    return f"{key} must be {allowed_by(hint)}{example}"


def _written(value: Any) -> str:
    """As `--set` takes it."""
    if isinstance(value, list):
        return ",".join(map(_written, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
