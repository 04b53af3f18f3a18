"""Writes a program as an ONNX graph of core operators, for a batch of players."""

import json
import math
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from touchline.engine.export.program import Program
from touchline.engine.export.tracing import CellNumbers, Operation

_OPSET, _IR_VERSION = 13, 7
_OPERATORS = {"add": "Add", "subtract": "Sub", "multiply": "Mul", "divide": "Div", "sqrt": "Sqrt"}
_OPERATORS |= {"maximum": "Max", "minimum": "Min", "log": "Log", "exp": "Exp", "cos": "Cos"}
_OPERATORS |= {"floor": "Floor"}
_TESTS = {"equal": "Equal", "greater": "Greater", "isnan": "IsNaN"}
_REQUIRED = ("state", "last", "memory")


def onnx_model(program: Program, label: str) -> bytes:
    graph, schema = _OnnxGraph(program), program.schema
    for operation in program.operations:
        graph.add(operation)
    for name, cells in program.outputs.items():
        graph.nodes.append(helper.make_node("Identity", [graph.gathered(cells, each=True)], [name]))

    def described(cells_by_name: dict[str, CellNumbers]) -> list[Any]:
        return [
            helper.make_tensor_value_info(
                name, TensorProto.FLOAT, ["N" if name not in graph.optional else None, len(cells)]
            )
            for name, cells in cells_by_name.items()
        ]

    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "clone",
            described(program.inputs),
            described(program.outputs),
            graph.tensors,
        ),
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET)],
        producer_name="Touchline",
        doc_string=f"{label}. Run it {schema.rate:g} times a second.",
    )
    about = {
        "state": [column.name for column in schema.columns],
        "actions": [action.name for action in schema.actions],
        "values": {column.name: column.words for column in schema.columns if column.words}
        | {action.name: action.values for action in schema.actions if action.amount is None},
        "memory": len(program.inputs["memory"]),
        "rate": schema.rate,
    }
    helper.set_model_props(model, {"touchline": json.dumps(about)})
    return bytes(model.SerializeToString())


class _OnnxGraph:
    """Every tensor but a constant has a row for each player."""

    def __init__(self, program: Program) -> None:
        self.nodes: list[Any] = []
        self.tensors: list[Any] = []
        self.optional = program.inputs.keys() - _REQUIRED
        self._constants = np.array(program.constants, np.float32)
        self._holders: list[tuple[str, CellNumbers]] = []  # each tensor, with the cells in it
        self._holder_of = np.full(program.size, -1)
        first = self._node("Gather", "memory", self._constant([0], np.int64), axis=1)
        self._zeros = self._node("Mul", first, self._constant(0))
        for name, cells in program.inputs.items():
            if name in self.optional:  # an input that has an initializer may be left out
                default = np.full((1, len(cells)), 0.5 if name == "dice" else 1, np.float32)
                self.tensors.append(numpy_helper.from_array(default, name))
            self._hold(self._for_each(name) if name in self.optional else name, cells)

    def add(self, operation: Operation) -> None:
        name, (first, *others) = operation.name, operation.operands
        fixed = all((self._holder_of[each] < 0).all() for each in operation.operands)
        operands = [
            self.gathered(first, each=fixed or name in ("select", "dense")),
            *(self.gathered(each, each=name == "select") for each in others),
        ]
        if operation.weights is not None:
            result = self._node("MatMul", *operands, self._constant(operation.weights))
        elif name == "select":
            places = self._node("Cast", operands[0], to=TensorProto.INT64)
            result = self._node("GatherElements", operands[1], places, axis=1)
        elif name == "where":
            truths = self._node("Cast", operands[0], to=TensorProto.BOOL)
            result = self._node("Where", truths, *operands[1:])
        elif name == "arctan2":
            result = self._bearing(*operands)
        elif name in _TESTS:
            result = self._node("Cast", self._node(_TESTS[name], *operands), to=TensorProto.FLOAT)
        else:
            result = self._node(_OPERATORS[name], *operands)
        self._hold(result, operation.out)

    def gathered(self, cells: CellNumbers, *, each: bool) -> str:
        """A tensor of these cells. Unless `each`, one of constants alone has a single row."""
        holders = self._holder_of[cells]
        if (holders < 0).all():
            constant = self._constant(self._constants[cells][None])
            return self._for_each(constant) if each else constant
        parts = [self._holders[holder] for holder in np.unique(holders[holders >= 0])]
        if len(constants := np.unique(cells[holders < 0])):
            parts.append((self.gathered(constants, each=True), constants))
        names, held = [name for name, _ in parts], np.concatenate([its for _, its in parts])
        joined = names[0] if len(names) == 1 else self._node("Concat", *names, axis=1)
        if np.array_equal(held, cells):
            return joined
        column_of = {cell: column for column, cell in enumerate(held.tolist())}
        columns = self._constant([column_of[cell] for cell in cells.tolist()], np.int32)
        return self._node("Gather", joined, columns, axis=1)

    def _bearing(self, y: str, x: str) -> str:
        """ONNX has no atan2. Its results are used only as angles, so a whole turn does no harm."""
        node, zero = self._node, self._constant(0)
        across = node("Where", node("Equal", x, zero), self._constant(1e-30), x)
        behind = node("Where", node("Less", x, zero), self._constant(math.pi), zero)
        return node("Add", node("Atan", node("Div", y, across)), behind)

    def _for_each(self, tensor: str) -> str:
        return self._node("Add", self._zeros, tensor)

    def _hold(self, tensor: str, cells: CellNumbers) -> None:
        self._holder_of[cells] = len(self._holders)
        self._holders.append((tensor, cells))

    def _constant(self, values: Any, kind: type = np.float32) -> str:
        name = f"k{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(np.asarray(values, kind), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
