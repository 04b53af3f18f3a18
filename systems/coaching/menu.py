"""Coaching from the main menu: choose a drill, and a table to start from."""

import secrets
from functools import partial
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX
from touchline.engine.home import brains_folder
from touchline.engine.setup import Recipe
from touchline.systems.coaching.autosave import free_name
from touchline.systems.coaching.brain import ROLE
from touchline.systems.coaching.screen import CoachScreen
from touchline.systems.coaching.session import Session, open_table
from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import ACCENT, ALERT, MUTED, NIGHT
from touchline.systems.rounds import Rounds
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.widgets import ROW, Item, Menu, hints, is_back

_DRILLS = {"man_drill": "Man-to-man", "zone_drill": "Zone"}
_PANEL_WIDTH = 480
_RECENT = 2  # tables of each drill that are offered


def open_screen(shell: Shell) -> Screen:
    return DrillMenu(shell)


class DrillMenu(Screen):
    title = "Coach defenders"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        setup = Recipe("man_drill").prepare()
        self._app = setup.app
        self._backdrop = Broadcast(shell.renderer, shell.canvas, Rounds(setup, setup.lineup()))
        self._problem = ""
        self.on_return()

    def on_return(self) -> None:
        items = []
        for scene, name in _DRILLS.items():
            saved = brains_folder(scene).glob(f"*{BRAIN_SUFFIX}")
            for path in sorted(saved, key=lambda path: -path.stat().st_mtime)[:_RECENT]:
                label = f"{name}: continue {path.stem[:16]}"
                items.append(Item(label, partial(self._open, scene, path), str(path)))
            items += [
                Item(
                    f"{name}: a new recruit",
                    partial(self._open, scene),
                    "An empty table. He stands still until you show him what to do.",
                ),
                Item(
                    f"{name}: a trained defender",
                    partial(self._open, scene, trained=True),
                    "Correct a copy of the bundled table, which a script coached.",
                ),
            ]
        self.menu = Menu([*items, Item("Back", self.shell.pop)], self.shell.sounds.play)

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        self._backdrop.rounds.advance(seconds)
        self._backdrop.picture.camera.inset = _PANEL_WIDTH / canvas.width
        self._backdrop.draw_pitch(seconds)
        canvas.panel(Box(0, 0, _PANEL_WIDTH, canvas.height), NIGHT, 0.9, 0)
        canvas.text("COACH", 38, 76, 60, weight="BlackIt")
        canvas.panel(Box(42, 112, 92, 6), ACCENT, 1, 3)
        canvas.text("Drag a defender. He remembers.", 40, 144, 21, MUTED)
        row = min(ROW, (canvas.height - 310) / len(self.menu.items))
        self.menu.draw(canvas, 40, 184, _PANEL_WIDTH - 80, row)
        hints(
            canvas, [("↑ ↓", "Move"), ("Enter", "Choose"), ("Esc", "Back")], 40, canvas.height - 36
        )
        if self._problem:
            box = Box(_PANEL_WIDTH + 20, 20, canvas.width - _PANEL_WIDTH - 40, 96)
            canvas.panel(box, NIGHT, 0.9)
            canvas.paragraph(self._problem, Box(box.x + 14, 30, box.width - 28, 80), 18, ALERT)

    def on_press(self, controls: Controls, button: str) -> None:
        if is_back(controls, button):
            self.on_back()
        else:
            self.menu.on_press(button)

    def close(self) -> None:
        self._backdrop.rounds.close()

    def _open(self, scene: str, path: Path | None = None, *, trained: bool = False) -> None:
        file = f"{ROLE}{BRAIN_SUFFIX}"
        path = path or free_name(brains_folder(scene) / file)
        try:
            setup = Recipe(scene, secrets.randbelow(10**6)).prepare(self._app)
            bundled = setup.scene.bundled_brains
            brain = open_table(setup, bundled / file if trained and bundled else path)
            self.shell.push(CoachScreen(self.shell, Session(setup, brain, path)))
            self._problem = ""
        except TouchlineError as error:
            self._problem = str(error)
