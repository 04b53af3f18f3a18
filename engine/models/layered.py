"""The layered SVM (Oshita and Yoshiya): fewer features where data is thin, and a γ for each cell.

The paper's model votes, and uses a layer in the grid cells that held data. The `layered` method's
model draws from odds, and uses a layer within `reach` of its support vectors. Its SVMs are joint
ones; files with `sampling` hold pairwise ones instead.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.joint import JointSampler, JointScores, JointSvm
from touchline.engine.models.run_limits import RunLimits
from touchline.engine.models.sampling import Sampler, odds_from
from touchline.engine.models.svm import Machine, Svm, lift

_SHORT_CELL = 6  # columns of up to 1,024 bins that fit in 63 bits

Cell = tuple[int, ...]
_Chooser = Callable[[list[float], Sequence[float], Random], int | None]
"""Given a layer's part of a point and the whole, an action, unless the part is out of reach."""


def cell_of(point: Sequence[float], bins: int) -> Cell:
    """Features run from 0 to 1; whatever lies outside belongs to the nearest cell."""
    last = bins - 1
    return tuple(
        [0 if value <= 0 else last if value >= 1 else int(value * bins) for value in point]
    )


def _cells_of(points: Floats, bins: int) -> Integers:
    return np.minimum(np.maximum(points * bins, 0), bins - 1).astype(np.int64)


def _keys_of(cells: Integers) -> NDArray[Any]:
    """One sortable value for each row: a number if that fits, and otherwise the row's bytes."""
    if (width := cells.shape[1]) <= _SHORT_CELL:
        keys: Integers = cells.dot(1024 ** np.arange(width))
        return keys
    return np.ascontiguousarray(cells).view(f"S{8 * width}").ravel()


def members_by_cell(points: Floats, bins: int) -> dict[Cell, list[int]]:
    members = defaultdict(list)
    for index, cell in enumerate(_cells_of(points, bins).tolist()):
        members[tuple(cell)].append(index)
    return members


@dataclass(frozen=True)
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

    @functools.cached_property
    def cell_table(self) -> tuple[NDArray[Any], Integers]:
        """The keys of its cells in order, and the place among `svms` of each one's SVM."""
        keys = _keys_of(np.array(list(self.cells), np.int64).reshape(len(self.cells), -1))
        numbers = np.array([self.svms.index(svm) for svm in self.cells.values()])
        return keys[order := keys.argsort()], numbers[order]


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
        joint = JointScores(limits.under_way(points), len(limits.fences)) if limits else None
        for depth, layer in enumerate(self.layers):
            asked, reach = points.take(waiting, axis=0), self._reach(layer)
            lifted = lift(asked.take(layer.columns, axis=1) * layer.scales)
            for svm, members in self._assign(layer, asked, gamma):
                near, sums = svm.sums_within(lifted.take(members, axis=0), reach)
                if len(served := waiting[members[near]]):
                    verdicts.depths[served], verdicts.gammas[served] = depth, svm.gamma
                    if joint and isinstance(svm, JointSvm):
                        joint.add(svm, served, sums)
                    else:
                        verdicts.odds[served] = self._odds(svm, sums, actions)
            if not len(waiting := (verdicts.depths < 0).nonzero()[0]):
                break
        if joint and limits:
            return verdicts._replace(odds=joint.odds(limits.barred(points))[:, :actions])
        return verdicts

    def _odds(self, svm: Machine, sums: Floats, actions: int) -> Floats:
        assert isinstance(svm, Svm)
        margins = sums + svm.intercepts
        if self.sampling is None:
            return np.eye(actions)[svm.vote(margins)]
        return odds_from(svm, margins, self.sampling.sharpness, self.sampling.floor, actions)

    def _assign(
        self, layer: Layer, points: Floats, gamma: float | None
    ) -> list[tuple[Machine, Integers]]:
        """Each SVM of a layer, with the places of the points that it is to be asked about."""
        everywhere = layer.reach is not None or layer is self.layers[-1]
        fixed = gamma and min(layer.svms, key=lambda svm: abs(math.log(svm.gamma / gamma)))
        cells = _cells_of(points.take(layer.grid, axis=1), layer.bins)
        chosen = np.full(len(points), 0 if everywhere else -1)
        if layer.cells:
            keys, numbers = layer.cell_table
            asked = _keys_of(cells)
            places = np.minimum(keys.searchsorted(asked), len(keys) - 1)
            chosen = np.where(keys[places] == asked, numbers[places], chosen)
        if fixed:
            return [(fixed, (chosen >= 0).nonzero()[0])]
        shares = ((svm, (chosen == number).nonzero()[0]) for number, svm in enumerate(layer.svms))
        return [(svm, members) for svm, members in shares if len(members)]

    def _reach(self, layer: Layer) -> float:
        return math.inf if layer.reach is None or layer is self.layers[-1] else layer.reach
