"""Networks in play. Each is asked once for all who share it."""

from dataclasses import dataclass
from random import Random

import numpy as np

from touchline.components.intent import IDLE, Actor, Decider, Intent
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.seated_network import SeatedNetwork
from touchline.engine.match import Match
from touchline.engine.models.arrays import Floats
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import System
from touchline.engine.seats import Seat, action_set_of, is_due

_SOURCE = "brain"


@dataclass(slots=True)
class NetworkState:
    """One actor's use of a network. It keeps watching while someone else is in control."""

    brain: SeatedNetwork
    action_set: ActionSet
    needs: list[str | None]  # the fact that each action needs
    random: Random
    last: Floats
    memory: Floats
    intent: Intent = IDLE

    def opinion(self) -> Intent:
        return self.intent


Row = tuple[MotorStatus, NetworkState, Name, Percept, Actor]


def network_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    brain = SeatedNetwork(file, scene, role)

    def build(match: Match, actor: str) -> Decider:
        action_set = action_set_of(match, actor, interrupts=bool(brain.every))
        motions = match.get(actor, Motor).tree.motions
        needs = [motions[each.act].needs if each.act else None for each in action_set.actions]
        last, memory = brain.network.start(1)
        random = match.random(f"brain of {actor}")
        state = NetworkState(brain, action_set, needs, random, last[0], memory[0])
        match.world.add(match.entities[actor], state)
        return state.opinion

    return Seat(_SOURCE, file.manifest.label, build)


def run_networks(match: Match) -> System:
    rows = match.world.query(MotorStatus, NetworkState, Name, Percept, Actor)

    def decide() -> None:
        asking: dict[SeatedNetwork, list[Row]] = {}
        for row in rows if match.outcome is None else ():
            status, brain = row[0], row[1].brain
            if is_due(status, match.clock.tick, brain.every):
                asking.setdefault(brain, []).append(row)
        for brain, askers in asking.items():
            _ask(match, brain, askers)

    return decide


def _ask(match: Match, brain: SeatedNetwork, rows: list[Row]) -> None:
    views, lasts, dice, lacking = [], [], [], []
    for _, state, name, percept, actor in rows:
        views.append(recall(name.text, percept, match.history))
        if actor.source not in (_SOURCE, ""):  # it goes on from what was really done
            place = match.history[0][name.text][:2]
            state.last = brain.codes[state.action_set.label(actor.intent, place)]
        lasts.append(state.last)
        dice.append([(state.random.random(), 0.0, 0.0) for _ in state.last])
        lacking.append([fact is not None and fact not in actor.facts for fact in state.needs])
    network, last, viewed = brain.network, np.array(lasts), np.array(views)
    seen = brain.state(viewed, [row[3].readings for row in rows])
    inputs, memories = network.encode(seen, last, np.array([row[1].memory for row in rows]))
    allowed = brain.allowed(brain.barred(viewed) | lacking)
    done = network.draw(network.outputs(inputs), last, np.array(dice), allowed)
    for row, label, action, memory in zip(rows, brain.labels(done), done, memories, strict=True):
        state = row[1]
        state.intent, state.last, state.memory = state.action_set.intents[label], action, memory
