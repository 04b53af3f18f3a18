"""The tracks beside the figure: a ruler, a list of tracks, one track's curves, and the plants."""

import math
from functools import partial

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Channel
from touchline.engine.animation.curves import Mask
from touchline.engine.animation.plants import FEET, PARTS, Plant
from touchline.engine.animation.quaternions import Array
from touchline.systems.app.editor.editor_state import Drag, EditorState
from touchline.systems.app.editor.plotting import Graph, Number, dot, fill
from touchline.systems.app.editor.studio import SIDE_COLOURS
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, MUTED, PANEL

_LABELS = 128  # units of width for the names
_ROW, _ROWS = 22, 8
_GRAB = 8  # units
_AXIS_COLOURS = ("#ff6b6b", "#6bdc7c", "#6ba8ff")
_NOWHERE = Box(0, 0, 0, 0)


class Tracks:
    def __init__(self, editor: EditorState, canvas: Canvas) -> None:
        self._editor, self._canvas = editor, canvas
        self.zoom = max(1.0, editor.draft.take.duration / 5)  # how many pages the motion fills
        self._start, self._span = 0.0, 1.0  # s on show
        self._ruler = self._lanes = _NOWHERE
        self._graph = Graph(_NOWHERE, 0.0, 1.0)

    def step_channel(self, by: int) -> None:
        channels = self._channels()
        self._choose(channels[(channels.index(self._editor.channel) + by) % len(channels)])

    def draw(self, box: Box) -> None:
        editor, left, width = self._editor, box.x + _LABELS, box.width - _LABELS
        duration = max(editor.draft.take.duration, 0.1)
        self._span = duration / self.zoom
        if not self._start <= editor.seconds <= self._start + self._span:
            self._start = editor.seconds - 0.15 * self._span
        self._start = max(0.0, min(self._start, duration - self._span))
        self._ruler = Box(left, box.y, width, 28)
        self._lanes = Box(left, box.y + box.height - 4 * _ROW, width, 4 * _ROW)
        top = box.y + 44 + _ROWS * _ROW
        self._draw_ruler(box.x)
        self._draw_list(box.x, box.y + 34)
        self._draw_curves(box.x, Box(left, top, width, self._lanes.y - top - 10))
        self._draw_plants(box.x)
        fill(
            self._canvas,
            Box(self._x(editor.frame * editor.draft.take.frame_time) - 1, box.y, 2, box.height),
            ACCENT,
        )

    def press(self, x: float, y: float) -> Drag:
        editor = self._editor
        editor.plant = None
        if self._lanes.holds(x, y) and editor.draft.source.anatomy.legs:
            return self._press_plant(x, *divmod(int((y - self._lanes.y) // _ROW), 2))
        if drag := self._press_key(x, y):
            return drag

        def scrub(x: float, _: float) -> None:
            editor.go_to(self._frame(x))

        scrub(x, y)
        return scrub

    def _press_key(self, x: float, y: float) -> Drag | None:
        """Sideways moves a key in time, and up or down changes the value that was grabbed."""
        editor, graph = self._editor, self._graph
        draft, channel, track = editor.draft, editor.channel, editor.track
        values = self._plotted(track.values)
        gaps = np.hypot(self._x(track.times)[:, None] - x, graph.y(values) - y)
        if gaps.min() > _GRAB:
            return None
        key, axis = divmod(int(gaps.argmin()), 3)
        editor.go_to(editor.frame_at(track.times[key]))
        grabbed = editor.frame - self._frame(x)

        def drag(new_x: float, new_y: float) -> None:
            value = values[key].copy()
            value[axis] += graph.value(new_y) - graph.value(y)
            if channel[1] == "rotation":
                limits = draft.take.skeleton.limits
                turn = np.radians(value)
                value = quat.from_vector(
                    turn if limits is None else np.clip(turn, *limits[:, channel[0]])
                )
                value *= np.copysign(1.0, value @ track.values[key])
            editor.go_to(self._frame(new_x) + grabbed)
            editor.preview = draft.with_tracks(
                {channel: track.with_key_moved(key, editor.seconds, value)}
            )

        return drag

    def _press_plant(self, x: float, side: int, part: int) -> Drag:
        """Drag a plant by its middle or either end, or drag out a new one."""
        editor, pressed = self._editor, self._frame(x)
        draft, step = editor.draft, editor.draft.take.frame_time
        lane = [plant for plant in draft.plants if plant[:2] == (side, part)]
        near = (p for p in lane if self._x(p.first * step) - 4 <= x <= self._x(p.last * step) + 4)
        held = editor.plant = next(near, None)
        others = [plant for plant in draft.plants if plant != held]
        ends, moves = np.array([pressed, pressed]), np.array([False, True])
        if held is not None:
            ends = np.array([held.first, held.last])
            gaps = np.abs(self._x(ends * step) - x)
            moves = gaps == gaps.min() if gaps.min() < _GRAB else np.array([True, True])

        def drag(new_x: float, _: float) -> None:
            moved = np.clip(ends + moves * (self._frame(new_x) - pressed), 0, len(draft.take) - 1)
            editor.plant = Plant(side, part, int(moved.min()), int(moved.max()))
            editor.preview = draft.with_plants([*others, editor.plant])

        return drag

    def _draw_ruler(self, left: float) -> None:
        canvas, ruler = self._canvas, self._ruler
        canvas.panel(ruler, "#2c3b5e", radius=4)
        canvas.text(f"Frame {self._editor.frame}", left, ruler.y + 14, 16)
        rough = self._span / 7
        tick = next(
            t for m in (1, 2, 5, 10) if (t := m * 10.0 ** math.floor(math.log10(rough))) >= rough
        )
        for number in range(
            math.ceil(self._start / tick), int((self._start + 0.94 * self._span) / tick) + 1
        ):
            x = self._x(number * tick)
            fill(canvas, Box(x, ruler.y + 4, 1, 20), MUTED)
            canvas.text(f"{number * tick:.4g} s", x + 4, ruler.y + 14, 13, MUTED)

    def _draw_list(self, left: float, top: float) -> None:
        canvas, editor, channels = self._canvas, self._editor, self._channels()
        first = max(0, min(channels.index(editor.channel) - _ROWS // 2, len(channels) - _ROWS))
        for row, channel in enumerate(channels[first : first + _ROWS]):
            y, chosen = top + row * _ROW, channel == editor.channel
            name = editor.draft.take.skeleton.names[channel[0]].rpartition(":")[2]
            label = name[:17] if channel[1] == "rotation" else f"{name[:11]} place"
            canvas.text(label, left, y + _ROW / 2, 14, ACCENT if chosen else MUTED)
            lane = Box(self._ruler.x, y + 1, self._ruler.width, _ROW - 2)
            canvas.panel(lane, "#2c3b5e" if chosen else PANEL, radius=3)
            canvas.hotspot(
                Box(left, y, _LABELS + lane.width * (not chosen), _ROW),
                partial(self._choose, channel),
            )
            times = editor.draft.clip.tracks[channel].times
            for x in np.unique(self._x(times[self._shown(times)]).round()):
                fill(canvas, Box(x - 1, y + 6, 2, _ROW - 12), INK if chosen else MUTED)

    def _draw_curves(self, left: float, box: Box) -> None:
        canvas, editor, track = self._canvas, self._editor, self._editor.track
        times = np.linspace(self._start, self._start + self._span, int(box.width / 2))
        values, turning = self._plotted(track.at(times)), editor.channel[1] == "rotation"
        if editor.preview is None:  # the scale holds still under the mouse
            margin = 0.12 * np.ptp(values) + (8 if turning else 0.05)
            self._graph = Graph(box, values.min() - margin, values.max() + margin)
        graph, unit = self._graph, "°" if turning else " m"
        graph.draw_frame(canvas)
        now = self._plotted(track.at(np.array([editor.seconds])))[0]
        shown = self._shown(track.times)
        keys = self._plotted(track.values[shown])
        for axis, colour in enumerate(_AXIS_COLOURS):
            graph.draw_curve(canvas, values[:, axis], colour)
            reading = f"{'xyz'[axis]}  {now[axis]:z.{0 if turning else 2}f}{unit}"
            canvas.text(reading, left, box.y + 14 + 22 * axis, 15, colour)
            for x, y in zip(self._x(track.times[shown]), graph.y(keys[:, axis]), strict=True):
                if box.y <= y <= box.y + box.height:
                    dot(canvas, x, y, 3.5, colour)

    def _draw_plants(self, left: float) -> None:
        canvas, editor, lanes = self._canvas, self._editor, self._lanes
        for side, part in np.ndindex(2, 2):
            y = lanes.y + (2 * side + part) * _ROW
            canvas.text(f"{FEET[side].title()} {PARTS[part]}", left, y + _ROW / 2, 14, MUTED)
            canvas.panel(Box(lanes.x, y + 1, lanes.width, _ROW - 2), PANEL, radius=3)
        for plant in editor.draft.plants:
            ends = self._x(np.array([plant.first, plant.last]) * editor.draft.take.frame_time)
            start, end = np.clip(ends, lanes.x, lanes.x + lanes.width)
            if ends[1] >= lanes.x and ends[0] <= lanes.x + lanes.width:
                y = lanes.y + (2 * plant.side + plant.part) * _ROW
                colour = ACCENT if plant == editor.plant else SIDE_COLOURS[plant.side]
                canvas.panel(Box(start, y + 4, max(end - start, 3), _ROW - 8), colour, radius=4)

    def _channels(self) -> list[Channel]:
        return sorted(self._editor.draft.clip.tracks)

    def _choose(self, channel: Channel) -> None:
        self._editor.channel, self._editor.plant = channel, None

    def _plotted(self, values: Array) -> Array:
        return np.degrees(quat.to_vector(values)) if values.shape[1] == 4 else values

    def _shown(self, times: Array) -> Mask:
        return (times >= self._start - 1e-6) & (times <= self._start + self._span + 1e-6)

    def _x(self, seconds: Number) -> Number:
        return self._ruler.x + (seconds - self._start) / self._span * self._ruler.width

    def _frame(self, x: float) -> int:
        share = min(1.0, max(0.0, (x - self._ruler.x) / max(self._ruler.width, 1)))
        return self._editor.frame_at(self._start + share * self._span)
