"""Matches with outside agents, as they are drawn."""

import math
from functools import partial

from PIL import Image

from touchline.engine.match import Match
from touchline.engine.schedule import TICK_RATE
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.gpu import capture
from touchline.systems.app.render.palette import NIGHT
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.screens import hud


class AgentPictures:
    """Each `place` has a camera of its own, which follows whichever match is drawn there."""

    def __init__(self) -> None:
        self._renderer, self._canvas = Renderer(), Canvas()
        self._followed: dict[int, tuple[Picture, Match, float]] = {}  # with the seconds last drawn

    def capture(self, place: int, match: Match, size: tuple[int, int]) -> Image.Image:
        return capture(size, partial(self.draw, place, match, size))

    def draw(self, place: int, match: Match, size: tuple[int, int]) -> None:
        picture, before, then = self._followed.get(place, (None, match, 0.0))
        if picture is None or before.scene.view != match.scene.view:
            picture = Picture(self._renderer, match)
        if match is not before:
            picture.camera.cut()
        self._followed[place] = picture, match, match.seconds
        canvas, limit = self._canvas, match.scene.time_limit
        canvas.begin(size)
        sketch = picture.sketch(match, 1.0)
        hud.ring_people(sketch, picture, match, match.seats)
        picture.follow(size, max(0.0, match.seconds - then))
        picture.draw(sketch)
        hud.draw_players(canvas, picture, match, match.seats, {})
        canvas.panel(Box(16, 16, 76, 44), NIGHT, 0.88)
        shown = math.ceil(limit - match.seconds - 1e-6) if limit else match.seconds
        canvas.centred(hud.clock(max(0, shown)), 54, 38, 20)
        hud.draw_verdict(canvas, match, TICK_RATE)
        canvas.flush()
