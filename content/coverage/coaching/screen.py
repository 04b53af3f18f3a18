"""The coaching screen: the mouse, the keys and the picture of a `CoachingSession`."""

import math

import numpy as np

from touchline.components.values import Point
from touchline.content.coverage.coaching import dashboard, overlay
from touchline.content.coverage.coaching.dashboard import Tool
from touchline.content.coverage.coaching.playlist import Call
from touchline.content.coverage.coaching.session import SPEEDS, CoachingSession
from touchline.content.coverage.plays import MAX_POINTS
from touchline.content.coverage.tracking.tracked_plays import GHOST
from touchline.engine.schedule import TICK, to_ticks
from touchline.systems.app.render.palette import ALERT, INK, NIGHT, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.screens.widgets import cycled, stepped

_NUDGE = to_ticks(0.1)  # that an arrow key scrubs by
_ROOM = 2.5  # m around the routes that stays in the picture
_DRAWING_ROOM = ((-4.0, -19.0), (26.0, 19.0))  # m; the corners of the picture while drawing
_PEN_STEP = 0.4  # m between the points of a drawn route
_REACH = 60.0  # m from the ball beyond which the mouse is not followed


class CoachScreen(Screen):
    title = "Coaching"
    sets_up_pads = False

    def __init__(self, window: GameWindow, session: CoachingSession) -> None:
        super().__init__(window)
        self.session = session
        self.route: list[Point] | None = None  # while one is being drawn
        self._scrubbing = False
        self._call: Call | None = None
        self._frame_play(0.0)

    def update(self, seconds: float) -> None:
        session = self.session
        was_waiting, was_over = session.ready > 0, session.attempt.over
        if self.route is None:
            session.advance(seconds)
        if was_waiting and session.ready <= 0:
            self.window.sounds.play("kick")
        elif session.attempt.over and not was_over:
            self.window.sounds.play("whistle")
        if session.notice:
            self.tell(session.notice)
            session.notice = ""
        self._frame_play(seconds)

    def draw(self, seconds: float) -> None:
        session, canvas = self.session, self.canvas
        self._frame_play(0.0)
        sketch = self.picture.sketch(session.shown, session.blend)
        overlay.sketch_overlay(sketch, session)
        if self.route:
            sketch.stroke(self.route, 0.12, rgba(INK))
        self.picture.draw(sketch)
        self._label_time_marks()
        dashboard.draw_play(canvas, session)
        dashboard.draw_table(canvas, session)
        dashboard.draw_prompt(canvas, *self._prompt())
        dashboard.draw_dock(canvas, session, self._tools())

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        session = self.session
        if phase == "press":
            self._scrubbing = dashboard.dock_of(self.canvas).holds(x, y)
        if self._scrubbing:
            bar = dashboard.timeline_of(self.canvas)
            session.scrub(round((x - bar.x) / bar.width * session.attempt.length))
        elif self.route is not None:
            self._draw_route(self.route, phase, self._ground(x, y))
        elif phase == "release":
            session.release()
        else:
            (session.press if phase == "press" else session.drag)(self._ground(x, y))

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        session = self.session
        return {tool.key.upper(): tool.action for tool in self._tools()} | {
            "LEFT": lambda: session.scrub(session.tick - _NUDGE),
            "RIGHT": lambda: session.scrub(session.tick + _NUDGE),
            "UP": lambda: self._change_speed(1),
            "DOWN": lambda: self._change_speed(-1),
            "Z": session.redo if "shift" in modifiers else session.undo,
        }

    def on_back(self) -> None:
        if self.route is None:
            self.window.pop()
        self.route = None

    def on_blur(self) -> None:
        self.session.release()  # the button will be let go over another window

    def close(self) -> None:
        self.session.close()

    def _tools(self) -> list[Tool]:
        session, table = self.session, self.session.brain.table
        stopped = session.paused or session.review is not None or session.attempt.over
        return [
            Tool("Space", "Run" if stopped else "Pause", session.toggle),
            Tool("↑↓", f"Speed {session.speed:.0%}", self._cycle_speed),
            Tool("R", "Again", session.again),
            Tool("Z", "Undo", session.undo, table.can_undo),
            Tool("Y", "Redo", session.redo, table.can_redo),
            Tool("P", "Previous", lambda: session.next_play(-1)),
            Tool("N", "Next play", session.next_play),
            Tool("U", "Unseen play", session.unseen_play),
            Tool("D", "Draw a route", self._toggle_drawing, lit=self.route is not None),
            Tool("Esc", "Done", self.on_back),
        ]

    def _prompt(self) -> tuple[str, str]:
        session, attempt = self.session, self.session.attempt
        if session.file.failure:
            return str(session.file.failure), ALERT
        if self.route is not None:
            return "Hold the mouse and draw a route, from where the receiver lines up.", INK
        if attempt.pointer is not None and not attempt.over:
            return "Coaching. Let go to hand him back to the table.", overlay.COACHED
        if self.notice:
            return self.notice, INK
        if session.review:
            return "Press on the field to coach from this moment, or Space to let it run.", INK
        if attempt.over:
            outcome = attempt.match.scene.outcomes.get(attempt.match.outcome or "")
            verdict = outcome.caption if outcome else ""
            return f"{verdict} R shows what he has learned; drag the timeline to redo a part.", INK
        return "Hold the mouse on the field to drag the defender where he should be.", INK

    def _change_speed(self, step: int) -> None:
        self.session.speed = stepped(SPEEDS, self.session.speed, step)

    def _cycle_speed(self) -> None:
        self.session.speed = cycled(SPEEDS, self.session.speed)

    def _toggle_drawing(self) -> None:
        self.session.again()
        self.route = [] if self.route is None else None

    def _draw_route(self, route: list[Point], phase: str, point: Point) -> None:
        if phase == "press":
            route[:] = [point]
        elif route and len(route) < MAX_POINTS and math.dist(route[-1], point) >= _PEN_STEP:
            route.append(point)
        if phase == "release" and route:
            self.route = None if self.session.draw_route(route) else []

    def _ground(self, x: float, y: float) -> Point:
        ground = self.picture.camera.to_ground(x * self.canvas.scale, y * self.canvas.scale)
        x, y = np.clip(ground, -_REACH, _REACH).tolist()
        return x, y

    def _frame_play(self, seconds: float) -> None:
        """The whole play is in view from the start, as the ground must not move under the mouse."""
        attempt = self.session.attempt
        if attempt.call is not self._call:
            self._call, self.picture = attempt.call, Picture(self.window.renderer, attempt.match)
            shown = [*attempt.match.seats, GHOST]
            places = np.vstack(
                [path[:, :2] for n, path in attempt.playbook.paths.items() if n in shown]
            )
            self._corners = places.min(axis=0) - _ROOM, places.max(axis=0) + _ROOM
        corners = self._corners
        if self.route is not None:
            corners = tuple(np.array(_DRAWING_ROOM) * attempt.playbook.scale)
        camera = self.picture.camera
        camera.size = self.canvas.pixels
        camera.follow([(x, y, 0.0) for x, _ in corners for _, y in corners], 4 * seconds)

    def _label_time_marks(self) -> None:
        attempt, canvas = self.session.attempt, self.canvas
        for name in attempt.match.seats:
            for tick, place in overlay.time_marks(attempt, name, self.session.tick)[1::2]:
                x, y = canvas.locate(self.picture.camera, (*place, 0.0))
                for nudge, colour in ((1, NIGHT), (0, INK)):
                    text = f"{tick * TICK:.0f} s"
                    canvas.centred(text, x + nudge, y + 16 + nudge, 15, colour)
