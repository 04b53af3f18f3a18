"""Arrays that record what is done to them, so that numpy code becomes a list of plain steps.

A traced array holds the numbers of *cells*. Slicing and joining only rearrange those numbers, so
numpy does them. Arithmetic makes new cells, and a step that fills them.
"""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from touchline.engine.models.arrays import Singles, look_up

CellNumbers = NDArray[np.intp]

_HUGE = 1e30  # beyond any squared distance, and within a float32


@dataclass(frozen=True, slots=True)
class Operation:
    """Fills `out` from `operands`, cell by cell, unless its `name` is `dense` or `select`.

    `dense` multiplies its one operand by `weights`. `select` takes from its second operand the
    cells at the places that its first gives.
    """

    stage: str
    name: str
    out: CellNumbers
    operands: list[CellNumbers]
    weights: Singles | None = None


class Trace:
    def __init__(self) -> None:
        self.stage = ""  # given to the operations that follow
        self.operations: list[Operation] = []
        self.constants: dict[int, float] = {}  # by cell
        self._cell_of: dict[str, int] = {}  # by the text of a constant, since NaN equals nothing
        self._count = 0

    def fresh(self, *shape: int) -> "Traced":
        first, self._count = self._count, self._count + math.prod(shape)
        return Traced(self, np.arange(first, self._count).reshape(shape))

    def cells(self, value: Any) -> CellNumbers:
        """Of a traced array, or of constants."""
        if isinstance(value, Traced):
            return value.cells
        numbers = np.asarray(value, float)
        for number in numbers.flat:
            if repr(number) not in self._cell_of:
                cell = self._cell_of[repr(number)] = int(self.fresh().cells)
                self.constants[cell] = float(number)
        return np.array([self._cell_of[repr(n)] for n in numbers.flat], int).reshape(numbers.shape)

    def apply(self, name: str, *values: Any) -> "Traced":
        operands = np.broadcast_arrays(*map(self.cells, values))
        return self.add(name, operands[0].shape, operands)

    def add(
        self,
        name: str,
        shape: Sequence[int],
        operands: Sequence[CellNumbers],
        weights: Singles | None = None,
    ) -> "Traced":
        out, flat = self.fresh(*shape), [each.ravel() for each in operands]
        self.operations.append(Operation(self.stage, name, out.cells.ravel(), flat, weights))
        return out


