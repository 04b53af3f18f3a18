"""What the commands that open a window share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
    """Straight to the match if `--seat` has placed people, or if no lobby is wanted."""
    from touchline.engine.formats.control_log import PEOPLE

    # A wrong seat is refused before any window opens.
    setup.lineup(without=[role for role, who in setup.recipe.seats.items() if who in PEOPLE])

    def first(shell: Shell) -> Screen:
        from touchline.systems.bipeds.sprint_screen import SprintScreen
        from touchline.systems.bipeds.sprinting import has_a_sprinter
        from touchline.systems.navigation.broadcast import is_sighted
        from touchline.systems.navigation.screen import SightScreen
        from touchline.systems.screens.lobby import LobbyScreen
        from touchline.systems.screens.playing import MatchScreen
        from touchline.systems.screens.sitting import Sitting
        from touchline.systems.screens.watching import WatchScreen

        sitting = Sitting(shell, setup, drills)
        if sitting.people:
            return MatchScreen(shell, sitting, sitting.machines, sitting.people)
        if has_a_sprinter(setup.scene):
            return SprintScreen(shell, setup)
        if lobby:
            return LobbyScreen(shell, sitting)
        if is_sighted(sitting.machines):
            return SightScreen(shell, setup)
        return WatchScreen(shell, sitting, sitting.machines)

    show(first, pad_mappings)
