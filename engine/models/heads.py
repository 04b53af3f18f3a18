"""From a network's outputs to the odds of each action, and to a draw, for a batch of players.

An action has *options*. A choice's are its values. An amount's are the values that it often rests
on, then staying as it was, then a few bell curves, whose centres and widths are outputs too.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, look_up
from touchline.engine.models.schema import ActionColumn, Schema

CURVES = 4
LEAST_ODDS = 1e-7  # of any option that is allowed, beside the likeliest
LOG_WIDTHS = (-6.0, 1.0)  # the limits of a curve's, in half-ranges or in radians

Allowed = Sequence[NDArray[np.bool_] | None]
"""For each action, which of its options may be taken, or `None` for all."""


class Head:
    """One action's share of the outputs: a score for each option, a bonus for the option that was
    taken last, and for each curve two numbers that place its centre and one for its width."""

    def __init__(self, action: ActionColumn, start: int) -> None:
        self.action = action
        amount, values = action.amount, action.values
        self.options = len(values) + (1 + CURVES if amount else 0)
        self.scores = slice(start, start + self.options)
        self.bonus = self.scores.stop
        self.curves = slice(self.bonus + 1, self.bonus + 1 + (3 * CURVES if amount else 0))
        self.stop = self.curves.stop
        self.stay = len(values)  # the option of an amount that stays as it was
        self.codes = np.full(self.options, np.nan)  # each option as an array gives its value
        self.codes[: len(values)] = np.array(values, float) if amount else range(len(values))
        self.middle, self.unit = 0.0, 1.0  # of an amount, for a curve's 0 and 1
        if amount and amount.period:
            self.unit = amount.period / math.tau
        elif amount:
            low, high = amount.scale or (amount.low, amount.high)
            self.middle, self.unit = (low + high) / 2, (high - low) / 2

    def logits(self, outputs: Floats, last: Floats) -> Floats:
        again = last[:, None] == self.codes
        logits: Floats = outputs[:, self.scores] + outputs[:, self.bonus, None] * again
        if self.action.amount:  # it can stay only where it was, and a resting value has its own
            logits[np.isnan(last) | again.any(axis=1), self.stay] = -np.inf
        return logits

    def shapes(self, outputs: Floats) -> tuple[Floats, Floats]:
        """The centre and the width of each curve."""
        u, v, width = outputs[:, self.curves].reshape(-1, 3, CURVES).swapaxes(0, 1)
        turns = self.action.amount and self.action.amount.period
        return np.arctan2(v, u) if turns else u, np.exp(within(width, *LOG_WIDTHS))

    def value(
        self, outputs: Floats, last: Floats, options: NDArray[np.intp], dice: Floats
    ) -> Floats:
        """As an array gives it. `dice` has two numbers from 0 up to 1 for each player."""
        amount = self.action.amount
        rested: Floats = look_up(options, self.codes)
        if amount is None:
            return rested
        rows, curves = np.arange(len(options)), np.maximum(options - self.stay - 1, 0)
        centres, widths = self.shapes(outputs)
        bell = np.sqrt(-2 * np.log1p(-dice[:, 0])) * np.cos(math.tau * dice[:, 1])  # Box and Muller
        drawn = self.middle + self.unit * (centres[rows, curves] + widths[rows, curves] * bell)
        if amount.period:
            start = (amount.low + amount.high - amount.period) / 2
            drawn = start + (drawn - start) % amount.period
        drawn = within(np.rint(drawn) if amount.whole else drawn, amount.low, amount.high)
        rested = np.where(options == self.stay, last, rested)
        return np.where(options > self.stay, drawn, rested)


def heads_of(schema: Schema) -> list[Head]:
    heads: list[Head] = []
    for action in schema.actions:
        heads.append(Head(action, heads[-1].stop if heads else 0))
    return heads


def odds_of(logits: Floats, allowed: NDArray[np.bool_] | None) -> Floats:
    """In proportion along the last axis, but not summing to 1."""
    if allowed is not None:
        logits = np.where(allowed, logits, -np.inf)
    odds: Floats = np.exp(logits - np.maximum.reduce(logits, axis=-1, keepdims=True))
    return odds + LEAST_ODDS * (logits > -np.inf)


def within(values: Floats, low: float, high: float) -> Floats:
    """`np.clip` takes several times as long for one player."""
    return np.minimum(np.maximum(values, low), high)
