"""Names for the kinds of array."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Bits = NDArray[np.uint64]


@functools.singledispatch
def look_up(places: Any, table: NDArray[Any]) -> Any:
    """`table[places]`, in a form that `engine.export` can trace."""
    return table[places]
