"""The menus over a match: when it is paused, and when it has been played to its score."""

import math
from collections.abc import Mapping, Sequence

from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import MUTED, ink_on
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import Item, Menu
from touchline.systems.input.controls import Controls

_IGNORED_FOR = 0.5  # s in which a button that was still being played does not choose


class _MatchMenu(Screen):
    def __init__(
        self, window: GameWindow, session: PlaySession, view: MatchView, items: Sequence[Item]
    ) -> None:
        super().__init__(window)
        self._trainer, self._view = session.trainer, view
        self.menu = Menu(items, window.sounds.play)

    def update(self, seconds: float) -> None:
        self._trainer.poll()


class PauseScreen(_MatchMenu):
    title = "Paused"
    notice_seconds = math.inf

    def draw(self, seconds: float) -> None:
        self._view.draw_pitch(seconds)
        widgets.dim(self.canvas, 0.7, "Paused", 150)
        widgets.notice(self.canvas, self.notice)
        row = min(widgets.ROW, (self.canvas.height - 274) / len(self.menu.items))
        self.menu.draw(self.canvas, self.canvas.width / 2 - 200, 210, 400, row)

    def on_button(self, controls: Controls, button: str) -> None:
        if button == "start":
            self.on_back()
        else:
            self.menu.on_press(button)


class FullTimeScreen(_MatchMenu):
    """The last of its items is the way out."""

    title = "Full time"
    names: Mapping[str, str]  # of who played for each side

    def draw(self, seconds: float) -> None:
        canvas, middle, rounds = self.canvas, self.canvas.width / 2, self._view.rounds
        self._view.draw_pitch(seconds)
        winner = self.names.get(rounds.winner or "", rounds.winner or "")
        widgets.dim(canvas, 0.78, f"{widgets.fitted(canvas, winner, 52, 800)} wins", 128)
        canvas.centred("FULL TIME", middle, 78, 20, MUTED, "Bold")
        sides = rounds.run.scene.view.sides
        for place, (side, colour) in enumerate(sides.items()):
            x = middle + (place - (len(sides) - 1) / 2) * 250
            canvas.panel(Box(x - 48, 184, 96, 76), colour, 1, 10)
            canvas.centred(str(rounds.score[side]), x, 222, 56, ink_on(colour), "Bold")
            canvas.centred(widgets.fitted(canvas, self.names.get(side, side), 19, 240), x, 282, 19)
        self.menu.draw(canvas, middle - 220, 330, 440)
        hud.draw_learning(canvas, self._trainer)

    def on_button(self, controls: Controls, button: str) -> None:
        if self.age > _IGNORED_FOR:
            self.menu.on_press(button)

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1
