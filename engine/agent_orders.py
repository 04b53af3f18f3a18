"""What outside agents ask for. A run holds until it is replaced; an act waits for the body."""

from dataclasses import dataclass

import numpy as np

from touchline.components.columnar import columnar
from touchline.components.intent import Actor, Decider
from touchline.components.motor import Motor
from touchline.engine.column_store import Index
from touchline.engine.match import Match
from touchline.engine.opinions import IntentTable, Opinion, give_opinion
from touchline.engine.world import World


@columnar
@dataclass(slots=True)
class AgentOrders:
    """Intents are by their numbers in the `IntentTable`."""

    needs: dict[str, str]  # by act, the fact that it needs
    run: int = 0
    waiting: int = 0  # an act, or 0


def take_orders(match: Match, actor: str) -> Decider:
    """The `build` of an agent's seat."""
    motions = match.get(actor, Motor).tree.motions
    needs = {name: motion.needs for name, motion in motions.items() if motion.needs}
    match.world.add(match.entities[actor], AgentOrders(needs))
    return give_opinion(match, actor, interrupts=False)[0]


def give_orders(world: World, rows: Index, actions: Index, lasting: Index) -> None:
    """An action for each agent, and whether it is one that holds until it is replaced."""
    orders, numbers = world.columns(AgentOrders), world.columns(Opinion).first[rows] + actions
    orders.run[rows] = np.where(lasting, numbers, orders.run[rows])
    if len(acts := np.logical_not(lasting).nonzero()[0]):
        rows, numbers = rows[acts], numbers[acts]
        allowed = may_act(world, rows, numbers)
        orders.waiting[rows[allowed]] = numbers[allowed]


def may_act(world: World, rows: Index, numbers: Index) -> list[bool]:
    intents = world.resource(IntentTable).intents
    needs, facts = world.columns(AgentOrders).needs, world.columns(Actor).facts
    asked = zip(numbers.tolist(), needs[rows].tolist(), facts[rows].tolist(), strict=True)
    return [
        (act := intents[number].act) is None or act.name not in needed or needed[act.name] in held
        for number, needed, held in asked
    ]
