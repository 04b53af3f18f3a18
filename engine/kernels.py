"""Arithmetic that is written once, and run over whole columns or on one row's plain numbers.

A numpy call costs as much as twenty operations on floats, whatever the length of its arrays. So
three players are quicker row by row, and a thousand all at once. Both ways give the same bits.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from touchline.engine.column_store import Column, Index, Rows, among, identities, spanned
from touchline.engine.world import Selection, World

FEW = 10  # rows, up to which a kernel goes row by row

AnyRows = Any
"""One row, a slice of rows or an array of them. What it indexes is then a number or an array."""


class Kernel:
    """Calls `function(*columns, rows)`, with the columns of each of `kinds`.

    The function may use arithmetic, comparisons, `&`, `|` and `support.vectors`, but no `if`, `not`
    or `~` on what it reads: `where` and `each` are its branches, and `mask ^ True` is its `not`.
    """

    def __init__(self, world: World, function: Callable[..., None], *kinds: type) -> None:
        self._all = partial(function, *map(world.columns, kinds))
        self._one = partial(function, *map(world.store.cells, kinds))

    def over(self, selection: Selection) -> None:
        if len(selection.items) > FEW:
            self._all(selection.rows)
        else:
            for row in selection.row_list:
                self._one(row)

    def over_with_idle(self, selection: Selection, idle: Column) -> None:
        """For a function that changes nothing in `idle` rows. Going row by row, it skips them."""
        if len(selection.items) > FEW:
            self._all(selection.rows)
        else:
            for row in selection.row_list:
                if not idle[row]:
                    self._one(row)

    def where(self, rows: AnyRows, mask: Any) -> None:
        """From another kernel: run on those of its rows for which `mask` is true."""
        if type(rows) is int:
            if mask:
                self._one(rows)
        elif len(places := mask.nonzero()[0]) > FEW:
            self._all(rows if len(places) == len(mask) else among(rows, places))
        elif len(places):
            for row in among(rows, places).tolist():
                self._one(row)

    def over_pairs(self, first: AnyRows, second: AnyRows) -> None:
        """For a function that takes two sets of rows: arrays, or what `as_pairs` gives."""
        if type(first) is slice or len(first) > FEW:
            self._all(first, second)
        else:
            for one, other in zip(first.tolist(), second.tolist()):  # noqa: B905
                self._one(one, other)

    def where_pairs(self, first: AnyRows, second: AnyRows, mask: Any) -> None:
        if type(first) is not int:
            if len(places := mask.nonzero()[0]):
                self.over_pairs(among(first, places), among(second, places))
        elif mask:
            self._one(first, second)


def as_pairs(first: Index, second: Index) -> tuple[Rows, Rows]:
    """For pairs that a kernel goes over at every tick."""
    return (spanned(first), spanned(second)) if len(first) > FEW else (first, second)


def each(rows: AnyRows, mask: Any) -> Sequence[int]:
    """Those of a kernel's rows for which `mask` is true, to be dealt with one at a time."""
    if type(rows) is int:
        return (rows,) if mask else ()
    found: list[int] = among(rows, places).tolist() if len(places := mask.nonzero()[0]) else []
    return found


def each_pair(first: AnyRows, second: AnyRows, mask: Any) -> Sequence[tuple[int, int]]:
    if type(first) is int:
        return ((first, second),) if mask else ()
    if not len(places := mask.nonzero()[0]):
        return ()
    return list(zip(among(first, places).tolist(), among(second, places).tolist(), strict=True))


def unequal(one: Any, other: Any) -> Any:
    """`!=` for objects or columns of them, and quick where they are the very same."""
    if type(one) is np.ndarray:
        differs = identities(one) != identities(other)
        if len(places := differs.nonzero()[0]):
            differs[places] = one[places] != other[places]
        return differs
    return one is not other and one != other
