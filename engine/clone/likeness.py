"""Everything that `clone report` says, worked out from a clone and a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone.brain import Clone
from touchline.engine.clone.descent import Progress
from touchline.engine.clone.habits import Habits, classes_of, habits_of, labels
from touchline.engine.clone.losses import losses
from touchline.engine.clone.rollouts import Rollouts, RolloutScorer
from touchline.engine.clone.samples import EncodedRows, TableArrays
from touchline.engine.formats.play_table import PlayTable, check_rate
from touchline.engine.models.arrays import Floats
from touchline.engine.models.heads import LEAST_ODDS
from touchline.engine.models.network import Network
from touchline.engine.models.schema import SELF, ActionColumn

TAKE_SECONDS = 3.0
_MOST_ROWS = 200_000
_CELLS = 8  # along each side of the field
_FEWEST = 15  # rows, for a cell or a situation to count
_SITUATIONS = 4
_SLIGHT = 0.02  # nats a row


class Prediction(NamedTuple):
    """For a choice, log-loss in nats a row. For an amount, the median miss of a draw."""

    action: ActionColumn
    clone: float
    baseline: float  # the key table's; for an amount, that of leaving it as it was
    agreement: tuple[float, float] | None  # how often each one's favourite was right


class FieldMap(NamedTuple):
    """Grids are indexed [second axis, first axis]."""

    axes: tuple[str, str]
    extent: tuple[float, float, float, float]
    time: Floats  # the share of the person's rows in each cell
    difference: Floats  # in what the two do there, from 0 to 1; NaN with too few rows


class Surprise(NamedTuple):
    name: str
    seconds: float  # of it in these games
    excess: float  # nats a row, by which it is foretold worse than the rest


@dataclass(frozen=True, slots=True)
class TableLikeness:
    clone: Clone
    table: PlayTable  # the games that are judged
    left_out: int  # games that the clone learned from
    seen: bool  # there were no others, so those are judged after all
    predictions: list[Prediction]
    habits: list[tuple[ActionColumn, dict[str, Habits]]]  # by who plays
    field: FieldMap | None
    situations: list[Surprise]


def likeness_of(clone: Clone, whole: PlayTable, seed: int, progress: Progress) -> TableLikeness:
    network = clone.network
    check_rate(whole, network.schema.rate, "the rows that the brain learned from")
    unseen = clone.unseen(whole)
    segments = unseen or whole.segments
    table = whole.only(segments[:: 1 + sum(s.stop - s.start for s in segments) // _MOST_ROWS])
    progress(0.1)
    play, random = TableArrays.of(network.schema, table), np.random.default_rng(seed)
    samples = play.samples(table, network)
    outputs = network.outputs(samples.inputs)
    odds = network.odds(outputs, play.last)
    drawn = network.draw(outputs, play.last, random.random((*play.last.shape, 3)))
    progress(0.5)
    scorer = RolloutScorer(network, play, table.weights, round(TAKE_SECONDS * table.rate))
    theirs = scorer.person
    rollouts = {"person": theirs.done, "clone": scorer.clone(network, seed).done}
    rollouts["key table"] = _key_table_rollouts(clone, theirs, random)
    games = {(segment.game, segment.player) for segment in whole.segments}
    return TableLikeness(
        clone,
        table,
        len(games - {(segment.game, segment.player) for segment in segments}),
        not unseen,
        list(_predictions(clone, play, odds, drawn)),
        [
            (action, {who: habits_of(action, [*done[..., n]]) for who, done in rollouts.items()})
            for n, action in enumerate(network.schema.actions)
        ],
        _field(network, play, odds, drawn),
        _situations(network, play, samples, drawn, table.rate),
    )


def log_losses(odds: Floats, done: Floats) -> Floats:
    """A value that the brain never met has the least odds that it gives."""
    taken = (odds * (done[:, None] == np.arange(odds.shape[1]))).sum(axis=1)
    losses: Floats = -np.log(np.maximum(taken, LEAST_ODDS))
    return losses


def _predictions(
    clone: Clone, play: TableArrays, odds: list[Floats], drawn: Floats
) -> Iterator[Prediction]:
    baseline = clone.key_table.odds(play.last)
    for number, action in enumerate(clone.network.schema.actions):
        done = play.done[:, number]
        if action.amount is None:
            both = odds[number], baseline[number]
            ours, theirs = (float(log_losses(each, done).mean()) for each in both)
            first, second = (float((each.argmax(axis=1) == done).mean()) for each in both)
            yield Prediction(action, ours, theirs, (first, second))
            continue
        misses = np.abs([drawn[:, number] - done, play.last[:, number] - done])
        if period := action.amount.period:
            misses = np.minimum(misses % period, -misses % period)
        if (known := np.isfinite(misses).all(axis=0)).any():
            ours, theirs = np.median(misses[:, known], axis=1).tolist()
            yield Prediction(action, ours, theirs, None)


def _key_table_rollouts(clone: Clone, person: Rollouts, random: np.random.Generator) -> Floats:
    """It has no amounts, so those are the person's."""
    rollouts, last = person.done.copy(), person.last[:, 0]
    for done in rollouts.transpose(1, 0, 2):
        for number, odds in clone.key_table.odds(last).items():
            done[:, number] = (odds.cumsum(axis=1) > random.random((len(odds), 1))).argmax(axis=1)
        last = done
    return rollouts


