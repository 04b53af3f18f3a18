"""A contest's points, over the pitch."""

from collections.abc import Mapping

from touchline.components.values import Point
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, NIGHT, ink_on
from touchline.systems.app.screens import hud
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.contest import (
    ROUNDS_A_TURN,
    TURNS_EACH,
    Competitor,
    Contest,
    ScheduledRound,
)
from touchline.systems.app.session.rounds import Rounds

_LEFT, _TOP, _WIDTH, _HEAD, _ROW = 16, 16, 330, 36, 38
_MARKS = ROUNDS_A_TURN * TURNS_EACH
_MARK, _MARK_PITCH = 10, 14


def draw_scoreboard(
    canvas: Canvas,
    contest: Contest,
    fixture: ScheduledRound,
    rounds: Rounds,
    kits: Mapping[Competitor, tuple[str, str]],
) -> Point:
    """`kits` has each one's name, and their colour in this round. Returns its far corner."""
    standings, right = contest.standings, _LEFT + _WIDTH - 12
    height = _HEAD + _ROW * len(kits) + 6
    canvas.panel(Box(_LEFT, _TOP, _WIDTH, height), NIGHT, 0.88)
    played = sum(each is not rounds.results[-1] for each in standings.counted)
    ink = ALERT if fixture.tied else MUTED
    canvas.text(contest.stage(fixture, played), _LEFT + 14, _TOP + 20, 18, ink)
    hud.draw_clock(canvas, rounds, right, _TOP + 20)
    for row, (competitor, (name, colour)) in enumerate(kits.items()):
        y = _TOP + _HEAD + _ROW * (row + 0.5)
        faded = 1.0 if competitor in (fixture.tied or kits) else 0.45
        room = _WIDTH - 82 - _MARKS * _MARK_PITCH * bool(contest.keys)
        label = fitted(canvas, name, 16, room)
        canvas.text(label, _LEFT + 14, y, 21, weight="Bold", opacity=faded, room=room)
        canvas.panel(Box(right - 44, y - 16, 44, 32), colour, faded, 6)
        canvas.centred(str(standings.points[competitor]), right - 22, y, 24, ink_on(colour), "Bold")
        if contest.keys:
            _draw_marks(canvas, standings.won[competitor, contest.keys[0]], right - 50, y)
    return _LEFT + _WIDTH + 8, _TOP + height + 8


def _draw_marks(canvas: Canvas, won: list[bool], right: float, y: float) -> None:
    """The rounds of someone's own turns: a disc if won, a dash if lost, a ring if yet to come."""
    latest = won[-_MARKS:]
    for number in range(_MARKS):
        box = Box(right - (_MARKS - number) * _MARK_PITCH, y - _MARK / 2, _MARK, _MARK)
        if number >= len(latest):
            canvas.panel(box, MUTED, 0.6, _MARK / 2, outline=1.5)
        elif latest[number]:
            canvas.panel(box, ACCENT, 1, _MARK / 2)
        else:
            canvas.panel(box._replace(y=y - 2, height=4), ALERT, 1, 2)
