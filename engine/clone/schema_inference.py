"""Working out from a table alone what its columns are: things, angles, choices and amounts."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.play_cells import Cells, key_of
from touchline.engine.formats.play_table import PlayTable, check_rate, plain
from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import SELF, ActionColumn, Amount, Column, Schema, Thing, Value

MAX_CHOICES = 16  # different whole numbers; with more, an action is an amount
_RESTING = 0.03  # the share of rows from which an amount is said to rest on a value
_MOST_RESTS = 6
_PUSHING = 0.1  # the share of the player's acceleration that a choice explains, if it steers
_FOLLOWING = 0.25  # the share of an aim's scatter that is left once a bearing is taken from it
_AXIS = re.compile(r"(.+)_(v?)([xyz])")


def infer_schema(table: PlayTable, prior: Schema | None = None) -> Schema:
    """With a prior, its schema, and whatever columns, words and values the table adds to that."""
    filled = {name: cells for name, cells in table.state.items() if np.isfinite(cells.values).any()}
    table = replace(table, state=filled)
    columns = [_column(name, cells) for name, cells in filled.items()]
    actions = [_action(name, cells) for name, cells in table.actions.items()]
    if prior is not None:
        return _extended(prior, table, columns, actions)
    things = _things(table)
    schema = Schema(table.rate, tuple(columns), tuple(actions), things, stride=1 / table.rate)
    placed = {name for thing in things for name in (*thing.place, *thing.velocity)}
    columns = [
        replace(each, period=0.0, rests=()) if each.name in placed else each for each in columns
    ]
    schema = _with_scales(replace(schema, columns=tuple(columns)), table)
    done = actions_of(schema, table)
    actions = [_as_an_aim(schema, table, *each) for each in zip(actions, done.T, strict=True)]
    actions = [
        replace(action, pushes=_pushes(schema, table, done[:, number], action))
        for number, action in enumerate(actions)
    ]
    return replace(schema, actions=tuple(_partnered(actions, done)))


def state_of(schema: Schema, table: PlayTable) -> Floats:
    """The table's state, as the schema's arrays give it."""
    found = {plain(name): cells for name, cells in table.state.items()}
    state = np.empty((len(table), len(schema.columns)))
    for index, column in enumerate(schema.columns):
        if (cells := found.get(plain(column.name))) is None:
            raise InputError(
                f"{table.source}: there is no column '{column.name}', which the brain looks at; "
                "add it, with empty cells where it is absent"
            )
        state[:, index] = cells.indices(column.words) if column.words else _numbers(column, cells)
    return state


def actions_of(schema: Schema, table: PlayTable) -> Floats:
    found = {plain(name): cells for name, cells in table.actions.items()}
    pairs = [(action, found[plain(action.name)]) for action in schema.actions]
    done = [_numbers(it, cells) if it.amount else cells.indices(it.values) for it, cells in pairs]
    return np.column_stack(done)


def following(table: PlayTable) -> NDArray[np.intp]:
    """The rows that have a row before them."""
    return np.delete(np.arange(len(table)), [segment.start for segment in table.segments])


def _numbers(column: Column | ActionColumn, cells: Cells) -> Floats:
    if cells.kind is str:
        raise InputError(
            f"{cells.place}: {column.name} holds words, where the brain has numbers; correct them"
        )
    return cells.values


def _column(name: str, cells: Cells) -> Column:
    words = tuple(str(word) for word in cells.distinct() if word is not None) if cells.words else ()
    values = cells.values
    optional, ends = bool(np.isnan(values).any()), (np.nanmin(values), np.nanmax(values))
    if words or np.isin(values[~np.isnan(values)], ends).all():
        return Column(name, words, optional=optional)
    # A cooldown of 0 is not just a small one.
    rests = tuple(float(end) for end in ends if (values == end).mean() >= _RESTING)
    return Column(name, (), _period(values), optional, rests)


def _period(values: Floats) -> float:
    """An angle fills nearly one turn, and comes round: it leaps between its two ends."""
    values = values[np.isfinite(values)]
    for period in (math.tau, 360.0):
        if len(values) > 1 and 0.9 * period < np.ptp(values) < 1.01 * period:
            ends = np.array([values.min(), values.max()]) / period
            usual = any(np.allclose(ends, (low, low + 1), atol=0.1) for low in (0, -0.5))
            if usual and (np.abs(np.diff(values)) > 0.8 * period).any():
                return period
    return 0.0


def _action(name: str, cells: Cells) -> ActionColumn:
    numbers, counts = np.unique(cells.values, return_counts=True)
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        raise InputError(f"the action column '{name}' is empty; fill it in, or leave it out")
    if cells.kind is str or len(known) == 1 or (len(known) <= MAX_CHOICES and not any(known % 1)):
        values = cells.distinct()
        if cells.kind is not str and set(known) <= {0, 1}:  # a key that was never pressed could be
            values = [cells.value(0), cells.value(1), *values[len(known) :]]
        return ActionColumn(name, tuple(values))
    common = counts.argsort(kind="stable")[::-1][:_MOST_RESTS]
    resting = np.isin(range(len(counts)), common) & (counts >= _RESTING * counts.sum())
    rests = tuple(cells.value(each) for each in numbers[resting | np.isnan(numbers)].tolist())
    low, high = known[[0, -1]].tolist()
    return ActionColumn(name, rests, Amount(low, high, _period(cells.values), cells.kind is int))


def _things(table: PlayTable) -> tuple[Thing, ...]:
    found: dict[str, dict[str, str]] = {}
    for name, cells in table.state.items():
        if cells.kind is not str and (parts := _AXIS.fullmatch(plain(name))):
            found.setdefault(parts[1], {})[parts[2] + parts[3]] = name
    found = {name: has for name, has in found.items() if len(has.keys() & {*"xyz"}) >= 2}
    axes = [axis for axis in "xyz" if any(axis in has for has in found.values())]
    kin = {name: (re.sub(r"_?\d+$", "", name), frozenset(has)) for name, has in found.items()}
    sizes = Counter(kin.values())
    whole = Counter(stem for stem, _ in kin.values())
    return tuple(
        Thing(
            name,
            tuple(has.get(axis) for axis in axes),
            tuple(has.get(f"v{axis}") for axis in axes),
            stem if name != SELF and whole[stem := kin[name][0]] == sizes[kin[name]] > 1 else "",
        )
        for name, has in found.items()
    )


def _along(table: PlayTable, names: Sequence[str | None]) -> Floats:
    return np.column_stack([table.state[n].values if n else np.zeros(len(table)) for n in names])


def _usual(lengths: Sequence[Floats], otherwise: float) -> float:
    every = np.concatenate([np.zeros(0), *lengths])
    every = every[every > 0]
    return float(np.median(every)) if len(every) else otherwise


def _with_scales(schema: Schema, table: PlayTable) -> Schema:
    """Velocities may be in any unit, so `stride` is measured."""
    rows = following(table)[:: 1 + len(table) // 100_000]
    places = [_along(table, thing.place) for thing in schema.things]
    moves = [np.linalg.norm(each[rows] - each[rows - 1], axis=1) for each in places]
    speeds = [np.linalg.norm(_along(table, t.velocity)[rows], axis=1) for t in schema.things]
    strides = [
        move[speed > 0] / speed[speed > 0] for move, speed in zip(moves, speeds, strict=True)
    ]
    stride = _usual(strides, schema.stride)
    gaps = [np.linalg.norm(each[rows] - places[0][rows], axis=1) for each in places[1:]]
    pace = _usual(moves, stride) / stride
    return replace(schema, reach=_usual(gaps, 1.0), pace=pace, stride=stride)


def _as_an_aim(
    schema: Schema, table: PlayTable, action: ActionColumn, done: Floats
) -> ActionColumn:
    """An amount that never comes round is still an angle if it follows the bearing of something."""
    own, amount = schema.thing(SELF), action.amount
    if own is None or amount is None or amount.period or len(schema.things) < 2:
        return action
    some = slice(None, None, 1 + len(table) // 20_000)
    places = [_along(table, each.place)[some] for each in schema.things if each is not own]
    offsets = np.array(places) - _along(table, own.place)[some]
    nearest = np.nan_to_num(np.linalg.norm(offsets, axis=2), nan=np.inf).argmin(axis=0)
    offsets = np.vstack([offsets, offsets[None, nearest, np.arange(len(nearest))]])
    period = math.tau if amount.high - amount.low <= math.tau else 360.0
    aims = np.exp(1j * math.tau * done[some] / period)

    def scatter(turns: NDArray[np.complex128]) -> float:
        known = turns[np.isfinite(turns)]
        return float(1 - abs(known.mean())) if len(known) > len(turns) / 4 else 1.0

    least = min(
        scatter(aims * np.exp(way * 1j * np.arctan2(offset[:, first], offset[:, second])))
        for offset in offsets
        for first, second in itertools.combinations(range(schema.axes), 2)
        for way in (1, -1)
    )
    follows = amount.high - amount.low <= period and least < _FOLLOWING * scatter(aims)
    return replace(action, amount=replace(amount, period=period)) if follows else action


def _pushes(
    schema: Schema, table: PlayTable, done: Floats, action: ActionColumn
) -> tuple[tuple[float, ...], ...]:
    """How each value changes the player's velocity. So `N` and `NE` are found to be alike."""
    own = schema.thing(SELF)
    if own is None or action.amount:
        return ()
    rows = following(table)
    velocity = _along(table, own.velocity)
    if not any(own.velocity):
        velocity[rows] = np.diff(_along(table, own.place), axis=0)[rows - 1]
    rows = rows[np.isfinite(velocity[rows] + velocity[rows - 1]).all(axis=1)][:100_000]
    taken = np.eye(len(action.values))[done[rows - 1].astype(int)]
    alone, both = (np.column_stack([it, velocity[rows - 1]]) for it in (np.ones(len(rows)), taken))
    fits = [np.linalg.lstsq(causes, velocity[rows])[0] for causes in (alone, both)]
    before, after = (
        np.square(causes.dot(fit) - velocity[rows]).sum()
        for causes, fit in zip((alone, both), fits, strict=True)
    )
    pushes = fits[1][: len(action.values)]
    if after >= (1 - _PUSHING) * before or not pushes.any():
        return ()
    pushes /= np.linalg.norm(pushes, axis=1).max()
    return tuple(map(tuple, pushes.round(3).tolist()))


