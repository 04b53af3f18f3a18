"""The layered SVM (Oshita and Yoshiya): fewer features where data is thin, and a γ for each cell.

The paper's model votes, and uses a layer in the grid cells that held data. The `layered` method's
model draws from odds, and uses a layer within `reach` of its support vectors. Its SVMs are joint
ones; files with `sampling` hold pairwise ones instead.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.joint import JointSampler, JointSvm
from touchline.engine.models.run_limits import RunLimits
from touchline.engine.models.sampling import Sampler, odds_from
from touchline.engine.models.svm import Machine, Svm, lift

Cell = tuple[int, ...]
_Chooser = Callable[[list[float], Sequence[float], Random], int | None]
"""Given a layer's part of a point and the whole, an action, unless the part is out of reach."""


def cell_of(point: Sequence[float], bins: int) -> Cell:
    """Features run from 0 to 1; whatever lies outside belongs to the nearest cell."""
    last = bins - 1
    return tuple(
        [0 if value <= 0 else last if value >= 1 else int(value * bins) for value in point]
    )


def members_by_cell(points: Floats, bins: int) -> dict[Cell, list[int]]:
    members = defaultdict(list)
    for index, cell in enumerate(np.clip(points * bins, 0, bins - 1).astype(int).tolist()):
        members[tuple(cell)].append(index)
    return members


@dataclass(frozen=True, slots=True)
class Layer:
    """SVMs of several γ over some of the features."""

    name: str
    columns: list[int]
    bins: int
    cells: Mapping[Cell, Machine]  # only those with enough data
    svms: Sequence[Machine]  # the first is the best over the whole layer
    scales: list[float]  # how much each of `columns` matters
    grid: list[int]  # the columns that cells divide
    reach: float | None = None  # in scaled units; without it, the layer serves only its cells


@dataclass(frozen=True, slots=True)
class Sampling:
    sharpness: float
    floor: float

    def __post_init__(self) -> None:
        if not (0 < self.sharpness <= 100 and 0 < self.floor <= 1):
            raise ValueError("expected a `sharpness` in (0, 100] and a `floor` in (0, 1]")


class Verdicts(NamedTuple):
    """For each of some points: the layer and γ that serve it, and the odds of each action."""

    depths: Integers
    gammas: Floats
    odds: Floats


class LayeredSvm:
    def __init__(
        self,
        layers: list[Layer],
        delay: int = 0,
        sampling: Sampling | None = None,
        limits: RunLimits | None = None,
    ) -> None:
        self.layers = layers  # most features first
        self.delay = delay  # ticks by which it sees others late
        self.sampling = sampling
        self.limits = limits
        self._actions = 1 + max(int(svm.classes.max()) for each in layers for svm in each.svms)
        self._choosers = {
            svm: self._chooser(svm, self._reach(layer)) for layer in layers for svm in layer.svms
        }

    def _chooser(self, svm: Machine, reach: float) -> _Chooser:
        if isinstance(svm, JointSvm) and self.limits:
            return JointSampler(svm, self.limits, reach).sample
        assert isinstance(svm, Svm)
        if self.sampling is None:
            return lambda part, point, random: svm.predict_one(part)
        sample = Sampler(svm, self.sampling.sharpness, self.sampling.floor, reach).sample
        return lambda part, point, random: sample(part, random)

    def decide(self, points: Floats, randoms: Sequence[Random]) -> list[int]:
        """`decide_one` for each point, with one call to each SVM that is involved."""
        sums = self.judge(points, self._actions).odds.cumsum(axis=1)
        rolls = np.array([random.random() for random in randoms]) * sums[:, -1]
        actions: list[int] = (sums > rolls[:, None]).argmax(axis=1).tolist()
        return actions

    def decide_one(self, point: Sequence[float], random: Random) -> int:
        for layer in self.layers:
            svm = layer.cells.get(cell_of([point[column] for column in layer.grid], layer.bins))
            if svm is None:
                if layer.reach is None and layer is not self.layers[-1]:
                    continue
                svm = layer.svms[0]
            part = [point[at] * scale for at, scale in zip(layer.columns, layer.scales)]  # noqa: B905
            if (action := self._choosers[svm](part, point, random)) is not None:
                return action
        raise AssertionError("the last layer serves every point")

    def judge(self, points: Floats, actions: int, gamma: float | None = None) -> Verdicts:
        """What `decide` draws from. With `gamma`, each layer uses its SVM nearest to that one."""
        count = len(points)
        verdicts = Verdicts(np.full(count, -1), np.zeros(count), np.zeros((count, actions)))
        waiting, limits = np.arange(count), self.limits
        runs = (limits.under_way(points), limits.barred(points)) if limits else ()
        for depth, layer in enumerate(self.layers):
            if not len(waiting):
                break
            asked, reach = points[waiting], self._reach(layer)
            lifted = lift(asked[:, layer.columns] * layer.scales)
            for svm, members in self._assign(layer, asked, gamma).items():
                near = np.array(members)
                if reach < math.inf:
                    near = near[svm.gaps(lifted[near]) <= reach]
                if len(served := waiting[near]):
                    verdicts.depths[served], verdicts.gammas[served] = depth, svm.gamma
                    their_runs = [each[served] for each in runs]
                    verdicts.odds[served] = self._odds(svm, lifted[near], their_runs, actions)
            waiting = np.flatnonzero(verdicts.depths < 0)
        return verdicts

    def _odds(self, svm: Machine, lifted: Floats, runs: list[NDArray[Any]], actions: int) -> Floats:
        """A joint SVM also needs each point's `runs`: the one under way, and those barred."""
        if isinstance(svm, JointSvm):
            return svm.odds(lifted, *runs)[:, :actions]
        assert isinstance(svm, Svm)
        margins = svm.margins(lifted)
        if self.sampling is None:
            return np.eye(actions)[svm.vote(margins)]
        return odds_from(svm, margins, self.sampling.sharpness, self.sampling.floor, actions)

    def _assign(
        self, layer: Layer, points: Floats, gamma: float | None
    ) -> dict[Machine, list[int]]:
        everywhere = layer.reach is not None or layer is self.layers[-1]
        fixed = gamma and min(layer.svms, key=lambda svm: abs(math.log(svm.gamma / gamma)))
        assigned: dict[Machine, list[int]] = defaultdict(list)
        for cell, members in members_by_cell(points[:, layer.grid], layer.bins).items():
            if everywhere or cell in layer.cells:
                assigned[fixed or layer.cells.get(cell, layer.svms[0])] += members
        return assigned

    def _reach(self, layer: Layer) -> float:
        return math.inf if layer.reach is None or layer is self.layers[-1] else layer.reach
