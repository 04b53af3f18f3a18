"""A game's own labels and bars, drawn over a match."""

from collections.abc import Mapping

from touchline.components.readout import Bar, Label
from touchline.components.values import Point
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import NIGHT
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens.widgets import fitted

_HEAD_ROOM = 1.25  # m from an entity's centre to its bar
_OVER_A_TAG = 6, 12  # units from a name's upper edge to the middle of a bar, or else of a label
_LEFT, _TOP, _WIDTH = 16, 68, 220  # of the list under the score
_BAR = 44  # units wide, above an entity


def draw_readouts(
    canvas: Canvas,
    picture: Picture,
    labels: Mapping[str, Label],
    bars: Mapping[str, Bar],
    tagged: Mapping[str, Point],
    top: float = _TOP,
) -> None:
    """Both are by entity. `tagged` has the upper edge of the name that is over some."""
    for name in {**labels, **bars}:
        label, bar = labels.get(name, Label()).as_shown(), bars.get(name)
        text = fitted(canvas, label.text, 18, 2 * _WIDTH)
        if name in picture.places:
            x, y, z = picture.places[name]
            x, y = (at / canvas.scale for at in picture.camera.to_pixels((x, y, z + _HEAD_ROOM)))
            if name in tagged:
                x, y = tagged[name][0], tagged[name][1] - _OVER_A_TAG[bar is None]
            if bar:
                _draw_bar(canvas, bar, Box(x - _BAR / 2, y - 3, _BAR, 6))
            if text:
                width, y = canvas.measure(text, 15) + 12, y - 17 * bool(bar)
                canvas.panel(Box(x - width / 2, y - 10, width, 20), NIGHT, 0.8, 10)
                canvas.text(text, x, y, 15, label.colour, align="centre")
        elif (text or bar) and top < canvas.height:
            width = max(_WIDTH * bool(bar), canvas.measure(text, 18) + 28)
            height = 12 + 24 * bool(text) + 14 * bool(bar)
            canvas.panel(Box(_LEFT, top, width, height), NIGHT, 0.88)
            canvas.text(text, _LEFT + 14, top + 18, 18, label.colour)
            if bar:
                _draw_bar(canvas, bar, Box(_LEFT + 14, top + height - 17, width - 28, 8))
            top += height + 6


def _draw_bar(canvas: Canvas, bar: Bar, box: Box) -> None:
    canvas.panel(Box(box.x - 2, box.y - 2, box.width + 4, box.height + 4), NIGHT, 1, 4)
    canvas.panel(box, "#39435a", 1, 2)
    if (bar := bar.as_shown()).value:
        canvas.panel(box._replace(width=box.width * bar.value), bar.colour, 1, 2)
