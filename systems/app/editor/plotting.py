"""Curves and dots on the canvas."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from touchline.engine.animation.quaternions import Array
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import MUTED, PANEL

Number = TypeVar("Number", float, Array)


def fill(canvas: Canvas, box: Box, colour: str, opacity: float = 1.0) -> None:
    canvas.panel(box, colour, opacity, 0.01)  # with a radius it joins the frame's one draw call


def dot(canvas: Canvas, x: float, y: float, radius: float, colour: str) -> None:
    canvas.panel(Box(x - radius, y - radius, 2 * radius, 2 * radius), colour, 1.0, radius)


@dataclass(frozen=True, slots=True)
class Graph:
    box: Box
    least: float
    most: float

    def y(self, value: Number) -> Number:
        return self.box.y + self.box.height * (self.most - value) / (self.most - self.least)

    def value(self, y: float) -> float:
        return self.most - (y - self.box.y) / self.box.height * (self.most - self.least)

    def draw_frame(self, canvas: Canvas) -> None:
        canvas.panel(self.box, PANEL, radius=4)
        if self.least < 0 < self.most:
            fill(canvas, Box(self.box.x, self.y(0.0), self.box.width, 1), MUTED, 0.3)

    def draw_curve(self, canvas: Canvas, values: Array, colour: str) -> None:
        """Values that are spread evenly across the box."""
        before = np.concatenate([values[:1], values[:-1]])
        self.draw_band(canvas, np.minimum(before, values), np.maximum(before, values), colour)

    def draw_band(self, canvas: Canvas, lows: Array, highs: Array, colour: str) -> None:
        tops, bottoms = (self.y(np.clip(edge, self.least, self.most)) for edge in (highs, lows))
        width = self.box.width / len(lows)
        for column, (top, bottom) in enumerate(zip(tops.tolist(), bottoms.tolist(), strict=True)):
            box = Box(self.box.x + column * width, top - 1, width + 0.5, bottom - top + 2)
            fill(canvas, box, colour)
