"""Planning for one motion: frames become operators, and a failure becomes a sentence."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

from touchline.engine.planning.abstrips import solve
from touchline.engine.planning.knowledge import (
    ANY,
    BoundMotion,
    Knowledge,
    covers,
    fact_of,
    positive,
)
from touchline.engine.planning.planner_world import ImpossibleError, PredictedWorld
from touchline.engine.planning.strips import Fact, Needs, Operator, Problem

# Together these keep one plan to a few frames' time.
MAX_STATES = 1500
MAX_BINDINGS = 20_000

_DONE: Fact = ("*done",)
_BY = "*by"  # starts a fact that says which motion must supply a precondition


@dataclass(frozen=True, slots=True, eq=False)
class PlanStep:
    action: BoundMotion
    needs: Needs  # states only
    add: tuple[Fact, ...]
    delete: tuple[Fact, ...]  # these may contain `any`
    serves: int | None = None  # the number of the step that it prepares for
    priority: int = 0  # of the precondition that it meets

    def undoes(self, other: "PlanStep") -> bool:
        """Whether it makes one of another step's preconditions false."""
        return any(
            fact[1:] in self.add
            if fact[0] == "not"
            else fact not in self.add and any(covers(lost, fact) for lost in self.delete)
            for fact in other.needs
        )


def plan_for(
    knowledge: Knowledge, action: BoundMotion, predicted: PredictedWorld, pace: float
) -> list[PlanStep]:
    """The steps that prepare for a motion, at `pace`, and last the motion itself."""
    return _MotionPlanner(knowledge, action, predicted, pace).plan()


def step_of(knowledge: Knowledge, action: BoundMotion) -> PlanStep:
    frame = knowledge.frames[action.motion]
    needs = {action.fact(need.fact): need.priority for need in frame.needs if need.fact}
    add, delete = [*map(action.fact, frame.add)], [*map(action.fact, frame.delete)]
    add, delete = (
        [f for f in one if f[0] != "not"] + [f[1:] for f in other if f[0] == "not"]
        for one, other in ((add, delete), (delete, add))
    )
    return PlanStep(action, needs, tuple(add), tuple(delete))


