"""The task manager: it takes commands, refuses what cannot be done, and runs the rest."""

import contextlib
import functools
import itertools
from collections.abc import Generator
from dataclasses import dataclass, field

from touchline.engine.errors import TouchlineError
from touchline.engine.planning.english import parse
from touchline.engine.planning.goals import step_of
from touchline.engine.planning.knowledge import BoundMotion, Knowledge
from touchline.engine.planning.lexicon import Lexicon
from touchline.engine.planning.meaning import Conversation, Interpreter
from touchline.engine.planning.performance import Node, Performance, Run
from touchline.engine.planning.planner_world import ImpossibleError, PlannerWorld, PredictedWorld
from touchline.engine.planning.queues import MotionQueues
from touchline.engine.planning.strips import Fact
from touchline.engine.schedule import TICK_RATE, to_ticks

MAX_TASKS = 100  # unfinished at once

_lexicon_of = functools.lru_cache(1)(Lexicon)


@dataclass(slots=True, eq=False)
class Task:
    """One clause of a command, for one performer."""

    cue: BoundMotion
    node: Node
    effects: list[tuple[Fact, bool]]  # as rehearsed
    after: list["Task"]  # clauses that must succeed first
    settled: bool = False  # a lasting motion whose goal holds for now
    failure: TouchlineError | None = None
    interrupted: bool = False  # by the end of the match
    run: Run = field(init=False)

    @property
    def over(self) -> bool:
        return self.node.state in ("done", "failed", "dropped")


class Director:
    def __init__(self, knowledge: Knowledge, stage: PlannerWorld) -> None:
        self.knowledge, self.stage = knowledge, stage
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
        parse(text, self._lexicon())

    def examples(self) -> list[str]:
        """Those of the frames' own examples that make sense among these objects."""
        fitting = []
        for frame in self.knowledge.frames.values():
            if frame.example and frame.example not in fitting:
                with contextlib.suppress(TouchlineError):
                    self.proofread(frame.example)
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
            tasks, stopped = yield from self._rehearse(text, conversation)
        except TouchlineError:
            things = self.knowledge.things.items()
            self.knowledge.things = {n: each for n, each in things if n in known or not each.spot}
            raise
        self._conversation = conversation
        for task in self.tasks:
            if task.cue.performer in stopped:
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
                if lost := self.knowledge.lost(task.cue):
                    task.run.close()
                    raise ImpossibleError(f"cannot {self.knowledge.describe(task.cue)}: {lost}")
                next(task.run, None)
            except TouchlineError as failure:
                task.failure = failure
                task.node.end("failed")
        self.tasks = [task for task in self.tasks if not task.over]

    def wrap(self) -> None:
        """The match is over. That is the end that a lasting motion was waiting for."""
        for task in self.tasks:
            lasting = self.knowledge.frames[task.cue.motion].lasting
            task.interrupted = not (lasting and task.node.state == "running")
            task.node.end("dropped" if task.interrupted else "done")
            task.run.close()
        self.tasks = []

    def _lexicon(self) -> Lexicon:
        return _lexicon_of(tuple(self.verbs), tuple(self.names))

    def _rehearse(
        self, text: str, conversation: Conversation
    ) -> Generator[None, None, tuple[list[Task], set[str]]]:
        outlook = PredictedWorld(self.stage)
        outlook.effects = [effect for task in self.tasks for effect in task.effects]
        interpreter = Interpreter(self.knowledge, conversation, outlook)
        tasks: list[Task] = []
        stopped: set[str] = set()
        earlier: list[Task] = []
        for number, clause in enumerate(parse(text, self._lexicon())):
            earlier = earlier if clause.alongside else tasks.copy()
            for cue in interpreter.cues(clause):
                if tasks:
                    yield
                if number == 0 and self.knowledge.frames[cue.motion].urgent:
                    stopped.add(cue.performer)
                    kept = [task for task in self.tasks if task.cue.performer not in stopped]
                    outlook.effects = [effect for task in kept for effect in task.effects]
                before, planned = len(outlook.effects), cue
                # Where "2 metres left" will be is unknown while its anchor has yet to move.
                if not self._survey(cue) & {t.cue.performer for t in self.tasks + tasks}:
                    planned = self._performance(cue, 0).rehearse(cue, outlook)
                label = self.knowledge.label(cue.performer).removeprefix("the ")
                node = Node(f"{label}: {self.knowledge.describe(planned)}")
                own = [task for task in tasks if task.cue.performer == cue.performer]
                tasks.append(Task(cue, node, outlook.effects[before:], earlier + own))
        return tasks, stopped

    def _carry_out(self, task: Task) -> Run:
        performance = self._performance(task.cue, next(self._numbers))
        while any(self._holds_up(other, task) for other in self._older(task)):
            yield
        if any(other.node.state in ("failed", "dropped") for other in task.after):
            task.node.end("dropped")
            return
        for other in self._older(task):
            if other.cue.performer == task.cue.performer:
                other.node.end("done")  # a lasting motion ends with its performer's next
                other.run.close()
        task.node.state = "running"
        self._survey(task.cue)
        while True:
            try:
                yield from performance.achieve(task.cue, task.node)
                task.node.state = "running"
                break
            except ImpossibleError:
                # What others are doing may yet make it possible.
                if not (others := [other for other in self._older(task) if not other.settled]):
                    raise
            while not all(other.over or other.settled for other in others):
                yield
        task.effects = []
        if self.knowledge.frames[task.cue.motion].lasting:
            yield from self._keep_up(task, performance)
        task.node.state = "done"

    def _keep_up(self, task: Task, performance: Performance) -> Run:
        """Make a lasting motion's preconditions true again whenever they lapse."""

        def chase() -> Run:
            needs = step_of(self.knowledge, task.cue).needs
            while True:
                task.settled = task.cue.duration is None
                yield
                if not all(map(self.stage.holds, needs)):
                    task.settled = False
                    try:
                        yield from performance.achieve(task.cue, task.node)
                    except ImpossibleError as failure:
                        task.node.note, task.settled = str(failure), task.cue.duration is None
                        yield from [None] * TICK_RATE

        ticks = to_ticks(task.cue.duration / task.cue.pace) if task.cue.duration else None
        with contextlib.closing(chase()) as chasing:
            yield from itertools.islice(chasing, ticks)

    def _holds_up(self, other: Task, task: Task) -> bool:
        if other.cue.performer != task.cue.performer and other not in task.after:
            return False
        return not other.settled

    def _older(self, task: Task) -> list[Task]:
        return [other for other in self.tasks[: self.tasks.index(task)] if not other.over]

    def _survey(self, cue: BoundMotion) -> set[str]:
        """Fix the cue's spot, if it has one. Returns the objects that its place depends on."""
        thing = self.knowledge.things.get(cue.roles.get("ref", ""))
        if thing is None or thing.spot is None:
            return set()
        self.stage.survey(thing.name)
        return {thing.spot.anchor, thing.spot.axes}

    def _performance(self, cue: BoundMotion, number: int) -> Performance:
        return Performance(self.knowledge, self.stage, self.queues, number, cue.pace)
