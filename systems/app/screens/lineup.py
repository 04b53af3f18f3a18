"""Choosing a script, a bundled brain or anyone's clone for each seat."""

from collections.abc import Callable, Collection, MutableMapping, Sequence
from functools import partial

from touchline.engine.seats import Lineup, Seat
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.hud import spoken, who
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.seat_choices import brain_of, identity
from touchline.systems.input.controls import Controls


def change_seat(
    session: PlaySession, lineup: MutableMapping[str, Sequence[Seat]], key: str, step: int
) -> None:
    """To the next choice. A team's key changes all of its actors."""
    choices = {identity(each): each for each in session.seat_choices.choices(key)}
    seats = choices[widgets.cycled([*choices], identity(lineup[key]), step)]
    lineup.update(dict.fromkeys([key, *session.teams.get(key, ())], seats))


def name_of_seat(session: PlaySession, lineup: Lineup, key: str, open_keys: Collection[str]) -> str:
    """Of a team, only the actors in `open_keys` count."""
    keys = [actor for actor in session.teams.get(key, ()) if actor in open_keys] or [key]
    if len({identity(lineup[each]) for each in keys}) > 1:
        return "A mixed team"
    return who(lineup[keys[0]][0]) if lineup[keys[0]] else "Nobody"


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
        teams = [[role, *filter(keys.__contains__, its)] for role, its in session.teams.items()]
        others = [key for key in keys if not any(key in team for team in teams)]
        self._columns = [*(team for team in teams if team[1:]), *filter(None, [others])]
        self.lineup, self.keys = lineup, [key for column in self._columns for key in column]
        self.row = 0
        self._done = done

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, "Line-up", 110)
        pitch = min(104.0, 390 / max(map(len, self._columns), default=1))
        width = min(776.0, (canvas.width - 32) / max(1, len(self._columns)))
        for number, column in enumerate(self._columns):
            x = middle + width * (number - len(self._columns) / 2) + 8
            for line, key in enumerate(column):
                box = Box(x, 166 + pitch * line, width - 16, min(92.0, pitch - 6))
                self._draw_row(self.keys.index(key), key, box)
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
        team, size = key in self.session.teams, 26 if box.height > 70 else 22
        label, left = f"All {key}" if team else spoken(key), 0.27 * box.width
        label = fitted(canvas, label.upper(), size, left - 28)
        canvas.text(label, box.x + 24, y, size, self.session.colour_of(key), weight="BlackIt")
        middle, room = box.x + (left + box.width - 30) / 2, box.width - left - 134
        name = name_of_seat(self.session, self.lineup, key, self.keys)
        canvas.centred(fitted(canvas, name, size, room), middle, y - 11, size)
        about = "Fills every seat below" if team else self._about(seats)
        canvas.centred(fitted(canvas, about, 16, room), middle, y + size - 8, 16, MUTED)
        for sign, x, step in (("‹", left, -1), ("›", box.width - 74, 1)):
            change = partial(self._change, index, step)
            widgets.button(canvas, Box(box.x + x, y - 22, 44, 44), sign, change)

    def _about(self, seats: Sequence[Seat]) -> str:
        brain = brain_of(seats)
        if brain is None:
            return "Follows rules that were written for it" if seats else ""
        rounds = len(brain.manifest.logs)
        bundled = self.session.run.scene.bundled_brains in brain.path.parents
        learned = f"Learned from {counted(rounds, 'round')} of {brain.manifest.scene}"
        if bundled and not rounds:
            return "Comes with the game"
        if not brain.manifest.scene:
            learned = f"Learned from {counted(rounds, 'recorded game')}"
        return learned + ", and bundled" * bundled

    def _change(self, row: int, step: int) -> None:
        self.row = row
        change_seat(self.session, self.lineup, self.keys[row], step)
        self.window.sounds.play("click")
