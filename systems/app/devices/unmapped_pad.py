"""A pad that SDL has no mapping for, and the questions by which it gets one."""

from collections.abc import Callable
from typing import Any

from touchline.systems.app.devices.sdl import text_of

_MOVED, _RETURNED = 20_000, 10_000  # from where an axis rests; its range is ±32,767

QUESTIONS = {
    "a": "Press the bottom button of the four",
    "b": "Press the right button of the four",
    "x": "Press the left button of the four",
    "y": "Press the top button of the four",
    "leftshoulder": "Press the left shoulder button",
    "rightshoulder": "Press the right shoulder button",
    "start": "Press Start",
    "-lefty": "Push the left stick up",
    "+lefty": "Push the left stick down",
    "-leftx": "Push the left stick left",
    "+leftx": "Push the left stick right",
    "dpup": "Press up on the d-pad",
    "dpdown": "Press down on the d-pad",
    "dpleft": "Press left on the d-pad",
    "dpright": "Press right on the d-pad",
}
"""By SDL's name for what is asked for."""


class UnmappedPad:
    def __init__(self, sdl: Any, handle: Any, guid: str) -> None:
        self.guid, self.name = guid, text_of(sdl.SDL_JoystickName(handle)) or "This pad"
        self.connected = True
        self.on_input: Callable[[str], None] = lambda source: None
        """Given each press or push as SDL's mappings write it: `b2`, `h0.4` or `-a1`."""
        self._sdl, self._handle = sdl, handle
        self._rests: dict[int, int] = {}  # by axis
        self._away: set[int] = set()

    def note_rests(self) -> None:
        """Call this while no stick is held. A trigger rests at one end of its axis."""
        axes = range(self._sdl.SDL_JoystickNumAxes(self._handle))
        self._rests = {axis: self._sdl.SDL_JoystickGetAxis(self._handle, axis) for axis in axes}
        self._away.clear()

    def move_axis(self, axis: int, value: int) -> None:
        rest = self._rests.get(axis, value)
        if abs(value - rest) < _RETURNED:
            self._away.discard(axis)
        elif abs(value - rest) > _MOVED and axis not in self._away:
            self._away.add(axis)
            whole = f"a{axis}{'~' * (rest > 0)}"
            self.on_input(whole if abs(rest) > _MOVED else f"{'+' if value > 0 else '-'}a{axis}")

    def move_hat(self, hat: int, mask: int) -> None:
        if mask.bit_count() == 1:  # a diagonal is two directions, and answers no question
            self.on_input(f"h{hat}.{mask}")

    def close(self) -> None:
        self.connected = False
        self._sdl.SDL_JoystickClose(self._handle)


class Answers:
    """What has been pressed for each of the `QUESTIONS` so far. Empty means that it has none."""

    def __init__(self) -> None:
        self.given: dict[str, str] = {}

    @property
    def asking(self) -> str | None:
        return next((output for output in QUESTIONS if output not in self.given), None)

    def answer(self, source: str) -> None:
        """The button that was given first skips a question. Any other can be given only once."""
        if source == self.given.get("a"):
            self.skip()
        elif self.asking and source not in self.given.values():
            self.given[self.asking] = source

    def skip(self) -> None:
        """A stick or a d-pad is skipped whole, but a pad needs one of them, and two buttons."""
        if self.asking == "-lefty" or (self.asking == "dpup" and self.given["-lefty"]):
            self.given |= dict.fromkeys(list(QUESTIONS)[len(self.given) :][:4], "")
        elif self.asking in ("x", "y", "leftshoulder", "rightshoulder", "start"):
            self.given[str(self.asking)] = ""

    def undo(self) -> None:
        """Back to the last question that was answered."""
        while self.given and not self.given.popitem()[1]:
            pass

    def mapping(self, pad: UnmappedPad, platform: str) -> str:
        bindings = [f"{output}:{source}" for output, source in self.given.items() if source]
        return ",".join([pad.guid, pad.name.replace(",", " "), *bindings, f"platform:{platform},"])
