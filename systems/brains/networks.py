"""Networks in play. Each is asked once for all who share it."""

from dataclasses import dataclass
from random import Random

import numpy as np

from touchline.components.columnar import WORDS, columnar
from touchline.components.intent import Actor, Decider
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.engine.column_store import Index, objects, sharing
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.seated_network import SeatedNetwork
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Floats
from touchline.engine.opinions import Opinion, deciding, give_opinion, reseed_on_restart
from touchline.engine.plugins import App
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import System
from touchline.engine.seats import Seat, brain_random
from touchline.engine.subject_table import subject_table

_SOURCE = "brain"
_ITS_OWN = WORDS.code(_SOURCE), WORDS.code("")


@columnar
@dataclass(slots=True)
class NetworkState:
    """One actor's use of a network. It keeps watching while someone else is in control."""

    brain: SeatedNetwork
    action_set: ActionSet
    needs: list[tuple[int, str]]  # the actions that need a fact, and that fact
    random: Random
    every: int
    last: Floats
    memory: Floats


def network_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    brain = SeatedNetwork(file, scene, role)
    (last,), (memory,) = brain.network.start(1)

    def build(match: Match, actor: str) -> Decider:
        opinion, action_set = give_opinion(match, actor, interrupts=bool(brain.every))
        motions = match.get(actor, Motor).tree.motions
        needs = [
            (index, fact)
            for index, each in enumerate(action_set.actions)
            if each.act and (fact := motions[each.act].needs)
        ]
        random = brain_random(match, actor)
        state = NetworkState(brain, action_set, needs, random, brain.every, last, memory)
        match.world.add(match.entities[actor], state)
        return opinion

    return Seat(_SOURCE, file.manifest.label, build, batched=True)


def run_networks(batch: MatchBatch) -> System:
    world, subjects = batch.world, subject_table(batch)
    actors = world.select(NetworkState, Opinion, MotorStatus, Percept, Actor)
    state, opinion = world.columns(NetworkState), world.columns(Opinion)
    actor, percept, at = world.columns(Actor), world.columns(Percept), world.columns(Spatial)

    def decide() -> None:
        if len(due := deciding(batch, actors, state.every[actors.rows])):
            sources = actor.source[due]
            for row in due[(sources != _ITS_OWN[0]) & (sources != _ITS_OWN[1])].tolist():
                # It goes on from what was really done.
                done = state.action_set[row].label(actor.intent[row], (at.x[row], at.y[row]))
                state.last[row] = state.brain[row].codes[done]
            for brain, places in sharing(state.brain[due]):
                ask(brain, due[places])

    def ask(brain: SeatedNetwork, rows: Index) -> None:
        network, views = brain.network, subjects.views(rows)
        last, memory = (np.array(each[rows].tolist()) for each in (state.last, state.memory))
        inputs, memory = network.encode(
            brain.state(views, percept.readings[rows].tolist()), last, memory
        )
        closed = brain.barred(views)
        needs, facts = state.needs[rows].tolist(), actor.facts[rows].tolist()
        for place, (needed, held) in enumerate(zip(needs, facts, strict=True)):
            for action, fact in needed:
                if fact not in held:
                    closed[place, action] = True
        dice, actions = np.zeros((*last.shape, 3)), range(last.shape[1])
        dice[:, :, 0] = [[random.random() for _ in actions] for random in state.random[rows]]
        done = network.draw(network.outputs(inputs), last, dice, brain.allowed(closed))
        opinion.choice[rows] = opinion.first[rows] + brain.labels(done)
        state.last[rows], state.memory[rows] = objects(list(done)), objects(list(memory))

    reseed_on_restart(batch, NetworkState)
    return decide
