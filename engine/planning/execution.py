"""Carrying a motion out. Each generator yields once a tick; closing it stops the motion."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

from touchline.engine.planning.goals import PlanStep, plan_for
from touchline.engine.planning.knowledge import BoundMotion, Knowledge, covers, positive
from touchline.engine.planning.planner_world import (
    ImpossibleError,
    PlannerWorld,
    PredictedWorld,
    SetbackError,
)
from touchline.engine.planning.queues import Booking, MotionQueues
from touchline.engine.scenes.motions import Interaction
from touchline.engine.schedule import to_ticks

MAX_REPLANS = 4
_WATCH_EVERY = 6  # ticks between looks at a running step's preconditions

Run = Generator[None, None, None]


@dataclass(slots=True, eq=False)
class Node:
    """A line of the plan as it is shown."""

    label: str
    state: Literal["waiting", "running", "done", "failed", "dropped"] = "waiting"
    note: str = ""
    priority: int = 0  # of the precondition that it supplies; 0 for a part of its parent
    children: list["Node"] = field(default_factory=list)

    def lines(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        yield depth, self
        for child in self.children:
            yield from child.lines(depth + 1)

    def end(self, state: Literal["done", "failed", "dropped"]) -> None:
        for _, node in self.lines():
            if node.state in ("waiting", "running"):
                node.state = state if node is self or node.state == "running" else "dropped"


class Execution:
    """One task's use of the world."""

    def __init__(
        self,
        knowledge: Knowledge,
        world: PlannerWorld,
        queues: MotionQueues,
        task: int,
        pace: float,
    ) -> None:
        self.knowledge, self.world, self.queues = knowledge, world, queues
        self.task, self.pace = task, pace

    def predict(self, action: BoundMotion, predicted: PredictedWorld) -> BoundMotion:
        """Plan without moving, and add the effects to `predicted`. Returns it as planned."""
        for step in plan_for(self.knowledge, action, predicted, self.pace):
            self._predict_parts(step.action, predicted)
            predicted.expect(step.add, step.delete)
        return step.action

    def achieve(self, action: BoundMotion, node: Node) -> Run:
        """Plan and act, and plan again whenever the world turns out otherwise."""
        for attempt in range(MAX_REPLANS + 1):
            plan = plan_for(self.knowledge, action, PredictedWorld(self.world), self.pace)
            # The planner may have chosen objects for roles that were left open.
            who, colon, _ = node.label.rpartition(": ")
            node.label = who + colon + self.knowledge.describe(plan[-1].action)
            try:
                yield from self._follow(plan, node)
                return
            except SetbackError as setback:
                if attempt == MAX_REPLANS:
                    raise ImpossibleError(
                        f"{self.knowledge.label(action.performer)} gave up trying to "
                        f"{self.knowledge.describe(action)} after {attempt + 1} plans: {setback}"
                    ) from setback
                node.note = f"planned again: {setback}"
            yield

    def _predict_parts(self, action: BoundMotion, predicted: PredictedWorld) -> None:
        for part in self._parts(action):
            if self._is_goal(part):
                self.predict(part, predicted)
            else:
                self._predict_parts(part, predicted)

    def _follow(self, plan: list[PlanStep], root: Node) -> Run:
        nodes = [Node(self._label(step, plan[-1]), priority=step.priority) for step in plan[:-1]]
        nodes.append(root)
        root.children = [child for child in root.children if child.state == "done"]
        for step, node in zip(plan, nodes, strict=True):
            if step.serves is not None:
                nodes[step.serves].children.append(node)
        bookings = [Booking(self.task, step, self._objects(step.action)) for step in plan]
        lasting = self.knowledge.frames[plan[-1].action.motion].lasting
        if not lasting:  # a follower gives way to everyone, and waits for no one
            for booking in bookings:
                self.queues.add(booking)
        try:
            for booking, node in zip(bookings, nodes, strict=True):
                note = node.note
                while not lasting and (other := self.queues.in_the_way(booking)):
                    node.note = f"waiting for {self.knowledge.label(other.step.action.performer)}"
                    yield
                node.note, booking.running = note, True
                effects = booking.step.add
                if node is root or not effects or not all(map(self.world.holds, effects)):
                    yield from self._run_step(booking.step, node)
                if node is not root:
                    node.end("done")
                self.queues.remove(booking)
        finally:
            for booking in bookings:
                self.queues.remove(booking)

    def _run_step(self, step: PlanStep, node: Node) -> Run:
        """Preconditions are checked first and watched meanwhile; effects are checked after."""
        self._require(list(step.needs))
        changing = (*step.add, *step.delete)
        watched = [f for f in step.needs if not any(covers(c, positive(f)) for c in changing)]
        if any(
            map(self._is_goal, self._parts(step.action))
        ):  # they have plans, and watch their own
            watched = []
        with closing(self._perform(step.action, node)) as motion:
            for tick, _ in enumerate(motion, 1):
                yield
                if tick % _WATCH_EVERY == 0:
                    self._require(watched)
        if node.state != "dropped" and (missed := self.world.remember(step.add, step.delete)):
            raise SetbackError(f"{self.knowledge.written(missed[0])} did not come about")

    def _require(self, facts: list[tuple[str, ...]]) -> None:
        for fact in facts:
            if not self.world.holds(fact):
                raise SetbackError(f"{self.knowledge.written(fact)} no longer holds")

    def _perform(self, action: BoundMotion, node: Node) -> Run:
        node.state = "running"
        frame = self.knowledge.frames.get(action.motion)
        if frame is None and not action.part.together:
            yield from self.world.perform(action)
            return
        parallel = frame is None or frame.order == "parallel"
        waiting = [self._child(node, part) for part in self._parts(action)]
        running: list[tuple[BoundMotion, Node, Run]] = []
        armed = list(frame.interactions) if frame else []
        tick, cut_short = 0, False
        try:
            while True:
                for interaction in [
                    each for each in armed if self.world.holds(action.fact(each.when))
                ]:
                    armed.remove(interaction)
                    cut_short |= interaction.remove == "all"
                    self._interact(interaction, action, node, waiting, running)
                running[:] = [each for each in running if _advance(each)]
                for each in waiting.copy():
                    if running and not parallel:
                        break
                    if tick >= to_ticks(each[0].part.start / action.pace):
                        waiting.remove(each)
                        running += [each] if _advance(each) else []
                    elif not parallel:
                        break
                if not waiting and all(part.part.repeat for part, _, _ in running):
                    break
                yield
                tick += 1
            for _, child, _ in running:
                child.end("done")
            if cut_short:
                node.state = "dropped"
        finally:
            for _, _, run in running:
                run.close()

    def _interact(
        self,
        interaction: Interaction,
        action: BoundMotion,
        node: Node,
        waiting: list[tuple[BoundMotion, Node, Run]],
        running: list[tuple[BoundMotion, Node, Run]],
    ) -> None:
        node.note = self.knowledge.written(action.fact(interaction.when))
        for parts in (waiting, running):
            for each in parts.copy():
                part, child, run = each
                if (
                    interaction.remove == "all"
                    or (part.part.label or part.motion) in interaction.remove
                ):
                    run.close()
                    child.end("dropped")
                    parts.remove(each)
        untimed = BoundMotion(action.motion, action.roles, pace=action.pace)
        added = self.knowledge.parts(untimed, interaction.add, parallel=False)
        waiting[:0] = [self._child(node, part) for part in added]

    def _child(self, parent: Node, action: BoundMotion) -> tuple[BoundMotion, Node, Run]:
        """Only motions with something to say are shown; the rest would swamp the plan."""
        node = Node(self.knowledge.describe(action))
        if (frame := self.knowledge.frames.get(action.motion)) and (frame.says or frame.words):
            parent.children.append(node)
        return action, node, self._part(action, node)

    def _part(self, action: BoundMotion, node: Node) -> Run:
        while True:
            node.state = "running"
            yield from (
                self.achieve(action, node) if self._is_goal(action) else self._perform(action, node)
            )
            if not action.part.repeat:
                return
            node.children.clear()
            yield

    def _is_goal(self, action: BoundMotion) -> bool:
        """Whether a part has preconditions, effects or open roles, and so needs the planner."""
        if (frame := self.knowledge.frames.get(action.motion)) is None:
            return False
        return bool(
            frame.needs or frame.add or frame.delete or frame.roles.keys() - action.roles.keys()
        )

    def _parts(self, action: BoundMotion) -> list[BoundMotion]:
        if frame := self.knowledge.frames.get(action.motion):
            return self.knowledge.parts(action, frame.steps, parallel=frame.order == "parallel")
        return self.knowledge.parts(action, action.part.together, parallel=True)

    def _objects(self, action: BoundMotion) -> list[str]:
        """Everything that a motion moves."""
        names = [action.performer, action.roles.get("subj", action.performer)]
        names += [name for part in self._parts(action) for name in self._objects(part)]
        return [*dict.fromkeys(names)]

    def _label(self, step: PlanStep, goal: PlanStep) -> str:
        label, performer = self.knowledge.describe(step.action), step.action.performer
        own = performer == goal.action.performer
        return label if own else f"{self.knowledge.label(performer)}: {label}"


def _advance(part: tuple[BoundMotion, Node, Run]) -> bool:
    """Give a part its tick. Returns whether it took it, rather than having finished."""
    _, node, run = part
    for _ in run:
        return True
    node.end("done")
    return False
