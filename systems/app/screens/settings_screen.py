"""Settings: controls, sound and the picture. Each change takes effect, and is saved, at once."""

from collections.abc import Sequence
from functools import partial

from touchline.systems.app.devices.keyboard import KeyboardSeat
from touchline.systems.app.devices.pad import XBOX, Pad
from touchline.systems.app.devices.settings import KEY_CONTROLS, PAD_CONTROLS, RESERVED_KEYS
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.pad_setup import PadSetupScreen
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.widgets import Item, cycled
from touchline.systems.input.controls import Controls

_TENTHS = [tenth / 10 for tenth in range(11)]
_DEAD_ZONES = [twentieth / 20 for twentieth in range(1, 13)]
_TEXT_SIZES = (1.0, 1.125, 1.25)
_PAD_SEATS = 3  # that are listed even while unplugged
_PATIENCE = 6.0  # s; someone with only a pad has no Esc to cancel with
_USES = {
    "a": "Choose; shoot; lunge",
    "x": "Shoot or dive left",
    "b": "Shoot or dive right",
    "righttrigger": "Sprint",
    "y": "Other choices; sprint too",
    "leftshoulder": "Shoot or dive left too",
    "rightshoulder": "Shoot or dive right too",
    "start": "Pause",
    "back": "Go back",
}


def settings_item(window: GameWindow, backdrop: MatchView) -> Item:
    about = "Keys and buttons, rumble, volume, text size and colours."
    return Item("Settings", lambda: window.push(SettingsScreen(window, backdrop)), about)


class _SettingsMenu(SideMenu):
    keys = (("↑ ↓", "Move"), ("← →", "Change"), ("{b} / Esc", "Back"))

    def __init__(self, window: GameWindow, backdrop: MatchView) -> None:
        super().__init__(window)
        self.settings, self.backdrop = window.settings, backdrop
        self.offer()

    def items(self) -> list[Item]:
        raise NotImplementedError

    def update(self, seconds: float) -> None:
        self.menu.items = [*self.items(), Item("Back", self.on_back)]
        self.menu.selected = min(self.menu.selected, len(self.menu.items) - 1)

    def on_press(self, controls: Controls, button: str) -> None:
        self.update(0)  # a press may come before the first frame
        super().on_press(controls, button)


class SettingsScreen(_SettingsMenu):
    title = "Settings"
    heading = "SETTINGS"
    motto = "Changes are kept for next time."

    def items(self) -> list[Item]:
        controls = partial(ControlsScreen, self.window, self.backdrop)
        return [
            Item("Keys and buttons", partial(self.open, controls), "Choose them for each seat."),
            self._level(
                "Dead zone",
                "dead_zone",
                _DEAD_ZONES,
                "How far a stick must tilt. Raise it if your character drifts.",
            ),
            self._level("Rumble", "rumble", _TENTHS, "How hard pads shake."),
            self._level("Volume", "volume", _TENTHS, "Of the kicks, the whistle and the crowd."),
            self._level("Full screen", "full_screen", (False, True), "F11 also changes this."),
            self._level("Text size", "text_size", _TEXT_SIZES, "Of menus, hints and names."),
            self._level(
                "Colour-blind kits",
                "colour_blind",
                (False, True),
                "Pink, deep blue and yellow, which differ in lightness as well as in hue.",
            ),
        ]

    def _level(self, label: str, name: str, levels: Sequence[float], about: str) -> Item:
        now = getattr(self.settings, name)
        nearest = min(range(len(levels)), key=lambda index: abs(levels[index] - now))

        def choose(index: int) -> None:
            setattr(self.settings, name, levels[index])
            self.window.change_settings()
            for pad in self.window.pads.connected if name == "rumble" else ():
                pad.rumble(1.0, 0.15)

        def adjust(by: int) -> None:
            wanted = nearest + by
            choose(wanted % 2 if len(levels) == 2 else min(max(wanted, 0), len(levels) - 1))

        shown = ("On" if now else "Off") if isinstance(now, bool) or not now else f"{now:.0%}"
        return Item(label, lambda: choose((nearest + 1) % len(levels)), about, shown, adjust)


