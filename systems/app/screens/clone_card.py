"""Drawing one clone's card."""

import re

from touchline.engine.players.cards import Card
from touchline.engine.players.profile import Colours
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ALERT, INK, MUTED, NIGHT, PANEL
from touchline.systems.app.screens.hud import spoken
from touchline.systems.app.screens.widgets import fitted

_FIGURES = re.compile(r" (?=\d|once|nearly)")  # where a habit that is too long for a line is broken
CARD_HEIGHT = 540  # units
HEAD = 124  # units, of the part with the name
_MARGIN = 18
_SKIN, _BOOTS, _TRACK = "#e0ac86", "#0a0d14", "#2c3b5e"
_ORIGINS = {"learned": "CLONE OF", "imported": "IMPORTED CLONE OF", "bundled": "BUNDLED CLONE OF"}


def draw_card(canvas: Canvas, card: Card, box: Box, shirt: str) -> None:
    canvas.panel(box, PANEL, 1, 12)
    _draw_head(canvas, card, box, shirt)
    x, room = box.x + _MARGIN, box.width - 2 * _MARGIN

    def section(heading: str, y: float) -> Box:
        canvas.text(heading, x, box.y + y, 13, MUTED, weight="Bold", room=room)
        return Box(x, box.y + y + 12, room, 0)

    canvas.text(card.learned_from, x, section("LEARNED FROM", 146).y + 12, 21, room=room)
    _draw_likeness(canvas, card, section("LIKENESS, ON ROUNDS IT NEVER SAW", 206))
    _draw_habits(canvas, card, section("HABITS", 320)._replace(height=150))
    guesses = card.guesses
    if guesses.made or card.entry.origin == "learned":
        told = f"Told from its owner in {guesses.right} of {guesses.made}"
        text, colour = (told, INK) if guesses.made else (guesses.verdict(), MUTED)
        canvas.text(text, x, section("PERSON OR CLONE?", 498).y + 9, 16, colour, room=room)


def _draw_head(canvas: Canvas, card: Card, box: Box, shirt: str) -> None:
    entry, colour = card.entry, card.colours.shorts
    canvas.panel(Box(box.x, box.y, box.width, HEAD), colour, 0.2, 12)
    _draw_figure(canvas, box.x + 42, box.y + 12, card.colours, shirt)
    x, room = box.x + 84, box.width - 84 - 12
    canvas.text(_ORIGINS[entry.origin], x, box.y + 22, 13, MUTED, weight="Bold", room=room)
    name = fitted(canvas, entry.name, 17, room)
    canvas.text(name, x - 1, box.y + 50, 34, weight="BlackIt", room=room)
    roles = fitted(canvas, ", ".join(map(spoken, entry.brains)), 13, room)
    canvas.text(roles, x, box.y + 79, 16, MUTED, room=room)
    if rating := card.rating:
        record = f"won {rating.won}, drew {rating.drawn}, lost {rating.lost}"
        taken = canvas.text(f"#{rating.rank}", x, box.y + 103, 18, weight="Bold") + 6
        canvas.text(record, x + taken, box.y + 104, 15, MUTED, room=room - taken)


def _draw_figure(canvas: Canvas, x: float, y: float, colours: Colours, shirt: str) -> None:
    """100 units tall, from the top of its head."""

    def pair(out: float, top: float, width: float, height: float, colour: str) -> None:
        for left in (x - out - width, x + out):
            canvas.panel(Box(left, y + top, width, height), colour, 1, 4)

    canvas.panel(Box(x - 10, y, 20, 18), colours.hair, 1, 9)
    canvas.panel(Box(x - 8, y + 6, 16, 17), _SKIN, 1, 8)
    pair(15, 30, 7, 30, _SKIN)
    pair(2, 66, 9, 20, _SKIN)
    pair(2, 79, 9, 17, shirt)
    pair(2, 93, 13, 7, _BOOTS)
    pair(0, 51, 14, 21, colours.shorts)
    canvas.panel(Box(x - 23, y + 24, 46, 16), shirt, 1, 7)
    canvas.panel(Box(x - 14, y + 24, 28, 32), shirt, 1, 3)


def _draw_likeness(canvas: Canvas, card: Card, box: Box) -> None:
    likeness, under = card.likeness, Box(box.x, box.y + 40, box.width, 42)
    if likeness is None and card.foresight is None:
        canvas.paragraph(card.no_likeness, box._replace(height=70), 16, MUTED)
        return
    if likeness is None:
        canvas.text(f"{card.foresight:.0%}", box.x - 1, box.y + 20, 34, weight="Bold")
        canvas.paragraph("of its teacher’s moves foreseen, when it was trained", under, 15, MUTED)
        return
    canvas.text(f"{likeness.clone:.0%}", box.x - 1, box.y + 20, 34, weight="Bold")
    bar = Box(box.x + 84, box.y + 15, box.width - 84, 12)
    canvas.panel(bar, _TRACK, 1, 6)
    canvas.panel(bar._replace(width=12 + (bar.width - 12) * likeness.clone), card.colours.shorts)
    for share in (likeness.bundled, likeness.owner):
        canvas.panel(Box(bar.x + 8 + (bar.width - 12) * share, bar.y - 4, 4, 20), NIGHT, 1, 1)
        canvas.panel(Box(bar.x + 9 + (bar.width - 12) * share, bar.y - 4, 2, 20), INK, 1, 1)
    scale = f"The owner’s other rounds get {likeness.owner:.0%}, "
    scale += f"and a bundled player {likeness.bundled:.0%}"
    canvas.paragraph(scale, under, 15, MUTED)


def _draw_habits(canvas: Canvas, card: Card, box: Box) -> None:
    measured, y = card.measured, box.y
    if measured.problem:
        canvas.paragraph(f"It cannot play. {measured.problem[-200:]}", box, 15, ALERT)
    elif not measured.habits:
        canvas.paragraph("None stand out" if measured.complete else "Measuring…", box, 16, MUTED)
    for habit in measured.habits if not measured.problem else ():
        canvas.panel(Box(box.x, y + 9, 7, 7), card.colours.shorts, 1, 4)
        room = box.width - 15
        is_long = canvas.measure(habit, 16.5) > room  # one that nearly fits is only drawn smaller
        halves = _FIGURES.split(habit, 1) if is_long else [habit]
        for line in halves:
            canvas.text(fitted(canvas, line, 13, room), box.x + 15, y + 12, 18, room=room)
            y += 22
        y += 8
