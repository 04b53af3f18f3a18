"""Colours and type."""

import functools
from collections.abc import Iterable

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

    SAFE = ("#ffc800", "#7a5cff", "#f5f5f5", "#ff6ec7")  # yellow, violet, white and pink

    def __init__(self) -> None:
        self.substitutes: dict[str, str] = {}
        self.enabled = False

    def show(self, colours: Iterable[str]) -> None:
        """Called for each picture with the actors' colours, most important first."""
        wanted = dict(zip(colours, self.SAFE, strict=False)) if self.enabled else {}
        if wanted != self.substitutes:
            self.substitutes = wanted
            rgba.cache_clear()


KITS = Kits()


@functools.cache
def rgba(colour: str, opacity: float = 1.0) -> Rgba:
    red, green, blue = bytes.fromhex(KITS.substitutes.get(colour, colour)[1:])
    return red / 255, green / 255, blue / 255, opacity


def ink_on(colour: str) -> str:
    """Dark on a light colour, and light on any other."""
    red, green, blue, _ = rgba(colour)
    return NIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > 0.68 else INK


@functools.cache
def font(weight: str, pixels: int) -> ImageFont.FreeTypeFont:
    """`weight` is "Semibold", "Bold" or "BlackIt"."""
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf[f"SourceSansPro{weight}"], pixels)