def _field(
    network: Network, play: TableArrays, odds: list[Floats], drawn: Floats
) -> FieldMap | None:
    """Of the player's own place, on the two axes along which it varies most."""
    own, names = network.schema.thing(SELF), [column.name for column in network.schema.columns]
    columns = network.schema.indices(own.place if own else ())
    there = np.isfinite(play.state[:, columns]).all(axis=1)
    if not columns or not there.any():
        return None
    columns = sorted(sorted(columns, key=lambda at: -play.state[there, at].std())[:2])
    places = play.state[there][:, columns]
    low, high = places.min(axis=0), places.max(axis=0)
    high = np.maximum(high, low + 1e-6 * (1 + np.abs(low)))
    x, y = ((places - low) / (high - low) * _CELLS).clip(0, _CELLS - 1).astype(int).T
    cells = y * _CELLS + x
    counts, gaps = np.bincount(cells, minlength=_CELLS**2), []
    for number, action in enumerate(network.schema.actions):
        each = np.eye(len(labels(action)))
        ours = (
            each[classes_of(action, drawn[:, number])]
            if action.amount
            else np.pad(odds[number], ((0, 0), (0, 1)))
        )
        surplus = np.zeros((len(counts), len(each)))
        np.add.at(surplus, cells, (ours - each[classes_of(action, play.done[:, number])])[there])
        gaps.append(np.abs(surplus).sum(axis=1) / 2 / np.maximum(counts, 1))
    difference = np.where(counts >= _FEWEST, np.max(gaps, axis=0), np.nan)
    return FieldMap(
        (names[columns[0]], names[columns[1]]),
        (low[0], high[0], low[1], high[1]),
        (counts / len(cells)).reshape(_CELLS, -1),
        difference.reshape(_CELLS, -1),
    )


def _situations(
    network: Network, play: TableArrays, samples: EncodedRows, drawn: Floats, rate: float
) -> list[Surprise]:
    """Where the clone is more surprised than its own odds say that it should be."""
    surprise = losses(network, samples) - losses(network, samples._replace(done=drawn))
    found: dict[str, Surprise] = {}
    for topic, name, rows in _conditions(network, play):
        if _FEWEST <= rows.sum() < len(rows):
            excess = surprise[rows].mean() - surprise[~rows].mean()
            sure = excess > max(_SLIGHT, 2 * surprise[rows].std() / np.sqrt(rows.sum()))
            if sure and (topic not in found or excess > found[topic].excess):
                found[topic] = Surprise(name, rows.sum() / rate, float(excess))
    return sorted(found.values(), key=lambda each: -each.excess)[:_SITUATIONS]


def _conditions(
    network: Network, play: TableArrays
) -> Iterator[tuple[str, str, NDArray[np.bool_]]]:
    """Each with its topic, its description and its rows."""
    schema = network.schema
    by_name = dict(zip((column.name for column in schema.columns), play.state.T, strict=True))
    measures, own = {}, schema.thing(SELF)
    unused = {
        name
        for t in schema.things
        for name in (*t.velocity, *(t.place if own and t is not own else ()))
    }
    for column in schema.columns:
        values = by_name[column.name]
        for number, word in enumerate(column.words):
            yield column.name, f"{column.name} is {word}", values == number
        if not column.words and column.name not in unused:
            measures[column.name] = values
    for thing in schema.things:
        if own and thing is not own:
            axes = [(a, b) for a, b in zip(thing.place, own.place, strict=True) if a and b]
            offsets = [by_name[a] - by_name[b] for a, b in axes]
            measures[f"the distance to {thing.name}"] = np.linalg.norm(offsets, axis=0)
        if speeds := [by_name[name] for name in thing.velocity if name]:
            measures[f"the speed of {thing.name}"] = np.linalg.norm(speeds, axis=0)
    for name, values in measures.items():
        if not name.startswith("the speed of "):
            yield name, f"{name.removeprefix('the distance to ')} is absent", np.isnan(values)
        if np.isfinite(values).any():
            low, high = np.nanquantile(values, (0.15, 0.85))
            yield name, f"{name} is under {low:.3g}", values < low
            yield name, f"{name} is over {high:.3g}", values > high
