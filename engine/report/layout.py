"""The frame and the small parts that every likeness report has: no script, and nothing to fetch."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing
from touchline.engine.report.markup import Content, Html, tag

PERSON, CLONE, INK, FAINT = "#1f6fd0", "#d9660b", "#1c2430", "#a9b4c0"
SIDES = ("person", "clone")
_PLOT = (0.16, 0.19, 0.82, 0.77)  # of a chart; fitting this to the labels would draw each twice
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE: Any = {"svg.hashsalt": "touchline", "svg.fonttype": "none"}  # a salt fixes the bytes


def page(title: str, introduction: Content, parts: Sequence[tuple[str, Content]]) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        tag("title", title),
        tag("style", Html((files(__package__) / "page.css").read_text(encoding="utf-8"))),
    )
    body = tag(
        "body",
        tag("h1", title),
        introduction,
        tag("nav", (tag("a", name, href=f"#part{n}") for n, (name, _) in enumerate(parts))),
        (tag("section", tag("h2", name, id=f"part{n}"), it) for n, (name, it) in enumerate(parts)),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en').source}\n"


def check_output(path: Path) -> None:
    """Before the work begins."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file such as report.html")


def write_page(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace")


def chart(**settings: Any) -> Axes:
    axes: Axes = Figure(figsize=(4.6, 2.5)).add_axes(_PLOT, **settings)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def svg(axes: Axes) -> bytes:
    figure, buffer = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    with mpl.rc_context(_STYLE):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def picture(image: bytes, caption: str) -> Html:
    source = f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}"
    return tag("figure", tag("img", src=source, alt=caption), tag("figcaption", caption))


def badge(state: bool | None, good: str, bad: str, unknown: str) -> Html:
    if state is None:
        return tag("span.badge", unknown)
    return tag("span.badge.good", good) if state else tag("span.badge.bad", bad)


def track(*marks: Html) -> Html:
    return tag("div.track", marks)


def band(side: str, low: float, high: float) -> Html:
    return tag(f"div.range.{side}", style=f"left:{low:.1%};width:{high - low:.1%}")


def mark(side: str, at: float) -> Html:
    return tag(f"div.mark.{side}", style=f"left:{at:.1%}")
