"""A series of rounds as it is shown, in the window or in a film."""

from collections.abc import Callable, Mapping
from functools import partial

from touchline.components.values import Point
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
        self.draw_score: Callable[[], Point] = partial(hud.draw_score, canvas, rounds)
        self.call = "Get ready", ""  # before a round, with a line under it
        self.credit = ""  # under the verdict
        self.lists_seats = True
        self._canvas = canvas
        self._followed = rounds.match

    def draw(self, seconds: float, devices: Mapping[str, str] | None = None) -> None:
        canvas, rounds, match = self._canvas, self.rounds, self.rounds.match
        self.draw_pitch(seconds)
        hud.draw_local_outcomes(canvas, self.picture, rounds)
        right, top = self.draw_score()
        seats, listed = match.seats, self.lists_seats
        hud.draw_players(canvas, self.picture, match, seats, devices or {}, listed=listed, top=top)
        hud.draw_recording(canvas, rounds)
        hud.draw_verdict(canvas, match, rounds.since_outcome)
        if match.outcome is not None:
            hud.draw_subtitle(canvas, self.credit)
        elif rounds.waiting:
            call, detail = self.call if match.tick == 0 else ("Get ready", "")
            call += f": {rounds.drill.name}" if rounds.drill else ""
            hud.draw_get_ready(canvas, call, rounds.waiting, right)
            hud.draw_subtitle(canvas, detail)

    def play_behind_a_menu(self, seconds: float, inset: float = 0.0) -> None:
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
