"""Priorities for a problem that comes without them (Knoblock's ordered hierarchies).

Facts that change together share a level, and a precondition is never more critical than what its
operator changes. Supplying a detail then cannot disturb the outline above it. Only `plan_pddl.py
--levels` uses this: in a game, the priorities are written in the verbs.
"""

from touchline.engine.planning.strips import Fact, Needs, Operator, Problem, members, suppliers_of

MAX_LEVELS = 4  # deeper details share the last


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


def with_derived_priorities(problem: Problem) -> Problem:
    group = _changed_together(problem)
    below = [1 << number for number in range(len(set(group.values())))]
    for operator in problem.operators:
        for changed in operator.add[:1]:
            for fact in operator.needs:
                below[group[changed]] |= 1 << group[fact]
    for number in range(len(below)):  # Warshall's closure
        if (reached := below[number]) != (bit := 1 << number):
            below = [each | reached if each & bit else each for each in below]

    depth = [1] * len(below)
    for number in sorted(range(len(below)), key=lambda number: -below[number].bit_count()):
        for lower in members(below[number]):
            if below[lower] != below[number]:
                depth[lower] = min(MAX_LEVELS, max(depth[lower], depth[number] + 1))

    def ranked(needs: Needs) -> Needs:
        return {fact: depth[group[fact]] for fact in needs}

    operators = [operator._replace(needs=ranked(operator.needs)) for operator in problem.operators]
    return Problem(operators, problem.initial, ranked(problem.goal))


def _changed_together(problem: Problem) -> dict[Fact, int]:
    """Numbers the facts so that the effects of any one operator have the same number."""
    groups: dict[Fact, list[Fact]] = {fact: [fact] for fact in problem.goal}
    for operator in problem.operators:
        for fact in (*operator.needs, *operator.add, *operator.delete):
            if fact not in groups:
                groups[fact] = [fact]
        effects = operator.add + operator.delete
        for fact in effects[1:]:
            small, large = groups[fact], groups[effects[0]]
            if small is not large:
                small, large = sorted((small, large), key=len)
                large += small
                groups.update(dict.fromkeys(small, large))
    numbers: dict[Fact, int] = {}
    return {fact: numbers.setdefault(group[0], len(numbers)) for fact, group in groups.items()}
