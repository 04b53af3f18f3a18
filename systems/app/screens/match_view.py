"""A series of rounds as it is shown, in the window or in a film."""

from collections.abc import Callable, Mapping

from touchline.engine.schedule import TICK
from touchline.systems.app.render.canvas import Canvas
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud
from touchline.systems.app.session.rounds import Rounds


class MatchView:
    def __init__(self, renderer: Renderer, canvas: Canvas, rounds: Rounds) -> None:
        self.rounds = rounds
        self.picture = Picture(renderer, rounds.match)
        self.decorate: Callable[[Sketch], None] = lambda sketch: None
        self._canvas = canvas
        self._followed = rounds.match

    def draw(self, seconds: float, devices: Mapping[str, str] | None = None) -> None:
        self.draw_pitch(seconds)
        self._draw_hud(devices or {})

    def play_behind_a_menu(self, seconds: float, inset: float) -> None:
        """`inset` is the share of the window's width, on the left, that the menu hides."""
        self.rounds.advance(seconds)
        self.picture.camera.inset = inset
        self.draw_pitch(seconds)

    def draw_pitch(self, seconds: float) -> None:
        match = self.rounds.match
        if match is not self._followed:  # gliding from the last round would leave players unseen
            self._followed = match
            self.picture.camera.cut()
        sketch = self.picture.sketch(match, self.rounds.blend)
        hud.ring_people(sketch, self.picture, match, match.seats)
        self.decorate(sketch)
        self.picture.follow(self._canvas.pixels, seconds)
        self.picture.draw(sketch)

    def _draw_hud(self, devices: Mapping[str, str]) -> None:
        canvas, rounds, match = self._canvas, self.rounds, self.rounds.match
        for tick, outcome, place in rounds.calls:
            if 0 <= (age := (match.tick - tick) * TICK) < hud.CALL_SECONDS:
                hud.draw_call(canvas, self.picture, match.scene, (outcome, place), age)
        hud.draw_players(canvas, self.picture, match, match.seats, devices)
        hud.draw_score(canvas, rounds)
        hud.draw_recording(canvas, rounds)
        if match.outcome is not None:
            hud.draw_verdict(canvas, match.scene, match.outcome, rounds.since_outcome * TICK)
        elif rounds.waiting:
            hud.draw_get_ready(canvas, rounds.drill.name if rounds.drill else "")
