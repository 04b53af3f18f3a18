"""Layered-SVM brains in play. Each is asked once for all who share it."""

from dataclasses import dataclass
from itertools import compress
from random import Random

from touchline.components.intent import IDLE, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.frames.scene import Scene
from touchline.engine.learning.brain import Brain, open_brain
from touchline.engine.match import Match
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.schedule import ROW, System
from touchline.engine.seats import Seat, is_due, repertoire_of


@dataclass(slots=True)
class Mind:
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
        repertoire = repertoire_of(match, actor, interrupts=brain.steady)
        intents = [repertoire.intents[repertoire.index_of[name]] for name in manifest.actions]
        mind = Mind(brain, intents, match.random(f"brain of {actor}"))
        match.world.add(match.entities[actor], mind)
        return mind.opinion

    return Seat("brain", manifest.label, build)


def think(match: Match) -> System:
    minds = match.world.query(MotorStatus, Mind, Name, Percept)
    statuses = match.world.pick(minds, lambda row: (row[0], row[1].brain.steady))
    history = match.history

    def decide_each() -> None:
        for status, mind, name, percept in minds:
            brain = mind.brain
            if is_due(status, match.tick, ROW) if brain.steady else status.ready:
                view = recall(
                    name.text, percept.subjects, history, brain.model.delay, percept.origin
                )
                mind.intent = mind.intents[brain.model.decide_one(brain.measure(view), mind.random)]

    def decide_together() -> None:
        asking: dict[Brain, tuple[list[Mind], list[list[float]]]] = {}
        due = [
            is_due(status, match.tick, ROW) if steady else status.ready
            for status, steady in statuses
        ]
        for _, mind, name, percept in compress(minds, due):
            brain = mind.brain
            askers, points = asking.setdefault(brain, ([], []))
            view = recall(name.text, percept.subjects, history, brain.model.delay, percept.origin)
            askers.append(mind)
            points.append(brain.measure(view))
        for brain, (askers, points) in asking.items():
            actions = brain.model.decide(points, [mind.random for mind in askers])
            for mind, action in zip(askers, actions, strict=True):
                mind.intent = mind.intents[action]

    shared = len({mind.brain for _, mind, _, _ in minds}) < len(minds)
    return decide_together if shared else decide_each
