"""How badly a head foretold each row, in nats, and the slope of that in its outputs."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone.samples import EncodedRows
from touchline.engine.models.arrays import Floats, Singles
from touchline.engine.models.heads import LOG_WIDTHS, Head
from touchline.engine.models.network import Network

_STEADYING = 0.5  # a curve's width to this power damps its centre's slope (Seitzer's β-NLL)
_WORST = 1e-12  # the least likelihood that counts


class _HeadLoss(NamedTuple):
    likelihoods: Floats
    taken: Floats  # how far each option accounts for what was done


def losses(network: Network, rows: EncodedRows) -> Floats:
    """Of all the actions together, for each row."""
    outputs = network.outputs(rows.inputs)
    found = _head_losses(network.heads, network.weights, outputs, rows, np.empty_like(outputs))
    return -sum((np.log(np.maximum(each.likelihoods, _WORST)) for each in found), np.zeros(1))


def output_slopes(
    heads: Sequence[Head],
    weights: Mapping[str, Singles],
    outputs: Singles,
    rows: EncodedRows,
    link_slopes: Mapping[str, Singles],
) -> Singles:
    """Of the rows' weighted mean loss. It also fills in `link_slopes`."""
    slopes = np.empty_like(outputs)
    found = _head_losses(heads, weights, outputs, rows, slopes)
    slopes *= (rows.weights / rows.weights.sum()).astype(np.float32)[:, None]
    for number, head in enumerate(heads):
        if (partner := head.action.partner) is not None:
            link_slopes[f"link{number}"][:] = found[partner].taken.T @ slopes[:, head.scores]
    return slopes


def _head_losses(
    heads: Sequence[Head],
    weights: Mapping[str, Singles],
    outputs: NDArray[Any],
    rows: EncodedRows,
    slopes: NDArray[Any],
) -> list[_HeadLoss]:
    """Fills in each row's `slopes`. Arrays are made with the rows as their fast axis."""
    found: list[_HeadLoss] = []
    for number, head in enumerate(heads):
        last, done, codes = rows.last[:, number], rows.done[:, number], head.codes[:, None]
        logits = np.asfortranarray(head.logits(outputs, last))
        if (partner := head.action.partner) is not None:
            logits += found[partner].taken @ weights[f"link{number}"]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        if head.action.amount is None:
            taken = (done == codes).T.astype(odds.dtype)
            likelihoods = (odds * taken).sum(axis=1)
        else:
            taken, likelihoods = _amount(head, outputs, odds, last, done, slopes[:, head.curves])
        by_score = np.subtract(odds, taken, out=slopes[:, head.scores])
        slopes[:, head.bonus] = (by_score * (last == codes).T).sum(axis=1)
        found.append(_HeadLoss(likelihoods, taken))
    return found


def _amount(
    head: Head, outputs: NDArray[Any], odds: Floats, last: Floats, done: Floats, slopes: Floats
) -> tuple[Floats, Floats]:
    """Fills in the slopes of its curves."""
    assert head.action.amount is not None
    stay, turns = head.stay, head.action.amount.period
    fits = np.zeros(odds.shape)
    rests = head.codes[:stay]
    fits[:, :stay] = (done[:, None] == rests) | (np.isnan(done[:, None]) & np.isnan(rests))
    fits[:, stay] = (done == last) & ~fits.any(axis=1)
    free = ~fits.any(axis=1, keepdims=True)
    centres, widths = head.shapes(outputs)
    misses = np.nan_to_num((done[:, None] - head.middle) / head.unit) - centres
    if turns:
        misses = (misses + math.pi) % math.tau - math.pi
    misses /= widths
    exponents = -0.5 * misses * misses
    nearest = exponents.max(axis=1, keepdims=True)  # taken out, or a far miss would teach nothing
    fits[:, stay + 1 :] = free * np.exp(exponents - nearest) / (widths * math.sqrt(math.tau))
    fits *= odds + _WORST
    likelihoods = fits.sum(axis=1)
    taken = fits / likelihoods[:, None]
    shares = taken[:, stay + 1 :]
    pull = -shares * misses.clip(-4, 4) * widths ** (_STEADYING - 1)
    u, v, log_widths = np.split(outputs[:, head.curves], 3, axis=1)
    squares = u * u + v * v + 1e-2
    swell = shares * np.maximum(1 - misses * misses, -15)
    swell[np.where(swell > 0, log_widths < LOG_WIDTHS[0], log_widths > LOG_WIDTHS[1])] = 0
    slopes[:] = np.hstack(
        [-pull * v / squares, pull * u / squares, swell] if turns else [pull, 0 * pull, swell]
    )
    return taken, likelihoods * np.exp(nearest * free)[:, 0]
