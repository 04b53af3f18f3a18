"""What the manual's pages tell a reader to do, in order."""

import re
import shlex
from typing import NamedTuple

from support.desktop import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_CODE = re.compile(
    r"^ *```(?P<language>\w*)\n(?P<block>.*?)^ *```|`(?P<inline>[^`]+)`", re.M | re.S
)
_PROGRAM = re.compile(r"(touchline|uvx?|python3?|pipx?|pytest|dask|xvfb-run|apt|git) |\.ci/")
_FILE = re.compile(r"# (add to )?(\S+\.\w+)\n")


class Command(NamedTuple):
    text: str
    inline: bool = False

    @property
    def words(self):
        """With `run_game.py` and `uv run touchline` spelled `touchline`."""
        text = re.sub(r"^uv run (--group \w+ )?", "", self.text)
        return shlex.split(re.sub(r"^(python )?run_game\.py", "touchline", text), comments=True)

    @property
    def is_a_mention(self):
        """Such as `touchline check` or `touchline play --drills` in a sentence."""
        return self.inline and all(word.startswith(("--", "…")) for word in self.words[2:])


class Listing(NamedTuple):
    language: str
    text: str
    file: str | None = None  # named by a comment on its first line
    added: bool = False  # to the end of that file


def steps_of(page):
    for found in _CODE.finditer(page.read_text("utf-8")):
        language, block, inline = found.group("language", "block", "inline")
        if inline:
            if _PROGRAM.match(text := " ".join(inline.split())):
                yield Command(text, inline=True)
        elif language in ("python", "toml"):
            named = _FILE.match(block)
            yield Listing(language, block, named and named[2], bool(named and named[1]))
        else:
            lines = [line.strip().removeprefix("$ ") for line in block.splitlines()]
            window = language in ("sh", "bash", "shell", "console")
            yield from (
                Command(line) for line in lines if (window and line) or _PROGRAM.match(line)
            )
