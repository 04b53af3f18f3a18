"""The list of recorded rounds: see one again, drop a bad one, or restore it."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import CORRECTION, PEOPLE
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players import archive
from touchline.engine.players.archive import RecordedRound
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import TICK
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, PANEL
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.input.controls import Controls

_PAGE = 9  # rows
_WIDTH, _ROW = 1120, 48
_KEYS = (
    ("↑ ↓", "Move"),
    ("← →", "Page"),
    ("{a} / {enter}", "Replay"),
    ("{x} / {key_x}", "Drop or restore"),
)


class RecordingsScreen(SessionScreen):
    title = "Recorded rounds"
    notice_seconds = math.inf

    def __init__(
        self, window: GameWindow, session: PlaySession, without: Path | None = None
    ) -> None:
        """`without` is a log that is still being written."""
        super().__init__(window, session)
        unfinished = without.resolve() if without else None
        self.rounds = [each for each in session.rounds() if each.path != unfinished]
        self.selected = 0

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, 0.85, "Recorded rounds", 60)
        canvas.centred(self._summary(), middle, 108, 19, MUTED)
        page, left = self.selected // _PAGE, middle - _WIDTH / 2
        for index in range(len(self.rounds))[page * _PAGE : (page + 1) * _PAGE]:
            self._draw_row(index, Box(left, 138 + _ROW * (index % _PAGE), _WIDTH, _ROW - 6))
        canvas.paragraph(self.notice, Box(left, 568, _WIDTH, 48), 16, ALERT, "centre")
        if self.rounds:
            widgets.hints(canvas, _KEYS, middle, 626, "centre")
        widgets.button(canvas, Box(middle - 90, 656, 180, 44), "Back", self.on_back)
        if len(self.rounds) > _PAGE:
            pages, x = (len(self.rounds) - 1) // _PAGE + 1, left + _WIDTH - 200
            widgets.button(canvas, Box(x, 656, 44, 44), "‹", partial(self._move, -_PAGE))
            canvas.centred(f"{page + 1} of {pages}", x + 100, 678, 19)
            widgets.button(canvas, Box(x + 156, 656, 44, 44), "›", partial(self._move, _PAGE))

    def on_button(self, controls: Controls, button: str) -> None:
        steps = {"up": -1, "down": 1, "left": -_PAGE, "right": _PAGE}
        if button in steps:
            self._move(steps[button])
        elif self.rounds and button in ("a", "x"):
            self._try(self._replay if button == "a" else self._drop_or_restore, self.selected)

    def _summary(self) -> str:
        if not self.rounds:
            return "Nothing is recorded yet. Play some rounds first."
        dropped = sum(each.dropped for each in self.rounds)
        return (
            f"{len(self.rounds) - dropped} kept, {dropped} dropped. "
            "Clones forget a dropped round; it stays on disk, and can be restored."
        )

    def _draw_row(self, index: int, box: Box) -> None:
        canvas, each, y = self.canvas, self.rounds[index], box.y + box.height / 2
        canvas.panel(box, PANEL, 0.45 if each.dropped else 0.96)
        if index == self.selected:
            canvas.panel(box, ACCENT, 1, outline=2)
        select = partial(self._move_to, index)
        canvas.hotspot(box, select, select)
        faded = 0.45 if each.dropped else 1.0
        declared = self.session.run.scene.outcomes.get(each.end.outcome) if each.end else None
        outcome = declared.caption.rstrip("!").capitalize() if declared else "Unfinished"
        outcome = outcome if each.readable else "Unreadable"
        columns = (
            (16, _when(each.created), MUTED),
            (160, outcome, INK),
            (275, f"{each.end.ticks * TICK:.1f} s" if each.end else "", MUTED),
            (345, widgets.fitted(canvas, _who(each), 18, 550), INK),
        )
        for (x, text, colour), end in zip(columns, (160, 275, 345, 916), strict=True):
            canvas.text(text, box.x + x, y, 18, colour, opacity=faded, room=end - x - 8)
        for x, label, action in (
            (916, "Replay", self._replay),
            (1016, "Restore" if each.dropped else "Drop", self._drop_or_restore),
        ):
            button = Box(box.x + x, y - 16, 92, 32)
            widgets.button(canvas, button, label, partial(self._try, action, index))

    def _move(self, step: int) -> None:
        self._move_to(self.selected + step)

    def _move_to(self, index: int) -> None:
        self.selected = max(0, min(index, len(self.rounds) - 1))

    def _try(self, action: Callable[[RecordedRound], None], index: int) -> None:
        self.selected = index
        self.tell("")
        with self.telling_errors():
            action(self.rounds[index])

    def _replay(self, chosen: RecordedRound) -> None:
        log = read_log(chosen.path)
        if not log.rows:
            raise InputError(f"{log.path}: it ends before its first tick; drop it")
        lineup = self.session.seat_choices.behind(log)
        self.window.push(ReplayScreen(self.window, Playback(self.session.run.app, log), lineup))

    def _drop_or_restore(self, chosen: RecordedRound) -> None:
        path = (archive.restore if chosen.dropped else archive.drop)(chosen.path)
        self.rounds[self.selected] = replace(chosen, path=path)
        self.session.trainer.refresh()
        self.window.sounds.play("click")


def _when(created: str) -> str:
    try:
        return f"{datetime.fromisoformat(created).astimezone():%d %b, %H:%M:%S}"
    except (ValueError, OverflowError):
        return ""


def _who(recorded: RecordedRound) -> str:
    players = recorded.players.items()
    people = [f"{one.name} ({actor})" for actor, one in players if one.source in PEOPLE]
    fixed = [f"{actor} ({one.name})" for actor, one in players if one.source == CORRECTION]
    if fixed:
        return f"Correction of {', '.join(fixed)}"
    return ", ".join(people or dict.fromkeys(hud.who(one) for _, one in players))
