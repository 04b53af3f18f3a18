"""`touchline direct`."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.cli.scene_options import SceneOptions, runs_a_scene
from touchline.engine.errors import InputError
from touchline.systems.commands.windowed import show

if TYPE_CHECKING:
    from touchline.systems.screens.screen import Screen
    from touchline.systems.screens.shell import Shell

DEFAULT_SCENE = "clubhouse"
_QUOTED = 120  # characters of a command that a message repeats


@runs_a_scene()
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
    from touchline.systems.directing import takes

    commands = list(words or ())
    named = commands and (len(commands[0].split()) == 1 or exists(Path(commands[0])))
    scene = commands.pop(0) if named else DEFAULT_SCENE
    setup = given.prepare(scene)
    if game is not None:
        load_game(setup.app, game)
    lines = [(f'"{textwrap.shorten(text, _QUOTED, placeholder="...")}"', text) for text in commands]
    lines += takes.read_script(script) if script else []
    lines = lines or [(f"scene.{setup.scene.name}", text) for text in takes.own_commands(setup)]
    if headless and not lines:
        raise InputError('--headless needs something to do; give a "COMMAND" or a --script')
    if headless:
        takes.run_take(setup, lines, print)
        return

    setup = takes.directed(setup, [text for _, text in lines], ends=False)
    with setup.match(setup.lineup(), 0, None) as match:  # wrong input is refused before a window
        takes.proofread(match, lines)

    def first(shell: Shell) -> Screen:
        from touchline.systems.directing.screen import DirectingScreen

        return DirectingScreen(shell, setup)

    show(first)
