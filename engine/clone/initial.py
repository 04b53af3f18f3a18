"""The weights from which fitting starts: small random ones, or a prior's."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from touchline.engine.clone.samples import EncodedRows
from touchline.engine.models.arrays import Floats
from touchline.engine.models.heads import CURVES, Head, heads_of
from touchline.engine.models.inputs import Encoder
from touchline.engine.models.network import Network, shapes_of
from touchline.engine.models.schema import Schema

WIDTH = 128  # of each hidden layer
STYLES = 16
_UNHEARD_OF = -6.0  # the score of a value that the prior's people never used
_LINE_TERMS = 4  # inputs in a first guess at an amount
_SHARE = 0.3  # of the rows not yet explained, that such a guess sets out to fit
_CLEARLY = 0.7

Scaling = tuple[Floats, Floats]


def blank(schema: Schema, scaling: Scaling, width: int = WIDTH, styles: int = STYLES) -> Network:
    shapes = shapes_of(len(Encoder(schema).inputs), width, styles, heads_of(schema))
    arrays = {name: np.zeros(shape) for name, shape in shapes.items()}
    return Network(schema, arrays | {"means": scaling[0], "scales": scaling[1]})


def make_first_guess(network: Network, samples: EncodedRows) -> None:
    """Start a blank network at how often each value is used, and at a line for each amount."""
    import scipy.linalg  # noqa: F401  # its own BLAS must be loaded to be limited

    shortcut = network.weights["first"][:, WIDTH:]
    bias = network.weights["first_bias"][WIDTH:]
    some = samples.at(np.flatnonzero(samples.weights)[:: 1 + len(samples.done) // 5000])
    seen = ~network.encoder.own_actions
    for head, last, done in zip(network.heads, some.last.T, some.done.T, strict=True):
        if head.action.amount:
            new = done != last
            with threadpool_limits(1):
                _guess_curves(head, some.inputs[new], seen, done[new], shortcut, bias)
        else:
            counts = (done[:, None] == head.codes).sum(axis=0) + 0.1
            bias[head.scores] = np.log(counts / counts.max())


def randomised(network: Network, seed: int) -> Network:
    random, width = np.random.default_rng(seed), network.width
    arrays = {name: each.copy() for name, each in network.arrays.items()}
    first = arrays["first"][:, :width]
    first[:] = random.normal(0, len(first) ** -0.5, first.shape) * (network.scales > 0)[:, None]
    arrays["second"] = random.normal(0, width**-0.5, (width, width))
    arrays["styles"][:, :width] = random.normal(0, 0.1, (len(arrays["styles"]), width))
    return Network(network.schema, arrays)


def carried_over(prior: Network, schema: Schema, scaling: Scaling) -> Network:
    """The prior in a schema that adds to its own. What is new counts for nothing at first."""
    width, old = prior.width, prior.weights
    network = blank(schema, scaling, width, len(old["styles"]))
    new = network.weights
    places = {each.name.casefold(): place for place, each in enumerate(network.encoder.inputs)}
    rows = [places.get(each.name.casefold(), -1) for each in prior.encoder.inputs]
    kept = np.array(rows) >= 0
    inputs = np.array(rows)[kept]
    outputs = []
    for number, (before, head) in enumerate(zip(prior.heads, network.heads, strict=True)):
        new["first_bias"][width:][head.scores] = _UNHEARD_OF
        outputs += [head.scores.start + at for at in _moved(before, head, before.stop)]
        if (partner := head.action.partner) is not None:
            given = prior.heads[partner]
            cells = np.ix_(
                _moved(given, network.heads[partner], given.scores.stop),
                _moved(before, head, before.scores.stop),
            )
            new[f"link{number}"][cells] = old[f"link{number}"]
    columns = np.r_[:width, width + np.array(outputs)]
    new["first"][np.ix_(inputs, columns)] = old["first"][kept]
    new["styles"][:, columns], new["first_bias"][columns] = old["styles"], old["first_bias"]
    new["second"], new["second_bias"] = old["second"], old["second_bias"]
    new["third"][:, outputs] = old["third"]
    varied = prior.scales[kept] > 0
    network.means[inputs[varied]] = prior.means[kept][varied]
    network.scales[inputs[varied]] = prior.scales[kept][varied]
    return network


def credit_new_values(network: Network, prior: Network, samples: EncodedRows) -> None:
    """Start each choice that the prior never met at about the share that the person gives it."""
    some = samples.at(np.flatnonzero(samples.weights)[:: 1 + len(samples.done) // 5000])
    bias = network.weights["first_bias"][network.width :]
    pairs = zip(network.heads, prior.heads, strict=True)
    for _ in range(3 * any(head.options > before.options for head, before in pairs)):
        odds = network.odds(network.outputs(some.inputs), some.last)
        for head, before, given, done in zip(
            network.heads, prior.heads, odds, some.done.T, strict=True
        ):
            for option in range(before.options, 0 if head.action.amount else head.options):
                share = (np.sum(done == option) + 0.1) / len(done)
                bias[head.scores.start + option] += np.log(share / given[:, option].mean())


def _moved(before: Head, head: Head, stop: int) -> list[int]:
    """Where a head's outputs up to `stop` are, once values have been added after its own."""
    values, added = len(before.action.values), head.options - before.options
    return [at + added * (at >= values) for at in range(stop - before.scores.start)]


