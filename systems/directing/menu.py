"""The main menu's way in: the clubhouse, and from it each scene that has a screenplay."""

from touchline.engine.setup import Recipe, fresh_seed
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell

_TOUR = ("clubhouse", "robot", "rocket", "matchday")


def open_screen(shell: Shell, stop: int = 0) -> Screen:
    """Type an order, and the actors plan how to carry it out."""
    from touchline.systems.directing import takes
    from touchline.systems.directing.screen import DirectingScreen

    def show_next() -> None:
        shell.replace(open_screen(shell, (stop + 1) % len(_TOUR)))

    setup = Recipe(_TOUR[stop], fresh_seed()).prepare()
    setup = takes.directed(setup, takes.own_commands(setup), ends=False)
    return DirectingScreen(shell, setup, show_next)
