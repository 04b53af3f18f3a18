"""Choose a body, and then where to see it."""

from collections.abc import Callable
from functools import partial

from touchline.engine.games import load_app
from touchline.engine.setup import Recipe, Setup
from touchline.systems.bipeds.sprint_screen import SprintScreen
from touchline.systems.devices.controls import Controls
from touchline.systems.rounds import Rounds
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.hud import spoken
from touchline.systems.screens.lobby import LobbyScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.side_menu import SideMenu
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.watching import WatchScreen
from touchline.systems.screens.widgets import Item, Menu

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
    keys = (("← →", "Body"), ("A / Enter", "Choose"), ("Esc", "Back"))

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._app = load_app()
        self._sittings: list[Sitting] = []
        self._choose("jointed")

    def draw_backdrop(self, seconds: float, inset: float) -> None:
        self._preview.play_behind_a_menu(seconds, inset)

    def on_press(self, controls: Controls, button: str) -> None:
        if button in ("left", "right"):
            self._turn(1 if button == "right" else -1)
        else:
            super().on_press(controls, button)

    def on_return(self) -> None:
        while self._sittings:
            self._sittings.pop().workshop.close()

    def close(self) -> None:
        self.on_return()
        self._preview.rounds.close()

    def _choose(self, body: str) -> None:
        self.body = body
        setup = self._setup("sprint")
        self._preview = Broadcast(self.shell.renderer, self.canvas, Rounds(setup, setup.lineup()))
        football, scrimmage = partial(self._sit, "football"), partial(self._sit, "scrimmage")
        items = [
            Item(f"‹  {spoken(body)}  ›", partial(self._turn, 1), _ABOUT.get(body, "")),
            Item("Sprint", self._sprint, "Shove the runner with the mouse."),
            Item("Play football", partial(football, LobbyScreen), "Everyone has this body."),
            Item("Watch football", partial(football, _watching), "The bundled brains."),
            Item("Scrimmage", partial(scrimmage, _watching), "Eleven a side, and they collide."),
            Item("Back", self.on_back),
        ]
        self.menu = Menu(items, self.shell.sounds.play)

    def _turn(self, step: int) -> None:
        bodies, selected = sorted(self._app.bodies), self.menu.selected
        self._preview.rounds.close()
        self._choose(bodies[(bodies.index(self.body) + step) % len(bodies)])
        self.menu.selected = selected

    def _setup(self, scene: str) -> Setup:
        return Recipe(scene, body=self.body).prepare(self._app)

    def _sprint(self) -> None:
        self.shell.push(SprintScreen(self.shell, self._setup("sprint")))

    def _sit(self, scene: str, screen: Callable[[Shell, Sitting], Screen]) -> None:
        self._sittings.append(Sitting(self.shell, self._setup(scene)))
        self.shell.push(screen(self.shell, self._sittings[-1]))


def _watching(shell: Shell, sitting: Sitting) -> Screen:
    return WatchScreen(shell, sitting, sitting.machines)
