"""Where on the keyboard a key is, whatever is printed on it. pyglet tells only the latter.

A place has pyglet's name for the key that a US keyboard has there, so `W` is Z on AZERTY.
"""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

_ROWS = (
    "_1 _2 _3 _4 _5 _6 _7 _8 _9 _0 MINUS EQUAL",
    "Q W E R T Y U I O P BRACKETLEFT BRACKETRIGHT",
    "A S D F G H J K L SEMICOLON APOSTROPHE GRAVE",
    "BACKSLASH Z X C V B N M COMMA PERIOD SLASH",
)
_BY_SCAN_CODE = {  # a PC's, which Windows gives as they are, and X11 with 8 added
    code: place
    for row, first in zip(_ROWS, (2, 16, 30, 43), strict=True)
    for code, place in enumerate(row.split(), first)
}
_MAC_ORDER = (  # of its virtual key codes, from 0
    "A S D F H G Z X C V - B Q W E R Y T _1 _2 _3 _4 _6 _5 EQUAL _9 _7 MINUS _8 _0 BRACKETRIGHT O "
    "U BRACKETLEFT I P - L J APOSTROPHE K SEMICOLON BACKSLASH COMMA SLASH N M PERIOD - - GRAVE"
)
_BY_MAC_CODE = {code: place for code, place in enumerate(_MAC_ORDER.split()) if place != "-"}
_X11_OFFSET = 8


class KeyPlaces:
    """It wraps the one function that pyglet gives each raw key event, just before announcing it."""

    def __init__(self, native: Any, platform: str = sys.platform) -> None:
        self.printed: dict[str, str] = {}  # by place, where the system can say
        self._latest: str | None = None
        self._down: dict[str, int | None] = {}  # pyglet's symbol for each place that is held
        self._held_by_pyglet: set[int | None] = getattr(native, "pressed_keys", set())
        if platform == "win32":
            # Bits 16 to 23 are the scan code. Bit 24 marks a twin, such as the number pad's slash.
            self._tap(native, "_get_modifiers", lambda bits=0: _BY_SCAN_CODE.get(bits >> 16 & 511))
            self._ask(_printed_on_windows)
        elif platform == "darwin":
            view = sys.modules["pyglet.window.cocoa.pyglet_view"]
            self._tap(view, "getSymbol", lambda event: _BY_MAC_CODE.get(event.keyCode()))
        else:
            self._tap(
                native,
                "_event_text_symbol",
                lambda event: _BY_SCAN_CODE.get(event.xkey.keycode - _X11_OFFSET),
            )
            self._ask(lambda code: _printed_on_x11(native, code))

    def take(self) -> str | None:
        """The place of the key being announced. Arrows and the like never move, and have none."""
        latest, self._latest = self._latest, None
        return latest

    def went_down(self, place: str, symbol: int | None) -> None:
        self._down[place] = symbol

    def came_up(self, place: str | None) -> None:
        """Or with `None`, all of them.

        On X11 pyglet drops the next press of a key whose release it missed, or saw shifted.
        """
        for each in list(self._down) if place is None else [place]:
            self._held_by_pyglet.discard(self._down.pop(each, None))

    def _tap(self, owner: Any, name: str, place_of: Callable[..., str | None]) -> None:
        original = getattr(owner, name)

        def tapped(*event: Any) -> Any:
            self._latest = place_of(*event)
            return original(*event)

        setattr(owner, name, tapped)

    def _ask(self, character_at: Callable[[int], int]) -> None:
        for code, place in _BY_SCAN_CODE.items():
            if 0x20 < (character := character_at(code)) < 0x100:  # other scripts print Latin too
                self.printed[place] = chr(character).upper()[0]


def _printed_on_windows(code: int) -> int:
    translate = vars(ctypes)["windll"].user32.MapVirtualKeyW
    return int(translate(translate(code, 1), 2)) & 0xFFFF  # to a virtual key, to a character


def _printed_on_x11(native: Any, code: int) -> int:
    from pyglet.libs.x11 import xlib

    return int(xlib.XKeycodeToKeysym(native._x_display, code + _X11_OFFSET, 0))
