"""A menu in a panel down the left, in front of a match."""

import math
from collections.abc import Callable, Sequence

from touchline.engine.runs.run import Run
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, NIGHT
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import ROW, Item, Menu, hints
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.input.controls import Controls

_MARGIN = 40
_MENU_TOP = 206
_FOOT = 124  # below the menu, for what the chosen item does and for the keys


class SideMenu(Screen):
    heading = ""
    motto = ""
    width = 460
    keys: Sequence[tuple[str, str]] = (
        ("↑ ↓", "Move"),
        ("{a} / {enter}", "Choose"),
        ("Esc", "Back"),
    )
    notice_seconds = math.inf  # it says why the last choice could not be opened
    menu: Menu
    backdrop: MatchView

    def offer(self, *items: Item) -> None:
        self.menu = Menu(items, self.window.sounds.play)

    def play_behind(self, run: Run) -> None:
        self.backdrop = MatchView(self.window.renderer, self.canvas, Rounds(run, run.lineup()))

    def draw(self, seconds: float) -> None:
        canvas, width = self.canvas, self.width
        with self.window.renderer.sparing(round(width * canvas.scale)):
            self.backdrop.play_behind_a_menu(seconds, width / canvas.width)
        canvas.panel(Box(0, 0, width, canvas.height), NIGHT, 1, 0)
        canvas.text(self.heading, _MARGIN - 2, 88, 66, weight="BlackIt")
        canvas.panel(Box(_MARGIN + 2, 126, 92, 6), ACCENT, 1, 3)
        canvas.text(self.motto, _MARGIN, 160, 21, MUTED)
        self.draw_menu(
            Box(_MARGIN, _MENU_TOP, width - 2 * _MARGIN, canvas.height - _MENU_TOP - _FOOT)
        )
        hints(canvas, self.keys, _MARGIN, canvas.height - 40, room=width - _MARGIN - 12)
        if self.notice:
            box = Box(width + 20, 20, canvas.width - width - 40, 96)
            canvas.panel(box, NIGHT, 0.9)
            canvas.paragraph(self.notice, Box(box.x + 14, 30, box.width - 28, 80), 18, ALERT)

    def draw_menu(self, area: Box) -> None:
        row = min(ROW, area.height / len(self.menu.items))
        self.menu.draw(self.canvas, area.x, area.y, area.width, row)

    def open(self, screen: Callable[[], Screen]) -> None:
        """Show it, or else say why not."""
        with self.telling_errors():
            self.window.push(screen())
            self.tell("")

    def on_button(self, controls: Controls, button: str) -> None:
        self.menu.on_press("a" if button == "start" else button)
