"""How to install an optional part, in the very environment that lacks it."""

import re
import sys
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from touchline.engine.support.wording import command_line


def needs_extra(extra: str) -> str:
    """The end of a sentence such as "MP4 needs…".

    It names the extra's own packages: `touchline[extra]` would be looked for in a package index,
    where this project is not.
    """
    wanted = [
        f'"{found[1]}"'
        for line in requires("touchline") or ()
        if (found := re.fullmatch(rf"(.*?) *; *extra == .{extra}.", line))
    ]
    python = command_line(Path(sys.executable).as_posix())  # PowerShell runs no quoted program
    # An environment that uv made has no pip.
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install -p {python}"
    return f"needs the `{extra}` extra; add it with `{install} {' '.join(wanted)}`"
