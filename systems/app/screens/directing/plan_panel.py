"""The plans so far, as trees that tick off."""

from collections.abc import Sequence

from touchline.engine.planning.director import Task
from touchline.engine.planning.execution import Node
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT
from touchline.systems.app.screens.widgets import fitted

_ROW, _INDENT = 25, 18  # units
_GUIDE = "#33425f"
_MARKS = {  # a sign, its colour, and the label's
    "waiting": ("", MUTED, INK),
    "running": ("", ACCENT, ACCENT),
    "done": ("✓", ACCENT, MUTED),
    "failed": ("×", ALERT, ALERT),
    "dropped": ("–", MUTED, MUTED),
}


def draw_plans(canvas: Canvas, tasks: Sequence[Task], box: Box) -> None:
    """When they do not all fit, the oldest go first, but never the step under way."""
    rows: list[tuple[int, Node, bool]] = []  # depth, node, and whether it is the node's note
    for task in tasks[-30:]:
        for depth, node in task.node.lines():
            rows += [(depth, node, False), *([(depth, node, True)] if node.note else [])]
    room = int(box.height // _ROW)
    live = (n for n, (_, node, _) in enumerate(rows) if node.state == "running")
    first = max(0, min(len(rows) - room, max(live, default=len(rows)) - 4))
    for number, (depth, node, is_note) in enumerate(rows[first : first + room]):
        x, y = box.x + _INDENT * depth, box.y + _ROW * (number + 0.5)
        width = box.x + box.width - x - 26
        for level in range(depth):
            canvas.panel(Box(box.x + _INDENT * level + 7, y - _ROW / 2, 2, _ROW), _GUIDE, 1, 0.5)
        if is_note:
            canvas.text(fitted(canvas, node.note, 14, width), x + 24, y - 3, 14, "#ffd22e")
            continue
        sign, tint, colour = _MARKS[node.state]
        canvas.panel(Box(x, y - 8, 16, 16), tint, 1, 4, 0 if sign else 1.5)
        if node.state == "running":
            canvas.panel(Box(x + 4, y - 4, 8, 8), tint, 1, 4)
        if sign:
            canvas.centred(sign, x + 8, y, 14, NIGHT, weight="Bold")
        size = 16 if depth else 17
        label = node.label if depth else node.label[:1].upper() + node.label[1:]
        canvas.text(fitted(canvas, label, size, width), x + 24, y, size, colour)
