"""The final whistle of a match that is played to a score."""

from collections.abc import Mapping, Sequence

from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import MUTED
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import Item, Menu
from touchline.systems.input.controls import Controls

_DEAF = 0.5  # s in which a button that was still being played does not choose


class FullTimeScreen(Screen):
    """`names` says who played for each side. The last of the `items` is the way out."""

    title = "Full time"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        match_view: MatchView,
        names: Mapping[str, str],
        items: Sequence[Item],
    ) -> None:
        super().__init__(window)
        self._session, self._match_view, self._names = session, match_view, names
        self._score, self._winner = match_view.rounds.score.copy(), match_view.rounds.winner or ""
        self._age = 0.0
        self.menu = Menu(items, window.sounds.play)

    def update(self, seconds: float) -> None:
        self._age += seconds
        self._session.trainer.poll()

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self._match_view.draw_pitch(seconds)
        widgets.dim(canvas, 0.78)
        canvas.text("FULL TIME", middle, 78, 20, MUTED, weight="Bold", align="centre")
        winner = widgets.fitted(canvas, self._names.get(self._winner, self._winner), 52, 800)
        widgets.heading(canvas, f"{winner} wins", 128)
        sides = self._session.run.scene.view.sides
        for place, (side, colour) in enumerate(sides.items()):
            x = middle + (place - (len(sides) - 1) / 2) * 250
            canvas.panel(Box(x - 48, 184, 96, 76), colour, 1, 10)
            canvas.text(str(self._score[side]), x, 222, 56, weight="Bold", align="centre")
            name = widgets.fitted(canvas, self._names.get(side, side), 19, 240)
            canvas.text(name, x, 282, 19, align="centre")
        self.menu.draw(canvas, middle - 220, 330, 440)
        if self._session.trainer.busy:
            hud.draw_learning(canvas, self._session.trainer.share)

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button):
            self.on_back()
        elif self._age > _DEAF:
            self.menu.on_press(button)

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1
