"""Planning problems: facts, and operators whose preconditions have priorities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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


def after(state: Iterable[Fact], operator: Operator) -> frozenset[Fact]:
    return frozenset(state).difference(operator.delete).union(operator.add)


def suppliers_of(problem: Problem) -> dict[Fact, list[int]]:
    """The numbers of the operators that add each fact."""
    suppliers: dict[Fact, list[int]] = {}
    for number, operator in enumerate(problem.operators):
        for fact in operator.add:
            suppliers.setdefault(fact, []).append(number)
    return suppliers


def without_irrelevant(problem: Problem) -> Problem:
    """Only the operators and effects that can lead to the goal."""
    suppliers = suppliers_of(problem)
    wanted, useful = set(problem.goal), set()
    agenda = list(problem.goal)
    while agenda:
        for number in suppliers.get(agenda.pop(), ()):
            if number not in useful:
                useful.add(number)
                fresh = problem.operators[number].needs.keys() - wanted
                wanted |= fresh
                agenda += fresh
    keep = wanted.__contains__
    operators = [
        Operator(name, needs, tuple(filter(keep, add)), tuple(filter(keep, delete)))
        for name, needs, add, delete in map(problem.operators.__getitem__, sorted(useful))
    ]
    return Problem(operators, problem.initial & wanted, problem.goal)


def members(bits: int) -> Iterator[int]:
    """The numbers in a set that is held as the bits of an integer, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
