"""Outside agents in play."""

from dataclasses import replace
from functools import partial

from touchline.components.intent import Actor, Hold
from touchline.components.motor import Motor, MotorStatus
from touchline.engine.agent_orders import AgentOrders, may_act
from touchline.engine.column_store import Columns
from touchline.engine.kernels import AnyRows, Kernel, each
from touchline.engine.match_batch import MatchBatch
from touchline.engine.opinions import IntentTable, Opinion
from touchline.engine.schedule import System


def follow_orders(batch: MatchBatch) -> System:
    world, table = batch.world, batch.world.resource(IntentTable)
    motor = world.store.fields(Motor)
    agents = world.select(AgentOrders, Opinion, MotorStatus)

    def during(act: int, run: int) -> int:
        """An act that has no direction of its own leaves the agent running."""
        intent, move = table.intents[act], table.intents[run].move
        if not isinstance(intent.move, Hold):
            return act
        return table.add((during, act, run), lambda: [replace(intent, move=move)])

    def follow(
        orders: Columns, opinion: Columns, status: Columns, actor: Columns, rows: AnyRows
    ) -> None:
        opinion.choice[rows] = orders.run[rows]
        for row in each(rows, (orders.waiting[rows] > 0) & status.ready[rows]):
            act, orders.waiting[row] = int(orders.waiting[row]), 0
            if may_act(table.intents[act], motor.tree[row], actor.facts[row]):
                opinion.choice[row] = during(act, int(orders.run[row]))

    return partial(Kernel(world, follow, AgentOrders, Opinion, MotorStatus, Actor).over, agents)
