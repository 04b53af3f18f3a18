"""The pictures on boards and stands, painted when they are first needed."""

from random import Random

from PIL import Image, ImageColor, ImageDraw, ImageFilter

from touchline.systems.app.render.palette import ACCENT, font
from touchline.systems.app.render.shapes import BOARD_ASPECT
from touchline.systems.app.render.sketch import Material

_SKINS = ("#f1c7a5", "#e0ac86", "#b57c52", "#7c4e32")
_COATS = ("#e8e8ee", "#39435a", "#222838", "#59647d")


def paint(material: Material) -> Image.Image:
    if material.kind == "crowd":
        return _crowd(material)
    if material.text:
        return _advertisement(material)
    return Image.new("RGB", (1, 1), material.colour)


def _advertisement(material: Material) -> Image.Image:
    height = 96
    width = round(height * BOARD_ASPECT)
    image = Image.new("RGB", (width, height), material.colour)
    pen = ImageDraw.Draw(image)
    pen.text((width / 2, height / 2), material.text, material.trim, font("BlackIt", 68), "mm")
    for left in (10, 44):
        pen.polygon([(left, 76), (left + 18, 76), (left + 34, 20), (left + 16, 20)], ACCENT)
    return image


def _crowd(material: Material) -> Image.Image:
    size, rows, seats = 1024, 12, 17
    image = Image.new("RGB", (size, size), "#182033")
    pen, random = ImageDraw.Draw(image), Random(0)
    for row in range(rows):
        floor = (row + 1) * size / rows
        for seat in range(seats):
            if random.random() < 0.1:
                continue
            x, y = (
                (seat + 0.5) * size / seats + random.uniform(-7, 7),
                floor - random.uniform(0, 8),
            )
            shade = random.uniform(0.45, 0.8)
            shirt = _dimmed(random.choice((material.colour, material.trim) * 2 + _COATS), shade)
            skin = _dimmed(random.choice(_SKINS), shade)
            if random.random() < 0.15:
                for side in (-1, 1):
                    pen.line((x + 17 * side, y - 40, x + 24 * side, y - 84), skin, 8)
            pen.rounded_rectangle((x - 22, y - 52, x + 22, y), 15, shirt)
            pen.ellipse((x - 13, y - 80, x + 13, y - 52), _dimmed("#35261c", shade))
            pen.ellipse((x - 12, y - 73, x + 12, y - 48), skin)
    # Soft enough not to shimmer where it is drawn without smoothing.
    return image.filter(ImageFilter.GaussianBlur(1.6)).reduce(2)


def _dimmed(colour: str, share: float) -> tuple[int, ...]:
    return tuple(round(channel * share) for channel in ImageColor.getrgb(colour))
