"""What the window shows at any one time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from touchline.engine.errors import TouchlineError
from touchline.systems.app.screens.widgets import is_back
from touchline.systems.input.controls import Controls

if TYPE_CHECKING:
    from touchline.systems.app.screens.game_window import GameWindow

Shortcuts = Mapping[str, Callable[[], None] | None]


class Screen:
    """Only the top screen of the window's stack is updated, drawn and given input."""

    title = ""  # for the window's title bar, where a screen reader finds it
    notice_seconds = 5.0
    idle_after = math.inf  # s on top, from which the ladder may use the spare cores
    sets_up_pads = True  # whether a press on an unknown pad may interrupt it

    def __init__(self, window: GameWindow) -> None:
        self.window = window
        self.canvas = window.canvas
        self.age = 0.0  # s for which it has been on top
        self._notice, self._told_at = "", 0.0

    @property
    def notice(self) -> str:
        """What it was last given to `tell`, for a while."""
        return self._notice if self.age - self._told_at < self.notice_seconds else ""

    def tell(self, notice: str) -> None:
        self._notice, self._told_at = notice, self.age

    @contextmanager
    def telling_errors(self) -> Iterator[None]:
        try:
            yield
        except TouchlineError as error:
            self.tell(str(error))

    def update(self, seconds: float) -> None:
        """Once a frame, with the real time that has passed."""

    def draw(self, seconds: float) -> None:
        raise NotImplementedError

    def on_press(self, controls: Controls, button: str) -> None:
        """A pad's button or direction, or the key that stands for it."""
        if is_back(controls, button):
            self.on_back()
        else:
            self.on_button(controls, button)

    def on_button(self, controls: Controls, button: str) -> None:
        """Any press but the one that goes back."""

    def on_back(self) -> None:
        """Escape."""
        self.window.pop()

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        """Return true to keep the key from acting as a pad's. Modifiers are `ctrl` and `shift`."""
        if action := self.shortcuts(modifiers).get(key):
            action()
        return action is not None

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        """By key."""
        return {}

    def on_key_place(self, place: str) -> bool:
        """Before anything else, the key as `key_places` names it. Return true to keep it."""
        return False

    def on_text(self, text: str) -> None:
        """A typed character."""

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        """`press`, `drag` or `release` in canvas units, unless a hotspot took the press."""

    def on_files(self, paths: Sequence[Path]) -> bool:
        """Files or folders were dropped on the window. Return true to take them."""
        return False

    def on_blur(self) -> None:
        """The window lost the keyboard."""

    def on_return(self) -> None:
        """The screen above has closed."""

    def close(self) -> None:
        """It has left the stack."""
