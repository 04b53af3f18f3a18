"""The fits that are worth trying for a given amount of play, from the gentlest on."""

import math
from collections.abc import Iterator

from touchline.engine.clone.descent import FitPlan

STYLE = FitPlan(steps=80, batch=256, rate=0.08, style_pull=8)
"""Of one person's numbers alone. Neighbouring rows are alike, so the pull is that of several."""

HABITS = FitPlan(steps=150, batch=384, rate=6e-3)
"""Of the shortcut from the player's own earlier actions alone."""

_AFRESH = ((6, 1.0), (16, 0.5), (50, 0.15))  # passes, and how far they are held back
_ADAPTING = ((4, 8e-5), (14, 3.5e-4), (45, 6e-4))  # passes and rate
_ROWS_A_PASS = 20  # with fewer, a longer fit is not tried, since a trial could not judge it
_MOST_TRIAL_STEPS = 1500


def afresh(rows: int) -> Iterator[FitPlan]:
    """People are erratic and need the first; a script is learned best by the last."""
    for passes, restraint in _AFRESH:
        care = restraint * min(1.0, math.sqrt(1000 / rows))
        yield FitPlan(
            steps=min(passes * -(-max(rows, 1000) // _batch(rows)), _MOST_TRIAL_STEPS),
            batch=_batch(rows),
            rate=4e-3,
            dropout=0.3 * care,
            noise=0.3 * care,
            decay=care,
            thinning=2.0,
        )


def adapting(rows: int) -> Iterator[FitPlan]:
    for passes, rate in _ADAPTING:
        yield _from_a_prior(rows, passes, rate, _MOST_TRIAL_STEPS)
        if rows < _ROWS_A_PASS * passes:
            return


def adapting_in_full(rows: int) -> Iterator[FitPlan]:
    yield _from_a_prior(rows, *_ADAPTING[-1], most_steps=500)


def for_plenty(rows: int, *, from_a_prior: bool) -> FitPlan:
    """Eighteen passes; a million rows take about two minutes."""
    steps = min(36_000, 18 * rows // 512)
    return FitPlan(steps=steps, batch=512, rate=1e-3 if from_a_prior else 3e-3, decay=0.1)


def _from_a_prior(rows: int, passes: int, rate: float, most_steps: int) -> FitPlan:
    steps = min(passes * -(-rows // _batch(rows)), most_steps)
    return FitPlan(steps=steps, batch=_batch(rows), rate=rate)


def _batch(rows: int) -> int:
    return 128 if rows > 2000 else 64
