"""A table of examples, answered by its K nearest (Metoyer and Hodgins, section 4).

Recorded examples sit in an index that is built once. Coached ones sit beside it in an array
that is scanned, so that adding, replacing or undoing one never rebuilds anything.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Bits, Floats
from touchline.engine.models.nearest import NearestPoints

MAX_COACHED = 50_000  # examples: 28 minutes of dragging, and a scan that still fits in a frame
_EXACT = 1e-12  # added to each d², so that an exact match outweighs the rest but stays finite
_SAMPLE_BITS = 20
_STORED = {"points": "float64", "actions": "float64", "maps": "uint64", "moments": "int64"}


def moment_of(play: int, sample: int) -> int:
    """Where an example came from: the number of its play, and of the sample within it."""
    return play << _SAMPLE_BITS | sample


def plays_of(moments: NDArray[np.int64]) -> NDArray[np.int64]:
    return moments >> _SAMPLE_BITS


@dataclass(frozen=True, slots=True)
class Examples:
    """A row for each example."""

    points: Floats  # features, already weighted
    actions: Floats
    maps: Bits  # one more feature, whose distance is the bits that differ; for coached examples
    moments: NDArray[np.int64]

    def __post_init__(self) -> None:
        shapes = [column.shape for column in self.columns()]
        if [len(shape) for shape in shapes] != [2, 2, 2, 1] or len({s[0] for s in shapes}) > 1:
            raise ValueError("its columns of examples do not fit together")

    def __len__(self) -> int:
        return len(self.moments)

    @classmethod
    def blank(cls, features: int, actions: int, words: int = 0, rows: int = 0) -> Self:
        return cls(
            np.zeros((rows, features), order="F"),  # a scan by feature takes half the time
            np.zeros((rows, actions)),
            np.zeros((rows, words), np.uint64),
            np.zeros(rows, np.int64),
        )

    @classmethod
    def recorded(cls, points: Floats, actions: Floats, moments: Sequence[int]) -> Self:
        maps = np.zeros((len(points), 0), np.uint64)
        return cls(points, actions, maps, np.array(moments, np.int64))

    @classmethod
    def restore(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> Self:
        """Raises `KeyError` or `ValueError` if the arrays are not what `store` made."""
        return cls(*(arrays[f"{prefix}_{name}"].astype(kind) for name, kind in _STORED.items()))

    def store(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}_{name}": getattr(self, name) for name in _STORED}

    @property
    def widths(self) -> tuple[int, int, int]:
        return self.points.shape[1], self.actions.shape[1], self.maps.shape[1]

    def select(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(*(np.ascontiguousarray(column[rows]) for column in self.columns()))

    def columns(self) -> tuple[NDArray[Any], ...]:
        return self.points, self.actions, self.maps, self.moments


class KnnAnswer(NamedTuple):
    action: Floats
    proposals: Floats  # each neighbour's own action
    weights: Floats  # they sum to one
    first_coached: int  # neighbours from here on were coached, and those before it recorded

    @property
    def coached_share(self) -> float:
        return float(self.weights[self.first_coached :].sum())


@dataclass(slots=True)
class _Stroke:
    """Examples that are undone together, and the earlier ones that they replaced."""

    start: int
    end: int
    coached: list[int] = field(default_factory=list)
    recorded: list[int] = field(default_factory=list)


class KnnTable:
    """A coached example replaces any other of the same moment, and counts `priority` times."""

    def __init__(
        self, recorded: Examples, coached: Examples | None, neighbours: int, priority: float = 1.0
    ) -> None:
        self.recorded = recorded
        self.neighbours = neighbours
        self.priority = priority
        coached = Examples.blank(*recorded.widths) if coached is None else coached
        if len(coached) > MAX_COACHED or neighbours < 1:
            raise ValueError(f"it needs a neighbour, and at most {MAX_COACHED} coached examples")
        # Untouched pages of zeros cost nothing, so there is room for them all from the start.
        self._coached = Examples.blank(*coached.widths, rows=MAX_COACHED)
        self._count = len(coached)
        for room, column in zip(self._coached.columns(), coached.columns(), strict=True):
            room[: self._count] = column
        # Added to d²: infinite for an example that has been replaced.
        self._coached_bar = np.zeros(MAX_COACHED)
        self._recorded_bar = np.where(np.isin(recorded.moments, coached.moments), np.inf, 0.0)
        self._done: list[_Stroke] = []
        self._undone: list[_Stroke] = []
        self._open = False
        self._index = NearestPoints(recorded.points) if len(recorded) else None

    @property
    def coached_count(self) -> int:
        return int(np.count_nonzero(self._coached_bar[: self._count] == 0))

    @property
    def full(self) -> bool:
        return self._count == MAX_COACHED

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def coached(self) -> Examples:
        """A copy of the coached examples that are in force."""
        return self._coached.select(np.flatnonzero(self._coached_bar[: self._count] == 0))

    def query(self, point: Sequence[float] | Floats, bits: Bits | None = None) -> KnnAnswer | None:
        """The neighbours' actions, weighted by 1/d². An empty table has no answer."""
        if self._index is not None:
            squares, rows = self._index.find(point, min(self.neighbours, len(self.recorded)))
            proposals = self.recorded.actions.take(rows, axis=0)
        elif self._count:
            squares, rows, proposals = np.empty(0), np.empty(0, np.intp), self._coached.actions[:0]
        else:
            return None
        first_coached = len(rows)
        if self._count:
            squares = np.concatenate([squares + self._recorded_bar[rows], self._scan(point, bits)])
            kept = np.arange(len(squares))
            if len(kept) > self.neighbours:
                kept = np.sort(squares.argpartition(self.neighbours)[: self.neighbours])
            first_coached = int(kept.searchsorted(len(rows)))
            coached = self._coached.actions.take(kept[first_coached:] - len(rows), axis=0)
            proposals = np.concatenate([proposals.take(kept[:first_coached], axis=0), coached])
            squares = squares[kept]
        squares += _EXACT
        weights = np.reciprocal(squares, out=squares)
        weights /= np.add.reduce(weights)
        return KnnAnswer(weights.dot(proposals), proposals, weights, first_coached)

    def add(
        self, point: Sequence[float], action: Sequence[float], moment: int, bits: Bits | None = None
    ) -> None:
        """Add a coached example to the stroke under way, or start one. It counts at once."""
        if self.full:
            raise OverflowError("the table is full")
        row, coached = self._count, self._coached
        if not self._open:
            self._done.append(_Stroke(row, row))
            self._undone.clear()
            self._open = True
        stroke = self._done[-1]
        for moments, bar, replaced in (
            (coached.moments[:row], self._coached_bar, stroke.coached),
            (self.recorded.moments, self._recorded_bar, stroke.recorded),
        ):
            same = [int(each) for each in np.flatnonzero(moments == moment) if bar[each] == 0]
            bar[same] = np.inf
            replaced += same
        coached.points[row], coached.actions[row], coached.moments[row] = point, action, moment
        if bits is not None:
            coached.maps[row] = bits
        self._count = stroke.end = row + 1

    def end_stroke(self) -> bool:
        """Returns whether one was under way."""
        was_open, self._open = self._open, False
        return was_open

    def undo(self) -> int:
        """Take the latest stroke back. Returns how many examples it had."""
        return self._move(self._done, self._undone, in_force=False)

    def redo(self) -> int:
        return self._move(self._undone, self._done, in_force=True)

    def _move(self, source: list[_Stroke], target: list[_Stroke], *, in_force: bool) -> int:
        self.end_stroke()
        if not source:
            return 0
        stroke = source.pop()
        target.append(stroke)
        bar = np.inf if in_force else 0.0
        self._coached_bar[stroke.coached] = self._recorded_bar[stroke.recorded] = bar
        self._count = stroke.end if in_force else stroke.start
        return stroke.end - stroke.start

    def _scan(self, point: Sequence[float] | Floats, bits: Bits | None) -> Floats:
        gaps = self._coached.points[: self._count] - point
        squares: Floats = np.einsum("ij,ij->i", gaps, gaps)
        if bits is not None:
            differing = np.bitwise_count(self._coached.maps[: self._count] ^ bits).sum(axis=1)
            squares += differing * differing
        return squares / self.priority + self._coached_bar[: self._count]
