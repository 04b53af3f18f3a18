"""The pause while someone has no pad. Their seat, name and round are kept."""

from collections.abc import Callable, Mapping, Sequence

from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import MUTED
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

_SETTLE_SECONDS = 1.0  # B also shoots, and the others may still be pressing it


class ReconnectScreen(Screen):
    title = "Waiting for a pad"

    def __init__(
        self,
        window: GameWindow,
        people: Mapping[str, Person],
        spare: Sequence[Pad],
        backdrop: Callable[[float], None],
    ) -> None:
        """`spare` were here before any pad went, so none of them is the one that comes back."""
        super().__init__(window)
        self.people = people
        self._backdrop = backdrop
        self._spare = spare

    def update(self, seconds: float) -> None:
        for pad in self.window.pads.connected:
            owners = [
                person
                for person in self._waiting().values()
                if isinstance(person.controls, Pad) and person.controls.guid == pad.guid
            ]
            # If identical pads are missing, only their holders know whose this one is.
            if len(owners) == 1 and pad not in self._spare and self._is_free(pad):
                self._seat(owners[0], pad)
        if not self._waiting():
            self.window.pop()

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self._backdrop(seconds)
        for key, person in list(self._waiting().items())[:1]:
            widgets.dim(canvas, f"{person.name} needs a pad", 270)
            canvas.centred(f"The {hud.in_words(key)} seat is kept.", middle, 330, 24)
        advice = canvas.with_legends("Plug it in, or press {a} on a free pad")
        keys = next(filter(self._is_free, self.window.keyboard.seats), None)
        advice += f", or {keys.legend('a')} to go on with the keyboard." if keys else "."
        canvas.centred(advice, middle, 370, 20, MUTED)
        box = Box(middle - 150, 420, 300, 46)
        widgets.button(canvas, box, "Leave the match ({b} / Esc)", self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        # Until it is seated, a pad may have another's choice of buttons.
        joins = button == "a" or (controls.source == "pad" and button in ("b", "x", "y"))
        if joins and self._is_free(controls) and (waiting := self._waiting()):
            self._seat(next(iter(waiting.values())), controls)
        elif widgets.is_back(controls, button) and self.age > _SETTLE_SECONDS:
            self.on_back()

    def on_back(self) -> None:
        self.window.pop()
        self.window.pop()

    def _seat(self, person: Person, controls: Controls) -> None:
        if isinstance(controls, Pad) and isinstance(person.controls, Pad):
            self.window.pads.renumber(controls, person.controls.number)
        person.controls = controls

    def _waiting(self) -> dict[str, Person]:
        return {key: one for key, one in self.people.items() if not one.controls.connected}

    def _is_free(self, controls: Controls) -> bool:
        return all(person.controls is not controls for person in self.people.values())
