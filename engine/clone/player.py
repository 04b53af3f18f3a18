"""A clone playing one character, on dictionaries."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.play_cells import MAX_NUMBER, key_of
from touchline.engine.formats.play_table import plain
from touchline.engine.models.arrays import Floats
from touchline.engine.models.heads import LEAST_ODDS
from touchline.engine.models.network import Network
from touchline.engine.models.schema import ActionColumn, Value

Row = Mapping[str, Any]
Mask = Mapping[str, Iterable[Any] | None]
"""For some of the choices, the values that may be taken now."""


class Codes(dict[Any, float]):
    """Each value's index, however it is spelled; NaN for one that the table never had."""

    def __init__(self, values: Iterable[Value]) -> None:
        super().__init__((value, float(index)) for index, value in enumerate(values))
        self._by_key = {key_of(value): index for value, index in self.items()}

    def __missing__(self, value: Any) -> float:
        return self._by_key.get(key_of(value), math.nan)


class Player:
    """Call `act` or `observe` once a row, at the rate of the table that it learned from."""

    def __init__(self, network: Network, seed: int | None) -> None:
        self._network, self._actions = network, network.schema.actions
        self._random = np.random.default_rng(seed)
        self._columns = [
            (c.name, Codes(c.words) if c.words else None) for c in network.schema.columns
        ]
        self._codes = [Codes(action.values) for action in self._actions]
        self._numbers = {plain(action.name): n for n, action in enumerate(self._actions)}
        self._spellings: dict[str, str] = {}  # of the caller's keys, where they are not the table's
        self.reset()

    def reset(self) -> None:
        """Begin a new game."""
        self._last, self._memory = self._network.start(1)

    def act(self, state: Row, allowed: Mask | None = None) -> dict[str, Value]:
        """Draw each action."""
        network = self._network
        masks, untried = self._masks(allowed)
        inputs, memory = network.encode(self._read(state), self._last, self._memory)
        dice = self._random.random((1, len(self._actions), 3))
        done = network.draw(network.outputs(inputs), self._last, dice, masks)
        chosen = {
            a.name: _value(a, n) for a, n in zip(self._actions, done[0].tolist(), strict=True)
        }
        for number, (values, odds) in untried.items():
            if (place := int(self._random.random() / odds)) < len(values):
                chosen[self._actions[number].name], done[0, number] = values[place], math.nan
        self._last, self._memory = done, memory
        return chosen

    def odds(self, state: Row, allowed: Mask | None = None) -> dict[str, dict[Value, float]]:
        """Of each value of each choice, if `act` were called now. It changes nothing."""
        network = self._network
        masks, untried = self._masks(allowed)
        inputs, _ = network.encode(self._read(state), self._last, self._memory)
        every = network.odds(network.outputs(inputs), self._last, masks)
        found = {}
        for number, (action, odds) in enumerate(zip(self._actions, every, strict=True)):
            if action.amount is None:
                values, each = untried.get(number, ([], 0.0))
                known = (odds[0] * max(0.0, round(1 - each * len(values), 12))).tolist()
                found[action.name] = dict(zip(action.values, known, strict=True))
                found[action.name].update(dict.fromkeys(values, each))
        return found

    def observe(self, state: Row, action: Row) -> None:
        """As `act`, but somebody else has chosen."""
        done = [
            _number(each.name, value, "action") if each.amount else codes[value]
            for each, codes in zip(self._actions, self._codes, strict=True)
            for value in [self._cell(action, each.name, "action")]
        ]
        self._memory = self._network.encode(self._read(state), self._last, self._memory)[1]
        self._last = np.array([done])

    def _read(self, state: Row) -> Floats:
        row = []
        for name, words in self._columns:
            value = state[name] if name in state else self._cell(state, name, "state")
            row.append(_number(name, value, "state") if words is None else words[value])
        return np.array([row])

    def _cell(self, row: Row, name: str, what: str) -> Any:
        if name in row:
            return row[name]
        if self._spellings.get(name) not in row:
            keys = {plain(str(key)): key for key in row}
            if plain(name) not in keys:
                raise InputError(
                    f"the {what} has no column '{name}', which the clone learned from; "
                    "add it, with None while it is absent"
                )
            self._spellings[name] = keys[plain(name)]
        return row[self._spellings[name]]

    def _masks(
        self, allowed: Mask | None
    ) -> tuple[list[NDArray[np.bool_] | None], dict[int, tuple[list[Value], float]]]:
        """Also, by action, allowed values that the table never had, and the odds of each."""
        masks: list[NDArray[np.bool_] | None] = [None] * len(self._actions)
        untried = {}
        for name, listed in (allowed or {}).items():
            number = self._numbers.get(name if name in self._numbers else plain(name))
            if number is None or self._actions[number].amount:
                choices = [each.name for each in self._actions if each.amount is None]
                raise InputError(f"allowed: '{name}' is not a choice; {suggest(name, choices)}")
            if listed is None:
                continue
            if isinstance(listed, np.generic | np.ndarray):
                listed = np.ravel(listed).tolist()
            if isinstance(listed, str) or not isinstance(listed, Iterable):
                listed = [listed]
            codes = {value: self._codes[number][value] for value in listed}
            if not codes:
                raise InputError(
                    f"allowed: nothing is listed for '{name}'; allow at least one value"
                )
            known = [int(code) for code in codes.values() if not math.isnan(code)]
            if known:
                mask = masks[number] = np.zeros(len(self._actions[number].values), bool)
                mask[known] = True
            if others := [value for value, code in codes.items() if math.isnan(code)]:
                untried[number] = others, LEAST_ODDS if known else 1 / len(others)
        return masks, untried


def _number(name: str, value: Any, what: str) -> float:
    try:
        number = math.nan if value is None or value == "" else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.inf
    if abs(number) > MAX_NUMBER:
        raise InputError(
            f"the {what}'s '{name}' is {value!r}, where the clone learned from numbers; "
            f"give one within ±{MAX_NUMBER:g}, or None"
        )
    return number


def _value(action: ActionColumn, number: float) -> Value:
    if action.amount is None:
        return action.values[int(number)]
    return None if math.isnan(number) else int(number) if action.amount.whole else number
