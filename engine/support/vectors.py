"""Plane geometry on columns, whose last bits depend neither on their length nor on the processor.

Sums, products, quotients and square roots are exact in that sense. numpy's trigonometry is not.
"""

import math

import numpy as np

from touchline.engine.models.arrays import Floats


def lengths(x: Floats, y: Floats) -> Floats:
    return np.sqrt(x * x + y * y)


def limited(x: Floats, y: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """Each vector, shortened if it is longer than its limit, which is above zero."""
    scales = limits / np.maximum(lengths(x, y), limits)
    return x * scales, y * scales


def bearings(x: Floats, y: Floats) -> Floats:
    return np.array(list(map(math.atan2, y.tolist(), x.tolist())))


def turned(headings: Floats, wanted: Floats, steps: Floats) -> Floats:
    """Each heading after turning at most its step the short way round."""
    gaps = wanted - headings
    gaps -= math.tau * np.rint(gaps * (1 / math.tau))
    return np.where(np.abs(gaps) <= steps, wanted, headings + np.copysign(steps, gaps))
