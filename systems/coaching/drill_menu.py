"""Coaching from the main menu: choose a drill, and a table to start from."""

from functools import partial
from pathlib import Path

from touchline.engine.formats.brain_file import BRAIN_SUFFIX
from touchline.engine.home import brains_folder
from touchline.engine.setup import Recipe, fresh_seed
from touchline.systems.coaching.autosave import free_name
from touchline.systems.coaching.brain import ROLE
from touchline.systems.coaching.screen import CoachScreen
from touchline.systems.coaching.session import Session, open_table
from touchline.systems.rounds import Rounds
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.side_menu import SideMenu
from touchline.systems.screens.widgets import Item, Menu

_DRILLS = {"man_drill": "Man-to-man", "zone_drill": "Zone"}
_RECENT = 2  # tables of each drill that are offered


class DrillMenu(SideMenu):
    title = "Coach defenders"
    heading = "COACH"
    motto = "Drag a defender. He remembers."

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        setup = Recipe("man_drill").prepare()
        self._app = setup.app
        self._backdrop = Broadcast(shell.renderer, shell.canvas, Rounds(setup, setup.lineup()))
        self.on_return()

    def on_return(self) -> None:
        items = []
        for scene, name in _DRILLS.items():
            saved = brains_folder(scene).glob(f"*{BRAIN_SUFFIX}")
            for path in sorted(saved, key=lambda path: -path.stat().st_mtime)[:_RECENT]:
                label = f"{name}: continue {path.stem[:16]}"
                items.append(Item(label, partial(self._coach, scene, path), str(path)))
            items += [
                Item(
                    f"{name}: a new recruit",
                    partial(self._coach, scene),
                    "An empty table. He stands still until you show him what to do.",
                ),
                Item(
                    f"{name}: a trained defender",
                    partial(self._coach, scene, trained=True),
                    "Correct a copy of the bundled table, which a script coached.",
                ),
            ]
        self.menu = Menu([*items, Item("Back", self.shell.pop)], self.shell.sounds.play)

    def draw_backdrop(self, seconds: float, inset: float) -> None:
        self._backdrop.play_behind_a_menu(seconds, inset)

    def close(self) -> None:
        self._backdrop.rounds.close()

    def _coach(self, scene: str, path: Path | None = None, *, trained: bool = False) -> None:
        def screen() -> Screen:
            file = f"{ROLE}{BRAIN_SUFFIX}"
            table = path or free_name(brains_folder(scene) / file)
            setup = Recipe(scene, fresh_seed()).prepare(self._app)
            bundled = setup.scene.bundled_brains
            brain = open_table(setup, bundled / file if trained and bundled else table)
            return CoachScreen(self.shell, Session(setup, brain, table))

        self.open(screen)
