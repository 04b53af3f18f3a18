"""Reading a content file, and saying what is wrong with one that is not TOML."""

import re
import tomllib
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.text import read_text
from touchline.engine.scenes.tables import MAX_DEPTH, Location, Table, placed

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# `tomllib` takes time and memory in proportion to the square of a key's parts.
_LONG_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{MAX_DEPTH}}}")
_SLIPS = {
    r"[“”\u2018’]": "use straight quotes, not curly ones",
    r'=\s*"[^"]*\\': "in a path, write / in place of \\",
    r"=\s*-?\d+,\d": "write a decimal point, not a comma",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*(?!true|false|inf|nan)[^\W\d]": "put quotes round text",
}


def read_table(path: Path) -> Table:
    text = read_text(path)
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{path}, line {line}: a key has over {MAX_DEPTH} parts; flatten it")
    try:
        table: Table = placed(tomllib.loads(text), Location(str(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}; {_remedy(str(error), text)}") from error
    except ValueError as error:
        raise InputError(f"{path}: a number has thousands of digits; shorten it") from error
    except RecursionError as error:
        raise InputError(
            f"{path}: values are nested over {MAX_DEPTH} deep; flatten them"
        ) from error
    return table


def _remedy(problem: str, text: str) -> str:
    found = re.search(r"at line (\d+)", problem)
    line = text.split("\n")[int(found[1]) - 1 if found else -1][:200]
    remedies = (remedy for slip, remedy in _SLIPS.items() if re.search(slip, line))
    return next(remedies, "correct the TOML there")