def _guess_curves(
    head: Head,
    inputs: NDArray[Any],
    seen: NDArray[np.bool_],
    done: Floats,
    shortcut: NDArray[Any],
    bias: NDArray[Any],
) -> None:
    """Each curve starts on a sparse line through the rows that earlier curves fitted worst.

    Descent alone would be slow to find that an aim is exactly the bearing of something. The lines
    take what is `seen`. One may take the player's own earlier actions if they serve clearly better,
    but a clone that merely follows on from its last aim never recovers from a miss.
    """
    assert head.action.amount is not None
    free = np.isfinite(done) & ~np.isin(done, head.codes)
    if free.sum() <= 2 * _LINE_TERMS:
        return
    amounts = (done[free] - head.middle) / head.unit
    turns = head.action.amount.period
    targets = np.column_stack([np.cos(amounts), np.sin(amounts)] if turns else [amounts])
    inputs, unexplained = inputs[free].astype(float), np.ones(len(amounts))
    lines = []
    for _ in range(CURVES):
        line, unexplained = _robust_line(inputs * seen, targets, unexplained)
        lines.append(line)
    habitual, _ = _robust_line(inputs, targets, np.ones(len(amounts)))
    if habitual.width < _CLEARLY * lines[0].width:
        lines[-1] = habitual
    for curve, (slopes, centre, width) in enumerate(lines):
        places = head.curves.start + curve + CURVES * np.arange(targets.shape[1])
        shortcut[:, places], bias[places] = slopes, centre
        bias[head.curves.start + 2 * CURVES + curve] = np.log(2 * width + 0.005)


class _Line(NamedTuple):
    slopes: Floats
    centre: Floats
    width: float


def _robust_line(inputs: Floats, targets: Floats, unexplained: Floats) -> tuple[_Line, Floats]:
    """With how far each row is still unexplained after it."""
    weights = unexplained
    for _ in range(5):  # each pass trusts the rows near its line more
        slopes = _sparse_line(inputs, targets, weights / weights.sum())
        centre, misses = _densest(targets - inputs.dot(slopes), unexplained)
        width = _quantile(misses, unexplained, _SHARE) + 1e-3
        nearness = 1 / (1 + (misses / (2 * width)) ** 4)
        weights = unexplained * nearness
    return _Line(slopes, centre, width), unexplained * (1 - nearness) ** 2 + 1e-9


def _sparse_line(inputs: Floats, targets: Floats, shares: Floats) -> Floats:
    """Weighted least squares on a few inputs, with no intercept. One that explains little is 0."""
    from sklearn.linear_model import orthogonal_mp_gram

    inputs, targets = inputs - shares.dot(inputs), targets - shares.dot(targets)
    weighted = inputs.T * shares
    gram = weighted.dot(inputs) + 1e-4 * np.eye(inputs.shape[1])
    sizes = np.sqrt(gram.diagonal())[:, None]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of an exact fit
        terms = orthogonal_mp_gram(
            gram / sizes / sizes.T,
            weighted.dot(targets) / sizes,
            n_nonzero_coefs=min(_LINE_TERMS, len(gram)),
        )
    line: Floats = terms.reshape(len(gram), -1) / sizes
    left = shares.dot(np.square(targets - inputs.dot(line)))
    line[:, left > 0.9 * shares.dot(np.square(targets))] = 0
    return line


def _densest(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The point round which a share of the weight lies closest, and each one's distance from it."""
    tried = points[:: 1 + len(points) // 40]
    distances = np.linalg.norm(tried[:, None] - points, axis=2)
    best = np.argmin([_quantile(each, weights, _SHARE) for each in distances])
    return tried[best], distances[best]


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))