class _MotionPlanner:
    def __init__(
        self, knowledge: Knowledge, action: BoundMotion, predicted: PredictedWorld, pace: float
    ) -> None:
        self.knowledge, self.action, self.predicted, self.pace = knowledge, action, predicted, pace
        self.steps: dict[tuple[str, ...], PlanStep] = {}
        self.needs: dict[tuple[str, ...], Needs] = {}
        self._distance = cache(partial(predicted.world.distance, action.performer))
        self._fixed = cache(predicted.world.holds)
        self.bindings = 0
        self.broken: Fact | None = None  # the first `where` that ruled the motion out

    def plan(self) -> list[PlanStep]:
        for action in self._bound(self.action):
            self._admit(action, "*")
        if not self.steps:
            raise self._impossible([self.broken] if self.broken else [])
        self._gather()
        problem = self._problem()
        solution = solve(problem, MAX_STATES)
        if solution.gave_up:
            raise self._failure(f"no plan was found in {MAX_STATES} states; give it in stages")
        if solution.steps is None:
            raise self._impossible(_obstacle(problem))
        return [
            replace(self.steps[operator.name], serves=serves, priority=priority)
            for operator, (serves, priority) in zip(
                solution.steps, _purposes(solution.steps), strict=True
            )
        ]

    def _gather(self) -> None:
        """Work back from the goal to every bound motion that could help."""
        agenda = [fact for needs in self.needs.values() for fact in needs]
        seen, own = set(agenda), set(agenda)
        for fact in agenda:
            # Others do only what the motion itself asks of them, such as to stand and receive.
            performers = {self.action.performer, *(positive(fact)[1:2] if fact in own else ())}
            for action in self._suppliers(fact, performers):
                fresh = [need for need in self._admit(action) if need not in seen]
                seen.update(fresh)
                agenda += fresh

    def _suppliers(self, fact: Fact, performers: set[str]) -> Iterator[BoundMotion]:
        frames = self.knowledge.frames
        starts: list[tuple[str, Mapping[str, str]]] = []
        if fact[0] == _BY:
            _, motion, performer, *state = fact
            unified = self._unified(motion, tuple(state)) if state else []
            starts = [
                (motion, roles) for roles in unified or [{frames[motion].performer: performer}]
            ]
        else:
            motions = self.knowledge.motions.affecting.get(positive(fact)[0], ())
            starts = [(name, roles) for name in motions for roles in self._unified(name, fact)]
        for motion, roles in starts:
            for action in self._bound(BoundMotion(motion, roles), performers):
                special = self.knowledge.specialised(motion, action.roles)
                if special == motion or fact[0] == _BY:
                    frame = frames[special]
                    yield BoundMotion(
                        special, action.roles, frame.duration, frame.speed, self.pace * frame.pace
                    )

    def _unified(self, motion: str, fact: Fact) -> list[dict[str, str]]:
        """Each way to fill roles so that an effect of the motion is this fact."""
        frame, wanted = self.knowledge.frames[motion], positive(fact)
        ways = []
        for texts, adds in ((frame.add, True), (frame.delete, False)):
            for effect in map(fact_of, texts):
                terms = positive(effect)
                makes_true = adds == (effect[0] != "not")
                alike = terms[0] == wanted[0] and len(terms) == len(wanted)
                if makes_true == (fact[0] == "not") or not alike:
                    continue
                roles: dict[str, str] = {}
                for term, name in zip(terms[1:], wanted[1:], strict=True):
                    role, dot, path = term.partition(".")
                    if role in frame.roles and name.endswith(dot + path):
                        owner = name.removesuffix(dot + path)
                        if roles.setdefault(role, owner) != owner:
                            break
                    elif term not in (name, ANY):
                        break
                else:
                    ways.append(roles)
        return ways

    def _bound(
        self, action: BoundMotion, performers: set[str] | None = None
    ) -> Iterator[BoundMotion]:
        """The action with its open roles filled in every way that is allowed, nearest first."""
        knowledge, frame = self.knowledge, self.knowledge.frames[action.motion]
        outsider = (
            performers is not None
            and action.roles.get(frame.performer, self.action.performer) not in performers
        )
        if outsider or knowledge.misfit(action.motion, action.roles) is None:
            return
        choices = {role: [name] for role, name in action.roles.items()}
        for role in frame.roles.keys() - choices.keys():
            choices[role] = sorted(knowledge.of_kind(frame.roles[role]), key=self._distance)
        if performers is not None:
            choices[frame.performer] = [n for n in choices[frame.performer] if n in performers]
        roles = sorted(choices)
        for names in itertools.product(*(choices[role] for role in roles)):
            self.bindings += 1
            if self.bindings > MAX_BINDINGS:
                raise self._failure("there are too many ways to consider; narrow the roles' kinds")
            if len(set(names)) == len(names):
                bound = replace(action, roles=dict(zip(roles, names, strict=True)))
                facts = map(bound.fact, frame.where)
                broken = next((fact for fact in facts if not self._fixed(fact)), None)
                self.broken = self.broken or broken
                if broken is None:
                    yield bound

    def _admit(self, action: BoundMotion, mark: str = "") -> Needs:
        name = (mark, action.motion, *(action.roles[role] for role in sorted(action.roles)))
        if name not in self.steps:
            self.steps[name] = step_of(self.knowledge, action)
            needs = self.needs[name] = dict(self.steps[name].needs)
            for need in self.knowledge.frames[action.motion].needs:
                if need.do is not None:
                    state = action.fact(need.fact) if need.fact else ()
                    needs[_BY, need.do, action.performer, *state] = need.priority
        return self.needs[name]

    def _problem(self) -> Problem:
        asked = dict.fromkeys(fact for needs in self.needs.values() for fact in needs)
        by_predicate: dict[str, list[Fact]] = {}
        for fact in asked:
            if fact[0] != _BY:
                by_predicate.setdefault(positive(fact)[0], []).append(positive(fact))
        vague = [fact for fact in asked if ANY in fact]
        chosen = [fact for fact in asked if fact[0] == _BY]
        variants = self.knowledge.motions.variants
        operators = []
        for name, step in self.steps.items():
            lost = [
                fact
                for pattern in step.delete
                for fact in by_predicate.get(pattern[0], ())
                if covers(pattern, fact) and fact not in step.add
            ]
            add = [*step.add, *(("not", *fact) for fact in lost)]
            add += [fact for fact in vague if any(covers(fact, f) for f in step.add)]
            delete = [*lost, *(("not", *fact) for fact in step.add)]
            for fact in chosen:
                is_it = step.action.motion in (fact[1], *variants.get(fact[1], ()))
                if is_it and (fact[3:] in add or fact[2] == step.action.performer):
                    add += [fact, fact[3:]] if fact[3:] else [fact]
                elif fact[3:] in delete:
                    delete.append(fact)
            add += [_DONE] if name[0] else []
            operators.append(Operator(name, self.needs[name], tuple(add), tuple(delete)))
        states = {fact: fact[3:] if fact[0] == _BY else fact for fact in asked}
        initial = frozenset(
            f for f, state in states.items() if state and self.predicted.holds(state)
        )
        return Problem(operators, initial, {_DONE: 1})

    def _impossible(self, chain: list[Fact]) -> ImpossibleError:
        if not chain:
            return self._failure("there is nothing here of the kinds that it involves")
        written = [
            self.knowledge.written((fact[3:] or fact[1:]) if fact[0] == _BY else fact)
            for fact in chain
        ]
        path = [*dict.fromkeys([*written[:1], *written[-2:-1]])] if len(chain) > 1 else []
        why = f", and without it neither can {' nor '.join(reversed(path))}" if path else ""
        return self._failure(f"the precondition {written[-1]} cannot be met{why}")

    def _failure(self, reason: str) -> ImpossibleError:
        who, what = (
            self.knowledge.label(self.action.performer),
            self.knowledge.describe(self.action),
        )
        return ImpossibleError(f"{who} cannot {what}: {reason}")


