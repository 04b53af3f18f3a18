"""The main menu, in front of an autonomous match."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import MUTED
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
from touchline.systems.app.screens.widgets import ROW, Item
from touchline.systems.input.controls import Controls

_HEADINGS = "CLONES", "MORE TO PLAY"
_HEAD, _GAP = 38, 10


class TitleScreen(SideMenu):
    title = "Menu"
    heading = "TOUCHLINE"
    width = 560
    idle_after = 15.0
    motto = "Play a little. Your clones do the rest."
    keys = (("↑ ↓ ← →", "Move"), ("{a} / {enter}", "Choose"), ("F11", "Full screen"))

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self.session, self.backdrop = session, session.backdrop

        def item(
            label: str, screen: Callable[[GameWindow, PlaySession], Screen], about: str
        ) -> Item:
            return Item(label, lambda: window.push(screen(window, session)), about)

        entries = sorted(entry_points(group="touchline.menu"), key=lambda entry: entry.name)
        self._on_the_right = len(entries) + 1  # items, with Quit
        self.offer(
            item(
                "Play",
                LobbyScreen,
                "Football for one to three people. Your clone learns as you play.",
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
            *map(self._item, entries),
            Item("Quit", window.pop),
        )

    def draw_menu(self, area: Box) -> None:
        """Play is on top. Below it are two columns, which end level with Settings and Quit."""
        boxes, width = [area._replace(height=ROW)], (area.width - _GAP) / 2
        top, bottom = area.y + ROW + _HEAD, area.y + area.height
        row = min(ROW, (bottom - top - _GAP) / max(map(len, self._columns)))
        for x, heading, column in zip(
            (area.x, area.x + width + _GAP), _HEADINGS, self._columns, strict=True
        ):
            self.canvas.text(heading, x + 2, top - 14, 15, MUTED, weight="Bold")
            tops = [*(top + row * number for number in range(len(column) - 1)), bottom - row]
            boxes += [Box(x, y, width, row - 5) for y in tops]
        self.menu.draw_in(self.canvas, boxes, Box(area.x, bottom, area.width, 54))

    def on_button(self, controls: Controls, button: str) -> None:
        if button not in ("left", "right"):
            super().on_button(controls, button)
            return
        here, there = self._columns[:: 1 if button == "right" else -1]
        if (now := self.menu.selected) in here:
            self.menu.select(there[-1 if now == here[-1] else min(here.index(now), len(there) - 1)])

    @property
    def _columns(self) -> tuple[range, range]:
        count = len(self.menu.items)
        return range(1, count - self._on_the_right), range(count - self._on_the_right, count)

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
