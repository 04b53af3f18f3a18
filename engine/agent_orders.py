"""What outside agents ask for. A run holds until it is replaced; an act waits for the body."""

from dataclasses import dataclass

import numpy as np

from touchline.components.columnar import columnar
from touchline.components.intent import Actor, Decider, Intent
from touchline.components.motor import TREES, MotionTree, Motor
from touchline.engine.column_store import Index
from touchline.engine.match import Match
from touchline.engine.opinions import IntentTable, Opinion, give_opinion
from touchline.engine.world import World


@columnar
@dataclass(slots=True)
class AgentOrders:
    """Intents are by their numbers in the `IntentTable`."""

    run: int = 0
    waiting: int = 0  # an act, or 0


def take_orders(match: Match, actor: str) -> Decider:
    """The `build` of an agent's seat."""
    match.world.add(match.entities[actor], AgentOrders())
    return give_opinion(match, actor, interrupts=False)[0]


def give_orders(world: World, rows: Index, actions: Index, lasting: Index) -> None:
    """An action for each agent, and whether it is one that holds until it is replaced."""
    orders, intents = world.columns(AgentOrders), world.resource(IntentTable).intents
    numbers, lasts = world.columns(Opinion).first[rows] + actions, lasting.astype(bool)
    orders.run[rows] = np.where(lasts, numbers, orders.run[rows])
    if len(acts := (~lasts).nonzero()[0]):
        rows, numbers = rows[acts], numbers[acts]
        asked = map(intents.__getitem__, numbers.tolist())
        trees = map(TREES.values.__getitem__, world.columns(Motor).tree[rows].tolist())
        allowed = [*map(may_act, asked, trees, world.columns(Actor).facts[rows].tolist())]
        orders.waiting[rows] = np.where(allowed, numbers, orders.waiting[rows])


def may_act(intent: Intent, tree: MotionTree, facts: set[str]) -> bool:
    motion = tree.motions.get(intent.act.name) if intent.act else None
    return motion is None or not motion.needs or motion.needs in facts
