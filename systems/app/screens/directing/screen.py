"""Directing in the window: a command line below, and the plan beside the scene."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from touchline.components.intent import Actor
from touchline.engine.errors import TouchlineError
from touchline.engine.players.home import logs_folder, read_lines, remember_lines
from touchline.engine.runs.run import Run
from touchline.engine.schedule import to_ticks
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, PANEL, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.directing.plan_panel import draw_plans
from touchline.systems.app.screens.directing.prompt import MAX_LINE, Prompt
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.session import takes
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.directing.directed_match import SOURCE, directed_of
from touchline.systems.input.controls import Controls

_PANEL, _BAR = 360, 96  # units: the width of the plan, and the height of the command line
_AROUND = 3.5  # m round whoever is acting that the camera keeps in view
_OPPONENTS = 10.0  # m
_LINGER = 4.0  # s
_CAMERA_PACE = 0.6  # of a match's, since nothing here is urgent
_SPARE_TICKS = 8  # one run is one take, so it stops short of the next round
_MAX_TAGS, _MAX_EXAMPLES = 24, 11
_HISTORY = "commands.txt"


class DirectingScreen(Screen):
    title = "Directing"
    sets_up_pads = False

    def __init__(
        self, window: GameWindow, run: Run, next_scene: Callable[[], None] | None = None
    ) -> None:
        super().__init__(window)
        self.run = run
        logs = run.options.logs or logs_folder(run.scene.name)
        self.rounds = Rounds(run, run.lineup(), logs)
        self.rounds.on_tick = self._play_sounds
        self.directed = directed_of(self.rounds.match)
        self.picture = Picture(window.renderer, self.rounds.match)
        things = self.directed.knowledge.things.values()
        self._labels = {t.name: t.label.removeprefix("the ") for t in things if t.words}
        names = [self._labels[t.name] for t in things if t.words and "part" not in t.kinds]
        self.prompt = Prompt(names, self.directed.director.verbs, _earlier_commands())
        self._examples = self.directed.director.examples()[:_MAX_EXAMPLES]
        self._next_scene = next_scene
        self._watched: dict[str, float] = {}  # by the camera, until when
        self._typing = False  # the key that opened this screen also arrives as text

    def update(self, seconds: float) -> None:
        if self.rounds.since_outcome < to_ticks(self.rounds.run.scene.aftermath) - _SPARE_TICKS:
            self.rounds.advance(seconds)

    def draw(self, seconds: float) -> None:
        canvas, match = self.canvas, self.rounds.match
        sketch = self.picture.sketch(match, self.rounds.blend)
        acting = {task.action.performer for task in self.directed.director.tasks}
        acting &= match.seats.keys() & self.picture.places.keys()
        for name in acting:
            self.picture.ring(sketch, name, 0.55, 0.06, rgba(ACCENT, 0.9))
        self._aim_camera(acting, seconds)
        self.picture.draw(sketch)
        self._draw_names()
        self._draw_plan()
        self._draw_command_line()
        hud.draw_verdict(canvas, match, self.rounds.since_outcome)

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        self._typing = True
        super().on_key(key, modifiers)
        return key != "ESCAPE"

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        prompt = self.prompt
        return {
            **dict.fromkeys(("ENTER", "RETURN", "NUM_ENTER"), self._submit),
            "TAB": prompt.complete,
            "BACKSPACE": partial(prompt.erase, word="ctrl" in modifiers),
            "DELETE": prompt.delete,
            "LEFT": partial(prompt.move, -1),
            "RIGHT": partial(prompt.move, 1),
            "HOME": partial(prompt.move, -MAX_LINE),
            "END": partial(prompt.move, MAX_LINE),
            "UP": partial(prompt.recall, -1),
            "DOWN": partial(prompt.recall, 1),
            "F5": self._retake,
            "F6": self._next_scene,
        }

    def on_text(self, text: str) -> None:
        if self._typing and text.isprintable():
            self.prompt.type(text)

    def on_back(self) -> None:
        if self.prompt.text:
            self.prompt.replace("")
        else:
            self.window.pop()

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button):
            self.window.pop()

    def close(self) -> None:
        self.rounds.close()
        remember_lines(_HISTORY, self.prompt.history)

    def _submit(self) -> None:
        directed, line = self.directed, self.prompt.submit()
        if not line:
            return
        try:
            if directed.match.outcome is not None:
                raise TouchlineError("this take is over; press F5 for another")
            if line.startswith("@"):
                script = takes.read_script(Path(line[1:].strip()).expanduser())
                takes.proofread(directed.match, script)
                directed.script.extend(text for _, text in script)
            else:
                directed.typed.append(line)
            directed.failure = None
        except TouchlineError as refusal:
            directed.failure = refusal

    def _retake(self) -> None:
        fresh = DirectingScreen(self.window, self.run, self._next_scene)
        fresh.prompt = self.prompt
        self.window.replace(fresh)

    def _play_sounds(self) -> None:
        match = self.rounds.match
        for event in match.events:
            self.window.sounds.play(match.scene.view.sounds.get(event.name))

    def _aim_camera(self, acting: set[str], seconds: float) -> None:
        """Close on whoever is acting, and for a moment after; otherwise on the whole scene."""
        match, camera = self.rounds.match, self.picture.camera
        self._watched.update(dict.fromkeys(acting, match.seconds + _LINGER))
        watched = [name for name, until in self._watched.items() if until > match.seconds]
        places = self.picture.places
        free = [name for name in acting if match.get(name, Actor).source != SOURCE]
        watched += [  # someone whose own brain has taken over is shown with their opponents
            other
            for name in free
            for other in match.seats.keys() & places.keys()
            if math.dist(places[name], places[other]) < _OPPONENTS
        ]
        corners = [(dx, dy) for dx in (-_AROUND, _AROUND) for dy in (-_AROUND, _AROUND)]
        seen = [places[name] for name in watched if name in places]
        points = [(x + dx, y + dy, z) for x, y, z in seen for dx, dy in corners]
        camera.inset, camera.size = _PANEL / self.canvas.width, self.canvas.pixels
        if points:
            camera.follow(points, seconds * _CAMERA_PACE)
        else:
            self.picture.follow(self.canvas.pixels, seconds * _CAMERA_PACE)

    def _draw_names(self) -> None:
        """So that nobody has to guess what things are called."""
        canvas, layout = self.canvas, self.directed.layout
        people = [name for name in self.rounds.match.seats if name in self.picture.places]
        tags = [(name, (*self.picture.places[name][:2], 2.2), INK) for name in people]
        for name, room in layout.rooms.items():
            floor = room.centre.real, room.centre.imag - room.size.imag / 5, 0.0
            tags.append((name, floor, MUTED))
        for name, point, colour in tags[:_MAX_TAGS]:
            at = canvas.locate(self.picture.camera, point)
            widgets.name_tag(canvas, self._labels.get(name, name), at, 14, colour, 0.65)

    def _draw_plan(self) -> None:
        canvas, log = self.canvas, self.rounds.log
        canvas.panel(Box(0, 0, _PANEL, canvas.height - _BAR), NIGHT, 0.92, 0)
        canvas.text(self.run.scene.title or self.run.scene.name, 20, 34, 28, weight="BlackIt")
        recording = log is not None and not log.failure and self.rounds.match.outcome is None
        canvas.panel(Box(_PANEL - 80, 29, 12, 12), ALERT if recording else MUTED, 1, 6)
        canvas.text(hud.clock(self.rounds.played), _PANEL - 60, 35, 18, MUTED)
        box = Box(20, 68, _PANEL - 30, canvas.height - _BAR - 78)
        if self.directed.tasks:
            draw_plans(canvas, self.directed.tasks, box)
        else:
            self._draw_examples(box)

    def _draw_examples(self, box: Box) -> None:
        advice = "Say who, a verb, and what or where. Type help, or try:"
        y = box.y + self.canvas.paragraph(advice, box, 17, MUTED)
        for example in self._examples:
            row = Box(box.x, y + 8, box.width - 10, 34)
            self.canvas.panel(row, PANEL)
            text = widgets.fitted(self.canvas, example, 16, row.width - 16)
            self.canvas.text(text, row.x + 10, row.y + 17, 16)
            self.canvas.hotspot(row, partial(self.prompt.replace, example))
            y += 40

    def _draw_command_line(self) -> None:
        canvas, prompt = self.canvas, self.prompt
        top, width = canvas.height - _BAR, canvas.width - 40
        canvas.panel(Box(0, top, canvas.width, _BAR), NIGHT, 0.96, 0)
        canvas.panel(Box(20, top + 10, width, 44), PANEL)
        canvas.text("›", 32, top + 30, 28, ACCENT, weight="Bold")
        before, after = prompt.text[: prompt.cursor], prompt.text[prompt.cursor :]
        while canvas.measure(before, 22) > width - 200:
            before = before[10:]
        x = 54 + canvas.text(before, 54, top + 32, 22)
        canvas.panel(Box(x - 1, top + 20, 2, 24), ACCENT, 1, 1)
        x += canvas.text(widgets.fitted(canvas, after, 22, width - x), x, top + 32, 22)
        if choices := prompt.completions()[1]:
            offered = widgets.fitted(canvas, "  ·  ".join(choices[:6]), 17, max(20, width - x - 20))
            canvas.text(offered, x + 24, top + 33, 17, MUTED)
        hints: list[widgets.Hint] = [
            ("Enter", "Direct", self._submit),
            ("Tab", "Complete", prompt.complete),
            ("↑ ↓", "History", partial(prompt.recall, -1)),
            ("@", "Script file", partial(prompt.replace, "@")),
            ("F5", "New take", self._retake),
            *([("F6", "Next scene", self._next_scene)] if self._next_scene else []),
            ("Esc", "Clear" if prompt.text else "Leave", self.on_back),
        ]
        widgets.hints(canvas, hints, 22, top + 75)
        if failure := self.directed.failure or (self.rounds.log and self.rounds.log.failure):
            self._draw_message(str(failure), ALERT, top)
        elif self.directed.answer:
            self._draw_message(self.directed.answer, ACCENT, top)

    def _draw_message(self, message: str, colour: str, bottom: float) -> None:
        canvas = self.canvas
        message = message[:1].upper() + message[1:700] + "." * (not message.endswith(("?", ".")))
        width = canvas.width - _PANEL - 40
        height = 16 + 25 * (1 + int(canvas.measure(message, 18) / (width - 100)))
        box = Box(_PANEL + 20, bottom - height - 10, width, height)
        canvas.panel(box, NIGHT, 0.94)
        canvas.panel(Box(box.x + 10, box.y + 8, 4, height - 16), colour, 1, 2)
        canvas.paragraph(message, Box(box.x + 24, box.y + 8, width - 36, height - 12), 18)


def _earlier_commands() -> list[str]:
    return [line[:MAX_LINE] for line in read_lines(_HISTORY)]
