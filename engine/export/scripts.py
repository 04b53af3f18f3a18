"""Writes a program, or a recorder, as one source file that needs no library."""

import base64
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from touchline.engine.export.languages import Language
from touchline.engine.export.program import STAGES, Program
from touchline.engine.export.tracing import CellNumbers, Operation
from touchline.engine.models.schema import ActionColumn, Column

_GREATEST = 2**23 - 1  # a weight takes three bytes, and so four characters
_LINE = 96  # characters of weights


def recorder_source(language: Language, stem: str) -> str:
    return _filled(language.template("recorder"), {"NAME": _identifier(stem)})


def player_source(program: Program, language: Language, stem: str, label: str) -> str:
    writer, schema = _ScriptWriter(program, language), program.schema
    parts = {stage.upper(): writer.statements(stage) for stage in STAGES}
    parts |= {
        "NAME": _identifier(stem),
        "ABOUT": "\n".join(f"{language.comment} {line}".rstrip() for line in writer.about(label)),
        "RATE": repr(float(schema.rate)),
        "COLUMNS": "\n".join(writer.entry(each) for each in schema.columns),
        "ACTIONS": "\n".join(writer.entry(each) for each in schema.actions),
        "SIZE": str(program.size),
        "MEMORY_SIZE": str(len(program.inputs["memory"])),
        "CONSTANTS": writer.wrapped(map(language.literal, program.constants)),
    }
    starts = {name: cells[0] if len(cells) else 0 for name, cells in program.inputs.items()}
    parts |= {name.upper(): str(starts[name]) for name in ("state", "last", "memory", "dice")}
    parts |= {
        name.upper(): str(writer.place_of(program.outputs[name]))
        for name in ("memory_out", "action")
    }
    text = base64.b64encode(writer.weights).decode()
    parts["WEIGHTS"] = writer.wrapped(
        f'"{text[at : at + _LINE]}"' for at in range(0, len(text), _LINE)
    )
    parts["PLACES"] = writer.wrapped(map(str, writer.places))
    return _filled(language.template("player"), parts)


class _ScriptWriter:
    """In the code, `v` holds the cells, and `P` the numbers of cells that are not in a row."""

    def __init__(self, program: Program, language: Language) -> None:
        self._program, self._language = program, language
        self.places: list[int] = []
        self.weights = bytearray()

    def statements(self, stage: str) -> str:
        lines = (self._statement(each) for each in self._program.operations if each.stage == stage)
        empty = ["return"]  # as for the odds of a clone that has only amounts
        return "\n".join(
            self._language.indent + line + self._language.end for line in [*lines] or empty
        )

    def place_of(self, cells: CellNumbers) -> int:
        self.places += cells.tolist()
        return len(self.places) - len(cells)

    def entry(self, field: Column | ActionColumn) -> str:
        """Its name, its values, whether it is a number, and where its mask and its odds are."""
        language, program, kind, allowed, odds = self._language, self._program, "word", 0, 0
        values = field.words if isinstance(field, Column) else field.values
        if isinstance(field, Column):
            kind = "word" if values else "number"
        elif field.amount:
            kind, values = "whole" if field.amount.whole else "number", ()
        else:
            allowed = int(program.inputs[f"allowed_{field.name}"][0])
            odds = self.place_of(program.outputs[f"odds_{field.name}"])
        listed = language.brackets.format(language.listed(values))
        return language.entry.format(
            f"{language.listed([field.name, kind])}, {listed}, {allowed}, {odds}"
        )

    def about(self, label: str) -> Iterator[str]:
        language, schema = self._language, self._program.schema
        yield f"{language.literal(label)}, exported by Touchline."
        yield f"Ask it for an action {schema.rate:g} times a second, as its teacher was recorded."
        yield from ("", "The state has these columns. Give null for whatever is absent.")
        for column in schema.columns:
            holds = f"one of {language.listed(column.words)}" if column.words else "a number"
            yield f"  {language.literal(column.name)}: {holds}"
        yield from ("", "It answers with these actions.")
        for action in schema.actions:
            holds = f"one of {language.listed(action.values)}"
            if amount := action.amount:
                holds = f"a {'whole ' * amount.whole}number from {amount.low:g} to {amount.high:g}"
            yield f"  {language.literal(action.name)}: {holds}"

    def wrapped(self, items: Iterable[str]) -> str:
        indent = self._language.indent
        text = " ".join(f"{each}," for each in items)
        lines = textwrap.wrap(text, _LINE, break_long_words=False, break_on_hyphens=False)
        return "\n".join(indent + line for line in lines)

    def _statement(self, operation: Operation) -> str:
        language, out, (first, *others) = self._language, operation.out, operation.operands
        if (weights := operation.weights) is not None:
            unit = float(np.abs(weights).max()) / _GREATEST or 1.0
            start, whole = len(self.weights) // 3, np.rint(weights.astype(float) / unit) + _GREATEST
            self.weights += (
                np.ascontiguousarray(whole, "<u4").view("u1").reshape(-1, 4)[:, :3].tobytes()
            )
            sizes = f"{self.place_of(first)}, {len(first)}, {out[0]}, {len(out)}"
            return f"layer(v, {sizes}, {start}, {unit!r})"
        if operation.name == "select":
            place = language.whole.format(self._operand(first))
            value = f"v[P[{self.place_of(others[0])} + {place}]]"
        else:
            value = language.operations[operation.name].format(
                *map(self._operand, operation.operands)
            )
        return language.loop.format(len(out)) * (len(out) > 1) + f"{self._operand(out)} = {value}"

    def _operand(self, cells: CellNumbers) -> str:
        first, constants = int(cells[0]), self._program.constants
        if (cells == first).all():
            if first >= len(constants):
                return f"v[{first}]"
            literal = self._language.literal(constants[first])
            return f"({literal})" if literal.startswith("-") else literal
        if (np.diff(cells) == 1).all():
            return f"v[{first} + i]"
        return f"v[P[{self.place_of(cells)} + i]]"


def _identifier(stem: str) -> str:
    """For a C# namespace. With `@`, even a keyword will do."""
    name = re.sub(r"\W", "_", stem, flags=re.ASCII)
    return name if name[:1].isupper() else f"@{name}" if name[:1].isalpha() else f"_{name}"


def _filled(template: str, parts: Mapping[str, str]) -> str:
    """In one pass, so that nothing in a user's words is taken for a gap."""
    return re.sub(r"<<([A-Z_]+)>>", lambda found: parts[found[1]], template)