class Traced(NDArrayOperatorsMixin):
    """One player's row. It has as much of numpy's interface as `engine.models` uses."""

    def __init__(self, trace: Trace, cells: CellNumbers) -> None:
        self.trace, self.cells = trace, cells

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator["Traced"]:
        return map(self._with, self.cells)

    def __getitem__(self, key: Any) -> "Traced":
        if isinstance(key, tuple) and isinstance(key[-1], Traced):  # [each row, a place in it]
            return _select(key[-1], self[0])
        return self._with(self.cells[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, tuple) and isinstance(key[0], Traced):  # [a mask of rows, a column]
            mask, key = key[0], (slice(None), key[1])
            value = self.trace.apply("where", mask, value, self[key])
        self.cells = self.cells.copy()
        self.cells[key] = self.trace.cells(value)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *values: Any, out: Any = (), **options: Any
    ) -> "Traced":
        name = _SYNONYMS.get(ufunc.__name__, ufunc.__name__)
        if method == "reduce":
            return self._fold(name, **options)
        if name == "equal" and values[0] is values[1]:
            result: Traced = 1 - self.trace.apply("isnan", self)
        elif name in _REWRITTEN:
            result = _REWRITTEN[name](*values)
        else:
            result = self.trace.apply(name, *values)
        for target in out:
            target.cells = result.cells
        return result

    def __array_function__(
        self, function: Callable[..., Any], types: Any, values: Any, options: Any
    ) -> "Traced":
        if function is np.where:
            return self.trace.apply("where", *values)
        if function is np.concatenate:
            return self._with(np.concatenate([*map(self.trace.cells, values[0])], **options))
        return self._with(self.cells) if function is np.empty_like else NotImplemented

    def astype(self, kind: type) -> Self:
        return self

    def take(self, places: Any, axis: int) -> "Traced":
        return self._with(self.cells.take(places, axis=axis))

    def reshape(self, *shape: int) -> "Traced":
        return self._with(self.cells.reshape(shape))

    def swapaxes(self, first: int, second: int) -> "Traced":
        return self._with(self.cells.swapaxes(first, second))

    def sum(self, axis: int, *, keepdims: bool = False) -> "Traced":
        return self._fold("add", axis, keepdims)

    def any(self, axis: int) -> "Traced":
        return self._fold("maximum", axis)

    def cumsum(self, axis: int) -> "Traced":
        sums, shift = self, 1
        while shift < self.cells.shape[axis]:
            parts = [sums[:, :shift], sums[:, shift:] + sums[:, :-shift]]
            sums, shift = self._with(np.hstack([each.cells for each in parts])), 2 * shift
        return sums

    def argmax(self, axis: int) -> "Traced":
        """The first of equals."""
        places = np.arange(self.cells.shape[axis])
        best = self == self._fold("maximum", axis, keepdims=True)
        return self.trace.apply("where", best, places, places[-1])._fold("minimum", axis)

    def argsort(self, axis: int, kind: str) -> "Traced":
        """By taking the least again and again. The places that nothing uses are pruned later."""
        left, places = self.trace.apply("minimum", self, _HUGE), np.arange(self.cells.shape[axis])
        order = []
        for _ in places:
            order.append((-left).argmax(axis)[:, None])
            left = self.trace.apply("where", order[-1] == places, 2 * _HUGE, left)
        return self._with(np.hstack([each.cells for each in order]))

    def dot(self, matrix: NDArray[Any]) -> "Traced":
        """Learned weights are single precision. Any other matrix is a few short sums."""
        if matrix.dtype == np.float32:
            return self.trace.add("dense", (1, matrix.shape[1]), [self.cells], matrix)
        terms = int(np.count_nonzero(matrix, axis=0).max(initial=0))
        if not terms:
            return self._with(self.trace.cells(np.zeros((1, matrix.shape[1]))))
        rows = np.argsort(matrix == 0, axis=0, kind="stable")[:terms]
        products: Traced = self.take(rows, axis=1) * np.take_along_axis(matrix, rows, axis=0)
        return products.sum(axis=1)

    def _fold(self, name: str, axis: int, keepdims: bool = False) -> "Traced":
        cells = np.moveaxis(self.cells, axis, 0)
        while (half := len(cells) // 2) > 0:
            pairs = self._with(cells[:half]), self._with(cells[half : 2 * half])
            cells = np.concatenate([self.trace.apply(name, *pairs).cells, cells[2 * half :]])
        return self._with(np.moveaxis(cells, 0, axis) if keepdims else cells[0])

    def _with(self, cells: CellNumbers) -> "Traced":
        return Traced(self.trace, cells)


def _select(places: Traced, table: Any) -> Traced:
    trace = places.trace
    candidates = trace.cells(table)
    shape = (*places.cells.shape, *candidates.shape[1:])
    if (stride := candidates[0].size) > 1:
        places = places[..., None] * stride + np.arange(stride)
    return trace.add("select", shape, [places.cells, candidates])


look_up.register(Traced, _select)

_SYNONYMS = {"bitwise_or": "maximum"}  # truths are 0 and 1
_REWRITTEN: dict[str, Callable[..., Any]] = {
    "negative": functools.partial(np.subtract, 0),
    "log1p": lambda x: np.log(1 + x),
    "rint": lambda x: np.floor(x + 0.5),
    "remainder": lambda x, period: x - period * np.floor(x / period),
}
