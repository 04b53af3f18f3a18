"""The overlay that answers "why did it do that?" for one character at one tick of a playback."""

import bisect
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from touchline.components.look import Look
from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.engine.errors import TouchlineError
from touchline.engine.explaining import DecisionMap, Explainer, Explanation
from touchline.engine.learning.examples import (
    REPLAYED,
    Example,
    LoggedAttention,
    decisions,
    logged_fields,
)
from touchline.engine.learning.verdicts import Context
from touchline.engine.perception import view_of
from touchline.engine.runs.playback import Playback
from touchline.engine.scenes.legend import action_colours, action_labels
from touchline.engine.scenes.scene import VALUES_PER_SUBJECT, Action
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.schedule import TICK
from touchline.engine.seats import Lineup, Seat
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import (
    ACCENT,
    INK,
    MUTED,
    NIGHT,
    PANEL,
    Rgba,
    ink_on,
    rgba,
)
from touchline.systems.app.render.shapes import sketch_shape
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.session.seat_choices import brain_of

PANEL_WIDTH = 372
_TILT = 0.85  # rad; steep enough to read the map
_COLUMNS = 36
_ARROW_EVERY = 3  # cells
_GHOSTS = 4
_MAX_BARS = 12
_PAINTED = ("line", "arc", "dashes")  # the shapes that are drawn again over the map


@dataclass(frozen=True, slots=True)
class WhyAnswer:
    explanation: Explanation
    decisions: DecisionMap
    subjects: tuple[str, ...]
    taken: str  # the action
    source: str  # of whoever took it


def sketch_ghost(sketch: Sketch, at: Point, colour: Rgba) -> None:
    sketch.bar([(*at, 0.3), (*at, 1.2)], 0.2, colour)
    sketch.bar([(*at, 1.62)] * 2, 0.14, colour)


