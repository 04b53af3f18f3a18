"""The main menu, in front of an autonomous match."""

from functools import partial
from importlib.metadata import EntryPoint, entry_points

from touchline.systems.screens.learning import watch_clones
from touchline.systems.screens.lobby import LobbyScreen
from touchline.systems.screens.methods import method_item
from touchline.systems.screens.recordings import RecordingsScreen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.side_menu import SideMenu
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.watching import WatchScreen
from touchline.systems.screens.widgets import Item, Menu


class TitleScreen(SideMenu):
    title = "Menu"
    heading = "TOUCHLINE"
    motto = "Play a little. Your clones do the rest."
    keys = (("↑ ↓", "Move"), ("A / Enter", "Choose"), ("F11", "Full screen"))

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell)
        self.sitting = sitting
        items = [
            Item(
                "Play",
                lambda: shell.push(LobbyScreen(shell, sitting)),
                "With pads or the keyboard. Every round is recorded.",
            ),
            Item(
                "Watch our clones",
                lambda: shell.push(watch_clones(shell, sitting)),
                "Learn from the recorded rounds, then see them play by themselves.",
            ),
            Item(
                "Watch a match",
                lambda: shell.push(WatchScreen(shell, sitting, sitting.machines)),
                "The bundled brains, which learned from scripts. Move a stick to take one over.",
            ),
            Item(
                "Recorded rounds",
                lambda: shell.push(RecordingsScreen(shell, sitting)),
                "See a round again, ask why, or drop a bad one.",
            ),
            method_item(shell, sitting),
            *map(self._item, sorted(entry_points(group="touchline.menu"), key=lambda e: e.name)),
            Item("Quit", shell.pop),
        ]
        self.menu = Menu(items, shell.sounds.play)

    def draw_backdrop(self, seconds: float, inset: float) -> None:
        self.sitting.draw_backdrop(seconds, inset)

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1

    def _item(self, entry: EntryPoint) -> Item:
        """An entry names a function from the shell to a screen, whose docstring describes it."""
        try:
            open_screen = entry.load()
        except Exception as error:  # one package's fault must not close the game
            fault = f"{entry.value} raised {type(error).__name__}: {error}. Mend or uninstall it."
            return Item(
                entry.name, partial(setattr, self, "problem", fault), "It cannot be opened."
            )
        about = (open_screen.__doc__ or "").strip().partition("\n")[0]
        return Item(entry.name, partial(self.open, partial(open_screen, self.shell)), about)
