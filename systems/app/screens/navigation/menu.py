"""The main menu's way in: the clubhouse, and from it a tour of the other sighted scenes."""

from touchline.engine.runs.run import RunOptions
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen

_ALL_DAY = "86400"  # s
_TOUR = (
    RunOptions("clubhouse", settings={"time_limit": _ALL_DAY, "striker_to": "ball"}),
    RunOptions(
        "clubhouse", settings={"time_limit": _ALL_DAY, "known": "false", "striker_to": "gym"}
    ),
    RunOptions("floorplan"),
    RunOptions("circle_swap"),
    RunOptions("football", seats={"offence": "vision"}),
)


def open_screen(window: GameWindow, stop: int = 0) -> Screen:
    """Click a place, and watch a character find it by sight."""
    from touchline.systems.app.screens.navigation.screen import SightScreen

    def show_next() -> None:
        window.replace(open_screen(window, (stop + 1) % len(_TOUR)))

    return SightScreen(window, _TOUR[stop].prepare(), show_next)
