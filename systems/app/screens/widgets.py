"""Menus, buttons and hints that work by pad, keyboard and mouse alike."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from touchline.components.values import Point
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, MUTED, NIGHT, PANEL
from touchline.systems.input.controls import Controls

T = TypeVar("T")

ROW = 52  # units from one menu item to the next
_DIMMING = 0.93  # any less, and the words on the boards show through those of a menu

Hint = tuple[str, str] | tuple[str, str, Callable[[], None]]
"""A key, what it does, and perhaps the same for the mouse."""


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    action: Callable[[], None]
    about: str = ""
    value: str = ""  # shown on the right
    adjust: Callable[[int], None] | None = None  # for left and right, given -1 or 1


class Menu:
    def __init__(self, items: Sequence[Item], sound: Callable[[str], None]) -> None:
        self.items = items
        self.selected = 0
        self._sound = sound

    def on_press(self, button: str) -> None:
        if button in ("up", "down"):
            self.select((self.selected + (1 if button == "down" else -1)) % len(self.items))
        elif button == "a":
            self._choose(self.selected)
        elif button in ("left", "right"):
            self._adjust(self.selected, 1 if button == "right" else -1)

    def draw(self, canvas: Canvas, x: float, y: float, width: float, row: float = ROW) -> float:
        """Returns the height below it."""
        boxes = [Box(x, y + index * row, width, row - 6) for index in range(len(self.items))]
        return self.draw_in(canvas, boxes, Box(x, y + len(boxes) * row, width, 54))

    def draw_in(self, canvas: Canvas, boxes: Sequence[Box], foot: Box) -> float:
        """An item in each box, and in `foot` what the chosen one does."""
        for index, (item, box) in enumerate(zip(self.items, boxes, strict=True)):
            x, width = box.x, box.width
            chosen = index == self.selected
            canvas.panel(box, ACCENT if chosen else PANEL, 1.0 if chosen else 0.85)
            middle, ink = box.y + box.height / 2, NIGHT if chosen else INK
            size = min(23, 0.72 * box.height)
            taken = canvas.text(item.label, x + 20, middle, size, ink, room=width - 30)
            hover = partial(self.select, index)
            canvas.hotspot(box, partial(self._choose, index), hover)
            right = x + width - (34 if item.adjust else 16)
            value = fitted(canvas, item.value, 19, right - x - taken - 44)
            left = right - canvas.text(value, right, middle, 19, ink, align="right")
            for by, at in ((-1, left - 16), (1, right + 16)) if item.adjust else ():
                canvas.centred("›" if by > 0 else "‹", at, middle - 2, 28, ink)
                arrow = Box(at - 18, box.y, 36, box.height)
                canvas.hotspot(arrow, partial(self._adjust, index, by), hover)
        about = self.items[self.selected].about
        return foot.y + canvas.paragraph(
            about, foot._replace(x=foot.x + 2, y=foot.y + 2), 18, MUTED
        )

    def select(self, index: int) -> None:
        if index != self.selected:
            self.selected = index
            self._sound("click")

    def _adjust(self, index: int, by: int) -> None:
        if adjust := self.items[index].adjust:
            adjust(by)
            self._sound("click")  # afterwards, so that it has the new volume

    def _choose(self, index: int) -> None:
        self._sound("click")
        self.items[index].action()


def is_back(controls: Controls, button: str) -> bool:
    """On a keyboard B's keys lie among the movement keys, so Escape does its job."""
    return controls.source == "pad" and button in ("b", "back")


def button(
    canvas: Canvas, box: Box, label: str, action: Callable[[], None], *, primary: bool = False
) -> None:
    canvas.panel(box, ACCENT if primary else "#2c3b5e")
    x, y = box.x + box.width / 2, box.y + box.height / 2
    size = min(22, 0.55 * box.height)
    canvas.centred(canvas.with_legends(label), x, y, size, NIGHT if primary else INK)
    canvas.hotspot(box, action)


