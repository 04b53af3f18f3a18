"""Choose a body, and then where to see it."""

from collections.abc import Callable
from functools import partial

from touchline.engine.games import load_app
from touchline.engine.runs.run import Run, RunOptions
from touchline.systems.app.screens.bipeds.sprint_screen import SprintScreen
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.hud import spoken
from touchline.systems.app.screens.lobby import LobbyScreen
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.screens.widgets import Item, cycled
from touchline.systems.input.controls import Controls

_ABOUT = {
    "hopper": "Simulated: a robot on two spring legs. Hard to knock over, but never still.",
    "jointed": "Simulated: twelve parts that track the clips and keep their own balance.",
    "motion_tree": "Animated: the usual footballer. Quick to turn, and it cannot fall.",
    "point_mass": "Animated: a mass on a spring, which answers at once.",
}


class BodiesMenu(SideMenu):
    title = "Bodies"
    heading = "BODIES"
    motto = "Any player can drive any of them."
    keys = (("← →", "Body"), ("{a} / {enter}", "Choose"), ("Esc", "Back"))

    def __init__(self, window: GameWindow) -> None:
        super().__init__(window)
        self._app = load_app()
        self._sessions: list[PlaySession] = []
        self._choose("jointed")

    def on_button(self, controls: Controls, button: str) -> None:
        if button in ("left", "right"):
            self._turn(1 if button == "right" else -1)
        else:
            super().on_button(controls, button)

    def on_return(self) -> None:
        while self._sessions:
            self._sessions.pop().trainer.close()

    def close(self) -> None:
        self.on_return()
        self.backdrop.rounds.close()

    def _choose(self, body: str) -> None:
        self.body = body
        self.play_behind(self._run("sprint"))
        football, scrimmage = partial(self._open, "football"), partial(self._open, "scrimmage")
        self.offer(
            Item(f"‹  {spoken(body)}  ›", partial(self._turn, 1), _ABOUT.get(body, "")),
            Item("Sprint", self._sprint, "Shove the runner with the mouse."),
            Item("Play football", partial(football, LobbyScreen), "Everyone has this body."),
            Item("Watch football", partial(football, WatchScreen), "The bundled brains."),
            Item("Scrimmage", partial(scrimmage, WatchScreen), "Eleven a side, and they collide."),
            Item("Back", self.on_back),
        )

    def _turn(self, step: int) -> None:
        selected = self.menu.selected
        self.backdrop.rounds.close()
        self._choose(cycled(sorted(self._app.bodies), self.body, step))
        self.menu.selected = selected

    def _run(self, scene: str) -> Run:
        return RunOptions(scene, body=self.body).prepare(self._app)

    def _sprint(self) -> None:
        self.window.push(SprintScreen(self.window, self._run("sprint")))

    def _open(self, scene: str, screen: Callable[[GameWindow, PlaySession], Screen]) -> None:
        self._sessions.append(PlaySession(self.window, self._run(scene)))
        self.window.push(screen(self.window, self._sessions[-1]))
