"""A table's rows as a network meets them, by the same steps as in play."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone.schema_inference import actions_of, following, state_of
from touchline.engine.formats.play_table import PlayTable, Rows, Segment
from touchline.engine.models.arrays import Floats, Singles
from touchline.engine.models.inputs import ROWS_REMEMBERED, Encoded, Encoder
from touchline.engine.models.network import Network
from touchline.engine.models.schema import Schema

_MEASURED = 100_000  # rows from which the inputs' means and spreads are taken
_PIECE, _SIDE_BY_SIDE = 200, 256  # rows, and pieces
_RARE = 0.2  # the least spread of an input from 0 to 1, so that a rare flag does not shout


class EncodedRows(NamedTuple):
    inputs: Singles
    last: Floats
    done: Floats
    weights: Floats
    people: NDArray[np.intp]  # who played each row, from 0

    def at(self, rows: Rows) -> "EncodedRows":
        taken: list[Any] = [each.take(rows, axis=0) for each in self]
        return EncodedRows(*taken)


class TableArrays(NamedTuple):
    """A table in a schema's arrays."""

    state: Floats
    last: Floats
    done: Floats
    segments: Sequence[Segment]

    @classmethod
    def of(cls, schema: Schema, table: PlayTable) -> Self:
        done, rows = actions_of(schema, table), following(table)
        last = np.full_like(done, np.nan)
        last[rows] = done[rows - 1]
        return cls(state_of(schema, table), last, done, table.segments)

    def walk(self, encoder: Encoder) -> Iterator[tuple[Rows, Floats, Encoded]]:
        """Every row once, in batches, each with the memory before it.

        A long segment goes in pieces side by side, each after a run-up that fills its memory.
        """
        pieces = [
            (max(segment.start, first - ROWS_REMEMBERED), first, min(segment.stop, first + _PIECE))
            for segment in self.segments
            for first in range(segment.start, segment.stop, _PIECE)
        ]
        pieces.sort(key=lambda piece: piece[0] - piece[2])
        for group in range(0, len(pieces), _SIDE_BY_SIDE):
            rows, firsts, stops = np.array(pieces[group : group + _SIDE_BY_SIDE]).T
            memory = np.zeros((len(rows), encoder.memory_size))
            while count := int((rows < stops).sum()):
                rows, firsts, stops = rows[:count], firsts[:count], stops[:count]
                memory, own = memory[:count], rows >= firsts
                encoded = encoder.encode(self.state[rows], self.last[rows], memory)
                yield rows[own], memory[own], Encoded(*(each[own] for each in encoded))
                rows, memory = rows + 1, encoded.memory

    def samples(self, table: PlayTable, network: Network) -> EncodedRows:
        inputs = np.empty((len(self.state), len(network.means)), np.float32)
        for rows, _, encoded in self.walk(network.encoder):
            inputs[rows] = network.standardised(encoded)
        numbers = {player: number for number, player in enumerate(table.players)}
        whose = [numbers[segment.player] for segment in self.segments]
        people = np.repeat(whose, [segment.stop - segment.start for segment in self.segments])
        return EncodedRows(inputs, self.last, self.done, table.weights, people)

    def scaling(self, encoder: Encoder) -> tuple[Floats, Floats]:
        """The mean of each input, and the inverse of its spread; 0 for one that never varies."""
        some = self._replace(segments=self.segments[:: 1 + len(self.state) // _MEASURED])
        seen = np.vstack([np.where(e.known, e.inputs, np.nan) for *_, e in some.walk(encoder)])
        seen[:, np.isnan(seen).all(axis=0)] = 0
        means, spreads = np.nanmean(seen, axis=0), np.nanstd(seen, axis=0)
        shares = (np.nanmin(seen, axis=0) >= 0) & (np.nanmax(seen, axis=0) <= 1)
        flags = shares & np.array(["=" in e.name or " " in e.name for e in encoder.inputs])
        spreads = np.where(flags, np.maximum(spreads, _RARE), spreads)
        varies = spreads > 1e-9 * np.maximum(1, np.abs(means))
        return means, np.divide(1, spreads, out=np.zeros_like(spreads), where=varies)