class ControlsScreen(_SettingsMenu):
    title = "Controls"
    heading = "CONTROLS"
    motto = "A key that is in use changes places."

    def __init__(self, window: GameWindow, backdrop: MatchView) -> None:
        super().__init__(window, backdrop)
        held = window.in_hand
        self._seat: KeyboardSeat | int = held.number if held else window.keyboard.seats[0]
        """One of the keyboard's, or a pad's number."""
        self._waiting: str | None = None  # the control whose key or button is being asked for
        self._waited = 0.0
        window.pads.listener = self._on_button

    def items(self) -> list[Item]:
        seat = self._seat
        name = f"Pad {seat}" if isinstance(seat, int) else seat.label
        about = "A pad keeps the number that it has in the lobby." * isinstance(seat, int)
        return [
            Item("Seat", partial(self._next_seat, 1), about, name, self._next_seat),
            *map(self._control, PAD_CONTROLS if isinstance(seat, int) else KEY_CONTROLS),
            Item("Reset this seat", self._reset),
            *(
                Item(
                    "Set this pad up again", partial(self._set_up, pad), "If its buttons are wrong."
                )
                for pad in self.window.pads.connected
                if pad.number == seat
            ),
        ]

    def update(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited > _PATIENCE:
            self._waiting = None
        super().update(seconds)

    def on_key_place(self, place: str) -> bool:
        control, seat = self._waiting, self._seat
        if control is None or (isinstance(seat, int) and place != "ESCAPE"):
            return control is not None
        self._waiting = None
        if place not in RESERVED_KEYS and not isinstance(seat, int):
            self.settings.bind_key(self.window.keyboard.seats.index(seat), control, place)
            self.window.change_settings()
        elif place != "ESCAPE":
            self.window.tell(f"{place.capitalize()} has a use of its own. Choose another key.")
        return True

    def on_press(self, controls: Controls, button: str) -> None:
        if self._waiting is None:
            super().on_press(controls, button)

    def close(self) -> None:
        self.window.pads.listener = lambda pad, button: False

    def _on_button(self, pad: Pad, button: str) -> bool:
        if self._waiting is None or not isinstance(self._seat, int) or button not in XBOX:
            return False
        self.settings.bind_button(self._seat, self._waiting, button)
        self._waiting = None
        self.window.change_settings()
        return True

    def _control(self, control: str) -> Item:
        seat = self._seat
        if isinstance(seat, int):
            pad = next((each for each in self.window.pads.connected if each.number == seat), None)
            button = self.settings.button_for(seat, control)
            shown, thing = (pad.printed if pad else XBOX).get(button, button), "button"
        else:
            shown, thing = seat.legend(control), "key"
        about = f"Choose this, and then press the {thing} that you want."
        if control == self._waiting:
            shown, about = f"Press a {thing}", "Esc leaves it as it is."
        return Item(
            _USES.get(control, control.capitalize()), partial(self._ask, control), about, shown
        )

    def _set_up(self, pad: Pad) -> None:
        if unmapped := self.window.pads.set_up_again(pad):
            self.window.push(PadSetupScreen(self.window, unmapped))

    def _ask(self, control: str) -> None:
        self._waiting, self._waited = control, 0.0

    def _next_seat(self, by: int) -> None:
        numbers = {*range(1, _PAD_SEATS + 1), *(pad.number for pad in self.window.pads.connected)}
        seats: list[KeyboardSeat | int] = [*self.window.keyboard.seats, *sorted(numbers)]
        self._seat, self._waiting = cycled(seats, self._seat, by), None

    def _reset(self) -> None:
        if isinstance(self._seat, int):
            self.settings.buttons.pop(self._seat, None)
        else:
            self.settings.reset_keys(self.window.keyboard.seats.index(self._seat))
        self.window.change_settings()
