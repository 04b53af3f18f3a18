"""The menu over a paused match."""

from collections.abc import Sequence

from touchline.systems.devices.controls import Controls
from touchline.systems.screens import hud, widgets
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.widgets import Item, Menu


class PauseScreen(Screen):
    title = "Paused"

    def __init__(
        self,
        shell: Shell,
        items: Sequence[Item],
        sitting: Sitting,
        broadcast: Broadcast,
        reason: str = "",
    ) -> None:
        super().__init__(shell)
        self._workshop, self._broadcast, self._reason = sitting.workshop, broadcast, reason
        self.menu = Menu(items, shell.sounds.play)

    def update(self, seconds: float) -> None:
        self._workshop.poll()

    def draw(self, seconds: float) -> None:
        self._broadcast.draw_pitch(seconds)
        widgets.dim(self.canvas)
        widgets.heading(self.canvas, "Paused", 150)
        if self._reason:
            hud.draw_notice(self.canvas, self._reason)
        self.menu.draw(self.canvas, self.canvas.width / 2 - 200, 210, 400)

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or widgets.is_back(controls, button):
            self.on_back()
        else:
            self.menu.on_press(button)
