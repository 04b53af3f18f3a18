"""A problem as it looks at one level of abstraction, with its heuristic.

Sets of facts and of operators are the bits of integers, so one `|` or `&` treats every operator.
"""

from collections.abc import Iterable, Sequence

from touchline.engine.planning.strips import Fact, Needs, Problem


class Space:
    """Preconditions with a priority number above `level` are details, and are left out."""

    def __init__(self, problem: Problem, level: int, permitted: Iterable[int]) -> None:
        self.numbers = list(permitted)  # each operator's place in the problem
        operators = [problem.operators[number] for number in self.numbers]
        index: dict[Fact, int] = {}

        def critical(needs: Needs) -> list[int]:
            return [index.setdefault(f, len(index)) for f, rank in needs.items() if rank <= level]

        def bits(facts: Iterable[Fact]) -> int:
            return sum({1 << index[fact] for fact in facts if fact in index})

        self.goal = sum(1 << fact for fact in critical(problem.goal))
        needed = [critical(operator.needs) for operator in operators]
        self.initial = bits(problem.initial)
        self.needs = [sum(1 << fact for fact in facts) for facts in needed]
        self.adds = [bits(operator.add) for operator in operators]
        self.keeps = [~bits(operator.delete) for operator in operators]

        users, suppliers = [0] * len(index), [0] * len(index)
        for number, operator in enumerate(operators):
            bit = 1 << number
            for fact in needed[number]:
                users[fact] |= bit
            for added in operator.add:
                if added in index:
                    suppliers[index[added]] |= bit
        self._suppliers = suppliers
        self._facts = [(1 << n, users[n], suppliers[n]) for n in range(len(index))]
        self._everything = (1 << len(operators)) - 1

    def applicable(self, state: int) -> int:
        blocked = 0
        for bit, users, _ in self._facts:
            if not state & bit:
                blocked |= users
        return self._everything ^ blocked

    def ever_applicable(self) -> int:
        """The operators that could be reached if nothing were ever deleted."""
        state, before = self.initial, -1
        while state != before:
            before, ready = state, self.applicable(state)
            state |= sum(bit for bit, _, suppliers in self._facts if suppliers & ready)
        return ready

    def states_along(self, plan: Sequence[int]) -> list[int]:
        states = [self.initial]
        for operator in plan:
            states.append(states[-1] & self.keeps[operator] | self.adds[operator])
        return states

    def estimate(self, state: int) -> tuple[int, int, int] | None:
        """The length of a plan that ignores delete lists (FF's heuristic); `None` at a dead end.

        With it come the applicable operators, and those of them that the relaxed plan would use.
        """
        missing = [fact for fact in self._facts if not state & fact[0]]
        blocked = 0
        for fact in missing:
            blocked |= fact[1]
        applicable = ready = self._everything ^ blocked
        layers: list[tuple[int, int]] = []  # operators that are ready, and the new facts they give
        unmet = self.goal & ~state
        while unmet:
            gained = blocked = 0
            later = []
            for fact in missing:
                if fact[2] & ready:
                    gained |= fact[0]
                else:
                    blocked |= fact[1]
                    later.append(fact)
            if not gained:
                return None
            layers.append((ready, gained))
            missing, ready = later, self._everything ^ blocked
            unmet &= ~gained

        length = helpful = supplied = 0
        wanted = self.goal & ~state
        for ready, gained in reversed(layers):
            # Steps of one layer can be put in order, so one may supply another's precondition.
            due, supplied = wanted & gained & ~(supplied & ~self.goal), 0
            while due:
                choices = self._suppliers[due.bit_length() - 1] & ready
                helpful |= choices
                operator = self._cheapest(choices, ~(state | wanted))
                wanted |= self.needs[operator]
                supplied |= self.adds[operator]
                due &= ~supplied
                length += 1
        return length, applicable, helpful & applicable

    def _cheapest(self, choices: int, unplanned: int) -> int:
        """Of the first few choices, the one that brings the fewest new subgoals."""
        best, fewest = 0, len(self._facts) + 1
        for _ in range(4):
            lowest = choices & -choices
            operator = lowest.bit_length() - 1
            extra = (self.needs[operator] & unplanned).bit_count()
            if extra < fewest:
                best, fewest = operator, extra
            choices ^= lowest
            if not choices or not extra:
                break
        return best
