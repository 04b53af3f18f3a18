"""What a player has chosen in **Settings**, and the file in the home folder that keeps it."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated

import msgspec
from msgspec import Meta

from touchline.components.values import Fraction
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text
from touchline.engine.players.home import home
from touchline.systems.input.controls import DEAD_ZONE

KEY_CONTROLS = ("up", "left", "down", "right", "a", "x", "b", "righttrigger")
PAD_CONTROLS = (*KEY_CONTROLS[4:], "y", "leftshoulder", "rightshoulder", "start", "back")
RESERVED_KEYS = ("ESCAPE", "TAB", "F3", "F11")

_KEY = re.compile(r"(?!RETURN|NUM_ENTER)[A-Z0-9_]+|user_key\(\w+\)")
_BUTTON = re.compile("[abxy]|start|back|(left|right)(shoulder|trigger|stick)")
_USUAL_KEYS = (
    ("W", "A", "S", "D", "SPACE", "Q", "E", "LSHIFT"),
    ("UP", "LEFT", "DOWN", "RIGHT", "ENTER", "COMMA", "PERIOD", "RSHIFT"),
    ("I", "J", "K", "L", "M", "U", "O", "N"),
)


def _usual_keys() -> list[dict[str, str]]:
    return [dict(zip(KEY_CONTROLS, keys, strict=True)) for keys in _USUAL_KEYS]


class Settings(msgspec.Struct):
    dead_zone: Annotated[float, Meta(ge=0.05, le=0.6)] = DEAD_ZONE
    rumble: Fraction = 1.0
    volume: Fraction = 1.0
    full_screen: bool = False
    text_size: Annotated[float, Meta(ge=1, le=1.25)] = 1.0
    colour_blind: bool = False
    keys: list[dict[str, str]] = msgspec.field(default_factory=_usual_keys)
    """For each of the keyboard's seats, each control's key, named by its place on a US keyboard."""
    buttons: dict[int, dict[str, str]] = {}
    """By a pad's number, the button of each control that has been moved from its own."""

    def __post_init__(self) -> None:
        for seat, usual in zip(self.keys, _usual_keys(), strict=False):  # older files cannot sprint
            taken = {key for each in self.keys for key in each.values()}
            free = (key for key in (usual["righttrigger"], *ascii_uppercase) if key not in taken)
            seat.setdefault("righttrigger", next(free, ""))
        if [set(seat) for seat in self.keys] != [set(KEY_CONTROLS)] * len(_USUAL_KEYS):
            raise ValueError(f"`keys` must give {', '.join(KEY_CONTROLS)} for each of three seats")
        used = [*(key for seat in self.keys for key in seat.values()), *RESERVED_KEYS]
        if len(set(used)) < len(used):
            raise ValueError("one of the `keys` has two uses")
        if odd := [key for key in used if not _KEY.fullmatch(key)]:
            raise ValueError(f"'{odd[0]}' is not the name of a key, such as W, SPACE or ENTER")
        if any(not _BUTTON.fullmatch(name) for moved in self.buttons.values() for name in moved):
            raise ValueError("one of the `buttons` is not on a pad")
        if any(sorted(moved) != sorted(moved.values()) for moved in self.buttons.values()):
            raise ValueError("`buttons` may only exchange a pad's buttons")

    def bind_key(self, seat: int, control: str, key: str) -> None:
        """Whichever control had that key gets this one's, so none is ever left without."""
        freed = self.keys[seat][control]
        for keys in self.keys:
            keys.update({other: freed for other, its in keys.items() if its == key})
        self.keys[seat][control] = key

    def reset_keys(self, seat: int) -> None:
        for control, key in _usual_keys()[seat].items():
            self.bind_key(seat, control, key)

    def bind_button(self, pad: int, control: str, button: str) -> None:
        """Likewise."""
        exchange = {self.control_of(pad, button): self.button_for(pad, control), control: button}
        moved = self.buttons.get(pad, {}) | exchange
        self.buttons[pad] = {each: its for each, its in moved.items() if each != its}

    def button_for(self, pad: int, control: str) -> str:
        return self.buttons.get(pad, {}).get(control, control)

    def control_of(self, pad: int, button: str) -> str:
        moved = self.buttons.get(pad, {})
        return next((control for control, its in moved.items() if its == button), button)

    def save(self) -> None:
        with replacing(_file()) as temporary:
            temporary.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


def load_settings(warn: Callable[[str], None]) -> Settings:
    """A damaged file is set aside and replaced by the defaults."""
    path, defaults = _file(), Settings()
    try:
        return decode(read_text(path), Settings) if path.exists() else defaults
    except (InputError, ValueError) as error:
        problem = str(error).removeprefix(f"{path}: ")
    names = (path.with_name(f"settings-damaged-{n}.json") for n in itertools.count(1))
    aside = next(each for each in names if not each.exists())
    try:
        path.rename(aside)
        defaults.save()
        warn(f"{path} is damaged ({problem}). It is now {aside.name}, and the defaults are in use.")
    except (OSError, TouchlineError) as error:
        warn(f"{path} is damaged ({problem}) and cannot be replaced ({error}); delete it.")
    return defaults


def _file() -> Path:
    return home() / "settings.json"
