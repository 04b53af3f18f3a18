"""The main menu's way in: the clubhouse, and from it each scene that has a screenplay."""

from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen

_TOUR = ("clubhouse", "robot", "rocket", "matchday")


def open_screen(window: GameWindow, stop: int = 0) -> Screen:
    """Type an order, and the actors plan how to carry it out."""
    from touchline.systems.app.screens.directing.screen import DirectingScreen
    from touchline.systems.app.session import takes

    def show_next() -> None:
        window.replace(open_screen(window, (stop + 1) % len(_TOUR)))

    run = RunOptions(_TOUR[stop], fresh_seed()).prepare()
    run = takes.under_direction(run, takes.own_commands(run), ends=False)
    return DirectingScreen(window, run, show_next)
