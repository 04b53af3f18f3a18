"""Searching for a controller's gains with CMA-ES."""

import functools
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

import numpy as np
from numpy.typing import NDArray

from touchline.engine.dynamics import trials
from touchline.engine.dynamics.gains import BACKWARD, TOP_SPEED, Schedule
from touchline.engine.dynamics.kinds import RANGES, rig_maker
from touchline.engine.dynamics.reference import Reference
from touchline.engine.errors import InputError
from touchline.engine.support.extras import needs_extra

# Scores are noisy, and too few to learn a whole covariance from.
_SHORT_SEARCH = {"CMA_diagonal": True, "CMA_cmean": 0.5, "popsize": 16}
_GENERATIONS = 3  # in a round
_NEAR = 1.01  # m/s


def search(
    kind: str,
    start: Schedule,
    reference: Callable[[], Reference],
    seed: int,
    spread: float,
    near: float | None = None,
) -> Iterator[tuple[Schedule, float]]:
    """Without end, the gains after each round of courses, and a typical course's cost in it.

    `spread` is the first step, as a share of each gain's range. With `near`, only the values for
    about that speed change, so that luck at other speeds does not hide their worth. Every
    generation meets new courses. Its best member is mostly lucky and its mean wanders, so what is
    kept is an average of the later means.
    """
    try:
        with _deferring_ctrl_c():
            import cma
    except ImportError as error:
        raise InputError(f"Tuning {needs_extra('tune')}") from error

    least, most = np.array([RANGES[kind][name] for name in start for _ in start[name]]).T
    first = (np.concatenate([start[name] for name in start]) - least) / (most - least)
    free = np.concatenate([_free(name, len(start[name]), near) for name in start])
    if free.sum() < 2:
        raise InputError(
            f"--near {near}: the {kind} has too few gains for that speed; leave it out"
        )

    def schedule_of(changed: NDArray[np.float64]) -> Schedule:
        shares = first.copy()
        shares[free] = changed
        values = iter(np.clip(least + shares * (most - least), least, most).tolist())
        return {name: [next(values) for _ in start[name]] for name in start}

    normal = np.random.default_rng(seed).standard_normal
    options = {"randn": lambda *shape: normal(shape), "seed": np.nan, "verbose": -9}
    with _deferring_ctrl_c():
        strategy = cma.CMAEvolutionStrategy(first[free], spread, options | _SHORT_SEARCH)
    random, kept = Random(seed), first[free]
    while True:
        medians = []
        for _ in range(_GENERATIONS):
            with _deferring_ctrl_c():
                courses, members, costs = trials.courses(random, near), strategy.ask(), []
            for member in members:
                make = functools.partial(rig_maker(kind, schedule_of(member), reference), 1.0)
                outside = float(np.sum((member - member.clip(0, 1)) ** 2))
                costs.append(np.mean([trials.cost(make, each) for each in courses]) + 5 * outside)
            with _deferring_ctrl_c():
                strategy.tell(members, costs)
            kept += (strategy.mean - kept) * min(1.0, 6 / strategy.countiter)
            medians.append(np.median(costs))
        yield schedule_of(kept), float(np.mean(medians))


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """cma has bare `except` clauses, which would swallow it."""
    if threading.current_thread() is not threading.main_thread():  # which alone is interrupted
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def _free(name: str, count: int, near: float | None) -> NDArray[np.bool_]:
    """Which of a gain's values may change. With fewer than three, each bears on most speeds."""
    if near is not None and near < 0:
        return np.full(count, name.startswith(BACKWARD))
    if near is None or count < 3:
        return np.full(count, near is None)
    return np.abs(np.linspace(0, TOP_SPEED, count) - near) < _NEAR
