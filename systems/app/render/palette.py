"""Colours and type."""

import functools

import font_source_sans_pro
from PIL import ImageFont

Rgba = tuple[float, float, float, float]

INK = "#f4f6fa"
MUTED = "#a9b4c6"
NIGHT = "#0c1322"
PANEL = "#1b2740"
ACCENT = "#c6f24e"
ALERT = "#ff5a4e"


@functools.cache
def rgba(colour: str, opacity: float = 1.0) -> Rgba:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255, opacity


@functools.cache
def font(weight: str, pixels: int) -> ImageFont.FreeTypeFont:
    """`weight` is "Semibold", "Bold" or "BlackIt"."""
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf[f"SourceSansPro{weight}"], pixels)
