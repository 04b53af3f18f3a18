"""From action schemas to the operators that can ever apply."""

import itertools
from collections import deque
from operator import itemgetter

from touchline.engine.planning.strips import Operator, Problem


def ground(task):
    changing = {atom[0] for schema in task.schemas for atom in schema.add + schema.delete}
    compared = [atom[1] for atom in task.goal + task.goal_forbids if atom[0] == "="]
    initial = frozenset(task.initial).union(("=", name, name) for name in compared)
    negated = {atom[0] for schema in task.schemas for atom in schema.forbids} & changing
    negated |= {atom[0] for atom in task.goal_forbids}
    operators = []
    for grounder, row in _reachable(task, changing, initial):
        needs = [make(row) for make in grounder.needs]
        needs += [("not", *make(row)) for make in grounder.forbids]
        add = tuple(make(row) for make in grounder.add)
        delete = tuple(fact for make in grounder.delete if (fact := make(row)) not in add)
        # A negated fact is a fact of its own, which the effects keep opposite to the plain one.
        add, delete = (
            (*one, *(("not", *fact) for fact in other if fact[0] in negated))
            for one, other in ((add, delete), (delete, add))
        )
        add = tuple(fact for fact in add if fact not in needs)
        operators.append(Operator(grounder.name(row), dict.fromkeys(needs, 1), add, delete))
    goal = dict.fromkeys([*task.goal, *(("not", *atom) for atom in task.goal_forbids)], 1)
    asked = {fact for needs in (goal, *(o.needs for o in operators)) for fact in needs}
    absent = {fact for fact in asked if fact[0] == "not" and fact[1:] not in initial}
    return Problem(operators, initial | absent, goal)


def _reachable(task, changing, initial):
    """Each new fact is joined with those before it, so no binding is tried twice."""
    grounders = [_Grounder(schema, changing, initial) for schema in task.schemas]
    indexes, triggers = {}, {}
    for grounder in grounders:
        for atom in grounder.atoms:
            if atom[0] in changing:
                triggers.setdefault(atom[0], []).append((grounder, grounder.join(atom, indexes)))
    unprompted = [
        (grounder, grounder.join(None, indexes))
        for grounder in grounders
        if not any(atom[0] in changing for atom in grounder.atoms)
    ]

    def file(fact):
        for key, facts in indexes.get((fact[0], len(fact)), {}).values():
            facts.setdefault(key(fact), []).append(fact)

    known = dict.fromkeys(task.initial)
    agenda = deque(fact for fact in known if fact[0] in changing)
    for fact in known:
        if fact[0] not in changing:
            file(fact)
    found = {}

    def fire(grounder, steps, fact):
        for row in grounder.rows(steps, fact):
            if (name := grounder.name(row)) not in found:
                found[name] = grounder, row
                for make in grounder.add:
                    if (added := make(row)) not in known:
                        known[added] = None
                        agenda.append(added)

    for grounder, steps in unprompted:
        fire(grounder, steps, None)
    while agenda:
        file(fact := agenda.popleft())
        for grounder, steps in triggers.get(fact[0], ()):
            fire(grounder, steps, fact)
    return found.values()


class _Grounder:
    """A binding is a row with a slot for every word of the schema, constant or variable."""

    def __init__(self, schema, changing, initial):
        literals = schema.needs + schema.forbids + schema.add + schema.delete
        words = [schema.name, *schema.parameters, *(term for atom in literals for term in atom)]
        self.blank = list(dict.fromkeys(words))
        self.slots = {word: slot for slot, word in enumerate(self.blank)}
        self.parameters, self.initial = schema.parameters, initial
        self.atoms = [atom for atom in schema.needs if atom[0] != "="]
        bound = {term for atom in self.atoms for term in atom}
        self.free = [variable for variable in schema.parameters if variable not in bound]
        self.name = self._maker((schema.name, *schema.parameters))
        self.needs = [self._maker(atom) for atom in schema.needs if atom[0] in changing]
        self.forbids = [self._maker(atom) for atom in schema.forbids if atom[0] in changing]
        self.add = [self._maker(atom) for atom in schema.add]
        self.delete = [self._maker(atom) for atom in schema.delete]
        self.tests = [(self._maker(atom), True) for atom in schema.needs if atom[0] == "="]
        self.tests += [(self._maker(a), False) for a in schema.forbids if a[0] not in changing]

    def join(self, first, indexes):
        """The order in which to match the atoms: always the one with the least left open."""
        steps, waiting, bound = [], list(self.atoms), set()

        def openness(atom):
            unknown = {term for term in atom if term in self.parameters} - bound
            return bool(unknown), bound.isdisjoint(atom), len(unknown)

        while waiting:
            atom = first if first and not steps else min(waiting, key=openness)
            waiting.remove(atom)
            given = tuple(n for n, t in enumerate(atom) if t in bound or t not in self.parameters)
            tables = indexes.setdefault((atom[0], len(atom)), {})
            _, facts = tables.setdefault(given, (itemgetter(*given), {}))
            fills = [
                (n, self.slots[term], self.parameters[term])
                for n, term in enumerate(atom)
                if n not in given
            ]
            key = itemgetter(*(self.slots[atom[n]] for n in given))
            steps.append((key, facts, fills, self._maker(atom)))
            bound.update(term for term in atom if term in self.parameters)
        return steps

    def rows(self, steps, trigger):
        rows = [self.blank]
        for key, facts, fills, make in steps:
            rows, partial = [], rows
            for row in partial:
                for fact in [trigger] if trigger else facts.get(key(row), ()):
                    filled = row.copy()
                    for position, slot, allowed in fills:
                        if fact[position] not in allowed:
                            break
                        filled[slot] = fact[position]
                    else:
                        if make(filled) == fact:
                            rows.append(filled)
            if not rows:
                return
            trigger = None
        for row in rows:
            for values in itertools.product(*(self.parameters[name] for name in self.free)):
                whole = row.copy()
                for variable, value in zip(self.free, values, strict=True):
                    whole[self.slots[variable]] = value
                if all(self._holds(make(whole)) == wanted for make, wanted in self.tests):
                    yield whole

    def _holds(self, fact):
        return fact[1] == fact[2] if fact[0] == "=" else fact in self.initial

    def _maker(self, atom):
        if len(atom) == 1:
            return lambda row: atom
        return itemgetter(*(self.slots[term] for term in atom))
