"""The stored form of a table's examples, and the trend that is fitted beside them."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.models.knn import Examples


def restore_examples(arrays: Mapping[str, NDArray[Any]], prefix: str) -> Examples:
    """Raises `KeyError` or `ValueError` if the arrays are not what `store_examples` made."""
    return Examples(
        arrays[f"{prefix}_points"].astype(np.float64),
        arrays[f"{prefix}_actions"].astype(np.float64),
        arrays[f"{prefix}_maps"].astype(np.uint64),
        arrays[f"{prefix}_moments"].astype(np.int64),
    )


def store_examples(examples: Examples, prefix: str) -> dict[str, NDArray[Any]]:
    return {f"{prefix}_{each.name}": getattr(examples, each.name) for each in fields(examples)}


def fit_trend(terms: Floats, actions: Floats, stiffness: float, tolerance: float) -> Floats:
    """Coefficients of the straight-line part of `actions`, which neighbours average poorly.

    It is a ridge regression that minimises distance, not its square, beyond `tolerance`, so that
    a few wild examples do not bend it.
    """
    trust = np.ones((len(terms), 1))
    ridge = stiffness * np.eye(terms.shape[1])
    for _ in range(4):
        weighted = (terms * trust).T
        trend = np.linalg.solve(weighted @ terms + ridge, weighted @ actions)
        misses = np.linalg.norm(terms @ trend - actions, axis=1, keepdims=True)
        trust = 1 / np.maximum(misses, tolerance)
    return trend.astype(np.float64)
