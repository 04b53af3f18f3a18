"""Before and after: the old brain and the corrected one, each playing on from the same moment."""

from functools import partial

from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.runs.rewinding import resume
from touchline.engine.schedule import Stage, to_ticks
from touchline.systems.app.pacer import Pacer
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, NIGHT, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.why import sketch_ghost
from touchline.systems.app.session.takeover import Corrections
from touchline.systems.input.controls import Controls

_SIDES = {"Before": "#ff9d3c", "After": ACCENT}
_OPENING, _CLOSING = to_ticks(0.8), to_ticks(2.0)  # for which the first and last moments are held


class BeforeAndAfterScreen(Screen):
    """One of the two is shown whole; of the other, the corrected character is a ghost."""

    title = "Before and after"

    def __init__(self, window: GameWindow, app: App, corrections: Corrections) -> None:
        super().__init__(window)
        self.made = corrections.made
        self.index = len(self.made) - 1
        self.shown = "After"
        self.matches: dict[str, Match] = {}
        self._app = app
        self._lineups = {"Before": corrections.before, "After": corrections.after()}
        self._begin()
        self.picture = Picture(window.renderer, self.matches[self.shown])

    def update(self, seconds: float) -> None:
        for _ in range(self._pacer.due(seconds)):
            self._tick()

    def draw(self, seconds: float) -> None:
        canvas, picture = self.canvas, self.picture
        sketch = picture.sketch(self.matches[self.shown], 1.0)
        hud.dress_people(picture, self.matches[self.shown].seats)
        for side, route in self._routes.items():
            sketch.stroke([*route[::4], route[-1]], 0.07, rgba(_SIDES[side]))
            sketch.ring(route[-1], 0.62, 0.1, rgba(_SIDES[side]))
            if side != self.shown:
                sketch_ghost(sketch, route[-1], rgba(_SIDES[side], 0.55))
            picture.places[side] = (*route[-1], 0.0)  # so that the camera keeps both in view
        picture.follow(canvas.pixels, seconds)
        picture.draw(sketch)

        canvas.panel(Box(16, 16, 400, 132), NIGHT, 0.88)
        actor = hud.in_words(self.made[self.index].actor)
        canvas.text(f"Correction {self.index + 1} of {len(self.made)}: {actor}", 32, 40, 18, MUTED)
        for row, (side, match) in enumerate(self.matches.items()):
            y = 80 + 40 * row
            canvas.text(side.upper(), 32, y, 28, _SIDES[side], weight="BlackIt")
            result = hud.caption(match.scene, match.outcome) if match.outcome else "…"
            canvas.text(result, 160, y, 22)
            look = "shown" if side == self.shown else "ghost"
            canvas.text(look, 400, y, 16, MUTED, align="right")
        canvas.panel(Box(16, canvas.height - 50, 640, 34), NIGHT, 0.8)
        keys: list[widgets.Hint] = [
            ("{a} / {key_a}", "Again", self._begin),
            ("{x} / {key_x}", "Swap", self._swap),
            ("← →", "Other corrections", partial(self._move, 1)),
            ("{b} / Esc", "Close", self.on_back),
        ]
        widgets.hints(canvas, keys, 28, canvas.height - 33)

    def on_button(self, controls: Controls, button: str) -> None:
        if button in ("left", "right"):
            self._move(1 if button == "right" else -1)
        elif button == "x":
            self._swap()
        elif button == "a":
            self._begin()

    def close(self) -> None:
        for match in self.matches.values():
            match.close()

    def _begin(self) -> None:
        self.close()
        made = self.made[self.index]
        self.matches = {
            side: resume(self._app, made.log, made.tick, lineup, stages=frozenset(Stage))
            for side, lineup in self._lineups.items()
        }
        self._routes: dict[str, list[Point]] = {}
        self._bodies: dict[str, Spatial] = {}
        self._extend_routes()
        self._pacer, self._opening, self._closing = Pacer(), _OPENING, _CLOSING

    def _tick(self) -> None:
        if self._opening:
            self._opening -= 1
            return
        self._extend_routes()
        for match in self.matches.values():
            match.step()
        if all(match.outcome for match in self.matches.values()):
            self._closing -= 1
            if not self._closing:
                self._swap()
                self._begin()

    def _extend_routes(self) -> None:
        """A route ends where its actor is deleted, and begins again if it is spawned again."""
        for side, match in self.matches.items():
            at = match.find(self.made[self.index].actor, Spatial)
            if at and match.outcome is None:
                if at is not self._bodies.get(side):
                    self._bodies[side], self._routes[side] = at, []
                self._routes[side].append((at.x, at.y))

    def _swap(self) -> None:
        self.shown = widgets.cycled([*_SIDES], self.shown)

    def _move(self, step: int) -> None:
        self.index = (self.index + step) % len(self.made)
        self._begin()
