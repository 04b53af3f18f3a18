"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError

if TYPE_CHECKING:
    from touchline.engine.plugins import App

SceneName = Annotated[
    str, typer.Argument(metavar="SCENE", help="A built-in scene, or the path of a file or game.")
]
LogPaths = Annotated[list[Path], typer.Argument(metavar="LOGS", help="Log files or folders.")]
Seed = Annotated[
    int | None, typer.Option("--seed", min=0, max=2**62, metavar="N", help="The first game's seed.")
]
Seconds = Annotated[float | None, typer.Option("--seconds", metavar="S", help="Cap each game.")]
Results = Annotated[
    Path | None,
    typer.Option("--results", metavar="F.csv", help="A row a game; an interrupted run resumes it."),
]
Jobs = Annotated[int, typer.Option("--jobs", min=1, metavar="N", help="Processes to use.")]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")
]
Game = Annotated[
    Path | None,
    typer.Option("--game", metavar="DIR", help="The folder of a game that is not built in."),
]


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
