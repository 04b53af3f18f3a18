"""Choosing a name: typed, or picked letter by letter with a pad or the mouse."""

import string
from collections.abc import Iterable
from functools import partial
from itertools import chain, count

from touchline.engine.players.home import clone_folder, home, read_lines, remember_lines
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

MAX_NAME = 14
_NICKNAMES: tuple[str, ...] = (
    "Fox",
    "Otter",
    "Hawk",
    "Badger",
    "Lynx",
    "Heron",
    "Puma",
    "Wren",
    "Bison",
)
_NICKNAMES += ("Gecko", "Moose", "Raven", "Tiger", "Koala", "Viper", "Panda", "Orca", "Yak")
_KEYS = [*string.ascii_uppercase, "-", "Space", "Delete", "Done"]
_COLUMNS = 10


def known_names() -> list[str]:
    """Those who have played here, latest first."""
    earlier = (line.strip()[:MAX_NAME] for line in read_lines("players.txt"))
    return _distinct(filter(None, earlier))


def remember_names(names: list[str]) -> None:
    remember_lines("players.txt", _distinct([*names, *known_names()]))


def unused_name(taken: Iterable[str]) -> str:
    """For a newcomer, whose rounds must not teach anyone else's clone, in any game."""
    used = {name.casefold() for name in (*taken, *known_names())}
    games = [folder.name for folder in (home() / "brains").glob("*")]
    return next(
        name
        for name in chain(_NICKNAMES, (f"Rookie {number}" for number in count(1)))
        if name.casefold() not in used
        and not any(clone_folder(game, name).exists() for game in games)
    )


def _distinct(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return list(spellings.values())


class NameScreen(SessionScreen):
    title = "Name"

    def __init__(self, window: GameWindow, session: PlaySession, person: Person) -> None:
        super().__init__(window, session)
        self.person = person
        self.text = ""
        self.cursor = 0
        self._typing = False  # the key that opened this screen also arrives as text

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, 0.85, "What is your name?", 130)
        canvas.panel(Box(middle - 220, 190, 440, 66), PANEL)
        shown, colour = (self.text, ACCENT) if self.text else (self.person.name, MUTED)
        canvas.centred(shown, middle, 223, 36, colour)
        canvas.centred(self.notice, middle, 278, 18, ALERT)
        for index, key in enumerate(_KEYS):
            row, column = divmod(index, _COLUMNS)
            box = Box(middle - 430 + 86 * column, 300 + 64 * row, 80, 56)
            widgets.button(canvas, box, key, partial(self._pick, key), primary=index == self.cursor)
        by_pad = [("{a}", "Pick"), ("{x}", "Delete"), ("{start}", "Done"), ("{b}", "Cancel")]
        by_keys = [("A–Z", "Type"), ("Enter", "Done"), ("Esc", "Cancel")]
        hints = by_pad if self.person.controls.source == "pad" else by_keys
        widgets.hints(canvas, hints, middle, 540, "centre")

    def on_press(self, controls: Controls, button: str) -> None:
        if controls is not self.person.controls:
            return
        steps = {"left": -1, "right": 1, "up": -_COLUMNS, "down": _COLUMNS}
        keys = {"a": _KEYS[self.cursor], "x": "Delete", "start": "Done"}
        if button in steps:
            self.cursor = (self.cursor + steps[button]) % len(_KEYS)
        elif button in keys:
            self._pick(keys[button])
        elif widgets.is_back(controls, button):
            self.on_back()

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        self._typing = True
        if key == "BACKSPACE":
            self._pick("Delete")
        elif key in ("ENTER", "RETURN", "NUM_ENTER"):
            self._pick("Done")
        return key != "ESCAPE"

    def on_text(self, text: str) -> None:
        if self._typing and text.isprintable():
            self.text = (self.text + text)[:MAX_NAME]

    def _finish(self, name: str) -> None:
        others = (each for each in self.session.people.values() if each is not self.person)
        if any(each.name.casefold() == name.casefold() for each in others):
            self.tell(f"{name} has already joined. Choose another name, so that each has a clone.")
        else:
            self.person.name = name
            self.window.pop()

    def _pick(self, key: str) -> None:
        if key == "Done":
            self._finish(self.text.strip() or self.person.name)
        elif key == "Delete":
            self.text = self.text[:-1]
        else:
            letter = " " if key == "Space" else key.lower() if self.text[-1:].isalpha() else key
            self.text = (self.text + letter)[:MAX_NAME]
