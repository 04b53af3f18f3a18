"""Coaching from the main menu: choose a drill, and a table to start from."""

from functools import partial
from pathlib import Path

from touchline.content.coverage.brain import ROLE
from touchline.content.coverage.coaching.screen import CoachScreen
from touchline.content.coverage.coaching.session import CoachingSession, open_table
from touchline.engine.formats.brain_file import BRAIN_SUFFIX
from touchline.engine.players.home import brains_folder, free_name
from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.widgets import Item

_DRILLS = {"man_drill": "Man-to-man", "zone_drill": "Zone"}
_RECENT = 2  # tables of each drill that are offered


class DrillMenu(SideMenu):
    title = "Coach defenders"
    heading = "COACH"
    motto = "Drag a defender. He remembers."

    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        run = RunOptions("man_drill").prepare()
        self._app = run.app
        self.play_behind(run)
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
        self.offer(*items, Item("Back", self.window.pop))

    def close(self) -> None:
        self.backdrop.rounds.close()

    def _coach(self, scene: str, path: Path | None = None, *, trained: bool = False) -> None:
        def screen() -> Screen:
            file = f"{ROLE}{BRAIN_SUFFIX}"
            table = path or free_name(brains_folder(scene) / file)
            run = RunOptions(scene, fresh_seed()).prepare(self._app)
            bundled = run.scene.bundled_brains
            brain = open_table(run, bundled / file if trained and bundled else table)
            return CoachScreen(self.window, CoachingSession(run, brain, table))

        self.open(screen)
