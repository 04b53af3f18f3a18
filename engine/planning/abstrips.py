"""ABSTRIPS: plan on the most critical preconditions, then refine the plan level by level.

A refinement may use the steps of the outline above it, in any order that works, and operators
that supply details. If that fails, the step to blame is barred at the level that chose it, and
planning resumes there.
"""

from typing import NamedTuple

from touchline.engine.planning.search import Search
from touchline.engine.planning.shorten import shortened
from touchline.engine.planning.space import Space
from touchline.engine.planning.strips import Operator, Problem, members, suppliers_of

MAX_BACKTRACKS = 6  # then the outlines are given up, so that no plan is missed for their sake
_GREED = 5
_EVALUATIONS_A_STEP = 40  # of the outline; a refinement that takes more has failed


class Solution(NamedTuple):
    steps: list[Operator] | None
    levels: dict[int, list[Operator]]  # its outlines, by the priority up to which each holds
    backtracks: int
    gave_up: bool  # the budget ran out, so a plan may yet exist


def solve(problem: Problem, budget: int) -> Solution:
    """`budget` bounds the states that are evaluated in finding a plan."""
    return _Planner(problem, budget).solve()


class _Planner:
    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem = problem
        self.budget = budget
        self.backtracks = 0
        self.suppliers = suppliers_of(problem)
        asked = [problem.goal, *(operator.needs for operator in problem.operators)]
        self.priorities = sorted({rank for needs in asked for rank in needs.values()}) or [1]

    def solve(self) -> Solution:
        operators = self.problem.operators
        whole = Space(self.problem, self.priorities[-1], range(len(operators)))
        if whole.estimate(whole.initial) is None:
            return Solution(None, {}, 0, gave_up=False)
        outlines = self._refine() if len(self.priorities) > 1 else []
        if len(outlines) < len(self.priorities):
            search = Search(whole, _GREED)
            plan = search.run(self.budget)
            if plan is None:
                return Solution(None, {}, self.backtracks, gave_up=not search.exhausted)
            outlines = [plan]
        levels = {
            priority: [operators[number] for number in outline]
            for priority, outline in zip(self.priorities[-len(outlines) :], outlines, strict=True)
        }
        steps = [operators[number] for number in shortened(whole, outlines[-1])]
        return Solution(steps, levels, self.backtracks, gave_up=False)

    def _refine(self) -> list[list[int]]:
        """A plan for each level, or fewer if the outlines led nowhere."""
        outlines: list[list[int]] = []
        barred: set[int] = set()
        while len(outlines) < len(self.priorities):
            space = self._space(outlines, barred)
            search = Search(space, _GREED)
            allowance = self.budget // 2
            if outlines:
                allowance = min(allowance, _EVALUATIONS_A_STEP * (len(outlines[-1]) + 10))
            plan = search.run(allowance)
            self.budget -= search.evaluations
            if plan is not None:
                outlines.append([space.numbers[operator] for operator in plan])
                continue
            if not outlines or not outlines[-1] or self.backtracks == MAX_BACKTRACKS:
                break
            self.backtracks += 1
            possible = {
                space.numbers[n] for n in members(search.applied or space.ever_applicable())
            }
            culprit = next(
                (step for step in outlines[-1] if step not in possible), outlines[-1][-1]
            )
            barred.add(culprit)
            del outlines[next(n for n, outline in enumerate(outlines) if culprit in outline) :]
        return outlines

    def _space(self, outlines: list[list[int]], barred: set[int]) -> Space:
        """The outline's steps, and whatever can supply what this level newly asks of them."""
        operators, level = self.problem.operators, self.priorities[len(outlines)]
        outline = dict.fromkeys(outlines[-1] if outlines else ())
        asked = [self.problem.goal, *(operators[number].needs for number in outline)]
        wanted = {fact for needs in asked for fact, rank in needs.items() if rank == level}
        agenda, details = list(wanted), set()
        while agenda:
            for number in self.suppliers.get(agenda.pop(), ()):
                if number not in details and number not in barred:
                    details.add(number)
                    for fact, rank in operators[number].needs.items():
                        if rank <= level and fact not in wanted:
                            wanted.add(fact)
                            agenda.append(fact)
        return Space(self.problem, level, [*outline, *sorted(details.difference(outline))])
