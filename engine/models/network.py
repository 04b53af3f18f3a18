"""A clone's whole decision: inputs, two hidden layers with a linear shortcut, and the heads."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Singles, look_up
from touchline.engine.models.heads import Allowed, Head, heads_of, odds_of, within
from touchline.engine.models.inputs import Encoded, Encoder
from touchline.engine.models.schema import Schema

FARTHEST = 5.0  # spreads from an input's mean; anything stranger counts as this
TO_OUTPUTS = ("first", "styles", "first_bias", "third")  # the last columns of each are outputs


def shapes_of(
    inputs: int, width: int, styles: int, heads: list[Head]
) -> dict[str, tuple[int, ...]]:
    """The arrays of a network.

    `first` feeds the first hidden layer and, in its last columns, the outputs. `styles` are further
    rows of it: the ways in which people differ, which only learning uses. `linkN` adds to the
    scores of action N a row for the option that its partner took.
    """
    outputs = heads[-1].stop
    shapes = {
        "first": (inputs, width + outputs),
        "styles": (styles, width + outputs),
        "first_bias": (width + outputs,),
        "second": (width, width),
        "second_bias": (width,),
        "third": (width, outputs),
    }
    for number, head in enumerate(heads):
        if head.action.partner is not None:
            shapes[f"link{number}"] = (heads[head.action.partner].options, head.options)
    return shapes


class Network:
    """Each method takes a row for each player. Raises `ValueError` if the arrays do not fit."""

    def __init__(self, schema: Schema, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.schema = schema
        self.encoder, self.heads = Encoder(schema), heads_of(schema)
        inputs, self.width = len(self.encoder.inputs), len(arrays["second"])
        shapes = shapes_of(inputs, self.width, len(arrays["styles"]), self.heads)
        for name, shape in (shapes | {"means": (inputs,), "scales": (inputs,)}).items():
            if arrays[name].shape != shape:
                raise ValueError(f"the array '{name}' does not fit its columns and actions")
        self.weights = {name: arrays[name].astype(np.float32) for name in shapes}
        self.means, self.scales = arrays["means"].astype(float), arrays["scales"].astype(float)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        return {**self.weights, "means": self.means, "scales": self.scales}

    def start(self, players: int) -> tuple[Floats, Floats]:
        """The last actions and the memory with which a game begins."""
        last = np.full((players, len(self.heads)), np.nan)
        return last, np.zeros((players, self.encoder.memory_size))

    def encode(self, state: Floats, last: Floats, memory: Floats) -> tuple[Singles, Floats]:
        """The inputs, and the memory for the next row."""
        encoded = self.encoder.encode(state, last, memory)
        return self.standardised(encoded), encoded.memory

    def standardised(self, encoded: Encoded) -> Singles:
        scaled = (encoded.inputs - self.means) * self.scales * encoded.known
        return within(scaled, -FARTHEST, FARTHEST).astype(np.float32)

    def outputs(self, inputs: Singles) -> Floats:
        weights, width = self.weights, self.width
        first = inputs.dot(weights["first"]) + weights["first_bias"]
        hidden = np.maximum(first[:, :width], 0).dot(weights["second"]) + weights["second_bias"]
        np.maximum(hidden, 0, out=hidden)
        outputs: Floats = (hidden.dot(weights["third"]) + first[:, width:]).astype(float)
        return outputs

    def odds(self, outputs: Floats, last: Floats, allowed: Allowed = ()) -> list[Floats]:
        """Of each action's options, whatever the other actions turn out to be."""
        found: list[Floats] = []
        for head, odds in zip(self.heads, self._given(outputs, last, allowed), strict=True):
            partner = head.action.partner
            found.append(
                (odds if partner is None else odds * found[partner][..., None]).sum(axis=1)
            )
        return found

    def joint_odds(
        self, outputs: Floats, last: Floats, options: NDArray[np.intp], allowed: Allowed
    ) -> Floats:
        """Of each row of `options`, which has one for each action."""
        joint = np.ones((len(outputs), len(options)))
        for number, odds in enumerate(self._given(outputs, last, allowed)):
            partner = self.heads[number].action.partner
            joint *= odds[:, 0 if partner is None else options[:, partner], options[:, number]]
        return joint

    def draw(self, outputs: Floats, last: Floats, dice: Floats, allowed: Allowed = ()) -> Floats:
        """The actions. `dice` has, for each player and action, three numbers from 0 up to 1."""
        actions = np.empty_like(last)
        taken: list[NDArray[np.intp]] = []
        for number, head in enumerate(self.heads):
            partner, logits = head.action.partner, head.logits(outputs, last[:, number])
            if partner is not None:
                logits += look_up(taken[partner], self.weights[f"link{number}"])
            sums = odds_of(logits, allowed[number] if allowed else None).cumsum(axis=1)
            rolls = dice[:, number]
            taken.append((sums > rolls[:, :1] * sums[:, -1:]).argmax(axis=1))
            actions[:, number] = head.value(outputs, last[:, number], taken[-1], rolls[:, 1:])
        return actions

    def _given(self, outputs: Floats, last: Floats, allowed: Allowed) -> Iterator[Floats]:
        """For each action, its odds indexed [player, its partner's option, its own option]."""
        for number, head in enumerate(self.heads):
            logits = head.logits(outputs, last[:, number])[:, None]
            if head.action.partner is not None:
                logits = logits + self.weights[f"link{number}"]
            mask = allowed[number] if allowed else None
            odds = odds_of(logits, None if mask is None else mask[..., None, :])
            yield odds / odds.sum(axis=2, keepdims=True)
