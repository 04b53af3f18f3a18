"""What the commands that open a window share.

A screen can be imported only once the window exists, so each is imported where it is needed.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from touchline.engine.formats.drills import Drill
    from touchline.engine.runs.run import Run
    from touchline.systems.app.screens.game_window import GameWindow

PadMappings = Annotated[
    Path | None,
    typer.Option("--pad-mappings", metavar="FILE", help="Your own SDL gamecontrollerdb.txt."),
]


def open_game_window(pad_mappings: Path | None = None) -> "GameWindow":
    from touchline.systems.app.devices.display import open_window

    native = open_window()
    from touchline.systems.app.screens.game_window import GameWindow

    return GameWindow(native, pad_mappings)


def show_scene(
    run: "Run", pad_mappings: Path | None, *, lobby: bool, drills: Sequence["Drill"] = ()
) -> None:
    from touchline.engine.formats.control_log import PEOPLE

    # A wrong seat is refused before any window opens.
    run.lineup(without=[role for role, who in run.options.seats.items() if who in PEOPLE])
    window = open_game_window(pad_mappings)
    from touchline.systems.app.cli.viewing import screen_for

    window.run(lambda window: screen_for(window, run, drills, lobby=lobby))
