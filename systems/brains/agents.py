"""Outside agents in play."""

from dataclasses import replace

import numpy as np

from touchline.components.intent import Hold
from touchline.components.motor import MotorStatus
from touchline.engine.agent_orders import AgentOrders, may_act
from touchline.engine.match_batch import MatchBatch
from touchline.engine.opinions import IntentTable, Opinion
from touchline.engine.schedule import System


def follow_orders(batch: MatchBatch) -> System:
    world, table = batch.world, batch.world.resource(IntentTable)
    agents = world.select(AgentOrders, Opinion, MotorStatus)
    orders, opinion = world.columns(AgentOrders), world.columns(Opinion)
    status = world.columns(MotorStatus)

    def during(act: int, run: int) -> int:
        """An act that has no direction of its own leaves the agent running."""
        intent, move = table.intents[act], table.intents[run].move
        if not isinstance(intent.move, Hold):
            return act
        return table.add((during, act, run), lambda: [replace(intent, move=move)])

    def follow() -> None:
        opinion.choice[agents.rows] = orders.run[agents.rows]
        if np.count_nonzero(waiting := orders.waiting[agents.rows]):
            rows = agents.where(waiting * status.ready[agents.rows])
            acts, orders.waiting[rows] = orders.waiting[rows], 0
            allowed = np.array(may_act(world, rows, acts), bool)
            rows, acts = rows[allowed], acts[allowed]
            opinion.choice[rows] = list(map(during, acts.tolist(), orders.run[rows].tolist()))

    return follow
