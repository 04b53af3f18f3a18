"""Taking the detours out of a plan. Refinement makes some: an outline cannot see travel."""

from collections import deque

from touchline.engine.planning.search import Search
from touchline.engine.planning.space import Space
from touchline.engine.planning.strips import members

_NEIGHBOURS = 12  # states explored round each state of the plan
_SECOND_LOOK = 12  # evaluations, for each step, of a search that is free of the outline


def shortened(space: Space, plan: list[int]) -> list[int]:
    plan = _without_idle_steps(space, plan)
    for weight in (4, 2, 1):
        better = Search(space, weight).run(_SECOND_LOOK * len(plan), shorter_than=len(plan))
        if better is not None and len(better) < len(plan):
            plan = _without_idle_steps(space, better)
    while len(better := _by_short_cuts(space, plan)) < len(plan):
        plan = _without_idle_steps(space, better)
    return plan


def _without_idle_steps(space: Space, plan: list[int]) -> list[int]:
    """Drop each step, with whatever depends on it, if the goal is reached all the same."""
    needs, keeps, adds = space.needs, space.keeps, space.adds
    before, position = space.initial, 0
    while position < len(plan):
        state, rest = before, []
        for operator in plan[position + 1 :]:
            if state & needs[operator] == needs[operator]:
                state = state & keeps[operator] | adds[operator]
                rest.append(operator)
        if state & space.goal == space.goal:
            plan = plan[:position] + rest
        else:
            before = before & keeps[plan[position]] | adds[plan[position]]
            position += 1
    return plan


def _by_short_cuts(space: Space, plan: list[int]) -> list[int]:
    """The shortest way to the goal through the states that lie near the plan's own."""
    keeps, adds, goal = space.keeps, space.adds, space.goal
    exits: dict[int, dict[int, int]] = {}  # for each state, the operator that leads to another
    for start in space.states_along(plan):
        near, seen = deque([start]), {start}
        for _ in range(_NEIGHBOURS):
            if not near:
                break
            state = near.popleft()
            if state not in exits:
                exits[state] = {
                    state & keeps[o] | adds[o]: o for o in members(space.applicable(state))
                }
            near.extend(result for result in exits[state] if result not in seen)
            seen.update(exits[state])

    routes: dict[int, list[int]] = {space.initial: []}
    frontier = deque([space.initial])
    while (state := frontier.popleft()) & goal != goal:
        for result, operator in exits[state].items():
            if result not in routes and (result in exits or result & goal == goal):
                routes[result] = [*routes[state], operator]
                frontier.append(result)
    return routes[state]
