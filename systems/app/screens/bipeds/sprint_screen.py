"""Watching a sprint, and shoving the runner with the mouse."""

import math
from dataclasses import replace
from functools import partial

from touchline.components.biped import FALLEN
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point
from touchline.engine.runs.run import Run
from touchline.engine.support.geometry import capped, rotated
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, rgba
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.bipeds.sprinting import SHOVE, Sprinter
from touchline.systems.input.controls import Controls

_STRENGTH = 1.0  # N·s for each canvas unit dragged
_HARDEST, _USUAL = 500.0, 100.0  # N·s
_CLICK = 8.0  # canvas units; a shorter drag is a click
_PACE_STEP, _SLOWEST, _FASTEST = 0.5, -1.5, 4.0  # m/s
_ARROW_SECONDS = 0.35
_CHEST = 1.25  # m


class SprintScreen(Screen):
    title = "Sprint"

    def __init__(self, window: GameWindow, run: Run) -> None:
        super().__init__(window)
        self._begin(run)
        self._drag: tuple[Point, Point] | None = None
        self._last: Point = (0.0, 0.0)  # N·s
        self._shoved_at = -math.inf  # s of its age

    def update(self, seconds: float) -> None:
        self.rounds.advance(seconds)

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        self.match_view.draw_pitch(seconds)
        self._speed += (self._at.vx - self._speed) * min(1.0, 2 * seconds)
        impulse = self._dragged() or self._last
        canvas.panel(Box(16, 16, 620, 62), NIGHT, 0.88)
        readings = {
            "Body": hud.spoken(self._motor.kind),
            "Speed": f"{self._speed + 0.001:.1f} of {self._sprinter.speed:.1f} m/s",
            "Shove": f"{math.hypot(*impulse):.0f} N·s",
            "Falls": f"{self._falls} (shoves: {self._shoves})",
        }
        for (label, value), x in zip(readings.items(), (32, 170, 350, 470), strict=True):
            canvas.text(label.upper(), x, 34, 13, MUTED, weight="Bold")
            canvas.text(value, x, 58, 21, INK)
        hints: list[widgets.Hint] = [
            ("Drag / ← →", "Shove", partial(self._shove, (_USUAL, 0.0))),
            ("↑", "Faster", partial(self._change_pace, 1)),
            ("↓", "Slower", partial(self._change_pace, -1)),
            ("{y} / Tab", "Next body", self._next_body),
            ("Esc", "Leave", self.on_back),
        ]
        widgets.corner_hints(canvas, hints)

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        """A drag shoves its own way, harder the longer it is. A click shoves away from itself."""
        self._drag = (self._drag[0] if self._drag and phase != "press" else (x, y)), (x, y)
        if phase != "release":
            return
        camera, at = self.match_view.picture.camera, self._at
        away = math.copysign(_USUAL, self.canvas.locate(camera, (at.x, at.y, at.z))[0] - x)
        self._shove(self._dragged() or self._in_the_world(away, 0.0))
        self._drag = None

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"TAB": self._next_body}

    def on_button(self, controls: Controls, button: str) -> None:
        if button in ("left", "right"):
            self._shove(self._in_the_world(_USUAL if button == "right" else -_USUAL, 0.0))
        elif button in ("up", "down"):
            self._change_pace(1 if button == "up" else -1)
        elif button == "y":
            self._next_body()

    def close(self) -> None:
        self.rounds.close()

    def _begin(self, run: Run) -> None:
        self.rounds = Rounds(run, run.lineup(), run.options.logs)
        self.rounds.on_tick = self._count
        self.match_view = MatchView(self.window.renderer, self.canvas, self.rounds)
        self.match_view.decorate = self._draw_arrow
        self._speed, self._shoves, self._falls = 0.0, 0, 0
        self._find_runner()

    def _find_runner(self) -> None:
        """While there is none, the last one's readings stay."""
        for row in self.rounds.match.world.query(Name, Sprinter, Spatial, Motor, MotorStatus)[:1]:
            self._name, self._sprinter, self._at, self._motor, self._status = row

    def _count(self) -> None:
        match = self.rounds.match
        self._find_runner()
        self._falls += self._status.motion == FALLEN and self._status.elapsed == 1
        if any(event.name == SHOVE for event in match.events):
            self._shoves += 1
            self.window.sounds.play(match.scene.view.sounds.get(SHOVE))

    def _dragged(self) -> Point | None:
        if self._drag is None or math.dist(*self._drag) < _CLICK:
            return None
        (x, y), (end_x, end_y) = self._drag
        return self._in_the_world(
            *capped(_STRENGTH * (end_x - x), _STRENGTH * (y - end_y), _HARDEST)
        )

    def _in_the_world(self, right: float, up: float) -> Point:
        return rotated(up, -right, self.rounds.match.scene.view.yaw)

    def _shove(self, impulse: Point) -> None:
        self._sprinter.pending = self._last = round(impulse[0], 1), round(impulse[1], 1)
        self._shoved_at = self.age

    def _change_pace(self, steps: int) -> None:
        sprinter = self._sprinter
        sprinter.speed = max(_SLOWEST, min(_FASTEST, sprinter.speed + steps * _PACE_STEP))

    def _next_body(self) -> None:
        sprinter, run = self._sprinter, self.rounds.run
        body = widgets.cycled(sorted(run.app.bodies), self._motor.kind)
        self.rounds.close()
        self._begin(replace(run.options, body=body).prepare(run.app))
        self._sprinter.speed = sprinter.speed

    def _draw_arrow(self, sketch: Sketch) -> None:
        aimed = self._dragged()
        impulse = aimed or (self._last if self.age - self._shoved_at < _ARROW_SECONDS else None)
        place = self.match_view.picture.places.get(self._name.text)
        if place is None or impulse is None or not (size := math.hypot(*impulse)):
            return
        x, y, _ = place
        tail, neck, tip = (
            (x - impulse[0] / size * back, y - impulse[1] / size * back, _CHEST)
            for back in (0.6 + size / 200, 0.55, 0.3)
        )
        colour = rgba(ACCENT if aimed else ALERT, 0.95)
        sketch.bar((tail, neck), 0.035, colour)
        sketch.capsules.append((*neck, 0.1, *tip, 0.01, *colour))
