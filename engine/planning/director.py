"""The task manager: it takes commands, refuses what cannot be done, and runs the rest."""

import contextlib
import functools
import itertools
from collections.abc import Generator
from dataclasses import dataclass, field

from touchline.engine.errors import TouchlineError
from touchline.engine.planning.english import MAX_CHARACTERS, parse
from touchline.engine.planning.execution import Execution, Node, Run
from touchline.engine.planning.goals import step_of
from touchline.engine.planning.knowledge import BoundMotion, Knowledge
from touchline.engine.planning.lexicon import Lexicon
from touchline.engine.planning.meaning import Conversation, Interpreter
from touchline.engine.planning.planner_world import ImpossibleError, PlannerWorld, PredictedWorld
from touchline.engine.planning.questions import Answerer
from touchline.engine.planning.queues import MotionQueues
from touchline.engine.planning.strips import Fact
from touchline.engine.schedule import TICK_RATE, to_ticks

MAX_TASKS = 100  # unfinished at once

_lexicon_of = functools.lru_cache(1)(Lexicon)


@dataclass(slots=True, eq=False)
class Task:
    """One clause of a command, for one performer."""

    action: BoundMotion
    node: Node
    effects: list[tuple[Fact, bool]]  # as predicted
    after: list["Task"]  # clauses that must succeed first
    settled: bool = False  # a lasting motion whose goal holds for now
    failure: TouchlineError | None = None
    interrupted: bool = False  # by the end of the match
    run: Run = field(init=False)

    @property
    def over(self) -> bool:
        return self.node.state in ("done", "failed", "dropped")


