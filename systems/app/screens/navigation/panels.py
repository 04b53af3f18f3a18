"""What a character sees and knows, drawn for people: its image, its cone and its map."""

import cmath
import functools
import itertools
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from touchline.components.values import Point
from touchline.engine.navigation.ground import OPEN, SPACING, WALLED, Ground
from touchline.engine.navigation.navigator import Navigator
from touchline.engine.navigation.senses import Image, Senses, column_rays
from touchline.engine.navigation.vision import BOTTOM, TOP, sight_lines
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, NIGHT, rgba
from touchline.systems.app.render.sketch import Sketch

_SKY, _FLOOR = "#16223c", "#232b38"
_SHADES = 12  # of depth
_SQUARE = 0.01  # a corner radius; any at all lets the canvas draw a panel in its one batch
_MAP_CELLS = 64  # at most, each way; a larger map is drawn coarser
_GROUND_COLOURS = {OPEN: "#33415e", WALLED: "#aab3c5"}
_PASSAGE = "#ffb454"


def plain_name(name: str) -> str:
    return name.rpartition(".")[2].replace("_", " ")


def draw_image(canvas: Canvas, box: Box, image: Image, colours: Mapping[int, str]) -> None:
    """Each id has its object's colour, and is darker with depth."""
    rows, columns = image.ids.shape
    horizon = box.height * TOP / (TOP - BOTTOM)
    canvas.panel(box, _FLOOR, 1, _SQUARE)
    canvas.panel(box._replace(height=horizon), _SKY, 1, _SQUARE)
    shades = (np.sqrt(np.minimum(image.depth / image.eye.range, 1)) * (_SHADES - 1)).astype(int)
    keys = np.where(image.ids > 0, image.ids * _SHADES + shades, 0)
    xs = _snapped(canvas, box.x, box.width, columns)
    ys = _snapped(canvas, box.y, box.height, rows)
    for column, start, end, key in _runs(keys.T):
        id_, shade = divmod(key, _SHADES)
        pixel = Box(xs[column], ys[start], xs[column + 1] - xs[column], ys[end] - ys[start])
        canvas.panel(pixel, _shaded(colours.get(id_, INK), shade), 1, _SQUARE)


def sketch_cone(sketch: Sketch, senses: Senses, colour: str) -> None:
    """The ground that is in view, as far as the first thing that it cannot see over."""
    eye, body = senses.image.eye, senses.body
    if eye.blindfolded:
        return
    rays = column_rays(eye) * cmath.rect(1, body.heading)
    ends = body.position + rays * np.minimum(sight_lines(senses.image), eye.range)
    here, rim = _pair(body.position), [_pair(end) for end in ends.tolist()]
    sketch.stroke([here, *rim, here], 0.025, rgba(colour, 0.75))
    for end in rim[:: max(1, eye.columns // 48)]:
        sketch.stroke([here, end], 0.02, rgba(colour, 0.2))


def sketch_route(sketch: Sketch, navigator: Navigator) -> None:
    if route := navigator.route:
        ahead = route.ahead.tolist()
        for point in ahead[:0:-2]:
            sketch.stroke([_pair(point)] * 2, 0.06, rgba(ACCENT, 0.85))
        sketch.ring(_pair(complex(route.points[-1])), 0.35, 0.06, rgba(ACCENT))


def draw_map(canvas: Canvas, box: Box, navigator: Navigator, here: complex, colour: str) -> None:
    """The ground that is known, under the places and the passages that join them."""
    graph = navigator.graph
    canvas.panel(box, NIGHT, 1, 4)
    ground, places, passages = graph.ground, graph.places, graph.passages
    if ground.is_large:  # only what is nearby, whose places come first
        ground = ground.part(here, (_MAP_CELLS / 2 - 1) * SPACING)
        places = places[: graph.owners.max(initial=-1) + 1]
        held = ground.holds(np.array([place.centre for place in places], np.complex128))
        places = list(itertools.compress(places, held))
        names = {place.name for place in places}
        passages = [passage for passage in passages if names.issuperset(passage.joins)]
    if not ground.states.any():
        return
    locate = _draw_ground(canvas, box, ground)

    def dot(point: complex, size: float, paint: str) -> None:
        x, y = locate(point)
        if box.holds(x, y):
            canvas.panel(Box(x - size / 2, y - size / 2, size, size), paint, 1, size)

    centres = {place.name: place.centre for place in places}
    for passage in passages:
        for name in passage.joins:
            way = centres.get(name, passage.centre) - passage.centre
            steps = 1 + int(
                abs(complex(*locate(passage.centre + way)) - complex(*locate(passage.centre))) / 4
            )
            for step in range(1, steps):
                dot(passage.centre + way * step / steps, 1.6, _PASSAGE)
        dot(passage.centre, 4, _PASSAGE)
    if route := navigator.route:
        for point in route.ahead[::2].tolist():
            dot(point, 3, ACCENT)
    for place in places:
        dot(place.centre, 7 if len(centres) < 30 else 5, "#6fc3ff")
        if place.size:
            x, y = locate(place.centre)
            for line, word in enumerate(reversed(plain_name(place.name).split()), 1):
                canvas.centred(word, x, y - 10 * line, 10)
    dot(here, 11, INK)
    dot(here, 8, colour)


def _draw_ground(canvas: Canvas, box: Box, ground: Ground) -> Callable[[complex], Point]:
    """Returns where any point of the ground is on the canvas."""
    states = ground.states
    rows, columns = states.nonzero()
    known = states[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    step = -(-max(known.shape) // _MAP_CELLS)
    known = np.pad(known, [(0, -size % step) for size in known.shape])
    cells = known.reshape(len(known) // step, step, -1, step).max(axis=(1, 3))[::-1]
    size = min((box.width - 8) / cells.shape[1], (box.height - 8) / cells.shape[0], 8.0)
    width, height = size * cells.shape[1], size * cells.shape[0]
    left, top = box.x + (box.width - width) / 2, box.y + (box.height - height) / 2
    xs = _snapped(canvas, left, width, cells.shape[1])
    ys = _snapped(canvas, top, height, cells.shape[0])
    for row, start, end, state in _runs(cells):
        cell = Box(xs[start], ys[row], xs[end] - xs[start], ys[row + 1] - ys[row])
        canvas.panel(cell, _GROUND_COLOURS[state], 1, _SQUARE)
    corner = ground.origin + SPACING * complex(columns.min() - 0.5, rows.min() - 0.5)

    def locate(point: complex) -> Point:
        local = (point - corner) * size / (SPACING * step)
        return left + local.real, top + height - local.imag

    return locate


def _runs(table: NDArray[np.integer]) -> Iterator[tuple[int, int, int, int]]:
    """The row, start, end and value of each stretch of equal values other than zero."""
    for row, values in enumerate(table.tolist()):
        start = 0
        for value, run in itertools.groupby(values):
            end = start + len(list(run))
            if value:
                yield row, start, end, value
            start = end


def _snapped(canvas: Canvas, start: float, length: float, parts: int) -> list[float]:
    """Edges on whole pixels, so that no seam shows between neighbours."""
    return [
        round((start + length * n / parts) * canvas.scale) / canvas.scale for n in range(parts + 1)
    ]


@functools.cache
def _shaded(colour: str, shade: int) -> str:
    light = 1.1 - 0.8 * shade / _SHADES
    return "#" + bytes(min(255, round(255 * light * part)) for part in rgba(colour)[:3]).hex()


def _pair(point: complex) -> Point:
    return point.real, point.imag
