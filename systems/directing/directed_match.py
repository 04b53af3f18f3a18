"""A match under direction: the planner's view of the world, and its hold on the actors."""

import inspect
import itertools
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from functools import cached_property, partial
from typing import Any

from touchline.components.intent import IDLE, Actor, Intent
from touchline.components.resources import Notes
from touchline.components.screenplay import Screenplay
from touchline.components.sight import Wayfinder
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.match import Match
from touchline.engine.planning.director import Director, Task
from touchline.engine.planning.knowledge import ANY, BoundMotion, Knowledge, Motions, covers
from touchline.engine.planning.planner_world import SetbackError
from touchline.engine.planning.strips import Fact
from touchline.engine.plugins import App
from touchline.engine.schedule import System
from touchline.systems.directing import handling, transforming, walking
from touchline.systems.directing.facts import PREDICATES
from touchline.systems.directing.layout import SceneLayout
from touchline.systems.directing.naming import THE_OPEN, Naming, name_openings
from touchline.systems.directing.order_runner import Orders
from touchline.systems.directing.orders import SAID, Finish, Order
from touchline.systems.directing.part_tree import tree_of
from touchline.systems.navigation.walker import walker_of

SOURCE = "planner"
DONE, FAILED = "done", "failed"

PRIMITIVES: dict[str, Callable[..., Iterator[None]]] = {
    primitive.__name__: primitive
    for primitive in (
        *(transforming.translate, transforming.rotate, transforming.scale),
        *(walking.travel, walking.cross, walking.face, walking.line_up),
        *(handling.reach, handling.grasp, handling.release, handling.strike, handling.settle),
        *(handling.pose, handling.act, handling.wait, handling.hand_over),
        *(handling.signal, handling.finish),
    )
}


