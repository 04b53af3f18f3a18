"""Habits that need no knowledge of the game: how long each key is held, and how much it is used."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import ActionColumn

LONGEST = 10  # rows; longer holds are counted with this
_BINS = 12  # of an amount


class Habits(NamedTuple):
    """Of one action, as shares."""

    holds: Floats  # of its holds, those that last 1 row, 2 rows and so on
    use: Floats  # of the rows, those with each of its `labels`


def habits_of(action: ActionColumn, segments: Sequence[Floats]) -> Habits:
    """Each segment has the action's column of some rows that follow on from each other."""
    classes = classes_of(action, np.concatenate(segments))
    use = np.bincount(classes, minlength=len(labels(action))) / len(classes)
    return Habits(hold_shares([np.nan_to_num(segment, nan=1e18) for segment in segments]), use)


def hold_shares(segments: Sequence[Floats]) -> Floats:
    changes = (np.flatnonzero(np.r_[True, each[1:] != each[:-1], True]) for each in segments)
    lengths = np.concatenate([np.diff(each) for each in changes])
    return np.bincount(np.minimum(lengths, LONGEST) - 1, minlength=LONGEST) / len(lengths)


def distance(shares: Floats, others: Floats) -> float:
    """Half the summed difference: 0 is the same, and 1 nothing in common."""
    return float(np.abs(shares - others).sum() / 2)


def labels(action: ActionColumn) -> list[str]:
    """The last is for whatever fits no other."""
    if action.amount is None:
        return [*("empty" if value is None else str(value) for value in action.values), "another"]
    edges = np.linspace(action.amount.low, action.amount.high, _BINS + 1)
    return [*(f"{low:.3g} to {high:.3g}" for low, high in itertools.pairwise(edges)), "empty"]


def classes_of(action: ActionColumn, values: Floats) -> NDArray[np.intp]:
    if amount := action.amount:
        values = ((values - amount.low) / (amount.high - amount.low) * _BINS).clip(0, _BINS - 1)
    return np.nan_to_num(values, nan=_BINS if amount else len(action.values)).astype(int)
