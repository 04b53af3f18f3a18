"""The main menu's way in: choose a body, and then where to see it."""

from collections.abc import Callable
from functools import partial

from touchline.engine.games import load_app
from touchline.engine.setup import Recipe, Setup
from touchline.systems.bipeds.sprint_screen import SprintScreen
from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import MUTED, NIGHT
from touchline.systems.rounds import Rounds
from touchline.systems.screens import widgets
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.hud import spoken
from touchline.systems.screens.lobby import LobbyScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.watching import WatchScreen
from touchline.systems.screens.widgets import Item, Menu

_PANEL_WIDTH = 440
_ABOUT = {
    "hopper": "Simulated: a robot on two spring legs. Hard to knock over, but never still.",
    "jointed": "Simulated: twelve parts that track the clips and keep their own balance.",
    "motion_tree": "Animated: the usual footballer. Quick to turn, and it cannot fall.",
    "point_mass": "Animated: a mass on a spring, which answers at once.",
}


def open_screen(shell: Shell) -> Screen:
    return BodiesScreen(shell)


class BodiesScreen(Screen):
    title = "Bodies"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._app = load_app()
        self._sittings: list[Sitting] = []
        self._choose("jointed")

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        self._preview.rounds.advance(seconds)
        self._preview.draw_pitch(seconds)
        canvas.panel(Box(0, 0, _PANEL_WIDTH, canvas.height), NIGHT, 0.9, 0)
        canvas.text("BODIES", 38, 104, 66, weight="BlackIt")
        canvas.text("Any player can drive any of them.", 40, 160, 21, MUTED)
        self.menu.draw(canvas, 40, 210, _PANEL_WIDTH - 80)
        hints = [("← →", "Body"), ("A / Enter", "Choose"), ("Esc", "Back")]
        widgets.hints(canvas, hints, 40, canvas.height - 40)

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button):
            self.on_back()
        elif button in ("left", "right"):
            self._turn(1 if button == "right" else -1)
        else:
            self.menu.on_press("a" if button == "start" else button)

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
        self._preview.picture.camera.inset = 0.3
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
