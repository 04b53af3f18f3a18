"""What outside agents ask for. A run holds until it is replaced; an act waits for the body."""

from dataclasses import dataclass

import numpy as np

from touchline.components.columnar import columnar
from touchline.components.intent import Actor, Decider, Intent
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
    orders, facts = world.store.cells(AgentOrders), world.columns(Actor).facts
    numbers, intents = (
        world.columns(Opinion).first[rows] + actions,
        world.resource(IntentTable).intents,
    )
    acts = np.logical_not(lasting)
    world.columns(AgentOrders).run[rows[~acts]] = numbers[~acts]
    for row, number in zip(rows[acts].tolist(), numbers[acts].tolist(), strict=True):
        if may_act(intents[number], orders.needs[row], facts[row]):
            orders.waiting[row] = number


def may_act(intent: Intent, needs: dict[str, str], facts: set[str]) -> bool:
    return intent.act is None or intent.act.name not in needs or needs[intent.act.name] in facts
