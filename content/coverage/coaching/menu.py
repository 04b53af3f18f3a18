"""The main menu's way in. The screen is imported only once it is chosen."""

from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen


def open_screen(window: GameWindow) -> Screen:
    """Drag a defender through a play with the mouse, and he learns at once."""
    from touchline.content.coverage.coaching.drill_menu import DrillMenu

    return DrillMenu(window)
