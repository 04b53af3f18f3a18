"""One open gamepad, as SDL's game controller API presents it."""

from typing import Any

from touchline.components.values import Point
from touchline.systems.app.devices.sdl import text_of
from touchline.systems.app.devices.settings import Settings
from touchline.systems.input.controls import Controls

_FULL = 32767
_PULLED, _LET_GO = 0.6, 0.4  # of a trigger's travel, between which it does not change as a button
_DPAD = {"dpup": (0, 1), "dpdown": (0, -1), "dpleft": (-1, 0), "dpright": (1, 0)}


def _named(printed: str) -> dict[str, str]:
    pairs = (side + part for part in ("shoulder", "trigger", "stick") for side in ("left", "right"))
    return dict(zip((*"abxy", *pairs, "start", "back"), printed.split(), strict=True))


XBOX = _named("A B X Y LB RB LT RT LS RS Start Back")
_PLAYSTATION = _named("✕ ○ □ △ L1 R1 L2 R2 L3 R3 Options Share")
_NINTENDO = _named("B A Y X L R ZL ZR LS RS + −")
_PRINTED = {  # by SDL_GameControllerType
    3: _PLAYSTATION | {"start": "Start", "back": "Select"},
    4: _PLAYSTATION,
    5: _NINTENDO,
    7: _PLAYSTATION | {"back": "Create"},
    13: _NINTENDO,
}


class Pad(Controls):
    def __init__(self, sdl: Any, handle: Any, number: int, guid: str, settings: Settings) -> None:
        super().__init__("pad", f"Pad {number}")
        self.number = number  # identical pads share a name and a GUID; this tells them apart
        self.guid, self.name = guid, text_of(sdl.SDL_GameControllerName(handle))
        self.axes = dict.fromkeys(("leftx", "lefty", "rightx", "righty"), 0.0)  # y is down
        self.axes |= {"lefttrigger": 0.0, "righttrigger": 0.0}
        self.printed = _PRINTED.get(sdl.SDL_GameControllerGetType(handle), XBOX)
        self._sdl, self._handle, self._settings = sdl, handle, settings
        self._down: dict[str, str] = {}  # what each held button acts as

    @property
    def dead_zone(self) -> float:
        return self._settings.dead_zone

    @property
    def right_stick(self) -> Point:
        return self.axes["rightx"], -self.axes["righty"]

    def legend(self, button: str) -> str:
        physical = self._settings.button_for(self.number, button)
        return self.printed.get(physical, physical.capitalize())

    def move_axis(self, axis: str, value: int) -> str | None:
        """Returns the name of a trigger that has just been pulled, for `push`."""
        self.axes[axis] = tilt = max(-1.0, value / _FULL)
        if axis in ("leftx", "lefty"):
            self.move_stick(self.axes["leftx"], 0.0 - self.axes["lefty"])
        elif axis.endswith("trigger"):
            if tilt < _LET_GO:
                self.lift(axis)
            elif tilt > _PULLED and axis not in self._down:
                self._down[axis] = ""
                return axis
        return None

    def push(self, physical: str) -> None:
        self._down[physical] = acts_as = self._settings.control_of(self.number, physical)
        if physical in _DPAD:
            self._follow_dpad()
        else:
            self.press(acts_as)

    def lift(self, physical: str) -> None:
        acted_as = self._down.pop(physical, "")
        if physical in _DPAD:
            self._follow_dpad()
        else:
            self.release(acted_as)

    def rumble(self, strength: float, seconds: float) -> None:
        if self.connected and (level := round(0xFFFF * strength * self._settings.rumble)):
            self._sdl.SDL_GameControllerRumble(self._handle, level, level, round(1000 * seconds))

    def close(self) -> None:
        """SDL stops any rumble. An unplugged pad would otherwise keep its last values."""
        self.connected = False
        self.let_go()
        self._sdl.SDL_GameControllerClose(self._handle)

    def _follow_dpad(self) -> None:
        held = [_DPAD[side] for side in self._down if side in _DPAD]
        self.move_dpad(float(sum(x for x, _ in held)), float(sum(y for _, y in held)))
