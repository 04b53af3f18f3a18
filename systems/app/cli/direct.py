"""`touchline direct`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import say
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import open_game_window

DEFAULT_SCENE = "clubhouse"
_QUOTED = 120  # characters of a command that a message repeats


@options.grouped
def direct(
    given: SceneOptions,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SCENE | COMMAND",
            help=f'A scene ({DEFAULT_SCENE} by default), then commands like "striker, sit down".',
        ),
    ] = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="No window: end when the last has finished.")
    ] = False,
    script: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More commands, one a line.")
    ] = None,
    game: Annotated[
        Path | None,
        typer.Option("--game", metavar="PATH", help="Your own verbs, in TOML."),
    ] = None,
) -> None:
    """Direct characters in English. Each run is recorded as one log."""
    from touchline.engine.formats.paths import exists
    from touchline.engine.games import load_game
    from touchline.systems.app.session import takes

    commands = list(words or ())
    named = commands and (len(commands[0].split()) == 1 or exists(Path(commands[0])))
    scene = commands.pop(0) if named else DEFAULT_SCENE
    run = given.prepare(scene)
    if game is not None:
        load_game(run.app, game)
    lines = [(f'"{textwrap.shorten(text, _QUOTED, placeholder="...")}"', text) for text in commands]
    lines += takes.read_script(script) if script else []
    lines = lines or [(f"scene.{run.scene.name}", text) for text in takes.own_commands(run)]
    if headless and not lines:
        raise InputError('--headless needs something to do; give a "COMMAND" or a --script')
    if headless:
        takes.run_take(run, lines, lambda text: say(*text.split("\n")))
        return

    run = takes.under_direction(run, [text for _, text in lines], ends=False)
    with run.match(run.lineup(), 0, None) as match:  # wrong input is refused before a window
        takes.proofread(match, lines)
    window = open_game_window()
    from touchline.systems.app.screens.directing.screen import DirectingScreen

    window.run(lambda window: DirectingScreen(window, run))
