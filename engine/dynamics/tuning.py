"""Searching for a controller's gains with CMA-ES."""

import functools
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from touchline.engine.dynamics import trials
from touchline.engine.dynamics.gains import Schedule
from touchline.engine.dynamics.kinds import RANGES, rig_maker
from touchline.engine.dynamics.reference import Reference
from touchline.engine.errors import TouchlineError

# Scores are noisy, and too few to learn a whole covariance from.
_SHORT_SEARCH = {"CMA_diagonal": True, "CMA_cmean": 0.5, "popsize": 12}


def search(
    kind: str, start: Schedule, reference: Callable[[], Reference], seed: int, spread: float
) -> Iterator[tuple[Schedule, float]]:
    """Without end, the gains after each round of courses, and a typical course's cost in it.

    `spread` is the first step, as a share of each gain's range. Every generation meets two new
    courses, and what is kept is the search's mean, since its best member is mostly lucky.
    """
    try:
        import cma
    except ImportError as error:
        raise TouchlineError("tuning needs the cma package; install touchline[tune]") from error

    least, most = np.array([RANGES[kind][name] for name in start for _ in start[name]]).T

    def schedule_of(shares: NDArray[np.float64]) -> Schedule:
        values = iter(np.clip(least + shares * (most - least), least, most).tolist())
        return {name: [next(values) for _ in start[name]] for name in start}

    first = (np.concatenate([start[name] for name in start]) - least) / (most - least)
    normal = np.random.default_rng(seed).standard_normal
    options = {"randn": lambda *shape: normal(shape), "seed": np.nan, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(first, spread, options | _SHORT_SEARCH)
    random, backward = Random(seed), rig_maker(kind, start, reference)(1.0).BACKWARD
    while True:
        medians = []
        courses = trials.courses(random, backward)
        for pair in zip(courses[::2], courses[1::2], strict=True):  # a slow one and a fast one
            members, costs = strategy.ask(), []
            for member in members:
                make = functools.partial(rig_maker(kind, schedule_of(member), reference), 1.0)
                outside = float(np.sum((member - member.clip(0, 1)) ** 2))
                costs.append(np.mean([trials.cost(make, course) for course in pair]) + 5 * outside)
            strategy.tell(members, costs)
            medians.append(np.median(costs))
        yield schedule_of(strategy.mean), float(np.mean(medians))
