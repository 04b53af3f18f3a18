"""The menu over a paused match."""

from collections.abc import Sequence

from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import Item, Menu
from touchline.systems.input.controls import Controls


class PauseScreen(Screen):
    title = "Paused"

    def __init__(
        self,
        window: GameWindow,
        items: Sequence[Item],
        session: PlaySession,
        match_view: MatchView,
        reason: str = "",
    ) -> None:
        super().__init__(window)
        self._trainer, self._match_view, self._reason = session.trainer, match_view, reason
        self.menu = Menu(items, window.sounds.play)

    def update(self, seconds: float) -> None:
        self._trainer.poll()

    def draw(self, seconds: float) -> None:
        self._match_view.draw_pitch(seconds)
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
