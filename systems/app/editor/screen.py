"""The editor's layout, buttons and keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

import scipy.interpolate  # noqa: F401  # now, or the window stalls on a path's second point

from touchline.engine.animation.walking import PlannedWalk
from touchline.engine.errors import InputError, TouchlineError
from touchline.systems.app.editor.document import Document, WalkRoute
from touchline.systems.app.editor.editor_state import Drag, EditorState, Tool
from touchline.systems.app.editor.speeds import Speeds
from touchline.systems.app.editor.tracks import Tracks
from touchline.systems.app.editor.viewport import Viewport
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ALERT, INK, NIGHT
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen

_PANEL, _BAR, _FOOT = 660, 52, 40  # units: the right panel's width, and the strips' heights
_TOOLS: tuple[Tool, ...] = get_args(Tool)
_HINTS = {
    "Pose": [("Drag", "a hand, foot, key or plant"), ("Space", "play"), ("← →", "frame"),
             ("↑ ↓", "track"), ("K", "set key"), ("Del", "delete"), ("+ −", "zoom time"),
             ("PgUp PgDn", "camera"), ("Tab", "tool")],
    "Path": [("Click", "add a point"), ("Drag", "move it"), ("Del", "delete it"),
             ("Enter", "walk it"), ("Space", "play"), ("PgUp PgDn", "camera"), ("Tab", "tool")],
    "Stones": [("Click", "lay a stepping stone"), ("Drag", "move it"), ("Del", "delete it"),
               ("Enter", "walk it"), ("Space", "play"), ("PgUp PgDn", "camera"), ("Tab", "tool")],
}  # fmt: skip


class EditorScreen(Screen):
    title = "Motion editor"
    sets_up_pads = False

    def __init__(self, window: GameWindow, document: Document, warn: Callable[[str], None]) -> None:
        super().__init__(window)
        self._warn = warn  # for what must be said once the window has closed
        self._document, self._editor = document, (editor := EditorState(document))
        self._viewport = Viewport(editor, self.canvas, window.renderer)
        self._tracks, self._speeds = Tracks(editor, self.canvas), Speeds(editor, self.canvas)
        self._drag: Drag | None = None
        self._message = ("", INK)
        self._planned: tuple[WalkRoute, PlannedWalk | None, str] = (editor.draft.route, None, "")
        self._leaving = self._discarded = False
        self._keys: dict[str, Callable[[], None]] = {
            "SPACE": self._play,
            "LEFT": lambda: editor.go_to(editor.frame - 1),
            "RIGHT": lambda: editor.go_to(editor.frame + 1),
            "shift+LEFT": lambda: editor.go_to(editor.frame - 10),
            "shift+RIGHT": lambda: editor.go_to(editor.frame + 10),
            "HOME": lambda: editor.go_to(0),
            "END": lambda: editor.go_to(len(editor.draft.take)),
            "UP": partial(self._tracks.step_channel, -1),
            "DOWN": partial(self._tracks.step_channel, 1),
            "PAGEUP": partial(self._move_camera, 0.8),
            "PAGEDOWN": partial(self._move_camera, 1.25),
            "TAB": lambda: self._use(_TOOLS[(_TOOLS.index(editor.tool) + 1) % len(_TOOLS)]),
            "K": self._set_key,
            "DELETE": self._delete,
            "BACKSPACE": self._delete,
            "C": self._clean,
            "ENTER": self._walk,
            "RETURN": self._walk,
            "ctrl+Z": partial(self._travel, document.undo),
            "ctrl+Y": partial(self._travel, document.redo),
            "ctrl+shift+Z": partial(self._travel, document.redo),
            "ctrl+S": self._save,
        }

    def update(self, seconds: float) -> None:
        editor, take = self._editor, self._editor.draft.take
        if editor.playing:
            editor.seconds = (editor.seconds + seconds) % (take.duration + take.frame_time)

    def draw(self, seconds: float) -> None:
        canvas, editor = self.canvas, self._editor
        split, height = canvas.width - _PANEL, canvas.height - _BAR - _FOOT
        walk, objection = self._plan()
        self._viewport.draw(Box(0, _BAR, split, height), walk)
        canvas.panel(Box(split, 0, _PANEL, canvas.height), NIGHT, radius=0)
        canvas.panel(Box(0, 0, split, _BAR), NIGHT, radius=0)
        canvas.panel(Box(0, canvas.height - _FOOT, split, _FOOT), NIGHT, radius=0)
        panel = Box(split + 14, _BAR + 4, _PANEL - 28, height - 8)
        if editor.tool == "Pose":
            self._tracks.draw(panel)
        else:
            self._speeds.draw(panel, walk)
        self._draw_buttons(split)
        text, colour = self._message if self._message[0] else (objection, ALERT)
        canvas.paragraph(text, Box(14, _BAR + 8, split - 28, 100), 18, colour)
        widgets.hints(canvas, _HINTS[editor.tool], 14, canvas.height - _FOOT / 2)

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        if self._drag is None and (action := self._keys.get("+".join([*sorted(modifiers), key]))):
            self._do(action)
        return key != "ESCAPE"

    def on_text(self, text: str) -> None:
        if factor := {"+": 1.5, "=": 1.5, "-": 1 / 1.5}.get(text):
            most = max(1.0, len(self._editor.draft.take) / 10)
            self._tracks.zoom = min(most, max(1.0, self._tracks.zoom * factor))

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        if phase == "press" and _BAR < y < self.canvas.height - _FOOT:
            self._message, self._leaving = ("", INK), False
            right = self._tracks if self._editor.tool == "Pose" else self._speeds
            self._drag = (self._viewport if x < self.canvas.width - _PANEL else right).press(x, y)
        elif phase == "drag" and self._drag is not None:
            self._drag(x, y)
        elif phase == "release":
            self._drag = None
            self._editor.let_go()

    def on_back(self) -> None:
        if self._document.unsaved and not self._leaving:
            self._leaving = True
            self._message = ("Not saved. Ctrl+S saves; Escape again leaves without saving.", ALERT)
            return
        self._discarded = True
        super().on_back()

    def close(self) -> None:
        if self._document.unsaved and not self._discarded:
            rescued = self._document.rescue()
            self._warn(f"The window closed with changes unsaved; they are in {rescued}")

    def _draw_buttons(self, split: float) -> None:
        canvas, editor = self.canvas, self._editor
        for number, tool in enumerate(_TOOLS):
            box = Box(14 + 86 * number, 10, 80, 32)
            use = partial(self._do, partial(self._use, tool))
            widgets.button(canvas, box, tool, use, primary=tool == editor.tool)
        name = self._document.output.name[-34:] + (" (not saved)" * self._document.unsaved)
        canvas.text(name, split - 8, 26, 16, align="right")
        posing = editor.tool == "Pose"
        keys = {"Pause" if editor.playing else "Play": "SPACE"}
        keys |= {"Set key": "K", "Clean": "C"} if posing else {"Walk it": "ENTER"}
        keys |= {"Delete": "DELETE", "Undo": "ctrl+Z", "Redo": "ctrl+Y", "Save": "ctrl+S"}
        width = (_PANEL - 22) / len(keys)
        for number, (label, key) in enumerate(keys.items()):
            box = Box(split + 14 + number * width, 10, width - 6, 32)
            widgets.button(canvas, box, label, partial(self._do, self._keys[key]))

    def _do(self, action: Callable[[], None]) -> None:
        self._message, self._leaving = ("", INK), False
        try:
            action()
        except TouchlineError as error:
            self._message = (_sentence(error), ALERT)

    def _plan(self) -> tuple[PlannedWalk | None, str]:
        """The route's footprints, or why it has none. It is planned again only when it changes."""
        route = self._editor.draft.route
        if route is not self._planned[0]:
            self._planned = (route, None, "")
            # A stone in a bad place should not hide the path that it has to be moved to.
            for attempt in (replace(route, stones=()), route) if len(route.points) > 1 else ():
                try:
                    self._planned = (route, attempt.plan(), "")
                except InputError as error:
                    self._planned = (route, self._planned[1], _sentence(error))
        return self._planned[1:]

    def _use(self, tool: Tool) -> None:
        self._editor.tool = tool
        self._editor.settle()

    def _play(self) -> None:
        self._editor.playing = not self._editor.playing

    def _move_camera(self, factor: float) -> None:
        self._viewport.zoom = min(4.0, max(0.3, self._viewport.zoom * factor))

    def _travel(self, through_history: Callable[[], None]) -> None:
        through_history()
        self._editor.settle()

    def _set_key(self) -> None:
        editor = self._editor
        editor.plant = None
        self._document.commit(editor.draft.with_key(editor.channel, editor.frame))

    def _delete(self) -> None:
        editor, draft = self._editor, self._editor.draft
        if editor.tool != "Pose":
            gone = len(editor.spots) - 1 if editor.spot is None else editor.spot
            draft = editor.routed(editor.spots[:gone] + editor.spots[gone + 1 :])
        elif editor.plant is not None:
            draft = draft.with_plants([plant for plant in draft.plants if plant != editor.plant])
        elif (key := editor.track.key_at(editor.frame * draft.take.frame_time)) is not None:
            draft = draft.with_tracks({editor.channel: editor.track.without_key(key)})
        else:
            raise InputError("there is nothing to delete; click a key or a plant first")
        self._document.commit(draft)
        editor.settle()

    def _clean(self) -> None:
        self._document.commit(self._editor.draft.cleaned())
        self._message = f"The feet now hold still in {len(self._editor.draft.plants)} plants.", INK

    def _walk(self) -> None:
        editor = self._editor
        if editor.tool != "Pose":
            self._document.commit(editor.draft.walked())
            editor.settle()
            editor.seconds, editor.playing = 0.0, True

    def _save(self) -> None:
        self._message = (f"Saved {self._document.save().name}, and its plants beside it.", INK)


def _sentence(error: TouchlineError) -> str:
    text = str(error)
    return f"{text[0].upper()}{text[1:]}." if " " in text.partition(":")[0] else f"{text}."