def _obstacle(problem: Problem) -> list[Fact]:
    """The chain from a precondition of the goal down to the least critical fact in its way.

    If each could be met alone, they exclude each other, and the least critical one is named.
    """
    supplied = {fact for operator in problem.operators for fact in operator.add}
    blame: dict[Fact, tuple[float, list[Fact]]] = dict.fromkeys(problem.initial, (0.0, []))

    def cost(fact: Fact, priority: int) -> tuple[float, list[Fact]]:
        if fact in blame:
            return blame[fact]
        return (math.inf if fact in supplied else 10.0**-priority), [fact]

    changed = True
    while changed:
        changed = False
        for operator in problem.operators:
            costs = [cost(*need) for need in operator.needs.items()]
            total = sum(each for each, _ in costs)
            for fact in operator.add:
                if total < blame.get(fact, (math.inf,))[0] - 1e-12:
                    chain = [fact, *max(costs)[1]] if total else []
                    blame[fact], changed = (total, chain), True
    if chain := blame.get(_DONE, (0.0, []))[1][1:]:
        return chain
    needs = problem.operators[0].needs
    unmet = [fact for fact in needs if fact not in blame]
    return sorted(unmet or needs.keys() - problem.initial, key=lambda f: (needs[f], f))[-1:]


def _purposes(plan: list[Operator]) -> list[tuple[int | None, int]]:
    """For each step, the more critical one that it prepares for, and the priority that it meets."""
    last = len(plan) - 1
    purposes: dict[int, tuple[int | None, int]] = {last: (None, 0)}
    for number, operator in reversed(list(enumerate(plan[:-1]))):
        links = (
            (later, priority)
            for later in range(number + 1, len(plan))
            for fact, priority in plan[later].needs.items()
            if fact in operator.add
        )
        served, priority = next(links, (last, 1))
        while (above := purposes[served])[0] is not None and above[1] >= priority:
            served = above[0]
        purposes[number] = served, priority
    return [purposes[number] for number in range(len(plan))]
