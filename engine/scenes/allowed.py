"""The values that a type allows, in plain words."""

from typing import Any

from msgspec import inspect as kinds


def allowed_by(hint: Any) -> str:
    """Such as `a whole number from 1 to 512`."""
    return _described(kinds.type_info(hint))


def _described(kind: kinds.Type) -> str:
    match kind:
        case kinds.Metadata():
            return (kind.extra_json_schema or {}).get("description") or _described(kind.type)
        case kinds.BoolType():
            return "true or false"
        case kinds.IntType():
            return f"a whole number{_bounds(kind)}"
        case kinds.FloatType():
            return f"a number{_bounds(kind)}"
        case kinds.StrType():
            return f"text that matches {kind.pattern}" if kind.pattern else "text"
        case kinds.LiteralType():
            return _either([f"'{value}'" for value in kind.values])
        case kinds.EnumType():
            return _either([f"'{each.value}'" for each in kind.cls])
        case kinds.UnionType():
            return _either([_described(t) for t in kind.types if not isinstance(t, kinds.NoneType)])
        case kinds.TupleType():
            items = [*map(_described, kind.item_types)]
            what = f"each {items[0]}" if len(set(items)) == 1 else ", then ".join(items)
            return f"a list of {len(items)} values, {what}"
        case kinds.CollectionType():
            sizes = _between(kind.min_length, kind.max_length)
            return f"a list of{sizes} values, each {_described(kind.item_type)}"
        case kinds.DictType() | kinds.DataclassType() | kinds.StructType():
            return "a table of `key = value`s"
    return "another kind of value"


def _bounds(kind: kinds.IntType | kinds.FloatType) -> str:
    if kind.gt is None and kind.lt is None:
        return _between(kind.ge, kind.le, " of")
    ends = {"above": kind.gt, "at least": kind.ge, "below": kind.lt, "at most": kind.le}
    said = [f"{words} {_figure(end)}" for words, end in ends.items() if end is not None]
    return f" {' and '.join(said)}"


def _between(least: float | None, most: float | None, of: str = "") -> str:
    if least is None:
        return "" if most is None else f"{of} at most {_figure(most)}"
    if most is None:
        return f"{of} at least {_figure(least)}"
    return f" from {_figure(least)} to {_figure(most)}"


def _figure(number: float) -> str:
    """As it could be typed."""
    return f"{number:.12g}"


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))
