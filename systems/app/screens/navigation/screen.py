"""Watching sighted characters in the window, and sending them places."""

from collections.abc import Callable
from functools import partial

from touchline.components.values import Point
from touchline.engine.formats.files import safe_stem
from touchline.engine.players.home import home
from touchline.engine.runs.run import Run
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.navigation.panels import plain_name
from touchline.systems.app.screens.navigation.sight_view import PANEL, SightView
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.input.controls import Controls
from touchline.systems.navigation.walker import Walker

_PICK_WITHIN = 22  # canvas units from a character's middle


class SightScreen(Screen):
    title = "Watching by sight"
    sets_up_pads = False

    def __init__(
        self, window: GameWindow, run: Run, on_next: Callable[[], None] | None = None
    ) -> None:
        super().__init__(window)
        self.rounds = Rounds(run, run.lineup(), run.options.logs)
        self.match_view = SightView(window.renderer, window.canvas, self.rounds)
        self._on_next = on_next
        self._room = 0  # the one that the button offers
        self._paused = False

    def update(self, seconds: float) -> None:
        if not self._paused:
            for (walker,) in self.rounds.match.world.query(Walker):
                walker.awaits_orders = True
            self.rounds.advance(seconds)

    def draw(self, seconds: float) -> None:
        canvas, match_view = self.canvas, self.match_view
        match_view.draw(seconds)
        if match_view.shows_panel and match_view.walker():
            canvas.hotspot(PANEL, lambda: None)  # the ground behind it is not being pointed at
            if match_view.rooms:
                self._draw_room_buttons()
        widgets.notice(canvas, self.notice)
        self._draw_hints()

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        if phase != "press":
            return
        view, scale = self.match_view, self.canvas.scale
        if nearest := hud.actor_at(self.canvas, view.picture, view.actors, (x, y), _PICK_WITHIN):
            view.chosen = nearest
        else:
            self._send(view.picture.camera.to_ground(x * scale, y * scale))

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {
            "TAB": partial(self._choose_next, -1 if "shift" in modifiers else 1),
            "F": self._gather,
            "V": self._toggle_panel,
            "M": self._save_map,
            "P": self._toggle_pause,
            "N": self._on_next,
        }

    def on_button(self, controls: Controls, button: str) -> None:
        if button in ("up", "down"):
            self._choose_next(1 if button == "down" else -1)
        elif button in ("left", "right"):
            self._offer_room(1 if button == "right" else -1)
        elif button == "a" and self.match_view.rooms:
            self._send(self._offered_room())
        elif button == "start" and controls.source == "pad" and self._on_next:
            self._on_next()

    def close(self) -> None:
        self.rounds.close()

    def _send(self, target: Point | str) -> None:
        left, bottom, right, top = self.rounds.match.scene.bounds
        if (walker := self.match_view.walker()) is None:
            return
        if isinstance(target, str) or (left <= target[0] <= right and bottom <= target[1] <= top):
            walker.go_to(target)
            self.window.sounds.play("click")

    def _gather(self) -> None:
        """Everyone else follows the chosen character; if they already do, they stop."""
        view = self.match_view
        others = [w for name in view.actors if name != view.chosen and (w := view.walker(name))]
        following = any(w.status == "running" and w.controller.errand.leader for w in others)
        for walker in others:
            if following:
                walker.stop()
            elif view.chosen in view.actors:
                walker.follow(view.chosen)

    def _save_map(self) -> None:
        if (walker := self.match_view.walker()) is None:
            return
        stem = safe_stem(f"{self.rounds.match.scene.name}-{walker.name}".replace("-", "_"))
        path = home() / "maps" / f"{stem}.json"
        with self.telling_errors():
            walker.save_map(path)
            self.tell(f"Saved the map as {path}")

    def _choose_next(self, step: int) -> None:
        view = self.match_view
        view.chosen = widgets.cycled(view.actors or [view.chosen], view.chosen, step)

    def _offer_room(self, step: int) -> None:
        self._room += step

    def _offered_room(self) -> str:
        return list(self.match_view.rooms)[self._room % len(self.match_view.rooms)]

    def _toggle_panel(self) -> None:
        self.match_view.shows_panel = not self.match_view.shows_panel

    def _toggle_pause(self) -> None:
        self._paused = not self._paused

    def _draw_room_buttons(self) -> None:
        canvas, room = self.canvas, self._offered_room()
        x, y, width = PANEL.x, PANEL.y + PANEL.height + 10, PANEL.width
        widgets.button(canvas, Box(x, y, 36, 36), "‹", partial(self._offer_room, -1))
        widgets.button(canvas, Box(x + width - 36, y, 36, 36), "›", partial(self._offer_room, 1))
        label, send = f"Go to {plain_name(room)}", partial(self._send, room)
        widgets.button(canvas, Box(x + 42, y, width - 84, 36), label, send, primary=True)

    def _draw_hints(self) -> None:
        walks = self.match_view.walker() is not None
        several = len(self.match_view.actors) > 1
        hints = [
            (walks, "Click", "Go there"),
            (several, "Tab", "Next character"),
            (walks and several, "F", "Follow me"),
            (walks, "M", "Save map"),
            (True, "V", "View"),
            (True, "P", "Resume" if self._paused else "Pause"),
            (self._on_next is not None, "N", "Next scene"),
            (True, "Esc", "Leave"),
        ]
        widgets.corner_hints(self.canvas, [(key, what) for offered, key, what in hints if offered])
