"""The main menu's way in. The screen is imported only once it is chosen."""

from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell


def open_screen(shell: Shell) -> Screen:
    """Runners that keep their own balance. Shove one, or play as one."""
    from touchline.systems.bipeds.bodies_menu import BodiesMenu

    return BodiesMenu(shell)
