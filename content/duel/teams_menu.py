"""Choose the size of the teams, and then whether to play or to watch."""

from collections.abc import Callable
from functools import partial

from touchline.content.duel.teams import FORMATIONS
from touchline.engine.games import load_app
from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import watch_clones
from touchline.systems.app.screens.lobby import LobbyScreen
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.recordings import RecordingsScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.screens.widgets import Item, cycled
from touchline.systems.input.controls import Controls


class TeamsMenu(SideMenu):
    title = "Teams"
    heading = "TEAMS"
    motto = "Spread out, pass, and score three."
    keys = (("← →", "Team size"), ("{a} / {enter}", "Choose"), ("Esc", "Back"))

    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        self._app = load_app()
        self._choose(3)

    def on_button(self, controls: Controls, button: str) -> None:
        if button in ("left", "right"):
            self._turn(1 if button == "right" else -1)
        else:
            super().on_button(controls, button)

    def close(self) -> None:
        self.session.trainer.close()
        self.backdrop.rounds.close()

    def _choose(self, side: int) -> None:
        options = RunOptions("teams", fresh_seed(), settings={"side": str(side)})
        self.side, self.session = side, PlaySession(self.window, options.prepare(self._app))
        self.backdrop = self.session.backdrop

        def item(
            label: str, screen: Callable[[GameWindow, PlaySession], Screen], about: str
        ) -> Item:
            return Item(label, partial(self.open, lambda: screen(self.window, self.session)), about)

        self.offer(
            item("Play", LobbyScreen, "Join either team. Scripts or clones fill the other seats."),
            Item(f"‹  {side} a side  ›", partial(self._turn, 1), "A clone plays in any size."),
            item("Watch our clones", watch_clones, "They take the places that you played in."),
            item("Watch a match", WatchScreen, "The bundled clone. Move a stick to take one over."),
            item("Recorded rounds", RecordingsScreen, "See a point again, or drop a bad one."),
            Item("Back", self.on_back),
        )

    def _turn(self, step: int) -> None:
        selected = self.menu.selected
        self.close()
        self._choose(cycled([*FORMATIONS], self.side, step))
        self.menu.selected = selected
