"""Choosing a name: typed, or picked letter by letter with a pad or the mouse."""

import string
from collections.abc import Iterable
from functools import partial
from itertools import chain, count

from touchline.engine.players.home import clone_folder, home, read_lines, remember_lines
from touchline.engine.players.names import MAX_NAME, PLAYERS
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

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
    earlier = (line.strip()[:MAX_NAME] for line in read_lines(PLAYERS))
    return _distinct(filter(None, earlier))


def remember_names(names: list[str]) -> None:
    remember_lines(PLAYERS, _distinct([*names, *known_names()]))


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


class SpellingScreen(SessionScreen):
    """`name` stands if nothing is spelled. With no `controls`, anyone's will do."""

    title = "Name"
    question = "What is your name?"

    def __init__(
        self, window: GameWindow, session: PlaySession, name: str, controls: Controls | None
    ) -> None:
        super().__init__(window, session)
        self._name, self._controls = name, controls
        self.text = ""
        self.cursor = 0
        self._typing = False  # the key that opened this screen also arrives as text

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, self.question, 130)
        canvas.panel(Box(middle - 220, 190, 440, 66), PANEL)
        shown, colour = (self.text, ACCENT) if self.text else (self._name, MUTED)
        canvas.centred(shown, middle, 223, 36, colour)
        canvas.centred(self.notice, middle, 278, 18, ALERT)
        for index, key in enumerate(_KEYS):
            row, column = divmod(index, _COLUMNS)
            box = Box(middle - 430 + 86 * column, 300 + 64 * row, 80, 56)
            widgets.button(canvas, box, key, partial(self._pick, key), primary=index == self.cursor)
        by_pad = [("{a}", "Pick"), ("{x}", "Delete"), ("{start}", "Done"), ("{b}", "Cancel")]
        by_keys = [("A–Z", "Type"), ("Enter", "Done"), ("Esc", "Cancel")]
        controls = self._controls or self.window.in_hand
        hints = by_pad if controls and controls.source == "pad" else by_keys
        widgets.hints(canvas, [*hints[:-1], (*hints[-1], self.on_back)], middle, 540, "centre")

    def on_press(self, controls: Controls, button: str) -> None:
        if self._controls and controls is not self._controls:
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

    def finish(self, name: str) -> None:
        """Take the name and close, or else tell why not."""
        raise NotImplementedError

    def _pick(self, key: str) -> None:
        if key == "Done":
            self.finish(self.text.strip() or self._name)
        elif key == "Delete":
            self.text = self.text[:-1]
        else:
            letter = " " if key == "Space" else key.lower() if self.text[-1:].isalpha() else key
            self.text = (self.text + letter)[:MAX_NAME]


class NameScreen(SpellingScreen):
    def __init__(self, window: GameWindow, session: PlaySession, person: Person) -> None:
        super().__init__(window, session, person.name, person.controls)
        self.person = person

    def finish(self, name: str) -> None:
        others = (each for each in self.session.people.values() if each is not self.person)
        if any(each.name.casefold() == name.casefold() for each in others):
            self.tell(f"{name} has already joined. Choose another name, so that each has a clone.")
        else:
            self.person.name = name
            self.window.pop()
