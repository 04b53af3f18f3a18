"""The main menu's way in. The screen is imported only once it is chosen."""

from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen


def open_screen(window: GameWindow) -> Screen:
    """Runners that keep their own balance. Shove one, or play as one."""
    from touchline.systems.app.screens.bipeds.bodies_menu import BodiesMenu

    return BodiesMenu(window)
