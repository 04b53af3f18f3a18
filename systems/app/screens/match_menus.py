"""The menu over a match that is paused."""

import math
from collections.abc import Callable, Sequence

from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.widgets import Item, Menu
from touchline.systems.input.controls import Controls


class PauseScreen(SessionScreen):
    title = "Paused"
    notice_seconds = math.inf

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        view: MatchView,
        items: Sequence[Item],
        draw_controls: Callable[[], None],
    ) -> None:
        super().__init__(window, session)
        self._view, self._draw_controls = view, draw_controls
        self.menu = Menu(items, window.sounds.play)

    def update(self, seconds: float) -> None:
        self.session.trainer.poll()

    def draw(self, seconds: float) -> None:
        self._view.draw_pitch(seconds)
        widgets.dim(self.canvas, "Paused", 150)
        widgets.notice(self.canvas, self.notice)
        row = min(widgets.ROW, (self.canvas.height - 274) / len(self.menu.items))
        self.menu.draw(self.canvas, self.canvas.width / 2 - 200, 210, 400, row)
        self._draw_controls()

    def on_button(self, controls: Controls, button: str) -> None:
        if button == "start":
            self.on_back()
        else:
            self.menu.on_press(button)