class Director:
    def __init__(self, knowledge: Knowledge, world: PlannerWorld) -> None:
        self.knowledge, self.world = knowledge, world
        self.queues = MotionQueues()
        self.tasks: list[Task] = []  # unfinished, oldest first
        self.verbs = sorted({w.lower() for f in knowledge.frames.values() for w in f.words or ()})
        self._conversation = Conversation()
        self._numbers = itertools.count()

    @property
    def busy(self) -> bool:
        return not all(task.settled for task in self.tasks)

    @property
    def names(self) -> list[str]:
        return sorted({word for thing in self.knowledge.things.values() for word in thing.words})

    def proofread(self, text: str) -> None:
        """Raise whatever error the words alone deserve."""
        if self.answer(text) is None:
            parse(text, self._lexicon())

    def answer(self, text: str) -> str | None:
        """To a question or a call for help. `None` for anything else."""
        if len(text) > MAX_CHARACTERS:
            return None
        return Answerer(self.knowledge, self.world, self._lexicon(), self.examples).answer(text)

    def examples(self) -> list[str]:
        """Those of the frames' own examples that make sense among these objects."""
        fitting = []
        for frame in self.knowledge.frames.values():
            if frame.example and frame.example not in fitting:
                with contextlib.suppress(TouchlineError):
                    parse(frame.example, self._lexicon())
                    fitting.append(frame.example)
        return fitting

    def consider(self, text: str) -> Generator[None, None, list[Task]]:
        """Queue a command. If any clause is wrong or impossible it raises, and nothing changes.

        It yields between plans, so that a long command can be spread over several ticks.
        """
        if len(self.tasks) > MAX_TASKS:
            raise TouchlineError("too many commands are waiting; let them finish, or say stop")
        known = set(self.knowledge.things)
        conversation = self._conversation.copy()
        try:
            tasks, stopped = yield from self._predict(text, conversation)
        except TouchlineError:
            things = self.knowledge.things.items()
            self.knowledge.things = {n: each for n, each in things if n in known or not each.spot}
            raise
        self._conversation = conversation
        for task in self.tasks:
            if task.action.performer in stopped:
                task.node.end("dropped")
        for task in tasks:
            task.run = self._carry_out(task)
        self.tasks += tasks
        return tasks

    def tick(self) -> None:
        for task in self.tasks:
            if task.over:
                task.run.close()
        self.tasks = [task for task in self.tasks if not task.over]
        for task in self.tasks:
            try:
                if lost := self.knowledge.lost(task.action):
                    task.run.close()
                    raise ImpossibleError(f"cannot {self.knowledge.describe(task.action)}: {lost}")
                next(task.run, None)
            except TouchlineError as failure:
                task.failure = failure
                task.node.end("failed")
        self.tasks = [task for task in self.tasks if not task.over]

    def end_tasks(self) -> None:
        """The match is over. That is the end that a lasting motion was waiting for."""
        for task in self.tasks:
            lasting = self.knowledge.frames[task.action.motion].lasting
            task.interrupted = not (lasting and task.node.state == "running")
            task.node.end("dropped" if task.interrupted else "done")
            task.run.close()
        self.tasks = []

    def _lexicon(self) -> Lexicon:
        return _lexicon_of(tuple(self.verbs), tuple(self.names))

    def _predict(
        self, text: str, conversation: Conversation
    ) -> Generator[None, None, tuple[list[Task], set[str]]]:
        predicted = PredictedWorld(self.world)
        predicted.effects = [effect for task in self.tasks for effect in task.effects]
        interpreter = Interpreter(self.knowledge, conversation, predicted)
        tasks: list[Task] = []
        stopped: set[str] = set()
        earlier: list[Task] = []
        for number, clause in enumerate(parse(text, self._lexicon())):
            earlier = earlier if clause.alongside else tasks.copy()
            for action in interpreter.actions(clause):
                if tasks:
                    yield
                if number == 0 and self.knowledge.frames[action.motion].urgent:
                    stopped.add(action.performer)
                    kept = [task for task in self.tasks if task.action.performer not in stopped]
                    predicted.effects = [effect for task in kept for effect in task.effects]
                before, planned = len(predicted.effects), action
                # Where "2 metres left" will be is unknown while its anchor has yet to move.
                if not self._fix_spot(action) & {t.action.performer for t in self.tasks + tasks}:
                    planned = self._execution(action, 0).predict(action, predicted)
                label = self.knowledge.label(action.performer).removeprefix("the ")
                node = Node(f"{label}: {self.knowledge.describe(planned)}")
                own = [task for task in tasks if task.action.performer == action.performer]
                tasks.append(Task(action, node, predicted.effects[before:], earlier + own))
        return tasks, stopped

    def _carry_out(self, task: Task) -> Run:
        execution = self._execution(task.action, next(self._numbers))
        while any(self._holds_up(other, task) for other in self._older(task)):
            yield
        if any(other.node.state in ("failed", "dropped") for other in task.after):
            task.node.end("dropped")
            return
        for other in self._older(task):
            if other.action.performer == task.action.performer:
                other.node.end("done")  # a lasting motion ends with its performer's next
                other.run.close()
        task.node.state = "running"
        self._fix_spot(task.action)
        while True:
            try:
                yield from execution.achieve(task.action, task.node)
                task.node.state = "running"
                break
            except ImpossibleError:
                # What others are doing may yet make it possible.
                if not (others := [other for other in self._older(task) if not other.settled]):
                    raise
            while not all(other.over or other.settled for other in others):
                yield
        task.effects = []
        if self.knowledge.frames[task.action.motion].lasting:
            yield from self._keep_up(task, execution)
        task.node.state = "done"

    def _keep_up(self, task: Task, execution: Execution) -> Run:
        """Make a lasting motion's preconditions true again whenever they lapse."""

        def chase() -> Run:
            needs = step_of(self.knowledge, task.action).needs
            while True:
                task.settled = task.action.duration is None
                yield
                if not all(map(self.world.holds, needs)):
                    task.settled = False
                    try:
                        yield from execution.achieve(task.action, task.node)
                    except ImpossibleError as failure:
                        task.node.note, task.settled = str(failure), task.action.duration is None
                        yield from [None] * TICK_RATE

        ticks = to_ticks(task.action.duration / task.action.pace) if task.action.duration else None
        with contextlib.closing(chase()) as chasing:
            yield from itertools.islice(chasing, ticks)

    def _holds_up(self, other: Task, task: Task) -> bool:
        if other.action.performer != task.action.performer and other not in task.after:
            return False
        return not other.settled

    def _older(self, task: Task) -> list[Task]:
        return [other for other in self.tasks[: self.tasks.index(task)] if not other.over]

    def _fix_spot(self, action: BoundMotion) -> set[str]:
        """Fix the action's spot, if it has one. Returns the objects that its place depends on."""
        thing = self.knowledge.things.get(action.roles.get("ref", ""))
        if thing is None or thing.spot is None:
            return set()
        self.world.fix_spot(thing.name)
        return {thing.spot.anchor, thing.spot.axes}

    def _execution(self, action: BoundMotion, number: int) -> Execution:
        return Execution(self.knowledge, self.world, self.queues, number, action.pace)
