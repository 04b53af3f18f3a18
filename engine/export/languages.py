"""How JavaScript, C# and GDScript spell what a `Program` does. The rest is in `templates/`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

from touchline.engine.models.schema import Value

_ARITHMETIC = {"add": "{} + {}", "subtract": "{} - {}", "multiply": "{} * {}", "divide": "{} / {}"}
_AS_IN_C = _ARITHMETIC | {
    "equal": "{} == {} ? 1 : 0",
    "greater": "{} > {} ? 1 : 0",
    "where": "{} != 0 ? {} : {}",
}


def _functions(library: str, names: str) -> dict[str, str]:
    """Given a language's names for these, in this order."""
    ours = ("maximum", "minimum", "arctan2", "sqrt", "log", "exp", "cos", "floor")
    return {
        each: f"{library}{name}({'{}, {}' if place < 3 else '{}'})"
        for place, (each, name) in enumerate(zip(ours, names.split(), strict=True))
    }


@dataclass(frozen=True, slots=True)
class Language:
    suffix: str
    comment: str
    indent: str  # of a statement in a function
    end: str  # of a statement
    loop: str  # over `i`, given a count; a statement follows
    whole: str  # a number made an index
    operations: dict[str, str]
    infinity: str
    nan: str
    brackets: str  # of a list inside another
    entry: str  # for a column or an action, given its fields

    def template(self, name: str) -> str:
        return files(__package__).joinpath("templates", name + self.suffix).read_text("utf-8")

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return '"' + "".join(map(self._escaped, value)) + '"'
        if value is None or isinstance(value, bool):
            return {None: "null", True: "true", False: "false"}[value]
        if math.isfinite(value):
            return repr(value)
        return self.nan if math.isnan(value) else "-" * (value < 0) + self.infinity

    def listed(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.literal, values))

    def _escaped(self, character: str) -> str:
        """Only letters, digits and plain marks stand as themselves, so that text stays text."""
        if character.isascii() and (character.isalnum() or character in " _-+.,:;()[]!?=/"):
            return character
        if self.suffix == ".gd" and ord(character) > 0xFFFF:  # Godot 3 has no escape for these
            return character
        units = character.encode("utf-16-be", "surrogatepass").hex()
        return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


JAVASCRIPT = Language(
    ".js",
    comment="//",
    indent="  ",
    end=";",
    loop="for (let i = 0; i < {}; i++) ",
    whole="{}",
    operations=_AS_IN_C
    | _functions("Math.", "max min atan2 sqrt log exp cos floor")
    | {"isnan": "Number.isNaN({}) ? 1 : 0"},
    infinity="Infinity",
    nan="NaN",
    brackets="[{}]",
    entry="  [{}],",
)
C_SHARP = Language(
    ".cs",
    comment="//",
    indent=" " * 12,
    end=";",
    loop="for (int i = 0; i < {}; i++) ",
    whole="(int){}",
    operations=_AS_IN_C
    | _functions("Math.", "Max Min Atan2 Sqrt Log Exp Cos Floor")
    | {"isnan": "double.IsNaN({}) ? 1 : 0"},
    infinity="double.PositiveInfinity",
    nan="double.NaN",
    brackets="new object[] {{ {} }}",
    entry=" " * 12 + "new Field({}),",
)
GDSCRIPT = Language(
    ".gd",
    comment="#",
    indent="\t",
    end="",
    loop="for i in range({}):\n\t\t",
    whole="int({})",
    operations=_ARITHMETIC
    | _functions("", "max min atan2 sqrt log exp cos floor")
    | {
        "equal": "1.0 if {} == {} else 0.0",
        "greater": "1.0 if {} > {} else 0.0",
        "where": "{1} if {0} != 0.0 else {2}",
        "isnan": "1.0 if is_nan({}) else 0.0",
    },
    infinity="INF",
    nan="NAN",
    brackets="[{}]",
    entry="\t[{}],",
)

LANGUAGES = {each.suffix: each for each in (GDSCRIPT, C_SHARP, JAVASCRIPT)}
