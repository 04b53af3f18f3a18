"""The keyboard as three pads, so that it can fill every seat. Keys go by pyglet's names."""

from dataclasses import dataclass

from touchline.systems.input.controls import Controls


@dataclass(frozen=True, slots=True)
class KeyLayout:
    label: str
    up_left_down_right: tuple[str, str, str, str]
    buttons: dict[str, str]  # pad button by key


LAYOUTS = (
    KeyLayout("WASD", ("W", "A", "S", "D"), {"Q": "x", "SPACE": "a", "E": "b"}),
    KeyLayout(
        "Arrow keys",
        ("UP", "LEFT", "DOWN", "RIGHT"),
        {"COMMA": "x", "ENTER": "a", "RETURN": "a", "NUM_ENTER": "a", "PERIOD": "b"},
    ),
    KeyLayout("IJKL", ("I", "J", "K", "L"), {"U": "x", "M": "a", "O": "b"}),
)


class Keyboard:
    def __init__(self) -> None:
        self.seats = [Controls("keyboard", each.label, _legends(each)) for each in LAYOUTS]
        self._sole: Controls | None = None
        self._held: list[str] = []  # oldest first

    @property
    def sole(self) -> Controls | None:
        """The seat of someone who has the keyboard to themselves, and so every layout."""
        return self._sole

    @sole.setter
    def sole(self, controls: Controls | None) -> None:
        if controls is not self._sole:
            self.let_go()  # or a key would be released on another seat than the one it pressed
            self._sole = controls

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
        for layout, controls in zip(LAYOUTS, self.seats, strict=True):
            controls = self.sole or controls
            if key in layout.up_left_down_right:
                shared = LAYOUTS if self.sole else (layout,)
                up, left, down, right = zip(
                    *(each.up_left_down_right for each in shared), strict=True
                )
                controls.move_dpad(self._newest(left, right), self._newest(down, up))
            elif button := layout.buttons.get(key):
                (controls.press if key in self._held else controls.release)(button)

    def _newest(self, negative: tuple[str, ...], positive: tuple[str, ...]) -> float:
        """Fingers overlap when they change direction, so of two opposite keys the later wins."""
        held = [key for key in self._held if key in negative + positive]
        return 0.0 if not held else 1.0 if held[-1] in positive else -1.0


def _legends(layout: KeyLayout) -> dict[str, str]:
    first_keys = {button: key.capitalize() for key, button in reversed(layout.buttons.items())}
    return {**first_keys, "start": "Esc"}
