"""Run the product's planner on a STRIPS problem, and print one action a line.

python tests/benchmarks/plan_pddl.py DOMAIN PROBLEM [--levels]

PDDL gives preconditions no priorities, so the planner searches on one level. --levels first derives
priorities, which the game never does, and shows the plan at each level on stderr.
Exit status: 0 a plan, 1 none, 2 a file that cannot be read.
"""

import gc
import sys

from pddl_grounding import ground
from pddl_levels import with_derived_priorities, without_irrelevant
from pddl_reader import PddlError, read_task

from touchline.engine.planning.abstrips import solve

BUDGET = 1_000_000  # states


def prepared(domain, problem, levels=False):
    plain = ground(read_task(domain, problem))
    return with_derived_priorities(without_irrelevant(plain)) if levels else plain


def written(operator):
    return f"({' '.join(operator.name)})"


def show_levels(problem, solution):
    asked = [problem.goal, *(operator.needs for operator in problem.operators)]
    for priority, steps in solution.levels.items():
        facts = (f for needs in asked for f, rank in needs.items() if rank == priority)
        names = {" ".join(fact[:2]) if fact[0] == "not" else fact[0] for fact in facts}
        heading = f"; level {priority} ({', '.join(sorted(names))}): {len(steps)} steps"
        print(heading, *(f";   {written(step)}" for step in steps), sep="\n", file=sys.stderr)
    ending = f"; {solution.backtracks} backtracks; {len(solution.steps)} steps without detours"
    print(ending, file=sys.stderr)


def main(arguments):
    levels = "--levels" in arguments
    paths = [argument for argument in arguments if argument != "--levels"]
    if len(paths) != 2:
        print(__doc__, file=sys.stderr)
        return 0 if "--help" in paths else 2
    try:
        problem = prepared(*paths, levels)
    except PddlError as error:
        print(f"{error}.", file=sys.stderr)
        return 2
    solution = solve(problem, BUDGET)
    if solution.steps is None:
        reason = f"none was found in {BUDGET:,} states" if solution.gave_up else "it is unsolvable"
        print(f"{paths[1]}: no plan; {reason}.", file=sys.stderr)
        return 1
    if levels:
        show_levels(problem, solution)
    for step in solution.steps:
        print(written(step))
    return 0


if __name__ == "__main__":
    gc.disable()  # a search makes many tuples and no cycles
    sys.exit(main(sys.argv[1:]))
