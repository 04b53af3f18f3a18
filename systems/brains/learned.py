"""Layered-SVM brains in play. Each is asked once for all who share it."""

from dataclasses import dataclass
from random import Random

import numpy as np

from touchline.components.columnar import columnar
from touchline.components.intent import Decider
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.engine.column_store import sharing
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.brain import Brain, open_brain
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Integers
from touchline.engine.opinions import Opinion, deciding, give_opinion, reseed_on_restart
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW, System
from touchline.engine.seats import Seat, brain_random
from touchline.engine.subject_table import subject_table


@dataclass(frozen=True, slots=True, eq=False)
class SeatedBrain:
    brain: Brain
    actions: Integers  # the role's number for each of the brain's own


@columnar
@dataclass(slots=True)
class BrainState:
    """One actor's use of a brain."""

    seated: SeatedBrain
    random: Random
    every: int  # ticks between decisions, or 0 for one as each motion ends
    delay: int  # ticks


def learned_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    brain, names = open_brain(file, scene, role, app.features), list(scene.roles[role].actions)
    seated = SeatedBrain(brain, np.array([names.index(name) for name in file.manifest.actions]))
    every, delay = ROW if brain.steady else 0, min(brain.model.delay, 10**6)

    def build(match: Match, actor: str) -> Decider:
        state = BrainState(seated, brain_random(match, actor), every, delay)
        match.world.add(match.entities[actor], state)
        return give_opinion(match, actor, interrupts=brain.steady)[0]

    return Seat("brain", file.manifest.label, build, batched=True)


def think(batch: MatchBatch) -> System:
    world, subjects = batch.world, subject_table(batch)
    actors = world.select(BrainState, Opinion, MotorStatus, Percept)
    state, opinion = world.columns(BrainState), world.columns(Opinion)

    def decide() -> None:
        if not len(due := deciding(batch, actors, state.every[actors.rows])):
            return
        views, randoms = subjects.views(due, state.delay[due]), state.random[due]
        actions = np.empty(len(due), np.int64)
        for seated, places in sharing(state.seated[due]):
            chosen = seated.brain.decide(views.take(places, axis=0), randoms[places].tolist())
            actions[places] = seated.actions[chosen]
        opinion.choice[due] = opinion.first[due] + actions

    reseed_on_restart(batch, BrainState)
    return decide
