"""What the commands that open a window share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.systems.app.cli.viewing import screen_for

if TYPE_CHECKING:
    from touchline.engine.formats.drills import Drill
    from touchline.engine.runs.run import Run
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.screen import Screen

PadMappings = Annotated[
    Path | None,
    typer.Option("--pad-mappings", metavar="FILE", help="Your own SDL gamecontrollerdb.txt."),
]


def show(first: Callable[[GameWindow], Screen], pad_mappings: Path | None = None) -> None:
    """Open the window. `first` should import its screen, as screens need the window to exist."""
    from touchline.systems.app.devices.display import open_window

    window = open_window()
    from touchline.systems.app.screens.game_window import GameWindow

    GameWindow(window, pad_mappings).run(first)


def show_scene(
    run: Run, pad_mappings: Path | None, *, lobby: bool, drills: Sequence[Drill] = ()
) -> None:
    from touchline.engine.formats.control_log import PEOPLE

    # A wrong seat is refused before any window opens.
    run.lineup(without=[role for role, who in run.options.seats.items() if who in PEOPLE])

    show(lambda window: screen_for(window, run, drills, lobby=lobby), pad_mappings)
