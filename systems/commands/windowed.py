"""What the commands that open a window share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.systems.commands.viewing import screen_for

if TYPE_CHECKING:
    from touchline.engine.formats.drills import Drill
    from touchline.engine.setup import Setup
    from touchline.systems.screens.screen import Screen
    from touchline.systems.screens.shell import Shell

PadMappings = Annotated[
    Path | None,
    typer.Option("--pad-mappings", metavar="FILE", help="Your own SDL gamecontrollerdb.txt."),
]


def show(first: Callable[[Shell], Screen], pad_mappings: Path | None = None) -> None:
    """Open the window. `first` should import its screen, as screens need the window to exist."""
    from touchline.systems.display import open_window

    window = open_window()
    from touchline.systems.screens.shell import Shell

    Shell(window, pad_mappings).run(first)


def show_scene(
    setup: Setup, pad_mappings: Path | None, *, lobby: bool, drills: Sequence[Drill] = ()
) -> None:
    from touchline.engine.formats.control_log import PEOPLE

    # A wrong seat is refused before any window opens.
    setup.lineup(without=[role for role, who in setup.recipe.seats.items() if who in PEOPLE])

    show(lambda shell: screen_for(shell, setup, drills, lobby=lobby), pad_mappings)
