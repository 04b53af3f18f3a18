"""Arguments and options that several commands share."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from touchline.engine.errors import InputError

if TYPE_CHECKING:
    from touchline.engine.plugins import App

SceneName = Annotated[
    str, typer.Argument(metavar="SCENE", help="A built-in scene, or the path of a file or game.")
]
WHICH_GAME = "The game. By default, football by the rules that are played here."
LogPaths = Annotated[list[Path], typer.Argument(metavar="LOGS", help="Log files or folders.")]
Seed = Annotated[
    int | None, typer.Option("--seed", min=0, max=2**62, metavar="N", help="The first game's seed.")
]
Video = Annotated[
    Path | None, typer.Option(metavar="F", help="Save a .gif, .webp or .mp4; needs no display.")
]
Report = Annotated[Path, typer.Option("--output", "-o", metavar="F.html", help="The report.")]
Game = Annotated[
    Path | None,
    typer.Option("--game", metavar="DIR", help="The folder of a game that is not built in."),
]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Make an option of each field of the command's dataclass arguments, which come first.

    Typer reads options from a signature and cannot share a group of them, so one is made for it.
    """
    own = inspect.signature(command, eval_str=True).parameters.values()
    groups: list[Any] = [each.annotation for each in own if is_dataclass(each.annotation)]
    shared = [each for group in groups for each in inspect.signature(group).parameters.values()]
    options = [*[*own][len(groups) :], *shared]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        made = [group(*(given.pop(field.name) for field in fields(group))) for group in groups]
        command(*made, **given)

    run.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in options}
    return run


def spare_stored_work(output: Path | None, suffix: str = ".csv") -> None:
    """Refuse to write anything else over a log or a brain, as a slip of `-o` would."""
    if output is not None and output.suffix.lower() in (".jsonl", ".brain"):
        raise InputError(
            f"{output}: that is the name of a log or a brain; "
            f"write to another file, such as out{suffix}"
        )


def app_with(game: Path | None) -> App:
    from touchline.engine.games import load_app, load_game

    app = load_app()
    if game is not None:
        load_game(app, game)
    return app
