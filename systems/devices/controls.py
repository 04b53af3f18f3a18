"""One person's controls, pad or keyboard alike. A tap is kept until it is used."""

import math
from collections import deque
from collections.abc import Callable

from touchline.components.values import Point
from touchline.engine.formats.control_log import PadValues

DEAD_ZONE = 0.3  # of full tilt, as a radius
_RELEASE_ZONE = 0.24  # a little less, so that a stick resting on the edge does not chatter
_DIAGONAL = math.sin(math.pi / 8)  # so that each of the eight directions has 45°
_KEPT_TAPS = 2  # any more would be played out so late as to feel like lag

Direction = tuple[int, int]
"""-1, 0 or 1 on each of the screen's axes; right and up are positive."""

_MENU_NAMES = (("left", "right"), ("down", "up"))


class _Axis:
    """A push that came and went before anyone looked is kept, to be taken later."""

    def __init__(self) -> None:
        self.held = 0
        self.taps: deque[int] = deque(maxlen=_KEPT_TAPS)
        self.seen = True

    def move(self, value: int) -> bool:
        if value == self.held:
            return False
        if self.held and not self.seen:
            self.taps.append(self.held)
        self.held, self.seen = value, False
        return True

    def read(self, consume: bool) -> int:
        if self.taps:
            return self.taps.popleft() if consume else self.taps[0]
        self.seen |= consume
        return self.held


class Controls:
    def __init__(
        self,
        source: str,
        label: str,
        legends: dict[str, str] | None = None,
        *,
        connected: bool = True,
    ) -> None:
        self.source = source  # "pad" or "keyboard"
        self.label = label
        self.connected = connected
        self.on_press: Callable[[Controls, str], None] = lambda controls, button: None
        """For menus: each button, and `up`, `down`, `left` and `right`."""
        self._legends = legends or {}
        self._stick: Point = (0.0, 0.0)
        self._dpad: Point = (0.0, 0.0)
        self._buttons: dict[str, None] = {}
        self._presses: deque[str] = deque(maxlen=_KEPT_TAPS)
        self._axes = (_Axis(), _Axis())

    @property
    def values(self) -> PadValues:
        return PadValues(self._stick, self._dpad, tuple(self._buttons))

    @property
    def held_direction(self) -> Direction:
        return self._axes[0].held, self._axes[1].held

    def legend(self, button: str) -> str:
        """What is printed on the button."""
        return self._legends.get(button, button.capitalize())

    def move_stick(self, x: float, y: float) -> None:
        self._stick = (x, y)
        self._steer()

    def move_dpad(self, x: float, y: float) -> None:
        self._dpad = (x, y)
        self._steer()

    def press(self, button: str) -> None:
        if button not in self._buttons:
            self._buttons[button] = None
            self._presses.append(button)
            self.on_press(self, button)

    def release(self, button: str) -> None:
        self._buttons.pop(button, None)

    def read(self, *, consume: bool) -> tuple[Direction, str | None]:
        """The direction and the oldest waiting press. Taps stay until they are consumed."""
        press = self._presses[0] if self._presses else None
        if press and consume:
            self._presses.popleft()
        return (self._axes[0].read(consume), self._axes[1].read(consume)), press

    def forget_taps(self) -> None:
        """Before play starts, so that what was pressed in a menu is not played."""
        self._presses.clear()
        for axis in self._axes:
            axis.taps.clear()
            axis.seen = True

    def let_go(self) -> None:
        """For when releases will never come: the pad is unplugged, or the window lost focus."""
        self._buttons.clear()
        self._stick = self._dpad = (0.0, 0.0)
        self._steer()
        self.forget_taps()

    def rumble(self, strength: float, seconds: float) -> None:
        """Only pads can."""

    def _steer(self) -> None:
        x, y = self._dpad if any(self._dpad) else self._stick
        tilt = math.hypot(x, y)
        at_rest = tilt < (_RELEASE_ZONE if any(self.held_direction) else DEAD_ZONE)
        was_at_rest = not any(self.held_direction)
        pushed = []
        for axis, value, names in zip(self._axes, (x, y), _MENU_NAMES, strict=True):
            step = 0 if at_rest or abs(value) < _DIAGONAL * tilt else 1 if value > 0 else -1
            if axis.move(step) and step:
                pushed.append((abs(value), names[step > 0]))
        # A stick that wanders while it is held is not a series of presses.
        if pushed and (was_at_rest or any(self._dpad)):
            self.on_press(self, max(pushed)[1])
