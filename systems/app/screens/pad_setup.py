"""Press each button: the screen on which a pad that SDL does not know gets a mapping."""

from __future__ import annotations

from typing import TYPE_CHECKING

from touchline.engine.errors import TouchlineError
from touchline.systems.app.devices.unmapped_pad import QUESTIONS, Answers, UnmappedPad
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, NIGHT, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.input.controls import Controls

if TYPE_CHECKING:
    from touchline.systems.app.screens.game_window import GameWindow

_FACE, _DPAD, _STICK = (190, -20), (-85, 60), (-190, -20)  # from the middle of the picture
_PLACES = {
    "leftshoulder": Box(-250, -128, 120, 24),
    "rightshoulder": Box(130, -128, 120, 24),
    "start": Box(20, -32, 44, 22),
} | {
    name: Box(x + 38 * across - 17, y + 38 * down - 17, 34, 34)
    for (x, y), names in (
        (_FACE, ("y", "a", "x", "b")),
        (_STICK, ("-lefty", "+lefty", "-leftx", "+leftx")),
        (_DPAD, ("dpup", "dpdown", "dpleft", "dpright")),
    )
    for name, (across, down) in zip(names, ((0, -1), (0, 1), (-1, 0), (1, 0)), strict=True)
}


class PadSetupScreen(Screen):
    title = "New pad"
    sets_up_pads = False

    def __init__(self, window: GameWindow, pad: UnmappedPad) -> None:
        super().__init__(window)
        self._pad, self._answers = pad, Answers()
        pad.note_rests()
        pad.on_input = self._answers.answer

    def update(self, seconds: float) -> None:
        if not self._pad.connected:
            self.window.pop()
        elif self._answers.asking is None:
            try:
                self.window.pads.adopt(self._pad, self._answers)
                self.window.tell(f"{self._pad.name} is ready, and will be known next time.")
            except TouchlineError as error:
                self.window.tell(f"The pad is ready, but only until you quit. {error}.")
            self.window.pop()

    def draw(self, seconds: float) -> None:
        canvas, answers = self.canvas, self._answers
        x, y = canvas.width / 2, canvas.height / 2 + 30
        widgets.dim(canvas, "Set up your pad", y - 300, opacity=1.0)
        name = widgets.fitted(canvas, self._pad.name, 20, 900)
        step = f"{min(len(answers.given) + 1, len(QUESTIONS))} of {len(QUESTIONS)}"
        canvas.centred(f"{name}  ·  {step}", x, y - 250, 20, MUTED)
        canvas.centred(QUESTIONS.get(answers.asking or "", ""), x, y - 190, 32, ACCENT)
        canvas.panel(Box(x - 290, y - 98, 580, 240), PANEL, 1, 90)
        canvas.panel(Box(x + _STICK[0] - 22, y + _STICK[1] - 22, 44, 44), MUTED, 1, 22, outline=2)
        for output, box in _PLACES.items():
            colour = MUTED if answers.given.get(output) else NIGHT
            colour = "#2c3b5e" if colour == NIGHT and "shoulder" in output else colour
            placed, corner = box._replace(x=x + box.x, y=y + box.y), 5 if "dp" in output else 17
            canvas.panel(placed, ACCENT if output == answers.asking else colour, 1, corner)
        if answers.given:
            advice = "If your pad has no such thing, press its bottom button again."
            canvas.centred(advice, x, y + 180, 20, MUTED)
        for index, (label, action) in enumerate(
            (("Undo (Backspace)", answers.undo), ("Skip (Space)", answers.skip))
        ):
            widgets.button(canvas, Box(x - 330 + 225 * index, y + 230, 210, 42), label, action)
        widgets.button(canvas, Box(x + 120, y + 230, 210, 42), "Cancel (Esc)", self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        """Other pads must not close it."""

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"SPACE": self._answers.skip, "BACKSPACE": self._answers.undo}

    def close(self) -> None:
        self._pad.on_input = lambda source: None
        self.window.pads.set_up_again(None)
