"""A replay in which stretches are marked, so that no clone learns from them."""

from collections.abc import Sequence
from functools import partial

from touchline.engine.formats.control_log import CORRECTION, PEOPLE, Cut
from touchline.engine.players.archive import RecordedRound
from touchline.engine.runs.playback import Playback
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ALERT, INK, NIGHT
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.replaying import ReplayScreen


class CuttingScreen(ReplayScreen):
    title = "Cut a stretch"

    def __init__(self, window: GameWindow, playback: Playback, recorded: RecordedRound) -> None:
        super().__init__(window, playback)
        self.paused = True
        self._recorded = recorded
        self.cuts = recorded.cuts()
        seats = recorded.players.items()
        self._people = {a: seat.name for a, seat in seats if seat.source in (*PEOPLE, CORRECTION)}
        self._whose = ""  # the actor of the next cut, or else everyone
        self._mark: int | None = None  # the tick at which a cut was begun

    def draw(self, seconds: float) -> None:
        super().draw(seconds)
        canvas, here = self.canvas, self._cut_here()
        if self._mark is not None:
            status = f"Cutting {self._described(self._marked(self._mark))}"
        elif here:
            status = f"Left out: {self._described(here)}"
        else:
            status = "Go to where the bad play starts. Clones will not learn from what you cut."
        status = widgets.fitted(canvas, self.notice or status, 18, canvas.width - 72)
        canvas.panel(Box(16, 116, canvas.measure(status, 18) + 28, 36), NIGHT, 0.88)
        marking = here or self._mark is not None or self.notice
        canvas.text(status, 30, 134, 18, ALERT if marking else INK)

    def on_back(self) -> None:
        if self._mark is None:
            super().on_back()
        self._mark = None

    def _draw_on_bar(self, bar: Box) -> None:
        begun = [] if self._mark is None else [self._marked(self._mark)]
        scale = bar.width / max(1, self._last)
        for cut in (*self.cuts, *begun):
            left, right = (min(tick, self._last) * scale for tick in (cut.start, cut.stop))
            box = Box(bar.x + left, bar.y - 5, max(3, right - left), bar.height + 10)
            opacity = 0.95 if cut.actor in ("", self._whose) else 0.6
            self.canvas.panel(box, ALERT, opacity, 2)

    def _act(self, button: str) -> None:
        if button == "x":
            with self.telling_errors():
                self._cut_or_put_back()
        elif button == "y":
            self._whose = widgets.cycled(["", *self._people], self._whose)
        else:
            super()._act(button)

    def _cut_or_put_back(self) -> None:
        if self._mark is not None:
            self._keep([*self.cuts, self._marked(self._mark)])
            self._mark, self.paused = None, True
        elif here := self._cut_here():
            self._keep([cut for cut in self.cuts if cut != here])
        else:
            self._mark = self.playback.tick
        self.window.sounds.play("click")

    def _keep(self, cuts: Sequence[Cut]) -> None:
        self._recorded.keep_cuts(cuts)
        self.cuts = self._recorded.cuts()

    def _marked(self, mark: int) -> Cut:
        first, last = sorted((mark, self.playback.tick))
        return Cut(first, last + 1, self._whose)

    def _cut_here(self) -> Cut | None:
        tick = self.playback.tick
        cuts = (cut for cut in self.cuts if cut.touches(self._whose or cut.actor, tick, tick + 1))
        return next(cuts, None)

    def _described(self, cut: Cut) -> str:
        return f"{cut.of('')}, for {self._name_of(cut.actor)}"

    def _name_of(self, actor: str) -> str:
        return self._people.get(actor, hud.in_words(actor)) or "everyone"

    def _hints(self) -> list[widgets.Hint]:
        marking = self._mark is not None
        next_step = "Put this back" if self._cut_here() else "Start a cut"
        hints: list[widgets.Hint] = [
            ("{x} / {key_x}", "End the cut" if marking else next_step, partial(self._act, "x")),
            ("{a} / {key_a}", "Play or pause", self._toggle),
            ("← →", "Step; hold to scrub", partial(self._act, "right")),
        ]
        if self._people:
            hints.append(
                ("{y} / Tab", f"For {self._name_of(self._whose)}", partial(self._act, "y"))
            )
        return [*hints, ("{b} / Esc", "Cancel" if marking else "Done", self.on_back)]
