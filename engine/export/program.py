"""A clone's whole decision as operations on one row of numbers: what every writer is given.

It is made by running `Network`'s own methods on traced arrays, so it cannot drift from Python's.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from touchline.engine.export.tracing import CellNumbers, Operation, Trace
from touchline.engine.models.network import Network
from touchline.engine.models.schema import Schema

STAGES = ("measure", "weigh", "score", "draw")
"""Making the inputs and the memory; the network; the odds; and the actions. The last two each
need only the first two."""

DICE = 3  # for each action


@dataclass(frozen=True, slots=True)
class Program:
    """Its cells are numbered from 0: the constants, the inputs, and then each operation's."""

    schema: Schema
    size: int
    constants: list[float]
    inputs: dict[str, CellNumbers]  # state, last, memory, dice, and allowed_A for each choice A
    operations: list[Operation]
    outputs: dict[str, CellNumbers]  # memory_out, action, and odds_A for each choice A

    @classmethod
    def of(cls, network: Network) -> Self:
        trace, schema = Trace(), network.schema
        count = len(schema.actions)
        given: dict[str, Any] = {
            "state": trace.fresh(1, len(schema.columns)),
            "last": trace.fresh(1, count),
            "memory": trace.fresh(1, network.encoder.memory_size),
            "dice": trace.fresh(1, count, DICE),
        }
        choices = [action for action in schema.actions if action.amount is None]
        given |= {f"allowed_{each.name}": trace.fresh(1, len(each.values)) for each in choices}
        last, allowed = given["last"], [given.get(f"allowed_{a.name}") for a in schema.actions]

        trace.stage = "measure"
        measured, memory = network.encode(given["state"], last, given["memory"])
        trace.stage = "weigh"
        scores = network.outputs(measured)
        trace.stage = "score"
        odds = dict(zip(schema.actions, network.odds(scores, last, allowed), strict=True))
        trace.stage = "draw"
        results = {f"odds_{each.name}": odds[each] for each in choices}
        results |= {
            "memory_out": memory,
            "action": network.draw(scores, last, given["dice"], allowed),
        }

        inputs = {name: trace.cells(each).ravel() for name, each in given.items()}
        outputs = {name: trace.cells(each).ravel() for name, each in results.items()}
        operations, used = _needed(trace.operations, np.concatenate([*outputs.values()]))
        constants = [cell for cell in trace.constants if cell in used]
        order = np.concatenate([constants, *inputs.values(), *(each.out for each in operations)])
        number = np.zeros(int(order.max()) + 1, int)
        number[order.astype(int)] = range(len(order))
        return cls(
            schema,
            len(order),
            [trace.constants[cell] for cell in constants],
            {name: number[cells] for name, cells in inputs.items()},
            [
                replace(each, out=number[each.out], operands=[number[o] for o in each.operands])
                for each in operations
            ],
            {name: number[cells] for name, cells in outputs.items()},
        )


def _needed(operations: list[Operation], wanted: CellNumbers) -> tuple[list[Operation], set[int]]:
    """The part of each operation that the wanted cells depend on, and every cell that is read."""
    used, kept = set(wanted.tolist()), []
    for each in reversed(operations):
        live = np.array([cell in used for cell in each.out.tolist()], bool)
        if not live.any():
            continue
        if each.weights is not None:
            each = replace(each, out=each.out[live], weights=each.weights[:, live])
        else:
            whole = each.operands[1:] if each.name == "select" else []
            cut = [operand[live] for operand in each.operands[: len(each.operands) - len(whole)]]
            each = replace(each, out=each.out[live], operands=[*cut, *whole])
        used.update(np.concatenate(each.operands).tolist())
        kept.append(each)
    return kept[::-1], used
