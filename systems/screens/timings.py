"""The F3 overlay: the time that each system takes, and the frame's."""

from touchline.engine.match import Match
from touchline.engine.stopwatch import Stopwatch
from touchline.systems.render.canvas import Box, Canvas
from touchline.systems.render.palette import ACCENT, MUTED, NIGHT

_REFRESH = 0.25  # s; numbers that changed every frame could not be read
_WIDTH, _LINE = 360, 20


class Timings:
    def __init__(self) -> None:
        self.shown = False
        self._stopwatch = Stopwatch()
        self._lines: dict[str, float] = {}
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
            self._headline = f"{rate:.0f} frames a second, {each:.1f} ms to draw"
            self._lines = dict(self._stopwatch.seconds)
            self._frames, self._elapsed, self._drawing = 0, 0.0, 0.0

    def draw(self, canvas: Canvas) -> None:
        if not self.shown:
            return
        left, top = canvas.width - _WIDTH - 16, 120
        lines = {**self._lines, "whole tick": sum(self._lines.values())}
        canvas.panel(Box(left, top, _WIDTH, 48 + _LINE * len(lines)), NIGHT, 0.9, 0)
        canvas.text(self._headline, left + 12, top + 20, 17, ACCENT)
        for index, (name, seconds) in enumerate(lines.items()):
            y = top + 46 + _LINE * index
            share = seconds / (lines["whole tick"] or 1)
            canvas.panel(Box(left + 8, y - 8, (_WIDTH - 16) * share, 17), MUTED, 0.25, 2)
            canvas.text(".".join(name.split(".")[-2:]), left + 12, y, 15)
            canvas.text(f"{1e6 * seconds:.0f} µs", left + _WIDTH - 12, y, 15, align="right")
