"""Making up for what play does to a clone that was fitted only to predict.

A person follows a plan where a clone draws afresh, so a clone drifts from its place. Surer odds
bring it back. Its habits are then fitted again, so that it holds and uses each key as it should.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone import plans
from touchline.engine.clone.descent import Descent
from touchline.engine.clone.key_table import KeyTable
from touchline.engine.clone.samples import EncodedRows, TableArrays
from touchline.engine.models.network import TO_OUTPUTS, Network
from touchline.engine.models.schema import Schema

_SHARPNESSES = (1.3, 1.6)
_STRESS, _MOST_LIKING = 0.5, 1.6  # the power to which a liking counts, and its limit
_STIRRING, _LULL = 0.25, 0.2  # of the usual speed; and the weight of a row with nothing faster


def candidates(
    network: Network,
    play: TableArrays,
    samples: EncodedRows,
    usual: KeyTable | None,
    extent: float,
    seed: int,
) -> Iterator[tuple[float, Network]]:
    """Each with its sharpness. `extent` is how far to go, from 0 to 1; `usual` is the prior's."""
    yield 1.0, network
    if not any(action.pushes for action in network.schema.actions):
        return
    rows = np.flatnonzero(samples.weights)
    weights = samples.weights * np.where(_still_rows(network.schema, play), _LULL, 1)
    if usual:  # among other players a clone's quirks fade by about a third, so they are stressed
        own = KeyTable.of(network.schema, play.last[rows], play.done[rows])
        liking = own.frequency_ratios(usual, play.last, play.done).clip(
            1 / _MOST_LIKING, _MOST_LIKING
        )
        weights *= liking ** (_STRESS * extent)
    for most in _SHARPNESSES:
        sharpness = 1 + extent * (most - 1)
        sharper = _sharpened(network, sharpness)
        descent = Descent(sharper, sharper, 1, seed)
        descent.fit_habits(samples._replace(weights=weights), rows, plans.HABITS)
        yield sharpness, descent.network()


def _still_rows(schema: Schema, play: TableArrays) -> NDArray[np.bool_]:
    """Rows in which nothing stirs. A clone that learns them waits for as long as its rival does."""
    places = schema.indices(name for thing in schema.things for name in thing.place)
    moves = np.abs(np.diff(play.state[:, places], axis=0, prepend=np.inf))
    stirring = (moves > _STIRRING * schema.pace * schema.stride).any(axis=1)
    return np.asarray(~stirring & (play.last == play.done).all(axis=1))


def _sharpened(network: Network, sharpness: float) -> Network:
    """With the scores of every choice multiplied by `sharpness`."""
    arrays = {name: each.copy() for name, each in network.arrays.items()}
    for head in network.heads:
        if head.action.amount is None:
            for name in TO_OUTPUTS:
                outputs = arrays[name][..., -network.heads[-1].stop :]
                outputs[..., head.scores.start : head.stop] *= sharpness
    return Network(network.schema, arrays)
