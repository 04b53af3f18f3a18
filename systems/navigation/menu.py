"""The main menu's way in: the clubhouse, and from it a tour of the other sighted scenes."""

from touchline.engine.setup import Recipe
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell

_ALL_DAY = "86400"  # s
_TOUR = (
    Recipe("clubhouse", settings={"time_limit": _ALL_DAY, "striker_to": "ball"}),
    Recipe("clubhouse", settings={"time_limit": _ALL_DAY, "known": "false", "striker_to": "gym"}),
    Recipe("floorplan"),
    Recipe("circle_swap"),
    Recipe("football", seats={"offence": "vision"}),
)


def open_screen(shell: Shell, stop: int = 0) -> Screen:
    """Click a place, and watch a character find it by sight."""
    from touchline.systems.navigation.screen import SightScreen

    def show_next() -> None:
        shell.replace(open_screen(shell, (stop + 1) % len(_TOUR)))

    return SightScreen(shell, _TOUR[stop].prepare(), show_next)
