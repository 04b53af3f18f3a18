"""The main menu's way in. The screen is imported only once it is chosen."""

from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell


def open_screen(shell: Shell) -> Screen:
    """Drag a defender through a play with the mouse, and he learns at once."""
    from touchline.systems.coaching.drill_menu import DrillMenu

    return DrillMenu(shell)
