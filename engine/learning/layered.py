"""The layered SVM (Oshita and Yoshiya): a grid picks the layer, and each cell has its own γ."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from touchline.engine.learning.svm import ARRAYS, Floats, Svm

KIND = "layered_svm"

Cell = tuple[int, ...]


def cell_of(point: Sequence[float], bins: int) -> Cell:
    """Features run from 0 to 1; whatever lies outside belongs to the nearest cell."""
    last = bins - 1
    return tuple(
        [0 if value <= 0 else last if value >= 1 else int(value * bins) for value in point]
    )


@dataclass(frozen=True, slots=True)
class Layer:
    """SVMs over some of the features. `cells` holds only the cells with enough data."""

    name: str
    columns: list[int]
    bins: int
    cells: dict[Cell, Svm]
    overall: Svm  # the best over the whole layer


class _StoredLayer(msgspec.Struct):
    name: str
    columns: list[int]
    bins: int
    gammas: list[float]  # the first is the overall one


class _Stored(msgspec.Struct):
    layers: list[_StoredLayer]
    delay: int = 0


@dataclass(frozen=True, slots=True)
class LayeredSvm:
    layers: list[Layer]  # most features first
    delay: int = 0  # ticks by which it sees others late

    def select(self, point: Sequence[float]) -> tuple[Layer, Svm, list[float]]:
        """The first layer with data here, else the last; with its SVM and its part of the point."""
        for layer in self.layers:
            part = [point[column] for column in layer.columns]
            if svm := layer.cells.get(cell_of(part, layer.bins)):
                return layer, svm, part
        return layer, layer.overall, part

    def decide(self, points: Sequence[Sequence[float]], randoms: Sequence[Random]) -> list[int]:
        """An action for each point, with one call to each SVM that is involved."""
        if len(points) == 1:
            _, svm, part = self.select(points[0])
            return [svm.predict_one(part)]
        batches: dict[Svm, dict[int, list[float]]] = {}
        for index, point in enumerate(points):
            _, svm, part = self.select(point)
            batches.setdefault(svm, {})[index] = part
        actions = [0] * len(points)
        for svm, batch in batches.items():
            parts: Floats = np.array(list(batch.values()))
            for index, action in zip(batch, svm.predict(parts).tolist(), strict=True):
                actions[index] = action
        return actions

    def store(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The `model` of a brain's manifest, and its arrays."""
        stored, arrays = [], {}
        for depth, layer in enumerate(self.layers):
            svms = list(dict.fromkeys([layer.overall, *layer.cells.values()]))
            stored.append(
                _StoredLayer(layer.name, layer.columns, layer.bins, [s.gamma for s in svms])
            )
            cells = [(*cell, svms.index(svm)) for cell, svm in layer.cells.items()]
            arrays[f"layer{depth}/cells"] = np.array(cells, int).reshape(-1, len(layer.columns) + 1)
            for index, svm in enumerate(svms):
                for name in ARRAYS:
                    arrays[f"layer{depth}/svm{index}/{name}"] = getattr(svm, name)
        return msgspec.to_builtins(_Stored(stored, self.delay)), arrays

    @classmethod
    def restore(
        cls, model: dict[str, Any], arrays: dict[str, NDArray[Any]], features: int, actions: int
    ) -> Self:
        """Raises `ValueError`, `LookupError` or `TypeError` if the parts do not fit."""
        stored = msgspec.convert(model, _Stored)
        layers = []
        for depth, layer in enumerate(stored.layers):
            svms = [
                Svm(gamma, *(arrays[f"layer{depth}/svm{index}/{name}"] for name in ARRAYS))
                for index, gamma in enumerate(layer.gammas)
            ]
            if not set(layer.columns) <= set(range(features)) or any(
                svm.vectors.shape[1] != len(layer.columns)
                or svm.classes.dtype.kind != "i"
                or not set(svm.classes.tolist()) <= set(range(actions))
                for svm in svms
            ):
                raise ValueError(f"layer {depth} does not fit the listed features and actions")
            cells = {
                tuple(row[:-1]): svms[row[-1]] for row in arrays[f"layer{depth}/cells"].tolist()
            }
            layers.append(Layer(layer.name, layer.columns, layer.bins, cells, svms[0]))
        if not layers or stored.delay < 0:
            raise ValueError("it has no layers, or a negative delay")
        return cls(layers, stored.delay)
