"""The baseline that a clone has to beat: which key follows which, whatever the game is doing."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import Schema

_MOST_CONTEXTS = 4096  # with more ways to combine the choices, each follows only itself
_ADDED = 0.5  # to every count
_DOUBT = 10  # counts, that hold a ratio of two small ones near 1


class KeyTable:
    """For each choice, how often each value followed each combination of the choices before it."""

    def __init__(self, schema: Schema, counts: Sequence[NDArray[np.int64]] | None = None) -> None:
        """Raises `ValueError` if the counts do not fit."""
        self._sizes = {
            n: len(each.values) for n, each in enumerate(schema.actions) if not each.amount
        }
        together = math.prod(self._sizes.values()) <= _MOST_CONTEXTS
        self._given = {n: list(self._sizes) if together else [n] for n in self._sizes}
        shapes = [
            (1 + math.prod(self._sizes[m] for m in given), self._sizes[n])
            for n, given in self._given.items()
        ]
        self.counts = [np.zeros(shape, np.int64) for shape in shapes] if counts is None else counts
        if [each.shape for each in self.counts] != shapes or any(c.min() < 0 for c in self.counts):
            raise ValueError("its key table does not fit its actions")

    @classmethod
    def of(cls, schema: Schema, last: Floats, done: Floats) -> Self:
        table = cls(schema)
        for number, counts in zip(table._given, table.counts, strict=True):
            np.add.at(counts, (table._contexts(number, last), done[:, number].astype(int)), 1)
        return table

    def odds(self, last: Floats) -> dict[int, Floats]:
        """By the number of each choice among the actions."""
        found = {}
        for number, counts in zip(self._given, self.counts, strict=True):
            seen = counts[self._contexts(number, last)] + _ADDED
            found[number] = seen / seen.sum(axis=1, keepdims=True)
        return found

    def frequency_ratios(self, usual: "KeyTable", last: Floats, done: Floats) -> Floats:
        """For each row, how many times as often as is `usual` these counts have what was done."""
        ratios, rows = np.ones(len(done)), np.arange(len(done))
        if [each.shape for each in self.counts] == [each.shape for each in usual.counts]:
            for (number, odds), counts in zip(usual.odds(last).items(), self.counts, strict=True):
                seen, taken = counts[self._contexts(number, last)], done[:, number].astype(int)
                expected = seen.sum(axis=1) * odds[rows, taken]
                ratios *= (seen[rows, taken] + _DOUBT) / (expected + _DOUBT)
        return ratios

    def _contexts(self, number: int, last: Floats) -> NDArray[np.intp]:
        """0 is a game's start."""
        given = self._given[number]
        steps = np.cumprod([1, *(self._sizes[each] for each in given[:-1])])
        contexts: NDArray[np.intp] = np.nan_to_num(1 + last[:, given].dot(steps)).astype(int)
        return contexts
