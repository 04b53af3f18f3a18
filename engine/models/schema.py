"""What a clone is told and what it answers: the columns and actions of its play table."""

from collections.abc import Iterable
from dataclasses import dataclass

Value = bool | int | float | str | None
"""One cell. `None` is absent."""

SELF = "self"


@dataclass(frozen=True, slots=True)
class Column:
    """A column of state. In an array, a word is its index in `words` and absent is NaN."""

    name: str
    words: tuple[str, ...] = ()
    period: float = 0.0  # a whole turn, if it is an angle
    optional: bool = False  # it was sometimes absent
    rests: tuple[float, ...] = ()  # its least or greatest number, if it often stays there


@dataclass(frozen=True, slots=True)
class Thing:
    """Something with a place. Each axis names its column, or `None` where the table has none."""

    name: str
    place: tuple[str | None, ...]
    velocity: tuple[str | None, ...]
    family: str = ""  # what `barrel1` and `barrel2` have in common


@dataclass(frozen=True, slots=True)
class Amount:
    low: float
    high: float
    period: float = 0.0  # a whole turn, if it is an angle
    whole: bool = False
    scale: tuple[float, float] | None = None  # the range that its outputs are in, if a prior's


@dataclass(frozen=True, slots=True)
class ActionColumn:
    """A choice among `values`, or an `amount`, whose `values` are those that it often rests on.

    In an array, a choice is its index in `values`, an amount is itself, and unknown is NaN.
    """

    name: str
    values: tuple[Value, ...]
    amount: Amount | None = None
    pushes: tuple[tuple[float, ...], ...] = ()  # which way each value moves the player, if any do
    partner: int | None = None  # an earlier action, with which this one is drawn in step


@dataclass(frozen=True, slots=True)
class Schema:
    rate: float  # rows a second
    columns: tuple[Column, ...]
    actions: tuple[ActionColumn, ...]
    things: tuple[Thing, ...] = ()
    reach: float = 1.0  # a usual distance between things, in the table's units
    pace: float = 1.0  # a usual speed, likewise
    stride: float = 0.1  # how far one unit of speed carries a thing in a row

    @property
    def axes(self) -> int:
        return len(self.things[0].place) if self.things else 2

    def indices(self, names: Iterable[str | None]) -> list[int]:
        """Of the named columns. An axis that has no column is passed over."""
        every = [column.name for column in self.columns]
        return [every.index(name) for name in names if name]

    def thing(self, name: str) -> Thing | None:
        return next((each for each in self.things if each.name == name), None)
