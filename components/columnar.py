"""Components whose fields a world keeps in arrays, with a row for each entity."""

import dataclasses
import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

DETACHED = -1
"""The row of a component that is in no world, and so holds its own values."""


class Vocabulary:
    """Numbers the few values of a field, so that its column can be compared and used as an index.

    Codes last as long as the process and depend on what it has met, so they are never stored.
    """

    def __init__(self) -> None:
        self.values: list[Any] = [None]
        self._codes: dict[Hashable, int] = {None: 0}

    def code(self, value: Hashable) -> int:
        if (code := self._codes.get(value)) is None:
            code = self._codes[value] = len(self.values)
            self.values.append(value)
        return code


WORDS = Vocabulary()


def coded(vocabulary: Vocabulary = WORDS) -> dict[str, Any]:
    """The metadata of a field whose column holds codes. `None` is 0."""
    return {"vocabulary": vocabulary}


def with_numbers(measure: Callable[[Any], Sequence[float]], *names: str) -> dict[str, Any]:
    """The metadata of a field of objects, with a column for each number that `measure` gives."""
    return {"measure": measure, "names": names}


def noting_use() -> dict[str, Any]:
    """The metadata of a field with a second column, `FIELD_used`, which any access sets true.

    It tells a system that someone may have changed a list there, without its looking at each.
    """
    return {"noted": True}


def columnar(kind: type[T]) -> type[T]:
    """Put this above `@dataclass`. Each attribute then reads and writes its entity's row."""
    if not dataclasses.is_dataclass(kind):
        raise TypeError(f"{kind.__name__} needs @dataclass between it and @columnar")
    fields = dataclasses.fields(kind)
    defaults = [None if each.default is dataclasses.MISSING else each.default for each in fields]

    @functools.wraps(kind.__init__)  # so that the class shows its own signature
    def create(cls: type[Any], *_: object, **__: object) -> Any:
        component = object.__new__(cls)
        component._cells, component._row = defaults.copy(), DETACHED
        return component

    members = {
        "__slots__": ("_cells", "_row"),  # the values or, in a world, the columns that hold them
        "__columnar__": True,
        "__new__": create,
        "__getstate__": _values,  # so that a copy has values of its own
        "__setstate__": _set_values,
        **{key: getattr(kind, key) for key in ("__module__", "__qualname__", "__doc__")},
        **{each.name: _attribute(place, each.name) for place, each in enumerate(fields)},
    }
    return type(kind.__name__, (kind,), members)


def row_of(component: object) -> int:
    """Its entity's row, from the flush after it is added; until then, `DETACHED`."""
    row: int = component._row  # type: ignore[attr-defined]
    return row


def is_columnar(kind: type) -> bool:
    return "__columnar__" in kind.__dict__


def _attribute(place: int, name: str) -> property:
    def read(component: Any) -> Any:
        row = component._row
        return component._cells[place] if row < 0 else component._cells[place][row]

    def write(component: Any, value: object) -> None:
        if (row := component._row) < 0:
            component._cells[place] = value
            return
        try:
            component._cells[place][row] = value
        except (TypeError, ValueError, AttributeError) as error:
            if not isinstance(value, float) or not value.is_integer():
                raise TypeError(
                    f"{type(component).__name__}.{name} cannot hold {value!r}; "
                    "give it a value of the type that it is declared with"
                ) from error
            write(component, int(value))

    return property(read, write)


def _values(component: Any) -> dict[str, Any]:
    own = {each.name: getattr(component, each.name) for each in dataclasses.fields(component)}
    return getattr(component, "__dict__", {}) | own


def _set_values(component: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(component, name, value)
