"""A log played back, with pause, step, speed and scrubbing; it can be asked why, or taken over."""

from collections.abc import Callable, Sequence
from functools import partial

from touchline.engine.formats.control_log import Log
from touchline.engine.runs.playback import Playback
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.schedule import TICK
from touchline.engine.seats import Lineup
from touchline.systems.app.pacer import Pacer
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, INK, MUTED, NIGHT, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.screens.why import Why
from touchline.systems.input.controls import Controls

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_SCRUB_AFTER = 0.3  # s for which a direction is held before it scrubs
_REWIND_STEP = 15  # ticks

TakeOver = Callable[[Log, int, str, Controls | None], None]
"""Given the log, the tick, the chosen actor and the controls that asked."""


class ReplayScreen(Screen):
    title = "Replay"

    def __init__(
        self, window: GameWindow, playback: Playback, lineup: Lineup | None = None
    ) -> None:
        """`lineup` has the brains to ask why."""
        super().__init__(window)
        self.playback = playback
        self.picture = Picture(window.renderer, playback.match)
        self._pacer = Pacer()
        self.paused = False
        self.speed = 1.0
        self._last = len(playback.log.rows) - 1
        self._held_for = 0.0
        self._scrubbing = False
        self.actors = list(actors_in(playback.log, playback.match.scene))
        brains = (name for name in self.actors if _is_a_brain(playback.log, name))
        self.actor = next(brains, next(iter(self.actors), ""))
        self.why: Why | None = None
        self._lineup = lineup or {}
        self._camera = self.picture.camera
        self._take_over: TakeOver | None = None
        self._takeable: Sequence[str] = ()

    def stop_at(self, tick: int) -> None:
        self.paused = True
        self.playback.run_to(tick)

    def offer_takeover(self, actors: Sequence[str], take_over: TakeOver) -> None:
        """The first of `actors` is chosen to begin with."""
        self.title, self.actor, self._take_over = "Rewind", actors[0], take_over
        self._takeable = actors

    def ask_why(self) -> None:
        """Open the overlay, or close it."""
        self.why = None if self.why or not self.actor else Why(self.playback, self._lineup)
        self.picture.camera = self.why.camera if self.why else self._camera
        self.paused |= self.why is not None
        self.title = "Why" if self.why else "Rewind" if self._take_over else "Replay"

    def update(self, seconds: float) -> None:
        push = sum(controls.held_direction[0] for controls in self.window.controls)
        self._held_for = self._held_for + seconds if push else 0.0
        if self._held_for > _SCRUB_AFTER:
            self.playback.run_to(self.playback.tick + self._pacer.due(seconds, 2 * push))
        elif not self.paused and not self._scrubbing:
            self.playback.run_to(self.playback.tick + self._pacer.due(seconds, self.speed))
            self.paused = self.playback.tick == self._last
        else:
            self._pacer.blend = 1.0  # so that play goes on from the whole tick on show

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        blend = 1.0 if self.paused else self._pacer.blend
        if self.why is not None:
            self._draw_why(self.why, blend, seconds)
        else:
            chosen = self.actor if self._take_over else ""
            hud.draw_playback(canvas, self.picture, self.playback, blend, seconds, chosen)
        canvas.panel(Box(16, 16, canvas.width - 32, 92), NIGHT, 0.88)
        label = "Play" if self.paused else "Pause"
        widgets.button(canvas, Box(28, 26, 84, 36), label, self._toggle, primary=True)
        buttons = {"‹": "left", "›": "right", "−": "down", "+": "up"}
        for index, (sign, button) in enumerate(buttons.items()):
            box = Box(120 + 42 * index, 26, 36, 36)
            widgets.button(canvas, box, sign, partial(self._act, button))
        canvas.text(f"{self.speed:g}×", 294, 44, 20)
        bar = self._bar()
        reached = bar.width * self.playback.tick / max(1, self._last)
        canvas.panel(bar, MUTED, 0.4, 4)
        canvas.panel(bar._replace(width=reached), ACCENT, 1, 4)
        self._draw_on_bar(bar)
        canvas.panel(Box(bar.x + reached - 9, bar.y - 5, 18, 18), INK, 1, 9)
        time = f"{self.playback.tick * TICK:.2f} s  ·  tick {self.playback.tick}"
        canvas.text(time, canvas.width - 30, 44, 18, align="right", room=146)
        widgets.hints(canvas, self._hints(), 28, 86)
        if name := widgets.fitted(canvas, self.playback.log.path.name, 15, 500):
            width = canvas.measure(name, 15) + 20
            canvas.panel(Box(canvas.width - 16 - width, canvas.height - 42, width, 26), NIGHT, 0.88)
            canvas.text(name, canvas.width - 26, canvas.height - 29, 15, MUTED, align="right")

    def on_button(self, controls: Controls, button: str) -> None:
        if button == "a" and self._take_over:
            self._play_on(controls)
        else:
            self._act(button)

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"TAB": partial(self._act, "y"), "P": self._toggle}

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        bar = self._bar()
        if phase == "press":
            self._scrubbing = Box(bar.x - 12, bar.y - 16, bar.width + 24, 40).holds(x, y)
            self.actor = hud.actor_at(self.canvas, self.picture, self.actors, (x, y)) or self.actor
        if self._scrubbing:
            self.playback.run_to(round((x - bar.x) / bar.width * self._last))
            self._scrubbing = phase != "release"

    def close(self) -> None:
        self.playback.close()

    def _bar(self) -> Box:
        return Box(360, 40, self.canvas.width - 550, 8)

    def _draw_on_bar(self, bar: Box) -> None:
        """Under its handle."""

    def _act(self, button: str) -> None:
        step = 1 if button in ("right", "up") else -1
        if button in ("a", "start"):
            self._toggle()
        elif button in ("left", "right"):
            self.stop_at(self.playback.tick + step * (_REWIND_STEP if self._take_over else 1))
        elif button == "x":
            self.ask_why()
        elif button == "y":
            present = [name for name in self.actors if name in self.playback.match.entities]
            self.actor = widgets.cycled(present or [self.actor], self.actor)
        elif button in ("up", "down"):
            self.speed = widgets.stepped(SPEEDS, self.speed, step)

    def _toggle(self) -> None:
        if self.paused and self.playback.tick == self._last:
            self.playback.run_to(0)
        self.paused = not self.paused

    def _play_on(self, controls: Controls | None = None) -> None:
        if self._take_over:
            self._take_over(self.playback.log, self.playback.tick, self.actor, controls)

    def _draw_why(self, why: Why, blend: float, seconds: float) -> None:
        why.ask(self.actor)
        sketch = self.picture.sketch(self.playback.match, blend)
        hud.dress_people(self.picture, self.playback.log.seats)
        why.sketch(sketch)
        self.picture.ring(sketch, self.actor, 0.62, 0.12, rgba(INK))
        why.frame(self.canvas, seconds)
        self.picture.draw(sketch)
        why.draw(self.canvas, top=116)

    def _hints(self) -> list[widgets.Hint]:
        hints: list[widgets.Hint] = [
            ("{start} / P" if self._take_over else "{a} / {key_a}", "Play or pause", self._toggle),
            ("← →", "Step; hold to scrub", partial(self._act, "right")),
            ("{x} / {key_x}", "Hide why" if self.why else "Why?", self.ask_why),
        ]
        if self._take_over:
            whom = hud.in_words(self.actor)
            what = f"Take over {whom}" if self.actor in self._takeable else "Play on"
            hints.insert(0, ("{a} / {key_a}", f"{what} from here", self._play_on))
        else:
            hints.insert(2, ("↑ ↓", "Speed", partial(self._act, "up")))
        if self.why or self._take_over:
            hints.append(("{y} / Tab", "Character", partial(self._act, "y")))
        return [*hints, ("{b} / Esc", "Close", self.on_back)]


def _is_a_brain(log: Log, actor: str) -> bool:
    return any(stored_seat.source == "brain" for stored_seat in log.seats.get(actor, ()))
