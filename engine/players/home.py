"""Where logs and brains live unless a command is told otherwise."""

import itertools
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.files import replacing, safe_stem
from touchline.engine.formats.text import read_text


def home() -> Path:
    chosen = os.environ.get("TOUCHLINE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("touchline", appauthor=False)


def logs_folder(scene: str) -> Path:
    return home() / "logs" / safe_stem(scene)


def brains_folder(scene: str) -> Path:
    return home() / "brains" / safe_stem(scene)


def clone_folder(scene: str, person: str) -> Path:
    """Names that differ only in case are one person, as they are to `train --player`."""
    return brains_folder(scene) / safe_stem(person.casefold())


def read_lines(name: str) -> list[str]:
    """Of a small file in the home folder; none if it is missing or damaged."""
    try:
        return read_text(home() / name).splitlines()
    except TouchlineError:
        return []


def remember_lines(name: str, lines: Iterable[str]) -> None:
    """It is only a convenience, so a failure is passed over."""
    with suppress(TouchlineError), replacing(home() / name) as file:
        file.write_text("\n".join(lines), "utf-8")


def free_name(path: Path) -> Path:
    """The path itself, or the first of NAME-2, NAME-3… that is not taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
