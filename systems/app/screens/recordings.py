"""The list of recorded rounds, in which they are replayed, cut, dropped and pooled."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import CORRECTION, PEOPLE
from touchline.engine.formats.cuts import merged
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players.archive import RecordedRound
from touchline.engine.players.pooling import BackgroundPooling
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import TICK
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, PANEL
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.cutting import CuttingScreen
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.app.screens.screen import Shortcuts
from touchline.systems.input.controls import Controls

_PAGE = 9  # rows
_WIDTH, _ROW = 1120, 48
_KEYS = (
    ("↑ ↓", "Move"),
    ("← →", "Page"),
    ("{a} / {enter}", "Replay"),
    ("{x} / {key_x}", "Drop or restore"),
    ("{y} / Tab", "Cut a stretch"),
)


class RecordingsScreen(SessionScreen):
    title = "Recorded rounds"
    notice_seconds = math.inf

    def __init__(
        self, window: GameWindow, session: PlaySession, without: Path | None = None
    ) -> None:
        """`without` is a log that is still being written."""
        super().__init__(window, session)
        self._unfinished = without.resolve() if without else None
        self._pooling = BackgroundPooling(session.folders, session.run.scene.name)
        self._doing = ""
        self._notice_colour = ALERT
        self._cuts: dict[Path, str] = {}  # as each row shows them
        self._to_learn = False  # when this is on top again
        self.rounds = self._listed()
        self.selected = 0

    def update(self, seconds: float) -> None:
        pooling = self._pooling
        if not pooling.busy:
            return
        pooling.poll()
        if pooling.busy:
            self._say(f"{self._doing}: {pooling.share:.0%}", INK)
            return
        self._say(pooling.error or pooling.news, ALERT if pooling.error else INK)
        self.rounds = self._listed()
        self._move(0)
        self._changed()

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, "Recorded rounds", 60)
        canvas.centred(self._summary(), middle, 108, 19, MUTED)
        page, left = self.selected // _PAGE, middle - _WIDTH / 2
        for index in range(len(self.rounds))[page * _PAGE : (page + 1) * _PAGE]:
            self._draw_row(index, Box(left, 138 + _ROW * (index % _PAGE), _WIDTH, _ROW - 6))
        canvas.paragraph(self.notice, Box(left, 568, _WIDTH, 48), 16, self._notice_colour, "centre")
        if self.rounds:
            keys = *_KEYS, ("{start} / P", "Save all as a file", self._save)
            widgets.hints(canvas, keys, middle, 626, "centre", _WIDTH)
        widgets.button(canvas, Box(middle - 90, 656, 180, 44), "Back", self.on_back)
        pooling = "To add another machine's rounds, save them there and drag the file here."
        canvas.paragraph(pooling, Box(left, 656, 420, 48), 16, MUTED)
        if len(self.rounds) > _PAGE:
            pages, x = (len(self.rounds) - 1) // _PAGE + 1, left + _WIDTH - 200
            widgets.button(canvas, Box(x, 656, 44, 44), "‹", partial(self._move, -_PAGE))
            canvas.centred(f"{page + 1} of {pages}", x + 100, 678, 19)
            widgets.button(canvas, Box(x + 156, 656, 44, 44), "›", partial(self._move, _PAGE))

    def on_button(self, controls: Controls, button: str) -> None:
        steps = {"up": -1, "down": 1, "left": -_PAGE, "right": _PAGE}
        if button in steps:
            self._move(steps[button])
        elif self.rounds and button in ("a", "x", "y"):
            actions = {"a": self._replay, "x": self._drop_or_restore, "y": self._cut}
            self._try(actions[button], self.selected)
        elif button == "start":
            self._save()

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        cut = partial(self._try, self._cut, self.selected)
        return {"TAB": cut, "P": self._save} if self.rounds else {}

    def on_files(self, paths: Sequence[Path]) -> bool:
        if self._pooling.busy:
            self.window.tell("Drop that again when this has finished.")
        else:
            self._doing = "Adding rounds"
            self._pooling.add(paths)
        return True

    def on_return(self) -> None:
        if self._to_learn:
            self._changed()

    def close(self) -> None:
        self._pooling.close()

    def _listed(self) -> list[RecordedRound]:
        return [each for each in self.session.rounds() if each.path != self._unfinished]

    def _changed(self) -> None:
        self._cuts.clear()
        self._to_learn = False
        self.session.trainer.refresh()

    def _say(self, notice: str, colour: str) -> None:
        self._notice_colour = colour
        self.tell(notice)

    def _save(self) -> None:
        if not self._pooling.busy:
            self._doing = "Saving rounds"
            self._pooling.save()

    def _summary(self) -> str:
        if not self.rounds:
            return "Nothing is recorded yet. Play some rounds first."
        dropped = sum(each.dropped for each in self.rounds)
        return (
            f"{len(self.rounds) - dropped} kept, {dropped} dropped. "
            "Clones forget what you drop or cut. It stays on disk, and can be restored."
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
        if each.path not in self._cuts:
            self._cuts[each.path] = _cut_from(each)
        cut = self._cuts[each.path]
        room, who = 370 if cut else 470, _who(each)
        if canvas.measure(who, 18) > room:
            who = _who(each, "{name}")
        columns = (
            (16, _when(each.created), MUTED),
            (160, outcome, INK),
            (275, f"{each.end.ticks * TICK:.1f} s" if each.end else "", MUTED),
            (345, widgets.fitted(canvas, who, 18, room), INK),
            (725, cut, ALERT),
        )
        for (x, text, colour), end in zip(columns, (160, 275, 345, 832, 832), strict=True):
            canvas.text(text, box.x + x, y, 18, colour, opacity=faded, room=end - x - 8)
        for x, label, action in (
            (832, "Replay", self._replay),
            (926, "Cut", self._cut),
            (1020, "Restore" if each.dropped else "Drop", self._drop_or_restore),
        ):
            button = Box(box.x + x, y - 16, 88, 32)
            widgets.button(canvas, button, label, partial(self._try, action, index))

    def _move(self, step: int) -> None:
        self._move_to(self.selected + step)

    def _move_to(self, index: int) -> None:
        self.selected = max(0, min(index, len(self.rounds) - 1))

    def _try(self, action: Callable[[RecordedRound], None], index: int) -> None:
        self.selected = index
        self._say("", ALERT)
        with self.telling_errors():
            action(self.rounds[index])

    def _playback(self, chosen: RecordedRound) -> Playback:
        log = read_log(chosen.path)
        if not log.rows:
            raise InputError(f"{log.path}: it ends before its first tick; drop it")
        return Playback(self.session.run.app, log)

    def _replay(self, chosen: RecordedRound) -> None:
        playback = self._playback(chosen)
        lineup = self.session.seat_choices.behind(playback.log)
        self.window.push(ReplayScreen(self.window, playback, lineup))

    def _cut(self, chosen: RecordedRound) -> None:
        self.window.push(CuttingScreen(self.window, self._playback(chosen), chosen))
        self._to_learn = True

    def _drop_or_restore(self, chosen: RecordedRound) -> None:
        self.rounds[self.selected] = chosen.moved(dropped=not chosen.dropped)
        self._changed()
        self.window.sounds.play("click")


def _when(created: str) -> str:
    try:
        return f"{datetime.fromisoformat(created).astimezone():%d %b, %H:%M:%S}"
    except (ValueError, OverflowError):
        return ""


def _cut_from(recorded: RecordedRound) -> str:
    try:
        cuts = merged(cut.of("") for cut in recorded.cuts())
    except InputError:
        return "Cuts damaged"
    return f"{sum(cut.stop - cut.start for cut in cuts) * TICK:.1f} s cut" if cuts else ""


def _who(recorded: RecordedRound, form: str = "{name} ({actor})") -> str:
    players = [(hud.in_words(actor), one) for actor, one in recorded.players.items()]
    people = [
        form.format(name=one.name, actor=actor) for actor, one in players if one.source in PEOPLE
    ]
    fixed = [f"{actor} ({one.name})" for actor, one in players if one.source == CORRECTION]
    if fixed:
        return f"Correction of {', '.join(fixed)}"
    return ", ".join(people or dict.fromkeys(hud.who(one) for _, one in players))
