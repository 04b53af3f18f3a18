"""Planning problems: facts, and operators whose preconditions have priorities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

Fact = tuple[str, ...]
"""A predicate and its arguments."""

Needs = Mapping[Fact, int]
"""Preconditions, each with its priority. As in the paper, 1 is the most critical."""


class Operator(NamedTuple):
    name: tuple[str, ...]
    needs: Needs
    add: tuple[Fact, ...]
    delete: tuple[Fact, ...]  # applied before `add`


class Problem(NamedTuple):
    operators: Sequence[Operator]  # between equally good ones, the earlier is preferred
    initial: frozenset[Fact]
    goal: Needs


def suppliers_of(problem: Problem) -> dict[Fact, list[int]]:
    """The numbers of the operators that add each fact."""
    suppliers: dict[Fact, list[int]] = {}
    for number, operator in enumerate(problem.operators):
        for fact in operator.add:
            suppliers.setdefault(fact, []).append(number)
    return suppliers


def members(bits: int) -> Iterator[int]:
    """The numbers in a set that is held as the bits of an integer, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