class DirectedMatch:
    """A resource: the commands and their tasks, and the `PlannerWorld` of the director."""

    def __init__(self, match: Match) -> None:
        world = match.world
        self.match = match
        self.orders, self.tree = world.resource(Orders), tree_of(match)
        self.layout = SceneLayout(match)
        self.screenplay = world.query(Screenplay)[0][0]
        self.script = deque(self.screenplay.commands)
        self.typed: deque[str] = deque()  # these do not wait for the last command to finish
        self._accepting = self._accept_commands()
        self.tasks: list[Task] = []  # every one so far
        self.failure: TouchlineError | None = None  # the latest
        self.answer = ""  # to the latest command, if that was a question
        self._predicates = PREDICATES | match.app.predicates
        self._primitives = PRIMITIVES | match.app.primitives
        self._memory: set[Fact] = set()
        self._said: list[str] = []
        self._intents: dict[str, Intent | None] = {}
        world.watch(world.query(Name, Actor), self._add_decider)

    @cached_property
    def knowledge(self) -> Knowledge:
        """Made on demand, since a log is verified from its orders alone."""
        match, naming = self.match, Naming(self.match)
        knowledge = Knowledge(motions_of(match.app, match.scene.parameters))

        def learn(row: tuple[Name, Spatial]) -> None:
            if thing := naming.thing(row[0].text):
                knowledge.learn(thing)
                self._memory |= naming.first_facts(thing)

        def forget(row: tuple[Name, Spatial]) -> None:
            knowledge.forget(row[0].text)
            self._memory = {fact for fact in self._memory if row[0].text not in fact[1:]}

        match.world.watch(match.world.query(Name, Spatial), learn, forget)
        knowledge.learn(THE_OPEN)
        name_openings(knowledge, self.layout)
        return knowledge

    @cached_property
    def director(self) -> Director:
        return Director(self.knowledge, self)

    def _add_decider(self, row: tuple[Name, Actor]) -> None:
        name = row[0].text
        row[1].deciders.insert(0, (SOURCE, partial(self._intents.get, name)))
        seats = self.match.seats.get(name)
        if self.match.find(name, Wayfinder) and not (seats and seats[-1].source == "replay"):
            walker_of(self.match, name)

    def command(self, text: str) -> list[Task]:
        """Give a command now. One that is refused raises, and changes nothing."""
        first = len(self.tasks)
        deque(self._consider(text), maxlen=0)
        return self.tasks[first:]

    def _consider(self, text: str) -> Iterator[None]:
        name_openings(self.knowledge, self.layout)
        self.answer = ""
        if (answer := self.director.answer(text)) is None:
            self.tasks += yield from self.director.consider(text)
        else:
            self.answer = answer
        self._said.append(text)

    def _accept_commands(self) -> Iterator[None]:
        """Take up each typed or scripted command as it falls due, planning a clause a tick."""
        while True:
            if self.typed:
                first, self.failure = len(self.tasks), None
                try:
                    yield from self._consider(self.typed[0])
                    begun = self.tasks[first : first + 1]
                    if any(self.knowledge.frames[task.action.motion].urgent for task in begun):
                        self.script.clear()
                except TouchlineError as refusal:
                    self.failure = refusal
                self.typed.popleft()
            elif self.script and not self.director.busy:
                text = self.script[0]
                try:
                    yield from self._consider(text)
                    if self.script:  # a failure meanwhile may have cleared it
                        self.script.popleft()
                except TouchlineError as refusal:
                    self._fail(type(refusal)(f'"{text}": {refusal}'))
            yield

    def tick(self) -> None:
        match = self.match
        self._intents.clear()
        if match.world.resource(Notes).recorded is not None:
            return
        director = self.director
        if match.outcome is not None:
            director.end_tasks()
            return
        name_openings(self.knowledge, self.layout)
        next(self._accepting)
        active = director.tasks.copy()
        for task in active:
            self._intents[task.action.performer] = IDLE
        director.tick()
        for task in active:
            if task.failure:
                self._fail(task.failure)
        if self.screenplay.ends and not self.script and not director.busy and self._at_rest():
            self.order(Finish("", DONE))
        match.notes.pop(SAID, None)
        if self._said:
            match.notes[SAID], self._said = self._said, []

    def holds(self, fact: Fact) -> bool:
        predicate, *names = fact
        if predicate == "not":
            return not self.holds(fact[1:])
        if (test := self._predicates.get(predicate)) is None:
            return any(covers(fact, known) for known in self._memory)
        if ANY in names:
            everything = self.knowledge.of_kind("object")
            choices = itertools.product(*(everything if name == ANY else [name] for name in names))
            return any(self.holds((predicate, *chosen)) for chosen in choices)
        return all(map(self.knowledge.has, names)) and test(self, *names)

    def remember(self, add: Iterable[Fact], delete: Iterable[Fact]) -> list[Fact]:
        add, delete = list(add), list(delete)
        self._memory = {f for f in self._memory if not any(covers(lost, f) for lost in delete)}
        self._memory.update(fact for fact in add if fact[0] not in self._predicates)
        promised = [*add, *(("not", *f) for f in delete if ANY not in f and f not in add)]
        return [fact for fact in promised if not self.holds(fact)]

    def distance(self, one: str, other: str) -> float:
        return abs(self.layout.ground(one) - self.layout.ground(other))

    def fix_spot(self, spot: str) -> None:
        if where := self.knowledge.things[spot].spot:
            self.layout.spots[spot] = self.layout.locate(where)

    def perform(self, primitive: BoundMotion) -> Iterator[None]:
        self._require(primitive)
        if primitive.performer not in self.match.entities:
            raise InputError(
                f"a `{primitive.motion}` step names '{primitive.performer}', "
                "which is not in the scene; correct it"
            )
        motion = self._primitives[primitive.motion](self, primitive)
        with closing(motion) if isinstance(motion, Generator) else nullcontext():
            for _ in motion:
                yield
                self._require(primitive)

    def _require(self, primitive: BoundMotion) -> None:
        if lost := self.knowledge.lost(primitive):
            raise SetbackError(lost)

    def reference(self, action: BoundMotion) -> str:
        if (name := action.roles.get("ref", "")) not in self.knowledge.things:
            raise InputError(
                f"a `{action.motion}` step has no object as its `ref` ('{name}'); give it one"
            )
        return name

    def intend(self, actor: str, intent: Intent | None) -> None:
        """For this tick. `None` leaves the actor to whoever has its seat."""
        self._intents[actor] = intent

    def last_intent(self, actor: str) -> Intent:
        latest = self.match.get(actor, Actor)
        return latest.intent if latest.source == SOURCE and latest.intent.act is None else IDLE

    def order(self, order: Order) -> None:
        """A motion that is cut short by a deletion may still tidy up what was deleted."""
        if not self.knowledge.is_deleted(order.name):
            self.orders.pending.append(order)

    def _at_rest(self) -> bool:
        """A match does not end in mid-stride, unless the actor's own seat has taken over."""
        moving = (
            math.hypot(at.vx, at.vy) > 0.05 and actor.intent == IDLE
            for actor, at in self.match.world.query(Actor, Spatial)
        )
        return not any(moving) or self.match.tick % 60 == 0

    def _fail(self, failure: TouchlineError) -> None:
        self.failure = failure
        self.script.clear()
        if self.screenplay.ends:
            self.order(Finish("", FAILED))


def directed_of(match: Match) -> DirectedMatch:
    return match.world.resource(DirectedMatch, lambda: DirectedMatch(match))


def direct(match: Match) -> System:
    return directed_of(match).tick


def motions_of(app: App, parameters: Mapping[str, Any]) -> Motions:
    arities = {
        name: len(inspect.signature(test).parameters) - 1
        for name, test in (PREDICATES | app.predicates).items()
    }
    # A motion may use the parameters of any scene, though only that one's can be set.
    parameters = {**app.library.scene_parameters(), **parameters}
    return Motions(app.library, parameters, PRIMITIVES | app.primitives, arities)
