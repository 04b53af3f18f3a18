"""The window: its devices, its frame loop and its stack of screens."""

import gc
import importlib
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyglet
from pyglet import gl
from pyglet.window import key, mouse
from threadpoolctl import threadpool_limits

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.clone_file import CLONE_SUFFIX
from touchline.engine.support.wording import printable
from touchline.systems.app.devices.display import set_full_screen
from touchline.systems.app.devices.key_places import KeyPlaces
from touchline.systems.app.devices.keyboard import Keyboard, key_name
from touchline.systems.app.devices.macos import before_termination
from touchline.systems.app.devices.pad import XBOX, Pad
from touchline.systems.app.devices.pads import Pads
from touchline.systems.app.devices.settings import load_settings
from touchline.systems.app.devices.sound import Sounds
from touchline.systems.app.devices.unmapped_pad import UnmappedPad
from touchline.systems.app.render.canvas import Canvas
from touchline.systems.app.render.gpu import in_software
from touchline.systems.app.render.palette import KITS
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.pad_setup import PadSetupScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.timings import Timings
from touchline.systems.app.session.roster_work import RosterWork
from touchline.systems.input.controls import Controls

_FRAME = 1 / 61  # s; pyglet's clock adds each late waking to the next, so 1/60 would miss refreshes
_READING_SPEED = 20  # characters a second
_MOST_TOLD = 3  # problems with pads on the screen; the terminal has them all


