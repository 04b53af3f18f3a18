"""Fitting a network's weights by Adam.

scikit-learn's own network has no shortcut, no heads for amounts, no numbers for each person and no
way to be held near a prior, so the slopes are worked out here.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.engine.clone.adam import Adam
from touchline.engine.clone.losses import output_slopes
from touchline.engine.clone.samples import EncodedRows
from touchline.engine.formats.play_table import Rows
from touchline.engine.models.arrays import Singles
from touchline.engine.models.network import TO_OUTPUTS, Network

Progress = Callable[[float], None]

_SHARING = 2.0  # how much faster a direction is learned than the single values that push along it
_UNNAMED = 0.15  # the share of rows shown without their person, so that no style means everyone


@dataclass(frozen=True, slots=True, kw_only=True)
class FitPlan:
    steps: int
    batch: int = 128
    rate: float = 3e-3  # Adam's, falling to 0 by the last step
    style_rate: float = 0.0  # for the numbers of each of several people
    decay: float = 0.0  # toward the anchor, for each unit of rate
    thinning: float = 0.0  # a lasso on all the weights of each input together, likewise
    dropout: float = 0.0
    noise: float = 0.0  # on the inputs, in spreads
    style_pull: float = 0.0  # toward 0, on one person's numbers


class _Layers(NamedTuple):
    near: Singles
    near_gate: Singles
    far: Singles
    far_gate: Singles
    outputs: Singles


class Descent:
    """Starts from `start`, and decays toward `anchor`."""

    def __init__(self, start: Network, anchor: Network, people: int, seed: int) -> None:
        self._start, self._people = start, people
        self._random = np.random.default_rng(seed)
        self._basis = _direction_basis(start)
        self._exact = start.width + np.r_[tuple(head.curves for head in start.heads)]
        more = len(self._basis) - self._basis.shape[1]

        def widened(network: Network) -> dict[str, Singles]:
            arrays = dict(network.weights)
            for name in TO_OUTPUTS:
                each = arrays[name]
                arrays[name] = np.pad(each, [(0, 0)] * (each.ndim - 1) + [(0, more)])
            return arrays | {"people": np.zeros((people, len(arrays["styles"])), np.float32)}

        self._shapes = {name: each.shape for name, each in widened(start).items()}
        self._values, self._anchor = (
            np.concatenate([each.ravel() for each in widened(network).values()])
            for network in (start, anchor)
        )
        self._slopes = np.zeros_like(self._values)
        self._weights, self._slope = self._parts(self._values), self._parts(self._slopes)
        if people > 1:
            self._weights["people"][:] = self._random.normal(0, 0.1, self._shapes["people"])

    def run(
        self, samples: EncodedRows, rows: Rows, plan: FitPlan, progress: Progress = lambda _: None
    ) -> None:
        """Fits all the weights."""
        rates, decays = self._rates(plan)
        adam = Adam(self._values, rates, plan.steps)
        for step, batch in enumerate(self._batches(rows, plan), 1):
            self._find_slopes(samples.at(batch), plan)
            pace = adam.step(self._slopes)
            if plan.decay:
                self._values -= pace * decays * (self._values - self._anchor)
            if plan.thinning:
                self._thin(pace * plan.rate * plan.thinning)
            if not step % 64:
                progress(step / plan.steps)

    def fit_style(self, samples: EncodedRows, rows: Rows, plan: FitPlan) -> None:
        """Of the one person's numbers alone."""
        weights = self._weights
        style, styles = weights["people"][0], weights["styles"]
        some, batches = self._drawn(samples, rows, plan)
        some = some._replace(inputs=some.inputs @ weights["first"] + weights["first_bias"])
        adam = Adam(style, plan.rate, plan.steps)
        for batch in map(some.at, batches):
            first = batch.inputs + style @ styles
            layers = self._forward(first, 0)
            by_output = self._by_output(layers.outputs, batch)
            by_near = self._backward(layers, by_output)[1]
            by_bias = np.concatenate([_summed(by_near), _summed(by_output)])
            adam.step(styles @ by_bias + plan.style_pull / len(rows) * style)

    def fit_habits(self, samples: EncodedRows, rows: Rows, plan: FitPlan) -> None:
        """Of the shortcut from the one person's earlier actions alone, which no layer sees."""
        weights, width, own = self._weights, self._start.width, self._start.encoder.own_actions
        some, batches = self._drawn(samples, rows, plan)
        first = some.inputs @ weights["first"] + self._bias()
        outputs = self._forward(first, 0).outputs
        some = some._replace(inputs=np.insert(some.inputs[:, own], 0, 1, axis=1))  # for the bias
        change = np.zeros((some.inputs.shape[1], outputs.shape[1]), np.float32)
        adam = Adam(change, plan.rate, plan.steps)
        for drawn in batches:
            batch = some.at(drawn)
            now = outputs.take(drawn, axis=0) + batch.inputs @ change
            adam.step(batch.inputs.T @ self._by_output(now, batch))
        weights["first_bias"][width:] += change[0]
        weights["first"][own, width:] += change[1:]

    def network(self) -> Network:
        """Of the one person, or else of everyone. Styles are scaled to how much people differ."""
        arrays = {name: each.copy() for name, each in self._weights.items()}
        people = arrays.pop("people")
        if self._people == 1:
            arrays["first_bias"] = self._bias()
        else:
            _, sizes, ways = np.linalg.svd(np.vstack([people, np.zeros((people.shape[1],) * 2)]))
            arrays["styles"] = (sizes[:, None] * ways).dot(arrays["styles"]) / len(people) ** 0.5
        for name in TO_OUTPUTS:
            hidden, direct = np.split(arrays[name], [-len(self._basis)], axis=-1)
            arrays[name] = np.concatenate([hidden, direct.dot(self._basis)], axis=-1)
        return Network(self._start.schema, self._start.arrays | arrays)

    def _parts(self, flat: Singles) -> dict[str, Singles]:
        ends = np.cumsum([math.prod(shape) for shape in self._shapes.values()])
        pieces = zip(self._shapes.items(), np.split(flat, ends[:-1]), strict=True)
        return {name: piece.reshape(shape) for (name, shape), piece in pieces}

    def _rates(self, plan: FitPlan) -> tuple[Singles, Singles]:
        rates, decays = np.full_like(self._values, plan.rate), np.zeros_like(self._values)
        rate, decay = self._parts(rates), self._parts(decays)
        for name in ("first", "second", "third"):
            decay[name][:] = plan.rate * plan.decay
        rate["people"][:] = plan.style_rate
        rate["styles"] *= self._people > 1
        for name in rate:
            if name.startswith("link"):
                rate[name] *= 10  # a link is a few numbers that may have far to go
        return rates, decays

    def _thin(self, amount: float) -> None:
        first, anchor = self._weights["first"], self._parts(self._anchor)["first"]
        moved = first - anchor
        lengths = np.sqrt((moved * moved).sum(axis=1, keepdims=True)) + 1e-9
        first -= moved * np.minimum(1, amount / lengths)

    def _batches(self, rows: Rows, plan: FitPlan) -> Iterator[Rows]:
        count = -(-len(rows) // plan.batch)
        passes = (np.array_split(self._random.permutation(rows), count) for _ in itertools.count())
        return itertools.islice(itertools.chain.from_iterable(passes), plan.steps)

    def _drawn(
        self, samples: EncodedRows, rows: Rows, plan: FitPlan
    ) -> tuple[EncodedRows, list[Rows]]:
        """The rows that a plan will meet, and its batches as places among those."""
        batches = list(self._batches(rows, plan))
        places, met = np.zeros(len(samples.done), np.intp), np.unique(np.concatenate(batches))
        places[met] = np.arange(len(met))
        return samples.at(met), [places[batch] for batch in batches]

    def _bias(self) -> Singles:
        """Of the first layer, for the one person."""
        weights = self._weights
        bias: Singles = weights["first_bias"] + weights["people"][0] @ weights["styles"]
        return bias

    def _find_slopes(self, batch: EncodedRows, plan: FitPlan) -> None:
        weights, slope = self._weights, self._slope
        random, inputs, exact = self._random, batch.inputs, self._exact
        if plan.noise:
            inputs = inputs + plan.noise * 12**0.5 * (random.random(inputs.shape, np.float32) - 0.5)
        first = inputs @ weights["first"]
        if self._people > 1:
            whose = np.zeros((len(inputs), self._people), np.float32)
            whose[np.arange(len(inputs)), batch.people] = random.random(len(inputs)) > _UNNAMED
            styles = whose @ weights["people"]
            first += styles @ weights["styles"] + weights["first_bias"]
        else:
            first += self._bias()
        if plan.noise and len(exact):  # or its curves would widen to take in the noise
            first[:, exact] += (batch.inputs - inputs) @ weights["first"][:, exact]
        layers = self._forward(first, plan.dropout)

        by_output = self._by_output(layers.outputs, batch)
        by_far, by_near = self._backward(layers, by_output)
        by_first = np.concatenate([by_near, by_output], axis=1)
        np.matmul(layers.far.T, by_output, out=slope["third"])
        np.matmul(layers.near.T, by_far, out=slope["second"])
        np.matmul(inputs.T, by_first, out=slope["first"])
        slope["second_bias"][:], slope["first_bias"][:] = _summed(by_far), _summed(by_first)
        if plan.noise and len(exact):
            slope["first"][:, exact] = batch.inputs.T @ by_first[:, exact]
        if self._people > 1:
            slope["people"][:] = whose.T @ (by_first @ weights["styles"].T)
            np.matmul(styles.T, by_first, out=slope["styles"])

    def _forward(self, first: Singles, dropout: float) -> _Layers:
        near = first[:, : self._start.width].copy()
        near *= (near_gate := self._gate(near, dropout))
        far = near @ self._weights["second"]
        far += self._weights["second_bias"]
        far *= (far_gate := self._gate(far, dropout))
        outputs = far @ self._weights["third"] + first[:, self._start.width :]
        return _Layers(near, near_gate, far, far_gate, outputs)

    def _backward(self, layers: _Layers, by_output: Singles) -> tuple[Singles, Singles]:
        """The slopes in the sums of the far layer, and of the near one."""
        by_far = by_output @ self._weights["third"].T
        by_far *= layers.far_gate
        by_near = by_far @ self._weights["second"].T
        by_near *= layers.near_gate
        return by_far, by_near

    def _gate(self, sums: Singles, dropout: float) -> Singles:
        """What a layer's sums are multiplied by: the rectifier, and dropout."""
        if not dropout:
            return (sums > 0).astype(np.float32)
        kept = self._random.random(sums.shape, np.float32) >= dropout
        return ((sums > 0) & kept) * np.float32(1 / (1 - dropout))

    def _by_output(self, outputs: Singles, batch: EncodedRows) -> Singles:
        """The slopes in the outputs that are fitted. It also fills in those of the links."""
        # With the rows as the fast axis, numpy sums over a few options many times as quickly.
        played = (self._basis.T @ outputs.T).T
        slopes = output_slopes(self._start.heads, self._weights, played, batch, self._slope)
        return slopes @ self._basis.T


def _summed(rows: Singles) -> Singles:
    return np.ones(len(rows), np.float32) @ rows


def _direction_basis(network: Network) -> Singles:
    """From the outputs that are fitted to those that are played.

    Each axis gets an output of its own, which favours every value that pushes along it. So what is
    learned about going north also tells on going north-east.
    """
    outputs = network.heads[-1].stop
    rows = list(np.eye(outputs))
    for head in network.heads:
        for along in zip(*head.action.pushes, strict=True):
            rows.append(np.zeros(outputs))
            rows[-1][head.scores] = _SHARING * np.array(along)
    return np.array(rows, np.float32)