def hints(
    canvas: Canvas,
    line: Sequence[Hint],
    x: float,
    y: float,
    align: str = "left",
    room: float = math.inf,
    lit: Collection[str] = (),
) -> None:
    """A line of key caps, each with what it does. Its text is made smaller to fit the room.

    Those in `lit` are shown as pressed.
    """
    text_size = canvas.text_size
    while canvas.text_size > 0.6 and hints_width(canvas, line) > room:
        canvas.text_size -= 0.0625
    if align == "centre":
        x -= hints_width(canvas, line) / 2
    for hint in line:
        cap = _cap_width(canvas, hint[0])
        canvas.panel(Box(x, y - 12, cap, 24), ACCENT if hint[0] in lit else INK, 0.92, 6)
        canvas.centred(canvas.with_legends(hint[0]), x + cap / 2, y, 15, NIGHT)
        width = cap + canvas.text(hint[1], x + cap + 6, y, 17)
        if len(hint) == 3:
            canvas.hotspot(Box(x - 6, y - 17, width + 18, 34), hint[2])
        x += width + 24
    canvas.text_size = text_size


def corner_hints(canvas: Canvas, line: Sequence[Hint], row: int = 0) -> Box:
    """On a panel at the bottom right, or so many rows above."""
    width = hints_width(canvas, line) + 24
    box = Box(canvas.width - 16 - width, canvas.height - 50 - 38 * row, width, 34)
    canvas.panel(box, NIGHT, 0.8)
    hints(canvas, line, box.x + 12, box.y + 17)
    return box


def hints_width(canvas: Canvas, line: Sequence[Hint]) -> float:
    return sum(_cap_width(canvas, h[0]) + canvas.measure(h[1], 17) + 24 for h in line) - 18


def _cap_width(canvas: Canvas, key: str) -> float:
    return max(24, canvas.measure(canvas.with_legends(key), 15) + 12)


def notice(canvas: Canvas, text: str, *, in_corner: bool = False) -> None:
    """At the top: in the middle under the score, or else on the right, clear of any menu."""
    if not text:
        return
    widest, top = (780.0, 16) if in_corner else (900.0, 72)
    width = min(widest, canvas.measure(text, 18) + 40)
    left = canvas.width - 16 - width if in_corner else (canvas.width - width) / 2
    box = Box(left, top, width, 40 if width < widest else 88)
    canvas.panel(box, NIGHT, 0.92)
    if in_corner:  # the screen under it may be as dark
        canvas.panel(box, MUTED, 0.6, outline=1)
    canvas.paragraph(text, Box(box.x + 12, top + 8, width - 24, 75), 18, align="centre")


def dim(canvas: Canvas, heading: str, y: float, opacity: float = _DIMMING) -> None:
    """Darken what has been drawn so far, and write a heading over it."""
    canvas.panel(Box(0, 0, canvas.width, canvas.height), NIGHT, opacity, 0)
    canvas.centred(heading, canvas.width / 2, y, 48, weight="BlackIt")


def name_tag(
    canvas: Canvas,
    text: str,
    at: Point,
    size: float,
    colour: str,
    opacity: float = 0.8,
    *,
    balls: Sequence[Point] = (),
) -> None:
    """Just above a point. It fades rather than hide one of the `balls`."""
    x, y, width, height = at[0], at[1] - 8, canvas.measure(text, size) + size, size + 6
    with canvas.revealing(balls, box := Box(x - width / 2, y - height / 2, width, height)):
        canvas.panel(box, NIGHT, opacity, height / 2)
        canvas.panel(box, colour, 1, height / 2, outline=size / 8)
        canvas.centred(text, x, y, size)


def cycled(items: Sequence[T], item: T, step: int = 1) -> T:
    """The one so many steps on, going round at the ends. From one that is not there, the first."""
    return items[(items.index(item) + step) % len(items) if item in items else 0]


def stepped(items: Sequence[T], item: T, step: int) -> T:
    """The one so many steps on, stopping at the ends."""
    return items[max(0, min(len(items) - 1, items.index(item) + step))]


def fitted(canvas: Canvas, text: str, size: float, width: float) -> str:
    """The text, cut short if it is wider than `width`."""
    text = text[:200]
    while len(text) > 1 and (excess := canvas.measure(text, size) / width) > 1:
        text = text[: max(0, int(len(text) / excess) - 2)] + "…"
    return text
