"""The window: its devices, its frame loop and its stack of screens."""

import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyglet
from pyglet import gl
from pyglet.window import key, mouse
from threadpoolctl import threadpool_limits

from touchline.systems.app.devices.keyboard import Keyboard
from touchline.systems.app.devices.pads import Pads
from touchline.systems.app.devices.sound import Sounds
from touchline.systems.app.render.canvas import Canvas
from touchline.systems.app.render.gpu import in_software
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.timings import Timings
from touchline.systems.input.controls import Controls

_FRAME = 1 / 61  # s; pyglet's clock adds each late waking to the next, so 1/60 would miss refreshes


class GameWindow:
    def __init__(self, native: Any, pad_mappings: Path | None = None) -> None:
        self.native = native
        self.renderer, self.canvas, self.sounds = Renderer(), Canvas(), Sounds()
        self.keyboard = Keyboard()
        self.pads = Pads(self._pressed, pad_mappings)
        self.screens: list[Screen] = []
        self.timings = Timings()
        self.overlaps = in_software()  # it delays the picture by a frame, which a GPU need not
        self._updated: Screen | None = None  # a new screen may give way before it is ever drawn
        self._dragging = False
        for controls in self.keyboard.seats:
            controls.on_press = self._pressed
        native.set_minimum_size(640, 360)
        native.push_handlers(self)
        threadpool_limits(1)  # BLAS's idle threads spin, on cores that software GL needs
        gc.freeze()  # or each full collection walks every module, which takes several frames

    @property
    def controls(self) -> list[Controls]:
        return [*self.keyboard.seats, *self.pads.connected]

    def run(self, first: Callable[["GameWindow"], Screen]) -> None:
        try:
            self.push(first(self))
            pyglet.clock.schedule_interval(self.frame, _FRAME)
            pyglet.app.run(None)
        finally:
            self.close()

    def close(self) -> None:
        pyglet.clock.unschedule(self.frame)
        while self.screens:
            self.screens.pop().close()
        self.pads.close()
        self.native.close()

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)

    def pop(self) -> None:
        """Closing the last screen ends the program."""
        if len(self.screens) == 1:
            pyglet.app.exit()
            return
        self.screens.pop().close()
        self.screens[-1].on_return()

    def replace(self, screen: Screen) -> None:
        self.screens.pop().close()
        self.push(screen)

    def frame(self, seconds: float) -> None:
        """Software GL shades on other cores, so there the next update runs while it does."""
        ahead = self.overlaps and self.screens[-1] is self._updated
        if not ahead:
            self._update(seconds)
        drawing = _timed(self.draw, seconds)
        if ahead:
            gl.glFlush()
            self._update(seconds)
        drawing += _timed(self.native.flip)
        self.timings.update(self.renderer.subject, seconds, drawing)
        caption = f"Touchline - {self.screens[-1].title}"
        if caption != self.native.caption:
            self.native.set_caption(caption)

    def draw(self, seconds: float) -> None:
        self.native.switch_to()
        width, height = self.native.get_framebuffer_size()
        self.canvas.begin((max(1, width), max(1, height)))
        self.screens[-1].draw(seconds)
        self.timings.draw(self.canvas)
        self.canvas.flush()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = key.symbol_string(symbol)
        flags = {"ctrl": key.MOD_ACCEL, "shift": key.MOD_SHIFT}
        held = frozenset(word for word, flag in flags.items() if modifiers & flag)
        if name == "F11":
            self.native.set_fullscreen(not self.native.fullscreen)
        elif name == "F3":
            self.timings.shown = not self.timings.shown
        elif self.screens[-1].on_key(name, held):
            pass
        elif name == "ESCAPE":
            self.screens[-1].on_back()
        else:
            self.keyboard.press(name)
        return pyglet.event.EVENT_HANDLED  # or pyglet closes the window on Escape

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.keyboard.release(key.symbol_string(symbol))

    def on_text(self, text: str) -> None:
        self.screens[-1].on_text(text)

    def on_deactivate(self) -> None:
        self.keyboard.let_go()  # the releases will go to another window
        self.screens[-1].on_blur()

    def on_close(self) -> bool:
        pyglet.app.exit()
        return pyglet.event.EVENT_HANDLED

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        spot = self.canvas.hotspot_at(*self._in_units(x, y))
        if spot and spot.on_hover:
            spot.on_hover()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button != mouse.LEFT:
            return
        spot = self.canvas.hotspot_at(*self._in_units(x, y))
        self._dragging = spot is None
        if spot is None:
            self.screens[-1].on_mouse("press", *self._in_units(x, y))
        else:
            self.canvas.begin(self.canvas.pixels)  # a second click must not find a closed screen
            spot.on_click()

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if self._dragging:
            self.screens[-1].on_mouse("drag", *self._in_units(x, y))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if self._dragging and button == mouse.LEFT:
            self._dragging = False
            self.screens[-1].on_mouse("release", *self._in_units(x, y))

    def _update(self, seconds: float) -> None:
        self.pads.update(searching=self.screens[-1].seeks_pads)
        self._updated = self.screens[-1]
        self._updated.age += seconds
        self._updated.update(seconds)

    def _pressed(self, controls: Controls, button: str) -> None:
        if self.screens:
            self.screens[-1].on_press(controls, button)

    def _in_units(self, x: int, y: int) -> tuple[float, float]:
        width, height = self.native.get_size()
        return x / width * self.canvas.width, (1 - y / height) * self.canvas.height


def _timed(work: Callable[..., None], *arguments: float) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
