"""The speed profile of the route, inside the band of speeds that its bends and ends permit."""

from dataclasses import replace

import numpy as np

from touchline.engine.animation.walking import PlannedWalk
from touchline.systems.app.editor.editor_state import Drag, EditorState
from touchline.systems.app.editor.plotting import Graph, dot
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, MUTED

_FASTEST, _SLOWEST = 6.0, 0.2  # m/s
_ADVICE = (
    "The band is the speeds that are permitted along the path, and the line is the speed that "
    "will be walked. Drag the dots to ask for another. Enter replaces the motion with the game's "
    "figure walking this path."
)


class Speeds:
    def __init__(self, editor: EditorState, canvas: Canvas) -> None:
        self._editor, self._canvas = editor, canvas
        self._graph = Graph(Box(0, 0, 1, 1), 0.0, _FASTEST)

    def draw(self, box: Box, walk: PlannedWalk | None) -> None:
        canvas = self._canvas
        plot = Box(box.x + 50, box.y + 40, box.width - 62, box.height - 190)
        graph = self._graph = Graph(plot, 0.0, _FASTEST)
        graph.draw_frame(canvas)
        for speed in range(int(_FASTEST) + 1):
            canvas.text(f"{speed} m/s", plot.x - 10, graph.y(speed), 13, MUTED, align="right")
        title = "Click the floor to draw a path"
        if walk is not None:
            along = np.linspace(0, walk.distances[-1], int(plot.width / 2))
            least, most, speeds = (
                np.interp(along, walk.distances, each) for each in (*walk.permitted.T, walk.speeds)
            )
            graph.draw_band(canvas, least, most, "#2f4a52")
            graph.draw_curve(canvas, speeds, ACCENT)
            steps = len(walk.prints) - 2
            title = f"{walk.distances[-1]:.1f} m in {walk.times[-1]:.1f} s and {steps} steps"
        canvas.text(title, plot.x, box.y + 14, 19)
        profile = self._editor.draft.route.speeds
        for number, asked in enumerate(profile):
            dot(canvas, plot.x + plot.width * number / (len(profile) - 1), graph.y(asked), 7, INK)
        canvas.paragraph(
            _ADVICE, Box(plot.x, plot.y + plot.height + 20, plot.width, 120), 17, MUTED
        )

    def press(self, x: float, y: float) -> Drag:
        editor, graph = self._editor, self._graph
        draft, profile = editor.draft, editor.draft.route.speeds
        share = min(1.0, max(0.0, (x - graph.box.x) / graph.box.width))
        held = round(share * (len(profile) - 1))

        def drag(_: float, y: float) -> None:
            asked = min(_FASTEST, max(_SLOWEST, graph.value(y)))
            speeds = (*profile[:held], asked, *profile[held + 1 :])
            editor.preview = replace(draft, route=replace(draft.route, speeds=speeds))

        return drag
