"""Colours and type."""

import cmath
import colorsys
import functools
import math
from collections.abc import Sequence

import font_source_sans_pro
from PIL import ImageFont

Rgba = tuple[float, float, float, float]

INK = "#f4f6fa"
MUTED = "#a9b4c6"
NIGHT = "#0c1322"
PANEL = "#1b2740"
ACCENT = "#c6f24e"
ALERT = "#ff5a4e"


class Kits:
    """For colour-blind players, the colours that stand in for those of the actors on show."""

    SAFE = ("#ff6ec7", "#4646ff", "#ffc800", "#f5f5f5")  # pink, deep blue, yellow and white

    def __init__(self) -> None:
        self.substitutes: dict[str, str] = {}
        self.enabled = False

    def show(self, colours: Sequence[str]) -> None:
        """Called for each picture with the actors' colours, most important first.

        Each gets the likest that is left, so that a side called Red is still reddish.
        """
        wanted, left = {}, list(self.SAFE if self.enabled else ())
        for colour in colours[: len(left)]:
            wanted[colour] = min(left, key=functools.partial(_hue_gap, colour))
            left.remove(wanted[colour])
        if wanted != self.substitutes:
            self.substitutes = wanted
            rgba.cache_clear()


def _hue_gap(one: str, other: str) -> float:
    """Greys are near each other, whatever their hue."""
    points = (colorsys.rgb_to_hsv(*bytes.fromhex(each[1:]))[:2] for each in (one, other))
    first, second = (cmath.rect(min(0.5, strength), math.tau * hue) for hue, strength in points)
    return abs(first - second)


KITS = Kits()


@functools.cache
def rgba(colour: str, opacity: float = 1.0) -> Rgba:
    red, green, blue = bytes.fromhex(KITS.substitutes.get(colour, colour)[1:])
    return red / 255, green / 255, blue / 255, opacity


def ink_on(colour: str, light: float = 0.68) -> str:
    """Dark on a light colour, and light on any other."""
    red, green, blue, _ = rgba(colour)
    return NIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > light else INK


@functools.cache
def font(weight: str, pixels: int) -> ImageFont.FreeTypeFont:
    """`weight` is "Semibold", "Bold" or "BlackIt"."""
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf[f"SourceSansPro{weight}"], pixels)
