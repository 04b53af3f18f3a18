"""The main menu, in front of an autonomous match."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.guessing import open_guessing
from touchline.systems.app.screens.learning import watch_clones
from touchline.systems.app.screens.lobby import LobbyScreen
from touchline.systems.app.screens.methods import method_item
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.recordings import RecordingsScreen
from touchline.systems.app.screens.roster import RosterScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.settings_screen import settings_item
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.screens.widgets import Item


class TitleScreen(SideMenu):
    title = "Menu"
    heading = "TOUCHLINE"
    idle_after = 15.0
    motto = "Play a little. Your clones do the rest."
    keys = (("↑ ↓", "Move"), ("{a} / {enter}", "Choose"), ("F11", "Full screen"))

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self.session, self.backdrop = session, session.backdrop

        def item(
            label: str, screen: Callable[[GameWindow, PlaySession], Screen], about: str
        ) -> Item:
            return Item(label, lambda: window.push(screen(window, session)), about)

        self.offer(
            item(
                "Play",
                LobbyScreen,
                "A match or free practice, for one to three. Your clone learns as you play.",
            ),
            item(
                "Watch our clones",
                watch_clones,
                "Learn from the recorded rounds, then see them play by themselves.",
            ),
            item(
                "Watch a match",
                WatchScreen,
                "The bundled brains, which learned from scripts. Move a stick to take one over.",
            ),
            item(
                "Recorded rounds",
                RecordingsScreen,
                "See a round again, cut out bad play, or add rounds from elsewhere.",
            ),
            item("Roster", RosterScreen, "Every clone’s card and rating, and sharing."),
            item("Person or clone?", open_guessing, "Two replays. Can you tell which is which?"),
            method_item(window, session),
            settings_item(window, session.backdrop),
            *map(self._item, sorted(entry_points(group="touchline.menu"), key=lambda e: e.name)),
            Item("Quit", window.pop),
        )

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1

    def _item(self, entry: EntryPoint) -> Item:
        """An entry names a function from the window to a screen, whose docstring describes it."""
        try:
            open_screen = entry.load()
        except Exception as error:  # one package's fault must not close the game
            fault = f"{entry.value} raised {type(error).__name__}: {error}. Mend or uninstall it."
            return Item(entry.name, partial(self.tell, fault), "It cannot be opened.")
        about = (open_screen.__doc__ or "").strip().partition("\n")[0]
        return Item(entry.name, partial(self.open, partial(open_screen, self.window)), about)
