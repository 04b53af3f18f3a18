"""The part of an encoder's readings that comes from single cells."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import ActionColumn

Sum = dict[int, float]
"""Readings by their index, each with its factor."""


class Input(NamedTuple):
    name: str
    about: tuple[str, ...]  # the things, the column or the action that it tells of


class CellReadings:
    """Readings made from a single cell: whether it equals something, its size, or its angle."""

    def __init__(self, given: int) -> None:
        self.inputs: list[Input] = []
        self._given = given
        self._equal: list[tuple[int, float]] = []
        self._sizes: list[Sum] = []
        self._waves: list[tuple[int, float, float]] = []  # a cell, radians for each unit, a phase
        self._made_of: list[list[tuple[str, int, float]]] = []

    def add_action(self, cell: int, action: ActionColumn) -> Sequence[int]:
        """Returns the readings that are the direction in which it points, if it has one."""
        name, amount, first = action.name, action.amount, len(self._equal)
        for number, value in enumerate(action.values):
            if not amount or value is not None:
                equals = float(value or 0) if amount else number
                self.add_equal(Input(f"{name}={value}", (name,)), cell, equals)
        if amount and amount.period:
            return self.add_angle(name, cell, amount.period)
        if amount:
            self._add(Input(f"{name} before", (name,)), [("size", len(self._sizes), 1.0)])
            self._sizes.append({cell: 1.0})
        return [
            self._add(
                Input(f"{name} push {axis}", (name,)),
                [("equal", first + number, push) for number, push in enumerate(along)],
            )
            for axis, along in enumerate(zip(*action.pushes, strict=True))
        ]

    def add_equal(self, named: Input, cell: int, value: float) -> None:
        self._add(named, [("equal", len(self._equal), 1.0)])
        self._equal.append((cell, value))

    def add_angle(self, name: str, cell: int, period: float) -> Sequence[int]:
        for label, phase in (("cos", 0.0), ("sin", math.pi / 2)):
            self._add(Input(f"{name} {label}", (name,)), [("wave", len(self._waves), 1.0)])
            self._waves.append((cell, math.tau / period, phase))
        return range(len(self.inputs) - 2, len(self.inputs))

    def compile(self) -> None:
        """Call it once all have been added, and before `read`."""
        self._compared = np.array([cell for cell, _ in self._equal], int)
        self._equals = np.array([value for _, value in self._equal], float)
        self._linear = matrix_of(self._given, self._sizes)
        self._angles = np.array([cell for cell, _, _ in self._waves], int)
        self._turns = matrix_of(self._given, [{cell: turn} for cell, turn, _ in self._waves])
        self._phases = np.array([phase for _, _, phase in self._waves], float)
        starts = {"equal": 0, "size": len(self._equal), "wave": len(self._equal) + len(self._sizes)}
        sums = [{starts[kind] + at: by for kind, at, by in parts} for parts in self._made_of]
        self._mixing = matrix_of(starts["wave"] + len(self._waves), sums)

    def read(self, given: Floats, values: Floats, present: NDArray[np.bool_]) -> Floats:
        """`values` are the cells that were `given`, with 0 for those not `present`."""
        signs = [
            given.take(self._compared, axis=1) == self._equals,
            values.dot(self._linear),
            np.cos(values.dot(self._turns) - self._phases) * present.take(self._angles, axis=1),
        ]
        readings: Floats = np.concatenate(signs, axis=1).dot(self._mixing)
        return readings

    def _add(self, named: Input, made_of: list[tuple[str, int, float]]) -> int:
        self.inputs.append(named)
        self._made_of.append(made_of)
        return len(self.inputs) - 1


def matrix_of(rows: int, columns: Sequence[Sum]) -> Floats:
    matrix = np.zeros((rows, len(columns)))
    for index, column in enumerate(columns):
        matrix[list(column), index] = list(column.values())
    return matrix
