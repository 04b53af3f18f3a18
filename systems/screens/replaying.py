"""A log played back, with pause, step, speed and scrubbing."""

import math
from functools import partial

from touchline.engine.playback import Playback
from touchline.engine.schedule import TICK, TICK_RATE
from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import ACCENT, INK, MUTED, NIGHT
from touchline.systems.render.picture import Picture
from touchline.systems.screens import hud, widgets
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_SCRUB_AFTER = 0.3  # s for which a direction is held before it scrubs


class ReplayScreen(Screen):
    title = "Replay"

    def __init__(self, shell: Shell, playback: Playback) -> None:
        super().__init__(shell)
        self.playback = playback
        self.picture = Picture(shell.renderer, playback.match)
        self.position = 0.0  # ticks
        self.paused = False
        self.speed = 1.0
        self._last = len(playback.log.rows) - 1
        self._held_for = 0.0
        self._scrubbing = False

    def update(self, seconds: float) -> None:
        everyone = [*self.shell.keyboard.seats, *self.shell.pads.connected]
        push = sum(controls.held_direction[0] for controls in everyone)
        self._held_for = self._held_for + seconds if push else 0.0
        if self._held_for > _SCRUB_AFTER:
            self._seek(self.position + 2 * push * seconds * TICK_RATE)
        elif not self.paused and not self._scrubbing:
            self._seek(self.position + self.speed * min(seconds, 0.1) * TICK_RATE)
            self.paused = self.position == self._last

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        hud.draw_playback(canvas, self.picture, self.playback, self.position % 1 or 1.0, seconds)
        canvas.panel(Box(16, 16, canvas.width - 32, 92), NIGHT, 0.88)
        label = "Play" if self.paused else "Pause"
        widgets.button(canvas, Box(28, 26, 84, 36), label, self._toggle, primary=True)
        buttons = {"‹": "left", "›": "right", "−": "down", "+": "up"}
        for index, (sign, button) in enumerate(buttons.items()):
            widgets.button(
                canvas, Box(120 + 42 * index, 26, 36, 36), sign, partial(self._act, button)
            )
        canvas.text(f"{self.speed:g}×", 294, 44, 20)
        bar = self._bar()
        reached = bar.width * self.position / max(1, self._last)
        canvas.panel(bar, MUTED, 0.4, 4)
        canvas.panel(bar._replace(width=reached), ACCENT, 1, 4)
        canvas.panel(Box(bar.x + reached - 9, bar.y - 5, 18, 18), INK, 1, 9)
        tick = self.playback.tick
        canvas.text(
            f"{tick * TICK:.2f} s  ·  tick {tick}", canvas.width - 30, 44, 18, align="right"
        )
        keys = [
            ("A / Space", "Pause"),
            ("← →", "Step; hold to scrub"),
            ("↑ ↓", "Speed"),
            ("Esc", "Close"),
        ]
        widgets.hints(canvas, keys, 28, 86)
        canvas.text(self.playback.log.path.name, canvas.width - 30, 86, 16, MUTED, align="right")

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button):
            self.on_back()
        else:
            self._act(button)

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        bar = self._bar()
        if phase == "press":
            self._scrubbing = Box(bar.x - 12, bar.y - 16, bar.width + 24, 40).holds(x, y)
        if self._scrubbing:
            self._seek(round((x - bar.x) / bar.width * self._last))
            self._scrubbing = phase != "release"

    def close(self) -> None:
        self.playback.close()

    def _bar(self) -> Box:
        return Box(360, 40, self.canvas.width - 550, 8)

    def _act(self, button: str) -> None:
        step = 1 if button in ("right", "up") else -1
        if button in ("a", "start"):
            self._toggle()
        elif button in ("left", "right"):
            self.paused = True
            self._seek(self.playback.tick + step)
        elif button in ("up", "down"):
            self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + step))]

    def _toggle(self) -> None:
        if self.paused and self.position == self._last:
            self._seek(0)
        self.paused = not self.paused

    def _seek(self, position: float) -> None:
        self.position = max(0, min(position, self._last))
        self.playback.run_to(math.ceil(self.position))
