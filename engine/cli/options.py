"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError

if TYPE_CHECKING:
    from touchline.engine.plugins import App
    from touchline.engine.setup import Setup

SceneName = Annotated[
    str, typer.Argument(metavar="[SCENE]", help="A built-in scene, or the path of a file or game.")
]
LogPaths = Annotated[list[Path], typer.Argument(metavar="LOGS...", help="Log files or folders.")]
Seed = Annotated[
    int | None, typer.Option("--seed", min=0, max=2**62, metavar="N", help="The first game's seed.")
]
Logs = Annotated[Path | None, typer.Option("--logs", metavar="DIR", help="Record each game here.")]
Brains = Annotated[
    Path | None, typer.Option("--brains", metavar="DIR", help="Seat each DIR/ROLE.brain.")
]
Seats = Annotated[
    list[str] | None,
    typer.Option(
        "--seat",
        metavar="ROLE=WHO",
        help="pad, keyboard, scripted, scripted:STYLE, vision or a brain file.",
    ),
]
Body = Annotated[str | None, typer.Option("--body", metavar="KIND", help="Every actor's body.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the scene.")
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
    typer.Option("--game", metavar="DIR", help="Load the game that is not built in, from here."),
]


def read_setup(
    scene: str,
    seed: int | None = None,
    logs: Path | None = None,
    brains: Path | None = None,
    seats: list[str] | None = None,
    body: str | None = None,
    settings: list[str] | None = None,
    seconds: float | None = None,
) -> Setup:
    """The options of every command that runs a scene. Without a seed, one is drawn."""
    import secrets

    from touchline.engine.setup import Recipe

    return Recipe(
        scene,
        secrets.randbelow(10**6) if seed is None else seed,
        logs,
        brains,
        _pairs("--seat", "ROLE=WHO", seats),
        body,
        _pairs("--set", "KEY=VALUE", settings),
        seconds,
    ).prepare()


def spare_stored_work(output: Path | None) -> None:
    """Refuse to write a table over a log or a brain, as a slip of `-o` would."""
    if output is not None and output.suffix.lower() in (".jsonl", ".brain"):
        raise InputError(f"{output}: that is the name of a log or a brain; end a table's in .csv")


def app_with(game: Path | None) -> App:
    from touchline.engine.games import load_app, load_game

    app = load_app()
    if game is not None:
        load_game(app, game)
    return app


def _pairs(option: str, shape: str, given: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{option} {text}: write it as {shape}")
        pairs[key.strip()] = value.strip()
    return pairs
