"""Layered-SVM brains in play. Each is asked once for all who share it."""

from dataclasses import dataclass
from itertools import compress
from random import Random

from touchline.components.intent import IDLE, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.brain import Brain, open_brain
from touchline.engine.match import Match
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW, System
from touchline.engine.seats import Seat, action_set_of, is_due


@dataclass(slots=True)
class BrainState:
    """One actor's use of a brain."""

    brain: Brain
    intents: list[Intent]  # by the brain's own numbering of actions
    random: Random
    intent: Intent = IDLE

    def opinion(self) -> Intent:
        return self.intent


def learned_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    manifest = file.manifest
    brain = open_brain(file, scene, role, app.features)

    def build(match: Match, actor: str) -> Decider:
        action_set = action_set_of(match, actor, interrupts=brain.steady)
        intents = [action_set.intents[action_set.index_of[name]] for name in manifest.actions]
        state = BrainState(brain, intents, match.random(f"brain of {actor}"))
        match.world.add(match.entities[actor], state)
        return state.opinion

    return Seat("brain", manifest.label, build)


def think(match: Match) -> System:
    world, clock, history = match.world, match.clock, match.history
    states = world.query(MotorStatus, BrainState, Name, Percept)
    statuses = world.pick(states, lambda row: (row[0], row[1].brain.steady))

    def decide() -> None:
        due = [is_due(each, clock.tick, ROW) if steady else each.ready for each, steady in statuses]
        if True not in due:
            return
        asking: dict[Brain, tuple[list[BrainState], list[list[float]]]] = {}
        for _, state, name, percept in compress(states, due):
            brain = state.brain
            askers, points = asking.setdefault(brain, ([], []))
            askers.append(state)
            points.append(brain.measure(recall(name.text, percept, history, brain.model.delay)))
        for brain, (askers, points) in asking.items():
            actions = brain.model.decide(points, [state.random for state in askers])
            for state, action in zip(askers, actions, strict=True):
                state.intent = state.intents[action]

    return decide
