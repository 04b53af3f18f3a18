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
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.seat_choices import brain_of, identity
from touchline.systems.input.controls import Controls


def next_choice(session: PlaySession, key: str, seats: Sequence[Seat], step: int) -> Sequence[Seat]:
    choices = {identity(each): each for each in session.seat_choices.choices(key)}
    return choices[widgets.cycled([*choices], identity(seats), step)]


class LineupScreen(SessionScreen):
    """Changes the given keys of `lineup` in place, and calls `done` once it has closed."""

    title = "Line-up"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        lineup: MutableMapping[str, Sequence[Seat]],
        keys: Sequence[str],
        done: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(window, session)
        self.lineup, self.keys = lineup, keys
        self.row = 0
        self._done = done

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, 0.8, "Line-up", 110)
        pitch = min(104.0, 380 / max(1, len(self.keys)))
        for index, key in enumerate(self.keys):
            self._draw_row(index, key, Box(middle - 380, 176 + pitch * index, 760, pitch - 12))
        hints = [("↑ ↓", "Seat"), ("← →", "Player"), ("{a} / {enter}", "Done")]
        widgets.hints(canvas, hints, middle, 584, "centre")
        widgets.button(canvas, Box(middle - 110, 624, 220, 48), "Done", self.on_back, primary=True)

    def on_button(self, controls: Controls, button: str) -> None:
        step = 1 if button in ("right", "down") else -1
        if button in ("a", "start", "y"):
            self.on_back()
        elif self.keys and button in ("up", "down"):
            self.row = (self.row + step) % len(self.keys)
        elif self.keys and button in ("left", "right"):
            self._change(self.row, step)

    def on_back(self) -> None:
        self.window.pop()
        self._done()

    def _draw_row(self, index: int, key: str, box: Box) -> None:
        canvas, seats, y = self.canvas, self.lineup[key], box.y + box.height / 2
        canvas.panel(box, PANEL, 0.96)
        if index == self.row:
            canvas.panel(box, ACCENT, 1, outline=3)
        colour = self.session.colour_of(key)
        canvas.text(
            fitted(canvas, key.upper(), 26, 180), box.x + 24, y, 26, colour, weight="BlackIt"
        )
        name = fitted(canvas, who(seats[0]) if seats else "Nobody", 26, 390)
        canvas.centred(name, box.x + 470, y - 11, 26)
        canvas.centred(self._about(seats), box.x + 470, y + 19, 16, MUTED)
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
        self.row, key = row, self.keys[row]
        self.lineup[key] = next_choice(self.session, key, self.lineup[key], step)
        self.window.sounds.play("click")