def _partnered(actions: Sequence[ActionColumn], done: Floats) -> list[ActionColumn]:
    """Each action is drawn in step with the earlier one that tells most about it."""
    from sklearn.metrics import mutual_info_score

    done = done[:: 1 + len(done) // 100_000]
    classes = [
        np.digitize(column, np.nanquantile(column, np.linspace(0, 1, 8))) if each.amount else column
        for each, column in zip(actions, done.T, strict=True)
    ]
    whole = [each.astype(int) for each in classes]
    partners = (
        max(range(n), key=lambda m: mutual_info_score(whole[m], whole[n]), default=None)
        for n in range(len(actions))
    )
    return [replace(it, partner=partner) for it, partner in zip(actions, partners, strict=True)]


def _extended(
    prior: Schema, table: PlayTable, columns: Sequence[Column], actions: Sequence[ActionColumn]
) -> Schema:
    check_rate(table, prior.rate, "the prior's")
    new_actions = {plain(action.name): action for action in actions}
    if new_actions.keys() != {plain(action.name) for action in prior.actions}:
        raise InputError(
            f"{table.source}: the prior's actions are {','.join(a.name for a in prior.actions)}, "
            f"and not {','.join(table.actions)}; give the same ones, or another prior"
        )
    new_columns = {plain(column.name): column for column in columns}
    kept = []
    for old in prior.columns:
        new = new_columns.pop(plain(old.name), old)
        words = tuple(map(str, _union(old.words, new.words))) if old.words else ()
        kept.append(replace(old, words=words, optional=old.optional or new.optional))
    placed = {plain(name) for t in prior.things for name in (*t.place, *t.velocity) if name}
    things = [
        replace(thing, family="")
        for thing in _things(table)
        if len(thing.place) == prior.axes and not placed & {plain(n or "") for n in thing.place}
    ]
    return replace(
        prior,
        columns=(*kept, *new_columns.values()),
        actions=tuple(_widened(old, new_actions[plain(old.name)], table) for old in prior.actions),
        things=(*prior.things, *things),
    )


def _widened(old: ActionColumn, new: ActionColumn, table: PlayTable) -> ActionColumn:
    if old.amount:
        absent = (None,) * (None in new.values)
        cells, amount = table.actions[new.name], old.amount
        numbers = _numbers(new, cells)
        amount = replace(
            amount,
            low=min(amount.low, float(np.nanmin(numbers))),
            high=max(amount.high, float(np.nanmax(numbers))),
            whole=amount.whole and cells.kind is int,
            scale=amount.scale or (amount.low, amount.high),
        )
        return replace(old, name=new.name, values=_union(old.values, absent), amount=amount)
    if new.amount:
        raise InputError(
            f"{table.source}: {new.name} is an amount here, and the prior has it as a choice "
            f"among {', '.join(map(str, old.values))}; give those values, or another prior"
        )
    values = _union(old.values, new.values)
    still = ((0.0,) * len(old.pushes[0]),) * (len(values) - len(old.values)) if old.pushes else ()
    return replace(old, name=new.name, values=values, pushes=old.pushes + still)


def _union(old: Sequence[Value], new: Sequence[Value]) -> tuple[Value, ...]:
    """In the old order, and the new spelling."""
    return tuple({key_of(value): value for value in itertools.chain(old, new)}.values())
