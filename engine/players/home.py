"""Where logs and brains live unless a command is told otherwise."""

import os
from pathlib import Path

from platformdirs import user_data_path

from touchline.engine.formats.files import safe_stem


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
