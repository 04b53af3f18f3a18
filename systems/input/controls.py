"""One person's controls, pad or keyboard alike. A tap is kept until it is used."""

import math
from collections import deque
from collections.abc import Callable

from touchline.components.values import Point
from touchline.engine.formats.control_log import PadValues

DEAD_ZONE = 0.3  # of full tilt, as a radius
_RELEASE = 0.8  # of the dead zone, so that a stick resting on the edge does not chatter
_DIAGONAL = math.sin(math.pi / 8)  # so that each of the eight directions has 45°
_FLICK = 0.6  # a stick that springs back overshoots, but by less than this
_KEPT_TAPS = 4  # more than a thumb can make in one motion; a longer queue would only be lag

Direction = tuple[int, int]
"""-1, 0 or 1 on each of the screen's axes; right and up are positive."""

_REST: Direction = (0, 0)


class Controls:
    def __init__(self, source: str, label: str, *, connected: bool = True) -> None:
        self.source = source  # "pad" or "keyboard"
        self.label = label
        self.connected = connected
        self.on_press: Callable[[Controls, str], None] = lambda controls, button: None
        """For menus: each button, and `up`, `down`, `left` and `right`."""
        self._stick: Point = (0.0, 0.0)
        self._dpad: Point = (0.0, 0.0)
        self._buttons: dict[str, None] = {}
        self._presses: deque[str] = deque(maxlen=_KEPT_TAPS)
        self.held_direction = _REST
        self._taps: deque[Direction] = deque(maxlen=_KEPT_TAPS)  # came and went, unread
        self._unread: Direction | None = None  # becomes a tap if it ends before it is read
        self._peak = 0.0  # of the stick's tilt since it left the centre

    @property
    def values(self) -> PadValues:
        return PadValues(self._stick, self._dpad, tuple(self._buttons))

    @property
    def dead_zone(self) -> float:
        return DEAD_ZONE

    def legend(self, button: str) -> str:
        """What is printed on the button."""
        return button.capitalize()

    def move_stick(self, x: float, y: float) -> None:
        """Only a whole flick is a tap, not each direction that the stick passes through."""
        self._stick = (x, y)
        if any(self._dpad):
            return
        before, now = self.held_direction, self._direction(x, y)
        self.held_direction, tilt = now, math.hypot(x, y)
        if now == _REST:
            self._keep_unread()
            self._peak = 0.0
        elif tilt > self._peak:
            self._peak = tilt
            self._unread = now if tilt >= _FLICK else None
        if before == _REST != now:  # a stick that wanders while held is not a series of presses
            self._press_direction((now[0], 0) if abs(x) > abs(y) else (0, now[1]))

    def move_dpad(self, x: float, y: float) -> None:
        self._dpad = (x, y)
        before, now = self.held_direction, self._direction(*(self._dpad if x or y else self._stick))
        self.held_direction, self._peak = now, 0.0
        if any(old and old != new for old, new in zip(before, now, strict=True)):
            self._keep_unread()
        pressed = (now[0] * (now[0] != before[0]), now[1] * (now[1] != before[1]))
        if pressed != _REST and (x or y):
            self._unread = now
            self._press_direction(pressed)

    def press(self, button: str) -> None:
        if button not in self._buttons:
            self._buttons[button] = None
            self._presses.append(button)
            self.on_press(self, button)

    def release(self, button: str) -> None:
        self._buttons.pop(button, None)

    def read(self, *, consume: bool) -> tuple[Direction, str | None]:
        """The direction and the oldest waiting press. Taps stay until they are consumed."""
        press = self.read_press(consume=consume)
        if self._taps:
            return self._taps.popleft() if consume else self._taps[0], press
        if consume and self.held_direction != _REST:
            self._unread, self._peak = None, math.inf
        return self.held_direction, press

    def read_press(self, *, consume: bool) -> str | None:
        if not self._presses:
            return None
        return self._presses.popleft() if consume else self._presses[0]

    @property
    def tapped(self) -> bool:
        """Whether the next direction to be read came and went between two readings."""
        return bool(self._taps)

    def forget_taps(self) -> None:
        """Before play starts, so that what was pressed in a menu is not played."""
        self._presses.clear()
        self._taps.clear()
        self._unread = None

    def let_go(self) -> None:
        """For when releases will never come: the pad is unplugged, or the window lost focus."""
        self._buttons.clear()
        self._stick = self._dpad = (0.0, 0.0)
        self.held_direction, self._peak = _REST, 0.0
        self.forget_taps()

    def rumble(self, strength: float, seconds: float) -> None:
        """Only pads can."""

    def _direction(self, x: float, y: float) -> Direction:
        tilt = math.hypot(x, y)
        if tilt < self.dead_zone * (1 if self.held_direction == _REST else _RELEASE):
            return _REST
        least = _DIAGONAL * tilt
        return (x > least) - (x < -least), (y > least) - (y < -least)

    def _keep_unread(self) -> None:
        if self._unread is not None:
            self._taps.append(self._unread)
        self._unread = None

    def _press_direction(self, pressed: Direction) -> None:
        right, up = pressed
        self.on_press(
            self, ("up" if up > 0 else "down") if up else "right" if right > 0 else "left"
        )
