"""Adam (Kingma and Ba), with a pace that rises briefly and then falls to 0 by the last step."""

import math

import numpy as np

from touchline.engine.models.arrays import Singles

_MOMENTUM, _MEMORY = 0.9, 0.99  # its two rates of decay
_WARM_UP = 0.03  # of the steps
_TIDY_EVERY = 64  # steps


class Adam:
    """It changes `values` in place, and makes no arrays, which would take half of its time."""

    def __init__(self, values: Singles, rates: Singles | float, steps: int) -> None:
        self._values, self._rates, self._steps = values, rates, steps
        self._step = 0
        # Decaying sums, which are the usual means but for a constant factor.
        self._sum, self._squares, self._change = (np.zeros_like(values) for _ in range(3))

    def step(self, slopes: Singles) -> float:
        """Returns the pace, from 0 to 1."""
        self._step = step = self._step + 1
        share, change = step / self._steps, self._change
        pace = min(share / _WARM_UP, 1 - share + 1 / self._steps)
        self._sum *= _MOMENTUM
        self._sum += slopes
        self._squares *= _MEMORY
        self._squares += np.square(slopes, out=change)
        np.sqrt(self._squares, out=change)
        change += 1e-8 / math.sqrt(1 - _MEMORY)
        np.divide(self._sum, change, out=change)
        terms, squared_terms = ((1 - each**step) / (1 - each) for each in (_MOMENTUM, _MEMORY))
        change *= self._rates
        change *= pace * math.sqrt(squared_terms) / terms
        self._values -= change
        if not step % _TIDY_EVERY:  # denormals are a hundred times slower
            for each in (self._values, self._sum, self._squares):
                each *= np.abs(each) >= 1e-20
        return pace
