"""Menus, buttons and hints that work by pad, keyboard and mouse alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, INK, MUTED, NIGHT, PANEL
from touchline.systems.input.controls import Controls

ROW = 52  # units from one menu item to the next


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    action: Callable[[], None]
    about: str = ""


class Menu:
    def __init__(self, items: Sequence[Item], sound: Callable[[str], None]) -> None:
        self.items = items
        self.selected = 0
        self._sound = sound

    def on_press(self, button: str) -> None:
        if button in ("up", "down"):
            self._select((self.selected + (1 if button == "down" else -1)) % len(self.items))
        elif button == "a":
            self._choose(self.selected)

    def draw(self, canvas: Canvas, x: float, y: float, width: float, row: float = ROW) -> float:
        """Returns the height below it."""
        for index, item in enumerate(self.items):
            box = Box(x, y + index * row, width, row - 6)
            chosen = index == self.selected
            canvas.panel(box, ACCENT if chosen else PANEL, 1.0 if chosen else 0.85)
            canvas.text(item.label, x + 20, box.y + box.height / 2, 23, NIGHT if chosen else INK)
            canvas.hotspot(box, partial(self._choose, index), partial(self._select, index))
        bottom = y + len(self.items) * row
        about = self.items[self.selected].about
        return bottom + canvas.paragraph(about, Box(x + 2, bottom + 2, width, 54), 18, MUTED)

    def _select(self, index: int) -> None:
        if index != self.selected:
            self.selected = index
            self._sound("click")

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
    canvas.text(label, x, y, min(22, 0.55 * box.height), NIGHT if primary else INK, align="centre")
    canvas.hotspot(box, action)


def hints(
    canvas: Canvas, pairs: Sequence[tuple[str, str]], x: float, y: float, align: str = "left"
) -> None:
    """A line of key caps, each with what it does."""
    if align == "centre":
        x -= hints_width(canvas, pairs) / 2
    for key, what in pairs:
        cap = _cap_width(canvas, key)
        canvas.panel(Box(x, y - 12, cap, 24), INK, 0.92, 6)
        canvas.text(key, x + cap / 2, y, 15, NIGHT, align="centre")
        x += cap + canvas.text(what, x + cap + 6, y, 17) + 24


def hints_width(canvas: Canvas, pairs: Sequence[tuple[str, str]]) -> float:
    return sum(_cap_width(canvas, key) + canvas.measure(what, 17) + 24 for key, what in pairs) - 18


def _cap_width(canvas: Canvas, key: str) -> float:
    return max(24, canvas.measure(key, 15) + 12)


def dim(canvas: Canvas, opacity: float = 0.7) -> None:
    """Veil what has been drawn so far."""
    canvas.panel(Box(0, 0, canvas.width, canvas.height), NIGHT, opacity, 0)


def heading(canvas: Canvas, text: str, y: float) -> None:
    canvas.text(text, canvas.width / 2, y, 48, weight="BlackIt", align="centre")


def fitted(canvas: Canvas, text: str, size: float, width: float) -> str:
    """The text, cut short if it is wider than `width`."""
    text = text[:200]
    while len(text) > 1 and (excess := canvas.measure(text, size) / width) > 1:
        text = text[: max(0, int(len(text) / excess) - 2)] + "…"
    return text
