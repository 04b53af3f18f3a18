"""The main menu's way in."""

from touchline.engine.setup import Recipe, fresh_seed
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell


def open_screen(shell: Shell) -> Screen:
    """One against one, first to three goals: play the clone of a real person, then your own."""
    from touchline.systems.screens.lobby import LobbyScreen
    from touchline.systems.screens.sitting import Sitting

    return LobbyScreen(shell, Sitting(shell, Recipe("duel", fresh_seed()).prepare()))
