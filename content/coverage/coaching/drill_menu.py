"""Coaching from the main menu: choose a drill, and a table to start from."""

import math
import time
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
_HALF_NAME = 8  # letters from each end of a long name, since numbered ones differ at the end
_PAGE = 4  # coached defenders on show at once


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
        saved = [(s, path) for s in _DRILLS for path in brains_folder(s).glob(f"*{BRAIN_SUFFIX}")]
        self._saved = sorted(saved, key=lambda each: (-each[1].stat().st_mtime, each))
        self._page = 0
        self._offer_page()

    def _turn_page(self, by: int) -> None:
        self._page = (self._page + by) % math.ceil(len(self._saved) / _PAGE)
        self._offer_page()
        self.menu.selected = 0

    def _offer_page(self) -> None:
        """The latest come first. The item that turns the page is above them, so it stays put."""
        items, first = [], self._page * _PAGE
        shown = self._saved[first : first + _PAGE]
        if paged := len(self._saved) > _PAGE:
            span = f"{first + 1}–{first + len(shown)} of {len(self._saved)}"
            about = "Left and right show the others."
            turn = self._turn_page
            items.append(Item("Your defenders", partial(turn, 1), about, span, turn))
        for scene, path in shown:
            when = time.strftime("%d %b %Y, %H:%M", time.localtime(path.stat().st_mtime))
            about, name = f"Go on coaching him. Last coached {when}.", path.stem
            name = (
                name if len(name) <= 2 * _HALF_NAME else f"{name[:_HALF_NAME]}…{name[-_HALF_NAME:]}"
            )
            items.append(Item(name, partial(self._coach, scene, path), about, _DRILLS[scene]))
        for scene, name in _DRILLS.items():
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
        self.menu.selected = int(paged)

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