class GameWindow:
    def __init__(self, native: Any, pad_mappings: Path | None = None) -> None:
        self.native = native
        self.renderer, self.canvas, self.sounds = Renderer(), Canvas(), Sounds()
        self._notices: deque[str] = deque()
        self._notice_age = 0.0  # s
        self.settings = load_settings(self._warn)
        self._places = KeyPlaces(native)
        self.keyboard = Keyboard(self.settings, self._places.printed)
        self._in_hand: Pad | None = None
        self._problems_told = 0
        self._offered: list[UnmappedPad] = []
        self.screens: list[Screen] = []
        self.timings = Timings()
        self.overlaps = in_software()  # it delays the picture by a frame, which a GPU need not
        self._updated: Screen | None = None  # a new screen may give way before it is ever drawn
        self._dragging = False
        self.roster_work = RosterWork(self.tell)
        self._on_top = 0.0  # s since another screen was
        for controls in self.keyboard.seats:
            controls.on_press = self._pressed
        self.pads = Pads(self._pressed, self.settings, pad_mappings)
        self.pads.on_unmapped_press = self._set_up
        self._apply_settings()
        native.set_minimum_size(640, 360)
        native.push_handlers(self)
        threadpool_limits(1)  # BLAS's idle threads spin, on cores that software GL needs
        gc.freeze()  # or each full collection walks every module, which takes several frames

    @property
    def controls(self) -> list[Controls]:
        return [*self.keyboard.seats, *self.pads.connected]

    @property
    def in_hand(self) -> Pad | None:
        """The pad that was used last, whose buttons the hints show."""
        held = self._in_hand
        return held if held and held.connected else next(iter(self.pads.connected), None)

    def run(self, first: Callable[["GameWindow"], Screen]) -> None:
        if sys.platform == "darwin":
            cocoapy = importlib.import_module("pyglet.libs.darwin.cocoapy")
            self._observer = before_termination(self._close_screens_and_pads, cocoapy)
        try:
            self.push(first(self))
            pyglet.clock.schedule_interval(self.frame, _FRAME)
            pyglet.app.run(None)
        finally:
            self.close()

    def close(self) -> None:
        self._close_screens_and_pads()
        self.native.close()

    def tell(self, notice: str) -> None:
        """Show a sentence for a few seconds, over whichever screen is open."""
        self._notices.append(notice)

    def change_settings(self) -> None:
        """Call this after changing `settings`."""
        self._apply_settings()
        try:
            self.settings.save()
        except TouchlineError as error:
            self._notices.clear()
            self.tell(f"This setting lasts only until you quit. {error}.")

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
        self.canvas.legends = self._legends()
        self.screens[-1].draw(seconds)
        self._draw_notice(seconds)
        self.timings.draw(self.canvas)
        self.canvas.flush()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        name, place = self._identify(symbol)
        self._places.went_down(place, symbol)
        if len(name) == 1 and self.keyboard.printed.get(place) != name:
            self.keyboard.printed[place] = name  # a Mac's layout is known only by its keys
            self.keyboard.relabel()
        if len(place) == 1 and (not name or name.startswith("user_key")):
            name = place  # so that shortcuts work in other alphabets
        flags = {"ctrl": key.MOD_ACCEL, "shift": key.MOD_SHIFT}
        held = frozenset(word for word, flag in flags.items() if modifiers & flag)
        if not place or self.screens[-1].on_key_place(place):
            pass
        elif name == "F11":
            self.settings.full_screen = not self.native.fullscreen
            self.change_settings()
        elif name == "F3":
            self.timings.shown = not self.timings.shown
        elif self.screens[-1].on_key(name, held):
            pass
        elif name == "ESCAPE":
            self.screens[-1].on_back()
        elif not modifiers & key.MOD_COMMAND:  # with which a Mac never tells of the release
            self.keyboard.press(place)
        return pyglet.event.EVENT_HANDLED  # or pyglet closes the window on Escape

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        place = self._identify(symbol)[1]
        self._places.came_up(place)
        self.keyboard.release(place)

    def on_text(self, text: str) -> None:
        self.screens[-1].on_text(text)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        """Clones are imported. The top screen is offered the rest, and then each one under it."""
        others = [Path(each) for each in paths if not each.lower().endswith(CLONE_SUFFIX)]
        self.roster_work.share(Path(each) for each in paths if Path(each) not in others)
        if others and not any(screen.on_files(others) for screen in self.screens[::-1]):
            self.tell(
                f"A friend’s clone is a {CLONE_SUFFIX} file. "
                "To add rounds from another machine, drop them on Recorded rounds."
            )

    def on_deactivate(self) -> None:
        self.keyboard.let_go()  # the releases will go to another window
        self._places.came_up(None)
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
        self.pads.update()
        for problem in self.pads.problems[self._problems_told :]:
            self._problems_told += 1
            if self._problems_told <= _MOST_TOLD:
                self._warn(problem)
            else:
                print(printable(problem), file=sys.stderr)  # noqa: T201
        for pad in self.pads.unmapped if self.screens[-1].sets_up_pads else ():
            if pad not in self._offered:
                self._offered.append(pad)
                self.tell(
                    f"{pad.name} is a new kind of pad. Press any of its buttons to set it up."
                )
        self._on_top = self._on_top + seconds if self.screens[-1] is self._updated else 0.0
        self._updated = self.screens[-1]
        self.roster_work.update(idle=self._on_top >= self._updated.idle_after)
        self._updated.age += seconds
        self._updated.update(seconds)

    def _pressed(self, controls: Controls, button: str) -> None:
        if isinstance(controls, Pad):
            self._in_hand = controls
        if self.screens:
            self.screens[-1].on_press(controls, button)

    def _identify(self, symbol: int | None) -> tuple[str, str]:
        """A key's name and its place. On a Mac, pyglet has no symbol for é or a Cyrillic letter."""
        name = "" if symbol is None else key.symbol_string(symbol)
        return name, self._places.take() or key_name(name)

    def _set_up(self, pad: UnmappedPad) -> None:
        if self.screens and self.screens[-1].sets_up_pads:
            self._notices.clear()
            self.push(PadSetupScreen(self, pad))

    def _warn(self, problem: str) -> None:
        print(printable(problem), file=sys.stderr)  # noqa: T201
        self.tell(problem)

    def _apply_settings(self) -> None:
        settings = self.settings
        self.sounds.volume, self.canvas.text_size = settings.volume, settings.text_size
        KITS.enabled = settings.colour_blind
        self.keyboard.let_go()  # or a key that has been moved would stay down
        self.keyboard.relabel()
        set_full_screen(self.native, settings.full_screen)

    def _legends(self) -> dict[str, str]:
        pad, (first, second, _) = self.in_hand, self.keyboard.seats
        legends = {control: pad.legend(control) if pad else XBOX[control] for control in XBOX}
        legends |= {f"key_{control}": first.legend(control) for control in first.keys}
        return legends | {"keys": first.label, "enter": second.legend("a")}

    def _draw_notice(self, seconds: float) -> None:
        self._notice_age = self._notice_age + min(seconds, 0.1) if self._notices else 0.0
        if self._notices:
            widgets.notice(self.canvas, self._notices[0], in_corner=True)
            if self._notice_age > 3 + len(self._notices[0]) / _READING_SPEED:
                self._notices.popleft()
                self._notice_age = 0.0

    def _close_screens_and_pads(self) -> None:
        pyglet.clock.unschedule(self.frame)
        self.native.remove_handlers(self)  # on Windows, a window that is closing still has events
        try:
            while self.screens:
                self.screens.pop().close()
        finally:
            self.roster_work.close()
            self.pads.close()

    def _in_units(self, x: int, y: int) -> tuple[float, float]:
        width, height = self.native.get_size()
        return x / width * self.canvas.width, (1 - y / height) * self.canvas.height


def _timed(work: Callable[..., None], *arguments: float) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
