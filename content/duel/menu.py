"""The main menu's ways in."""

from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen


def open_screen(window: GameWindow) -> Screen:
    """One against one, first to three goals: play the clone of a real person, then your own."""
    from touchline.systems.app.screens.lobby import LobbyScreen
    from touchline.systems.app.screens.play_session import PlaySession

    return LobbyScreen(window, PlaySession(window, RunOptions("duel", fresh_seed()).prepare()))


def open_teams(window: GameWindow) -> Screen:
    """Two to five a side, with passing. Friends, scripts and clones fill the seats."""
    from touchline.content.duel.teams_menu import TeamsMenu

    return TeamsMenu(window)
