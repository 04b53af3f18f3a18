"""Clones from any game: learn from play tables, and play on dictionaries.

Nothing here knows of scenes, matches or the window. `docs/tables.md` is its manual.
"""

import operator
import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from touchline.engine.clone.brain import Clone
from touchline.engine.clone.player import Player
from touchline.engine.clone.recorder import Recorder
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.play_table import action_names, read_play_tables
from touchline.engine.support.wording import printable

__all__ = ["Clone", "Player", "Recorder", "learn", "load"]

Where = str | PathLike[str]


def learn(
    tables: Iterable[Where] | Where,
    actions: Sequence[str] | str,
    *,
    player: str | None = None,
    prior: Clone | Where | None = None,
    seed: int = 0,
) -> Clone:
    """Learn from files or folders: from everyone in them, or from `player` alone.

    A bad file among good ones is skipped with a warning.
    """
    if operator.index(seed) < 0:
        raise InputError(f"seed {seed}: give a whole number from 0 up")
    paths = [tables] if isinstance(tables, str | PathLike) else tables
    start = load(prior) if isinstance(prior, str | PathLike) else prior
    table = read_play_tables(map(Path, paths), action_names(actions), player, _warn)
    return Clone.learn(table, start, operator.index(seed), lambda share: None)


def _warn(message: str) -> None:
    warnings.warn(printable(message), stacklevel=4)


def load(path: Where) -> Clone:
    return Clone.of(read_brain(Path(path)))
