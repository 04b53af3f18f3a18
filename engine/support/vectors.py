"""Plane geometry on floats or on columns of them, with the same last bits on any processor.

Sums, products, quotients and square roots are exact in that sense. numpy's trigonometry is not.
"""

import math
from typing import Any

import numpy as np
from numpy import ndarray

Values = Any
"""A number, or a column of numbers."""

_TINY = 1e-30


def choose(mask: Values, yes: Values, no: Values) -> Values:
    if type(mask) is ndarray:
        return np.where(mask, yes, no)
    return yes if mask else no


def larger(one: Values, other: Values) -> Values:
    if type(one) is ndarray:
        return np.maximum(one, other)
    return other if other > one else one


def signed(size: Values, sign: Values) -> Values:
    return np.copysign(size, sign) if type(sign) is ndarray else math.copysign(size, sign)


def lengths(x: Values, y: Values) -> Values:
    return np.sqrt(x * x + y * y) if type(x) is ndarray else math.sqrt(x * x + y * y)


def limited(x: Values, y: Values, limits: Values) -> tuple[Values, Values]:
    """Each vector, shortened if it is longer than its limit."""
    if type(x) is ndarray:
        scales = np.minimum(limits / np.maximum(lengths(x, y), _TINY), 1.0)
    else:
        scales = limits / length if (length := lengths(x, y)) > limits else 1.0
    return x * scales, y * scales


def bearings(x: Values, y: Values) -> Values:
    if type(x) is ndarray:
        return np.fromiter(map(math.atan2, y.data, x.data), float, len(x))
    return math.atan2(y, x)


def turned(headings: Values, wanted: Values, steps: Values) -> Values:
    """Each heading after turning at most its step the short way round. All must be finite."""
    gaps = wanted - headings
    turns = gaps * (1 / math.tau)
    gaps -= math.tau * (np.rint(turns) if type(turns) is ndarray else round(turns))
    return choose(abs(gaps) <= steps, wanted, headings + signed(steps, gaps))
