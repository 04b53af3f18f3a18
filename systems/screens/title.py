"""The main menu, in front of an autonomous match."""

from functools import partial
from importlib.metadata import EntryPoint, entry_points

from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import ACCENT, MUTED, NIGHT
from touchline.systems.screens.learning import watch_clones
from touchline.systems.screens.lobby import LobbyScreen
from touchline.systems.screens.recordings import RecordingsScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.watching import WatchScreen
from touchline.systems.screens.widgets import ROW, Item, Menu, hints

_PANEL_WIDTH = 440


class TitleScreen(Screen):
    title = "Menu"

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
            *(
                Item(entry.name, partial(self._open, entry))
                for entry in sorted(entry_points(group="touchline.menu"), key=lambda e: e.name)
            ),
            Item("Quit", shell.pop),
        ]
        self.menu = Menu(items, shell.sounds.play)

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        self.sitting.draw_backdrop(seconds, inset=_PANEL_WIDTH / canvas.width)
        canvas.panel(Box(0, 0, _PANEL_WIDTH, canvas.height), NIGHT, 0.9, 0)
        canvas.text("TOUCHLINE", 38, 104, 66, weight="BlackIt")
        canvas.panel(Box(42, 142, 92, 6), ACCENT, 1, 3)
        canvas.text("Play a little. Your clones do the rest.", 40, 176, 21, MUTED)
        row = min(ROW, (canvas.height - 350) / len(self.menu.items))
        self.menu.draw(canvas, 40, 226, _PANEL_WIDTH - 80, row)
        hints(
            canvas,
            [("↑ ↓", "Move"), ("A / Enter", "Choose"), ("F11", "Full screen")],
            40,
            canvas.height - 40,
        )

    def on_press(self, controls: Controls, button: str) -> None:
        self.menu.on_press("a" if button == "start" else button)

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1

    def _open(self, entry: EntryPoint) -> None:
        """Other games add entries: each names a function from the shell to a screen."""
        self.shell.push(entry.load()(self.shell))
