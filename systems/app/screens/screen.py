"""What the window shows at any one time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from touchline.systems.input.controls import Controls

if TYPE_CHECKING:
    from touchline.systems.app.screens.game_window import GameWindow


class Screen:
    """Only the top screen of the window's stack is updated, drawn and given input."""

    title = ""  # for the window's title bar, where a screen reader finds it
    seeks_pads = True  # false while people play, since the search is not free

    def __init__(self, window: GameWindow) -> None:
        self.window = window
        self.canvas = window.canvas

    def update(self, seconds: float) -> None:
        """Once a frame, with the real time that has passed."""

    def draw(self, seconds: float) -> None:
        raise NotImplementedError

    def on_press(self, controls: Controls, button: str) -> None:
        """A pad's button or direction, or the key that stands for it."""

    def on_back(self) -> None:
        """Escape."""
        self.window.pop()

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        """Return true to keep the key from acting as a pad's. Modifiers are `ctrl` and `shift`."""
        return False

    def on_text(self, text: str) -> None:
        """A typed character."""

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        """`press`, `drag` or `release` in canvas units, unless a hotspot took the press."""

    def on_blur(self) -> None:
        """The window lost the keyboard."""

    def on_return(self) -> None:
        """The screen above has closed."""

    def close(self) -> None:
        """It has left the stack."""
