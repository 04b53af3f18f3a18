"""The keyboard as three pads, so that it can fill every seat. Keys go by their places."""

from collections.abc import Callable

from touchline.systems.app.devices.settings import Settings
from touchline.systems.input.controls import Controls

_DIRECTIONS = ("up", "left", "down", "right")
_FOR_MENUS = ("UP", "LEFT", "DOWN", "RIGHT")  # even when no seat has them
_SAME_AS = {"RETURN": "ENTER", "NUM_ENTER": "ENTER"}
_SPELT_OUT = {",": "Comma", ".": "Period", "Lshift": "Left Shift", "Rshift": "Right Shift"}


class KeyboardSeat(Controls):
    def __init__(self, keys: dict[str, str], name_of: Callable[[str], str]) -> None:
        super().__init__("keyboard", "")
        self.keys, self._name_of = keys, name_of

    def legend(self, button: str) -> str:
        key = (self.keys | {"start": "Esc"}).get(button, button)
        return self._name_of(key)

    def relabel(self) -> None:
        names = [self.legend(direction) for direction in _DIRECTIONS]
        joined = ("" if all(len(name) == 1 for name in names) else " ").join(names)
        self.label = "Arrow keys" if joined == "Up Left Down Right" else joined


class Keyboard:
    def __init__(self, settings: Settings, printed: dict[str, str] | None = None) -> None:
        self.printed = dict(printed or {})  # on the key at each place
        self.seats = [KeyboardSeat(keys, self.name_of) for keys in settings.keys]
        self._sole: Controls | None = None
        self._held: list[str] = []  # oldest first
        self.relabel()

    @property
    def sole(self) -> Controls | None:
        """The seat of someone who has the keyboard to themselves, and so every layout."""
        return self._sole

    @sole.setter
    def sole(self, controls: Controls | None) -> None:
        if controls is not self._sole:
            self.let_go()  # or a key would be released on another seat than the one it pressed
            self._sole = controls

    def name_of(self, key: str) -> str:
        name = self.printed.get(key) or key.replace("_", " ").strip().capitalize()
        return _SPELT_OUT.get(name, name)

    def relabel(self) -> None:
        for seat in self.seats:
            seat.relabel()

    def press(self, key: str) -> None:
        if key not in self._held:
            self._held.append(key)
            self._update(key)

    def release(self, key: str) -> None:
        if key in self._held:
            self._held.remove(key)
            self._update(key)

    def let_go(self) -> None:
        self._held.clear()
        for controls in self.seats:
            controls.let_go()

    def _update(self, key: str) -> None:
        bound = [(s, name) for s in self.seats for name, its in s.keys.items() if its == key]
        if not bound and key in _FOR_MENUS and key in self._held:
            self.seats[1].on_press(self.seats[1], key.lower())
        for seat, control in bound:
            controls = self.sole or seat
            if control in _DIRECTIONS:
                sharing = self.seats if self.sole else [seat]
                up, left, down, right = ([s.keys[way] for s in sharing] for way in _DIRECTIONS)
                controls.move_dpad(self._newest(left, right), self._newest(down, up))
            else:
                (controls.press if key in self._held else controls.release)(control)

    def _newest(self, negative: list[str], positive: list[str]) -> float:
        """Fingers overlap when they change direction, so of two opposite keys the later wins."""
        held = [key for key in self._held if key in negative + positive]
        return 0.0 if not held else 1.0 if held[-1] in positive else -1.0


def key_name(name: str) -> str:
    """From pyglet's, which has several for Enter."""
    return _SAME_AS.get(name, name)
