"""Heuristic search within one level."""

import itertools
from heapq import heappop, heappush

from touchline.engine.planning.space import Space
from touchline.engine.planning.strips import members

_PATIENCE = 30  # expansions without progress; then other states get turns beside the helpful ones

Entry = tuple[int, int, int, int]
"""Rank, estimate, order of arrival and state."""


class Search:
    """Best first. Helpful operators' results are judged at once, and the rest when they come up.

    On a plateau, states that make a fact true for the first time at their estimate get turns too.
    After `run`, `exhausted` says that there is no plan, rather than that none was found in time.
    """

    def __init__(self, space: Space, weight: int) -> None:
        self.space = space
        self.weight = weight  # of the estimate against the steps taken; higher is greedier
        self.evaluations = 0
        self.exhausted = False
        self.applied = 0  # every operator that was applicable somewhere

    def run(self, budget: int, shorter_than: int | None = None) -> list[int] | None:
        space, weight = self.space, self.weight
        goal, keeps, adds = space.goal, space.keeps, space.adds
        if space.initial & goal == goal:
            return []
        routes = {space.initial: (0, 0, -1)}  # steps, the state before, the operator
        judged: dict[int, tuple[int, int, int] | None] = {}
        expanded: set[int] = set()
        arrival = itertools.count(1)
        favoured: list[Entry] = []
        everything: list[Entry] = [(0, 0, 0, space.initial)]
        novel: list[Entry] = []
        seen_at: dict[int, int] = {}  # by estimate, every fact that has held in such a state
        best, stalled = None, 0

        def judge(state: int) -> tuple[int, int, int] | None:
            if state not in judged:
                judged[state] = space.estimate(state)
                self.evaluations += 1
            return judged[state]

        while everything and self.evaluations < budget:
            stalled += 1
            queue = favoured if stalled < _PATIENCE else (favoured, novel, everything)[stalled % 3]
            state = heappop(queue or everything)[3]
            if state in expanded or (verdict := judge(state)) is None:
                continue
            expanded.add(state)
            estimate, applicable, helpful = verdict
            steps = routes[state][0] + 1
            if shorter_than is not None and steps - 1 + estimate >= shorter_than:
                continue
            if best is None or estimate < best:
                best, stalled = estimate, 0
            self.applied |= applicable
            for operator in members(applicable):
                result = state & keeps[operator] | adds[operator]
                if result in routes and routes[result][0] <= steps:
                    continue
                routes[result] = steps, state, operator
                if result & goal == goal:
                    return _route(routes, result)
                if not helpful >> operator & 1:
                    guess = estimate + 1
                    entry = steps + weight * estimate, guess, next(arrival), result
                elif (ahead := judge(result)) is not None:
                    guess = ahead[0]
                    entry = steps + weight * guess, guess, next(arrival), result
                    heappush(favoured, entry)
                else:
                    continue
                heappush(everything, entry)
                if result & ~(seen := seen_at.get(guess, 0)):
                    seen_at[guess] = seen | result
                    heappush(novel, entry)
        self.exhausted = not everything
        return None


def _route(routes: dict[int, tuple[int, int, int]], state: int) -> list[int]:
    plan = []
    while routes[state][0]:
        _, state, operator = routes[state]
        plan.append(operator)
    return plan[::-1]
