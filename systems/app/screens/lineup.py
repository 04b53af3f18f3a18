"""Choosing a script, a bundled brain or anyone's clone for each seat."""

from collections.abc import Callable, MutableMapping, Sequence
from functools import partial

from touchline.engine.seats import Seat
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.hud import who
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.seat_choices import brain_of, identity
from touchline.systems.input.controls import Controls


def next_choice(
    session: PlaySession, role: str, seats: Sequence[Seat], step: int
) -> Sequence[Seat]:
    choices = session.seat_choices.choices(role)
    known = [identity(each) for each in choices]
    index = known.index(identity(seats)) if identity(seats) in known else -1
    return choices[(index + step) % len(choices)]


class LineupScreen(Screen):
    """Changes the given roles of `lineup` in place, and calls `done` once it has closed."""

    title = "Line-up"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        lineup: MutableMapping[str, Sequence[Seat]],
        roles: Sequence[str],
        done: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(window)
        self.session, self.lineup, self.roles = session, lineup, roles
        self.row = 0
        self._done = done

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.session.draw_backdrop(seconds)
        widgets.dim(canvas, 0.8)
        widgets.heading(canvas, "Line-up", 110)
        pitch = min(104.0, 380 / max(1, len(self.roles)))
        for index, role in enumerate(self.roles):
            self._draw_row(index, role, Box(middle - 380, 176 + pitch * index, 760, pitch - 12))
        keys = [("↑ ↓", "Seat"), ("← →", "Player"), ("A / Enter", "Done")]
        widgets.hints(canvas, keys, middle, 584, "centre")
        widgets.button(canvas, Box(middle - 110, 624, 220, 48), "Done", self.on_back, primary=True)

    def on_press(self, controls: Controls, button: str) -> None:
        step = 1 if button in ("right", "down") else -1
        if button in ("a", "start", "y") or widgets.is_back(controls, button):
            self.on_back()
        elif self.roles and button in ("up", "down"):
            self.row = (self.row + step) % len(self.roles)
        elif self.roles and button in ("left", "right"):
            self._change(self.row, step)

    def on_back(self) -> None:
        self.window.pop()
        self._done()

    def _draw_row(self, index: int, role: str, box: Box) -> None:
        canvas, seats, y = self.canvas, self.lineup[role], box.y + box.height / 2
        canvas.panel(box, PANEL, 0.96)
        if index == self.row:
            canvas.panel(box, ACCENT, 1, outline=3)
        colour = self.session.colour_of(role)
        canvas.text(role.upper(), box.x + 24, y, 26, colour, weight="BlackIt")
        name = fitted(canvas, who(seats[0]) if seats else "Nobody", 26, 390)
        canvas.text(name, box.x + 470, y - 11, 26, align="centre")
        canvas.text(self._about(seats), box.x + 470, y + 19, 16, MUTED, align="centre")
        for sign, x, step in (("‹", 210, -1), ("›", 686, 1)):
            change = partial(self._change, index, step)
            widgets.button(canvas, Box(box.x + x, y - 22, 44, 44), sign, change)

    def _about(self, seats: Sequence[Seat]) -> str:
        brain = brain_of(seats)
        if brain is None:
            return "Follows rules that were written for it" if seats else ""
        rounds = len(brain.manifest.logs)
        bundled = self.session.run.scene.bundled_brains in brain.path.parents
        learned = f"Learned from {counted(rounds, 'round')} of {brain.manifest.scene}"
        if not brain.manifest.scene:
            learned = f"Learned from {counted(rounds, 'recorded game')}"
        return learned + ", and bundled" * bundled

    def _change(self, row: int, step: int) -> None:
        self.row, role = row, self.roles[row]
        self.lineup[role] = next_choice(self.session, role, self.lineup[role], step)
        self.window.sounds.play("click")
