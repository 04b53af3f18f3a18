"""Fitting a network's weights by Adam.

scikit-learn's own network has no shortcut, no heads for amounts, no numbers for each person and no
way to be held near a prior, so the slopes are worked out here.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from touchline.engine.clone.losses import head_losses
from touchline.engine.clone.samples import EncodedRows
from touchline.engine.formats.play_table import Rows
from touchline.engine.models.arrays import Singles
from touchline.engine.models.network import TO_OUTPUTS, Network

Progress = Callable[[float], None]

_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's two rates of decay
_WARM_UP = 0.03  # of the steps
_SHARING = 2.0  # how much faster a direction is learned than the single values that push along it
_UNNAMED = 0.15  # the share of rows shown without their person, so that no style means everyone


@dataclass(frozen=True, slots=True, kw_only=True)
class FitPlan:
    steps: int
    batch: int = 128
    rate: float = 3e-3  # Adam's, falling to 0 by the last step
    style_rate: float = 0.0
    habit_rate: float = 0.0  # added for the shortcut from the player's own earlier actions
    decay: float = 0.0  # toward the anchor, for each unit of rate
    thinning: float = 0.0  # a lasso on all the weights of each input together, likewise
    dropout: float = 0.0
    noise: float = 0.0  # on the inputs, in spreads
    style_pull: float = 0.0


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
        rates, decays = self._rates(plan)
        # Most of a step is spent on the weights, so a fit that moves few of them takes only those.
        moving = slice(None) if plan.rate else np.flatnonzero(rates)
        rates, decays, anchor = rates[moving], decays[moving], self._anchor[moving]
        mean, square = np.zeros_like(rates), np.zeros_like(rates)
        for step, batch in enumerate(itertools.islice(self._batches(rows, plan), plan.steps), 1):
            self._find_slopes(samples.at(batch), plan)
            self._slope["people"] += plan.style_pull / len(rows) * self._weights["people"]
            values, slopes = self._values[moving], self._slopes[moving]
            mean += (1 - _MOMENTUM) * (slopes - mean)
            square += (1 - _MEMORY) * (slopes * slopes - square)
            share = step / plan.steps
            pace = min(share / _WARM_UP, 1 - share + 1 / plan.steps)
            unbiased = math.sqrt(1 - _MEMORY**step) / (1 - _MOMENTUM**step)
            values -= pace * unbiased * rates * mean / (np.sqrt(square) + 1e-8)
            if plan.decay:
                values -= pace * decays * (values - anchor)
            self._values[moving] = values
            if plan.thinning:
                self._thin(pace * plan.rate * plan.thinning)
            if not step % 64:
                for each in (self._values, mean, square):  # denormals are a hundred times slower
                    each[np.abs(each) < 1e-20] = 0
                progress(share)

    def network(self) -> Network:
        """Of the one person, or else of everyone. Styles are scaled to how much people differ."""
        arrays = {name: each.copy() for name, each in self._weights.items()}
        people = arrays.pop("people")
        if self._people == 1:
            arrays["first_bias"] += people[0].dot(arrays["styles"])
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
        rate, decay, start = self._parts(rates), self._parts(decays), self._start
        for name in ("first", "second", "third"):
            decay[name][:] = plan.rate * plan.decay
        rate["first"][start.encoder.own_actions, start.width :] += plan.habit_rate
        rate["first_bias"][start.width :] += plan.habit_rate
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
        while True:
            yield from np.array_split(self._random.permutation(rows), -(-len(rows) // plan.batch))

    def _find_slopes(self, batch: EncodedRows, plan: FitPlan) -> None:
        weights, slope, width = self._weights, self._slope, self._start.width
        random, inputs, exact = self._random, batch.inputs, self._exact
        if plan.noise:
            inputs = inputs + plan.noise * 12**0.5 * (random.random(inputs.shape, np.float32) - 0.5)
        whose = np.zeros((len(inputs), self._people), np.float32)
        named = random.random(len(inputs)) > _UNNAMED if self._people > 1 else 1
        whose[np.arange(len(inputs)), batch.people] = named
        styles = whose.dot(weights["people"])
        first = inputs.dot(weights["first"]) + styles.dot(weights["styles"]) + weights["first_bias"]
        if plan.noise and len(exact):  # or its curves would widen to take in the noise
            first[:, exact] += (batch.inputs - inputs).dot(weights["first"][:, exact])
        near_gate = self._gate(first[:, :width], plan.dropout)
        near = first[:, :width] * near_gate
        far = near.dot(weights["second"]) + weights["second_bias"]
        far_gate = self._gate(far, plan.dropout)
        far *= far_gate
        outputs = (far.dot(weights["third"]) + first[:, width:]).dot(self._basis)

        by_output = self._output_slopes(outputs, batch).dot(self._basis.T)
        if not (plan.rate or plan.style_rate or plan.noise):  # only the shortcut moves
            own = self._start.encoder.own_actions
            slope["first"][own, width:] = inputs[:, own].T.dot(by_output)
            slope["first_bias"][width:] = by_output.sum(axis=0)
            return
        by_far = by_output.dot(weights["third"].T) * far_gate
        by_first = np.hstack([by_far.dot(weights["second"].T) * near_gate, by_output])
        if plan.style_rate:
            slope["people"][:] = whose.T.dot(by_first.dot(weights["styles"].T))
        if not (plan.rate or plan.habit_rate):
            return
        np.dot(far.T, by_output, out=slope["third"])
        np.dot(near.T, by_far, out=slope["second"])
        slope["second_bias"][:] = by_far.sum(axis=0)
        np.dot(inputs.T, by_first, out=slope["first"])
        if plan.noise and len(exact):
            slope["first"][:, exact] = batch.inputs.T.dot(by_first[:, exact])
        if self._people > 1:
            np.dot(styles.T, by_first, out=slope["styles"])
        slope["first_bias"][:] = by_first.sum(axis=0)

    def _gate(self, sums: Singles, dropout: float) -> Singles:
        """What a layer's sums are multiplied by: the rectifier, and dropout."""
        if not dropout:
            return (sums > 0).astype(np.float32)
        kept = self._random.random(sums.shape, np.float32) >= dropout
        return ((sums > 0) & kept) * np.float32(1 / (1 - dropout))

    def _output_slopes(self, outputs: Singles, batch: EncodedRows) -> Singles:
        shares = (batch.weights / batch.weights.sum()).astype(np.float32)[:, None]
        heads = self._start.heads
        found = head_losses(heads, self._weights, outputs, batch)
        slopes = [each.slopes * shares for each in found]
        for number, head in enumerate(heads):
            if (partner := head.action.partner) is not None:
                by_score = slopes[number][:, : head.options]
                self._slope[f"link{number}"][:] = found[partner].taken.T.dot(by_score)
        return np.hstack(slopes)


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