class Why:
    def __init__(self, playback: Playback, lineup: Lineup) -> None:
        self._playback, self._lineup = playback, lineup
        self._match, self._scene = playback.match, playback.match.scene
        self._actors = actors_in(playback.log, self._scene)
        self._decisions: dict[str, list[Example]] = {}  # by actor
        for _, decision in decisions(playback.log, self._scene):
            self._decisions.setdefault(decision.actor, []).append(decision)
        self._explainers: dict[str, Explainer] = {}  # by actor
        self._asked: tuple[str, int] | None = None
        self.camera = Camera(replace(self._scene.view, tilt=max(_TILT, self._scene.view.tilt)))
        self.actor = self.role = ""
        self.answer: WhyAnswer | None = None
        self.problem = ""
        self._labels: dict[str, str] = {}  # of its actions
        self._colours: dict[str, str] = {}

    def ask(self, actor: str) -> None:
        """About the actor's latest decision."""
        earlier = self._decisions.get(actor, [])
        count = bisect.bisect(earlier, self._playback.tick, key=lambda each: each.tick)
        present = actor in self._match.entities
        tick = earlier[count - 1].tick if count and present else self._playback.tick
        if self._asked == (actor, tick):
            return
        self._asked, self.actor, self.role = (actor, tick), actor, str(self._actors[actor].role)
        self._labels = action_labels(self._scene, self.role)
        self._colours = action_colours(self._scene, self.role)
        try:
            self.answer, self.problem = self._explain(tick, earlier[:count]), ""
        except TouchlineError as error:
            self.answer, self.problem = None, str(error)

    def frame(self, canvas: Canvas, seconds: float) -> None:
        """Move the camera to take in the whole map, beside the panel."""
        (x, y), (left, bottom, right, top) = self._origin, self._scene.bounds
        self.camera.size, self.camera.inset = canvas.pixels, PANEL_WIDTH / canvas.width
        corners = [(x + a, y + b, 0.0) for a in (left + 1, right + 3) for b in (bottom, top)]
        self.camera.follow(corners, seconds)

    def sketch(self, sketch: Sketch) -> None:
        if self.answer is not None:
            self._sketch_map(sketch, self.answer.decisions)
            self._sketch_ghosts(sketch, self.answer)

    def draw(self, canvas: Canvas, top: float) -> None:
        canvas.panel(Box(16, top, PANEL_WIDTH, canvas.height - top - 16), NIGHT, 0.93)
        colour, width = self._colour_of(self.actor), PANEL_WIDTH - 32
        whose = hud.in_words(self.actor).upper()
        used = canvas.text(whose, 32, top + 26, 22, colour, weight="BlackIt")
        if seats := self._seats:
            name = widgets.fitted(canvas, hud.who(seats[-1]), 17, width - used - 12)
            canvas.text(name, 32 + width, top + 27, 17, MUTED, align="right")
        if self.answer is None:
            canvas.paragraph(self.problem, Box(32, top + 56, width, 300), 18)
            return
        explanation, layers = self.answer.explanation, self._explainers[self.actor].layers
        heeded = ", ".join(
            f"{thing} {share:.0%}" for thing, share in [*explanation.heeds.items()][:3]
        )
        if heeded:
            canvas.text("A network", 32, top + 58, 17, ACCENT)
        else:
            canvas.text(f"Layer {explanation.depth + 1} of {len(layers)}", 32, top + 58, 17, ACCENT)
            gamma = f"γ = {explanation.gamma:.3g}"
            canvas.text(gamma, 32 + width, top + 58, 17, ACCENT, align="right")
        heeds = widgets.fitted(canvas, f"Heeds {heeded or explanation.layer}", 16, width)
        canvas.text(heeds, 32, top + 80, 16)
        y = top + 112
        if explanation.under_way is not None:
            canvas.text(f"Under way: {self._labels[explanation.under_way]}", 32, top + 101, 16)
            y += 18
        y = self._draw_odds(canvas, self.answer, y)
        canvas.text("NEAREST RECORDED MOMENTS", 32, y + 8, 14, MUTED, weight="Bold")
        for number, moment in enumerate(explanation.moments, 1):
            what = self._labels[moment.action] + " (corrected)" * moment.corrected
            line = y + 10 + 21 * number
            canvas.text(str(number), 32, line, 16, MUTED)
            canvas.panel(Box(48, line - 6, 12, 12), self._colours[moment.action], 1, 6)
            canvas.text(what, 68, line, 16, room=width - 170)
            when = f"{moment.tick * TICK:.1f} s into a round"
            canvas.text(when, 32 + width, line, 15, MUTED, align="right")
            head = *self._place(moment.view, self._own), 2.1
            widgets.name_tag(canvas, str(number), canvas.locate(self.camera, head), 12, INK)
        if not explanation.moments:
            canvas.text("This brain keeps none.", 32, y + 31, 16)
        key = "The map: what it would do at each place, all else unmoved. Long arrows are sure."
        canvas.paragraph(key, Box(32, canvas.height - 66, width, 44), 15, MUTED)

    @property
    def _seats(self) -> Sequence[Seat]:
        return self._lineup.get(self.actor, self._lineup.get(self.role, ()))

    @property
    def _origin(self) -> Point:
        return self._actors[self.actor].origin

    @property
    def _own(self) -> int:
        return self._scene.observe.index(self.role)

    def _explain(self, tick: int, decided: Sequence[Example]) -> WhyAnswer:
        actor, rows = self.actor, self._playback.log.rows
        if actor not in self._explainers:
            brain = brain_of(self._seats)
            if brain is None:
                raise TouchlineError("No learned brain played here. Choose another character.")
            self._explainers[self.actor] = Explainer(self._match.app, self._scene, brain, self.role)
        explainer, now = self._explainers[self.actor], rows[tick].state
        subjects = LoggedAttention(self._playback.log, self._scene).subjects(actor, rows[tick])
        if subjects is None:
            raise TouchlineError("This character is not in play. Choose another.")
        context = Context(decided[:-1], rows[tick].readings.get(actor, {}))
        earlier = rows[max(0, tick - explainer.delay)].state
        fields = logged_fields(self._scene, rows[tick], actor)
        view = view_of(actor, subjects, now, earlier, self._origin, fields)
        left, bottom, right, top = self._scene.bounds
        rows_of_cells = max(2, min(60, round(_COLUMNS * (top - bottom) / (right - left))))
        return WhyAnswer(
            explainer.explain(view, _GHOSTS, context),
            explainer.decision_map(view, columns=_COLUMNS, rows=rows_of_cells, context=context),
            subjects,
            decided[-1].action if decided else "",
            rows[tick].intents[actor].source,
        )

    def _draw_odds(self, canvas: Canvas, answer: WhyAnswer, y: float) -> float:
        """Returns the height below them."""
        own = answer.source in ("brain", REPLAYED)
        heading = "ODDS OF EACH MOTION" if own else "ITS ODDS, HAD IT BEEN PLAYING HERE"
        canvas.text(heading, 32, y, 14, MUTED, weight="Bold")
        odds = answer.explanation.odds
        likeliest = sorted(odds, key=odds.__getitem__, reverse=True)[:_MAX_BARS]
        for action in (each for each in odds if each in likeliest):
            y += 22
            if action == answer.taken:
                canvas.panel(Box(24, y - 11, PANEL_WIDTH - 16, 22), ACCENT, 1, 6, outline=1.5)
            canvas.panel(Box(32, y - 6, 12, 12), self._colours[action], 1, 6)
            ink = INK if odds[action] >= 0.005 else MUTED
            canvas.text(self._labels[action], 52, y, 16, ink, room=118)
            if action in answer.explanation.barred:
                canvas.text("would cross the line", 174, y, 15, MUTED)
            else:
                canvas.panel(Box(174, y - 5, 150, 10), PANEL, 1, 5)
                canvas.panel(Box(174, y - 5, 150 * odds[action], 10), self._colours[action], 1, 5)
            canvas.text(f"{odds[action]:.0%}", PANEL_WIDTH, y, 16, align="right")
        return y + 26

    def _sketch_map(self, sketch: Sketch, grid: DecisionMap) -> None:
        names, (x0, y0) = self._explainers[self.actor].actions, self._origin
        width, height = float(grid.xs[1] - grid.xs[0]), float(grid.ys[1] - grid.ys[0])
        xs, ys = (grid.xs + x0).tolist(), (grid.ys + y0).tolist()
        for y, row in zip(ys, grid.actions.tolist(), strict=True):
            left, low, high = xs[0] - width / 2, y - height / 2, y + height / 2
            for action, cells in itertools.groupby(row):
                right = left + width * len([*cells])
                corners = [(left, low, 0.0), (right, low, 0), (right, high, 0), (left, high, 0)]
                sketch.paint_ground(corners, self._colours[names[action]])
                left = right
        for look, at in self._match.world.query(Look, Spatial):
            if look.shape in _PAINTED:
                sketch_shape(sketch, replace(look, radius=look.radius / 2), at)
        for row in range(1, len(ys), _ARROW_EVERY):
            for column in range(1, len(xs), _ARROW_EVERY):
                name, sure = names[grid.actions[row, column]], float(grid.confidence[row, column])
                length, ink = (
                    (0.5 + 1.1 * sure) * min(width, height),
                    ink_on(self._colours[name], 0.55),
                )
                self._sketch_arrow(sketch, (xs[column], ys[row]), name, length, rgba(ink, 0.7))

    def _sketch_ghosts(self, sketch: Sketch, answer: WhyAnswer) -> None:
        for rank, moment in enumerate(answer.explanation.moments):
            at = self._place(moment.view, self._own)
            sketch_ghost(sketch, at, rgba(INK, 0.6))
            for ink, radius in ((NIGHT, 0.09), (INK, 0.04)):  # edged, to show on any colour
                self._sketch_arrow(sketch, at, moment.action, 1.6, rgba(ink), 0.0, radius)
            for slot, kind in enumerate(self._scene.observe):
                there = not math.isnan(moment.view[slot * VALUES_PER_SUBJECT])
                if rank == 0 and there and slot != self._own and kind in self._scene.roles:
                    colour = rgba(self._colour_of(answer.subjects[slot]), 0.45)
                    sketch_ghost(sketch, self._place(moment.view, slot), colour)

    def _sketch_arrow(
        self,
        sketch: Sketch,
        at: Point,
        name: str,
        length: float,
        colour: Rgba,
        tail: float = 0.5,
        radius: float = 0.04,
    ) -> None:
        """The way that an action runs, or aims."""
        action, here = self._action(name), complex(*at)
        way = complex(*action.direction or (0, 0))
        if action.target is not None:
            way = complex(*action.target) + complex(*self._origin) - here
        if way:
            way *= length / abs(way)
            tip = here + (1 - tail) * way
            barb = 0.3 * way / length
            for start in (tip - way, tip - barb * (1 + 0.7j), tip - barb * (1 - 0.7j)):
                sketch.stroke([(start.real, start.imag), (tip.real, tip.imag)], radius, colour)

    def _place(self, view: list[float], slot: int) -> Point:
        start, (x, y) = slot * VALUES_PER_SUBJECT, self._origin
        return view[start] + x, view[start + 1] + y

    def _colour_of(self, name: str) -> str:
        look = self._match.find(name, Look)
        return look.colour if look else INK

    def _action(self, name: str) -> Action:
        return self._scene.roles[self.role].actions[name]
