"""The arrays behind `@columnar` components. An entity has the same row in all of them."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from touchline.components.columnar import DETACHED, Vocabulary, is_columnar
from touchline.components.spatial import Spatial

Column = NDArray[Any]
Index = NDArray[np.intp]
Rows = slice | Index

NOBODY = 0
"""The row that stands for a missing entity. Its `Spatial` is NaN."""

_TYPES: dict[object, type] = {float: np.float64, int: np.int64, bool: np.bool_}


class _ColumnPlan(NamedTuple):
    name: str
    blank: Column  # one row, of a column of that field
    vocabulary: Vocabulary | None = None
    measure: Callable[[Any], Sequence[float]] | None = None
    numbers: tuple[str, ...] = ()  # the names of the columns for what that gives


class _CodedCells:
    def __init__(self, codes: Column, vocabulary: Vocabulary) -> None:
        self._codes, self._values, self._code = codes.data, vocabulary.values, vocabulary.code

    def __getitem__(self, row: int) -> Any:
        return self._values[self._codes[row]]

    def __setitem__(self, row: int, value: Any) -> None:
        self._codes[row] = self._code(value)


class _NumberedCells:
    def __init__(self, objects: Column, numbers: list[Any], measure: Callable[[Any], Any]) -> None:
        self._objects, self._numbers, self._measure = objects, numbers, measure

    def __getitem__(self, row: int) -> Any:
        return self._objects[row]

    def __setitem__(self, row: int, value: Any) -> None:
        if value is not self._objects[row]:
            numbers = map(float, self._measure(value))  # all are checked before any is written
            for cells, number in [*zip(self._numbers, numbers, strict=True)]:
                cells[row] = number
            self._objects[row] = value


class _NotedCells:
    def __init__(self, objects: Column, used: Column) -> None:
        self._objects, self._used = objects, used.data

    def __getitem__(self, row: int) -> Any:
        self._used[row] = True
        return self._objects[row]

    def __setitem__(self, row: int, value: Any) -> None:
        self._objects[row], self._used[row] = value, True


class Columns:
    """An array for each field of one kind of component, under the field's name.

    Arrays are replaced when the world grows, so keep this object and not its arrays.
    """

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Column: ...


class ColumnStore:
    def __init__(self) -> None:
        self.capacity = 0
        self.match: Column = np.zeros(0, np.intp)  # of each row, its match's place in the batch
        self.entity: Column = np.zeros(0, np.intp)  # of each row
        self.name: Column = objects([])  # likewise
        self._used, self._free = NOBODY + 1, list[int]()
        self._columns: dict[type, Columns] = {}
        self._cells: dict[type, Columns] = {}
        self._fields: dict[type, Columns] = {}
        self._attached: dict[type, list[Any]] = {}  # `fields`, as components use them
        self.reserve(0)

    def columns(self, kind: type) -> Columns:
        if kind not in self._columns:
            if not is_columnar(kind):
                raise TypeError(f"{kind.__name__} has no columns; put @columnar above it")
            self._columns[kind], self._attached[kind] = Columns(), []
            self._cells[kind], self._fields[kind] = Columns(), Columns()
            self._resize(kind)
            for column in vars(self._columns[kind]).values() if kind is Spatial else ():
                column[NOBODY] = math.nan
        return self._columns[kind]

    def cells(self, kind: type) -> Columns:
        """The same columns as memoryviews, which give one row's numbers sooner than arrays do."""
        self.columns(kind)
        return self._cells[kind]

    def fields(self, kind: type) -> Columns:
        """For one row at a time: `fields.name[row]` reads and writes as `component.name` does."""
        self.columns(kind)
        return self._fields[kind]

    def reserve(self, more: int) -> None:
        if (needed := self._used + more - len(self._free)) > self.capacity:
            self.capacity = max(needed, self.capacity + self.capacity // 4) + 4
            self.match = grown(self.match, self.capacity)
            self.entity = grown(self.entity, self.capacity)
            self.name = grown(self.name, self.capacity)
            for kind in self._columns:
                self._resize(kind)

    def new_row(self, entity: int, match: int) -> int:
        """After `reserve`."""
        row = self._free.pop() if self._free else self._used
        self._used = max(self._used, row + 1)
        self.entity[row], self.match[row] = entity, match
        return row

    def release(self, row: int) -> None:
        self._free.append(row)

    def attach(self, component: Any, row: int) -> None:
        kind = type(component)
        if kind not in self._attached:
            self.columns(kind)
        cells, values = self._attached[kind], component._cells
        try:
            for column, value in zip(cells, values):  # noqa: B905
                column[row] = value
        except (TypeError, ValueError) as error:
            raise TypeError(f"{component!r} has a field of the wrong type: {value!r}") from error
        component._cells, component._row = cells, row

    def holds(self, component: Any) -> bool:
        return component._cells is self._attached.get(type(component))

    def detach(self, component: Any) -> None:
        """Whoever still holds it sees its last values."""
        row = component._row
        component._cells, component._row = [each[row] for each in component._cells], DETACHED

    def save(self, holders: Mapping[type, Index]) -> Callable[[Column], None]:
        """Returns a function that puts some matches' rows back as they are now, given a mask.

        `holders` has the rows of each kind of component.
        """
        saved: dict[bytes, tuple[Index, Index, list[tuple[Column, Column]]]] = {}
        for kind, rows in holders.items():
            _, _, columns = saved.setdefault(rows.tobytes(), (rows, self.match[rows], []))
            columns += [(it, _compacted(it[rows])) for it in vars(self._columns[kind]).values()]

        def restore(chosen: Column) -> None:
            for every_row, matches, columns in saved.values():
                rows = every_row[places := chosen[matches].nonzero()[0]]
                for column, then in columns:
                    column[rows] = then[places] if then.ndim else then

        return restore

    def _resize(self, kind: type) -> None:
        arrays, views, cells = vars(self._columns[kind]), vars(self._cells[kind]), list[Any]()
        for name, blank, *_ in _layout(kind):
            old, arrays[name] = arrays.get(name, blank), blank.repeat(self.capacity)
            arrays[name][: len(old)] = old
            views[name] = arrays[name] if blank.dtype == object else arrays[name].data
        for name, _, vocabulary, measure, numbers in _layout(kind)[: len(dataclasses.fields(kind))]:
            array = arrays[name]
            if vocabulary:
                cells.append(_CodedCells(array, vocabulary))
            elif measure:
                cells.append(_NumberedCells(array, [views[each] for each in numbers], measure))
            elif f"{name}_used" in arrays:
                cells.append(_NotedCells(array, arrays[f"{name}_used"]))
            else:
                cells.append(views[name])
        self._attached[kind][:] = cells
        vars(self._fields[kind]).update(zip(arrays, cells, strict=False))


def grown(array: Column, length: int) -> Column:
    """With rows of zeros added, if it is shorter than `length`."""
    if len(array) >= length:
        return array
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def changes_in(columns: Columns, *fields: str) -> Callable[[], Column | None]:
    """Gives a mask of the rows whose numbers have changed since it last did, or `None` if none has.

    It is cheap enough for every tick.
    """
    arrays, seen = vars(columns), [b""] * len(fields)

    def changes() -> Column | None:
        now = [arrays[field].tobytes() for field in fields]
        if now == seen:
            return None
        mask = np.zeros(len(arrays[fields[0]]), bool)
        for field, then in zip(fields, seen, strict=True):
            old = np.frombuffer(then, arrays[field].dtype)
            mask[: len(old)] |= arrays[field][: len(old)] != old
            mask[len(old) :] = True
        seen[:] = now
        return mask

    return changes


def objects(values: Any) -> Column:
    """A column of some values, even if they are tuples."""
    return np.fromiter(values, object, len(values))


def among(rows: Rows, places: Index) -> Index:
    """The rows at some places in a slice or an array of them."""
    return places + rows.start if isinstance(rows, slice) else rows[places]


def spanned(index: Index) -> Rows:
    """As a slice if they are neighbours in order, for then reading them copies nothing."""
    if len(index) and not np.count_nonzero(index[1:] - index[:-1] - 1):
        return slice(index.item(0), index.item(-1) + 1)
    return index


def side_by_side(columns: Sequence[Column], rows: Index) -> Column:
    """The values of some columns of floats at `rows`, along a new last axis."""
    if rows.size > len(columns[0]):  # each row is then copied in one piece
        return np.stack(columns, axis=1).take(rows, axis=0)
    values = np.empty((*rows.shape, len(columns)))
    for place, column in enumerate(columns):
        values[..., place] = column[rows]
    return values


def identities(column: Column) -> Index:
    """The `id` of each of a column's objects, without a visit to any of them."""
    return np.frombuffer(column.tobytes(), np.intp)


def grouped(keys: Column) -> dict[Any, list[int]]:
    """The places of each of a column's values."""
    places: dict[Any, list[int]] = {}
    for place, key in enumerate(keys.tolist()):
        places.setdefault(key, []).append(place)
    return places


def sharing(column: Column) -> Iterator[tuple[Any, Index]]:
    """Each of the few objects in a column, with the places at which it is."""
    ids = identities(column)
    for each in dict.fromkeys(ids.tolist()):
        places = (ids == each).nonzero()[0]
        yield column[places[0]], places


def pairs(first: Index, second: Index) -> tuple[Index, Index]:
    """Every place in one column of keys with every place in another that has the same key."""
    order = second.argsort(kind="stable")
    ordered = second[order]
    starts = ordered.searchsorted(first)
    counts = ordered.searchsorted(first, side="right") - starts
    within = np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
    return np.arange(len(first)).repeat(counts), order[within]


def _compacted(values: Column) -> Column:
    """As an array of no dimensions if they are all the very same, which most start as."""
    alike = len(values) and values.tobytes() == values[:1].tobytes() * len(values)
    return values[:1].reshape(()).copy() if alike else values


@functools.cache
def _layout(kind: type) -> list[_ColumnPlan]:
    """A column for each field in order, and then the further columns that some fields have."""
    hints, own, extra = get_type_hints(kind), [], []
    for each in dataclasses.fields(kind):
        default = None if each.default is dataclasses.MISSING else each.default
        vocabulary, measure = each.metadata.get("vocabulary"), each.metadata.get("measure")
        if vocabulary:
            blank = np.array([vocabulary.code(default)], np.intp)
        elif hints[each.name] in _TYPES:
            blank = np.array([default or 0], _TYPES[hints[each.name]])
        else:
            blank = objects([default])
        names = each.metadata.get("names", ())
        own.append(_ColumnPlan(each.name, blank, vocabulary, measure, names))
        for name, number in zip(names, measure(default) if measure else (), strict=True):
            dtype = bool if isinstance(number, bool) else float
            extra.append(_ColumnPlan(name, np.array([number], dtype)))
        if "noted" in each.metadata:
            extra.append(_ColumnPlan(f"{each.name}_used", np.ones(1, bool)))
    if clashes := {each.name for each in own} & {each.name for each in extra}:
        raise TypeError(f"{kind.__name__}.{min(clashes)} has the name of a column; rename it")
    return own + extra
