"""Panels and text over the picture, described afresh each frame and drawn in one call.

Places are in units from the top left. At least 1280×720 units fit the window, whatever its pixels.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PIL import Image, ImageDraw
from pyglet import gl
from pyglet.image import Texture
from pyglet.image.atlas import Allocator, AllocatorException

from touchline.components.values import Point, Point3
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.gpu import Drawer
from touchline.systems.app.render.palette import INK, font, rgba

_ATLAS = 4096  # pixels each way
_LAYOUT = {"box": 4, "source": 3, "colour": 4}
_ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}
_HEADING = 26  # units; text is not enlarged beyond this
_FAINTEST, _FADES_WITHIN = 0.2, 24  # the opacity of a label over something, and units from it
_SYMBOLS: dict[str, list[list[tuple[float, float]]]] = {
    # a PlayStation pad's, which the font lacks, as lines in a unit square
    "✕": [[(0, 0), (1, 1)], [(0, 1), (1, 0)]],
    "□": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0)]],
    "△": [[(0.5, 0), (1.05, 1), (-0.05, 1), (0.5, 0), (1.05, 1)]],
    "○": [[(0.5 + 0.55 * math.cos(n / 4), 0.5 + 0.55 * math.sin(n / 4)) for n in range(28)]],
}
_NOT_IN_ITALIC = re.compile("[\u0370-\u052f]")  # Greek and Cyrillic
_BLANKED = dict.fromkeys(map(ord, _SYMBOLS), " " * 4)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def gap_to(self, x: float, y: float) -> float:
        across = max(self.x - x, 0, x - self.x - self.width)
        return math.hypot(across, max(self.y - y, 0, y - self.y - self.height))


class Hotspot(NamedTuple):
    box: Box
    on_click: Callable[[], None]
    on_hover: Callable[[], None] | None


class Canvas:
    def __init__(self) -> None:
        self.pixels = (1280, 720)
        self.scale = 1.0  # pixels to a unit
        self.width, self.height = 1280.0, 720.0
        self.text_size = 1.0  # a factor on all but headings
        self.legends: dict[
            str, str
        ] = {}  # what to write for `{a}` and the like; see `with_legends`
        self._drawer = Drawer("canvas", "canvas", _LAYOUT, quads=True)
        self._filler = Drawer("canvas", "panel", _LAYOUT, quads=True)
        self._atlas = Texture.create(_ATLAS, _ATLAS, internalformat=gl.GL_R8, fmt=gl.GL_RED)
        self._space = Allocator(_ATLAS, _ATLAS)
        self._lettering: dict[tuple[str, str, int], tuple[int, int, int, int]] = {}
        self._rows: list[tuple[float, ...]] = []
        self._hotspots: list[Hotspot] = []
        self._opacity = 1.0

    def begin(self, pixels: tuple[int, int]) -> None:
        self.pixels = pixels
        self.scale = min(pixels[0] / 1280, pixels[1] / 720)
        self.width, self.height = pixels[0] / self.scale, pixels[1] / self.scale
        self._hotspots.clear()

    def flush(self) -> None:
        self._atlas.bind()
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)  # no pitch may have been drawn
        self._drawer.draw(self._rows, screen=self.pixels)
        self._rows.clear()

    @contextmanager
    def revealing(self, points: Iterable[Point], box: Box) -> Iterator[None]:
        """What is drawn meanwhile fades as any of the points comes under the box."""
        gap = min((box.gap_to(*point) for point in points), default=math.inf)
        self._opacity = min(1.0, _FAINTEST + (1 - _FAINTEST) * gap / _FADES_WITHIN)
        try:
            yield
        finally:
            self._opacity = 1.0

    def panel(
        self, box: Box, colour: str, opacity: float = 1.0, radius: float = 8, outline: float = 0
    ) -> None:
        opacity *= self._opacity
        form = (-1, outline * self.scale, min(radius, box.width / 2, box.height / 2) * self.scale)
        pixels = [round(value * self.scale) for value in box]
        row = (*pixels, *form, *rgba(colour)[:3], opacity)
        if radius or outline:
            self._rows.append(row)
        else:
            self.flush()
            if opacity == 1:
                gl.glDisable(gl.GL_BLEND)
            self._filler.draw([row], screen=self.pixels)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 20,
        colour: str = INK,
        *,
        weight: str = "Semibold",
        align: str = "left",
        opacity: float = 1.0,
        room: float = math.inf,
    ) -> float:
        """One line, centred on the height `y`, and made smaller if need be. Returns its width."""
        if room < math.inf and (excess := self.measure(text, size, weight) / room) > 1:
            size = self._enlarged(size) / excess
            size /= self.text_size if size <= _HEADING else 1
        left, top, width, height = self._lettered(text, weight, size)
        corner = (
            round(x * self.scale - width * _ALIGNMENTS[align]),
            round(y * self.scale - height / 2),
        )
        opacity *= self._opacity
        self._rows.append((*corner, width, height, left, top, 0, *rgba(colour)[:3], opacity))
        return width / self.scale

    def centred(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: str = INK,
        weight: str = "Semibold",
    ) -> None:
        self.text(text, x, y, size, colour, weight=weight, align="centre")

    def locate(self, camera: Camera, point: Point3) -> Point:
        """Where a point of the world is seen."""
        x, y = camera.to_pixels(point)
        return x / self.scale, y / self.scale

    def measure(self, text: str, size: float = 20, weight: str = "Semibold") -> float:
        return self._lettered(text, weight, size)[2] / self.scale

    def paragraph(
        self, text: str, box: Box, size: float = 20, colour: str = INK, align: str = "left"
    ) -> float:
        """Wrapped to the box's width and cut at its height. Returns the height used."""
        pitch = 1.35 * size
        most, lines = max(1, int(box.height / pitch)), self._wrapped(text, size, box.width)
        if len(lines) > most:  # enlarged text gives way before any of it is lost
            size /= self.text_size
            lines = self._wrapped(text, size, box.width)[:most]
        x = box.x + box.width * _ALIGNMENTS[align]
        for number, line in enumerate(lines):
            self.text(line, x, box.y + (number + 0.5) * pitch, size, colour, align=align)
        return len(lines) * pitch

    def with_legends(self, text: str) -> str:
        """Our own words, with `{a}` made the button of the pad in hand and `{key_a}` its key."""
        return re.sub(r"\{(\w+)\}", lambda found: self.legends.get(found[1], found[0]), text)

    def hotspot(
        self, box: Box, on_click: Callable[[], None], on_hover: Callable[[], None] | None = None
    ) -> None:
        """Let the mouse use this box until the next frame. Later ones lie on top."""
        self._hotspots.append(Hotspot(box, on_click, on_hover))

    def hotspot_at(self, x: float, y: float) -> Hotspot | None:
        return next((spot for spot in reversed(self._hotspots) if spot.box.holds(x, y)), None)

    def _wrapped(self, text: str, size: float, width: float) -> list[str]:
        lines = [""]
        for word in (part for each in text.split() for part in self._broken(each, size, width)):
            if lines[-1] and self.measure(f"{lines[-1]} {word}", size) > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines

    def _broken(self, word: str, size: float, width: float) -> list[str]:
        """In pieces if it is wider than a line. A path is broken after a folder if it can be."""
        pieces = []
        while len(word) > 1 and self.measure(word, size) > width:
            starts = [word[:end] for end in range(1, len(word))]
            fitting = bisect_right(starts, width, lo=1, key=lambda it: self.measure(it, size))
            cut = max(word.rfind(mark, 1, fitting) for mark in "/\\") + 1 or fitting
            pieces.append(word[:cut])
            word = word[cut:]
        return [*pieces, word]

    def _enlarged(self, size: float) -> float:
        return min(size * self.text_size, max(size, _HEADING))

    def _lettered(self, text: str, weight: str, size: float) -> tuple[int, int, int, int]:
        """Where a line of text is in the atlas, after putting it there if need be."""
        key = text, weight, max(1, round(self._enlarged(size) * self.scale))
        if key not in self._lettering:
            if weight == "BlackIt" and _NOT_IN_ITALIC.search(text):
                weight = "Bold"
            face, text = font(weight, key[2]), text.translate(_BLANKED)
            width = min(
                _ATLAS, round(face.getlength(text) + 0.1 * key[2] * (weight == "BlackIt")) + 2
            )
            image = Image.new("L", (width, round(1.4 * key[2])))
            ImageDraw.Draw(image).text((1, 1.03 * key[2]), text, 255, face, "ls")
            for at, character in enumerate(key[0]):
                if character in _SYMBOLS:
                    left = 1 + face.getlength(key[0][:at].translate(_BLANKED))
                    _draw_symbol(image, character, left, key[2])
            try:
                corner = self._space.alloc(*image.size)
            except AllocatorException:
                self.flush()
                self._space, self._lettering = Allocator(_ATLAS, _ATLAS), {}
                corner = self._space.alloc(*image.size)
            self._atlas.bind()
            gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
            place = (*corner, *image.size)
            gl.glTexSubImage2D(
                gl.GL_TEXTURE_2D, 0, *place, gl.GL_RED, gl.GL_UNSIGNED_BYTE, image.tobytes()
            )
            self._lettering[key] = place
        return self._lettering[key]


def _draw_symbol(image: Image.Image, symbol: str, left: float, pixels: int) -> None:
    """Large and then reduced, for smooth edges."""
    large = Image.new("L", (80, 80))
    for line in _SYMBOLS[symbol]:
        points = [(11 + 58 * x, 11 + 58 * y) for x, y in line]
        ImageDraw.Draw(large).line(points, 255, 11, "curve")
    side = max(1, round(0.8 * pixels))
    small = large.resize((side, side), Image.Resampling.LANCZOS)
    image.paste(255, (round(left), round(0.31 * pixels)), small)
