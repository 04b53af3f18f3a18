"""The F3 overlay: the time that each system takes, and the frame's."""

from touchline.engine.match import Match
from touchline.engine.plugins import SystemEntry
from touchline.engine.runs.stopwatch import Stopwatch
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, MUTED, NIGHT
from touchline.systems.app.screens.hud import spoken
from touchline.systems.app.screens.widgets import fitted

_REFRESH = 0.25  # s; numbers that changed every frame could not be read
_WIDTH, _TOP, _LINE = 372, 104, 19  # units
_STAGE, _NAME, _BAR, _BAR_WIDTH = 14, 84, 232, 62  # each column's place in the panel
_HEAD_AND_FOOT = 82  # the height of the headline and the total


class Timings:
    def __init__(self) -> None:
        self.shown = False
        self._stopwatch = Stopwatch()
        self._lines: dict[SystemEntry, float] = {}
        self._headline = ""
        self._frames, self._elapsed, self._drawing = 0, 0.0, 0.0

    def update(self, match: Match | None, seconds: float, drawing: float) -> None:
        """Given the frame's length, and how much of it went on drawing."""
        self._stopwatch.watch(match if self.shown else None)
        self._frames += 1
        self._elapsed += seconds
        self._drawing += drawing
        if self._elapsed >= _REFRESH:
            rate, each = self._frames / self._elapsed, 1000 * self._drawing / self._frames
            self._headline = f"{rate:.0f} frames a second  ·  {each:.1f} ms to draw"
            self._lines = dict(self._stopwatch.seconds)
            self._frames, self._elapsed, self._drawing = 0, 0.0, 0.0

    def draw(self, canvas: Canvas) -> None:
        if not self.shown:
            return
        left, whole = canvas.width - _WIDTH - 16, sum(self._lines.values())
        room = canvas.height - _TOP - _HEAD_AND_FOOT - 96  # clear of the hints
        pitch = min(_LINE, room / max(1, len(self._lines)))
        height = _HEAD_AND_FOOT + pitch * len(self._lines)
        canvas.panel(Box(left, _TOP, _WIDTH, height), NIGHT, 0.94, 0)
        canvas.text(self._headline, left + _STAGE, _TOP + 22, 17, ACCENT)
        stage = ""
        for index, (entry, seconds) in enumerate(self._lines.items()):
            y = _TOP + 42 + pitch * (index + 0.5)
            if stage != (stage := entry.stage.name):
                canvas.text(stage, left + _STAGE, y, 12, MUTED, weight="Bold")
            label = fitted(canvas, spoken(entry.name), 15, _BAR - _NAME - 6)
            canvas.text(label, left + _NAME, y, 15)
            width = max(1.0, _BAR_WIDTH * seconds / (max(self._lines.values()) or 1))
            canvas.panel(Box(left + _BAR, y - 3, width, 8), ACCENT, 0.8, 2)
            _write_time(canvas, seconds, left, y, INK)
        y = _TOP + height - 18
        canvas.panel(Box(left + _STAGE, y - 16, _WIDTH - 2 * _STAGE, 1), MUTED, 0.5, 1)
        canvas.text("Whole tick", left + _NAME, y, 15, ACCENT)
        _write_time(canvas, whole, left, y, ACCENT)


def _write_time(canvas: Canvas, seconds: float, left: float, y: float, colour: str) -> None:
    canvas.text(f"{1e6 * seconds:,.0f} µs", left + _WIDTH - _STAGE, y, 15, colour, align="right")
