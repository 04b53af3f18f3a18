"""The main menu's way in."""

from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen


def open_screen(window: GameWindow) -> Screen:
    """One against one, first to three goals: play the clone of a real person, then your own."""
    from touchline.systems.app.screens.lobby import LobbyScreen
    from touchline.systems.app.screens.play_session import PlaySession

    return LobbyScreen(window, PlaySession(window, RunOptions("duel", fresh_seed()).prepare()))
