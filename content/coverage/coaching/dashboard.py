"""What the coaching screen writes over the field: the play, the table, and the timeline."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from touchline.components.look import Look
from touchline.content.coverage.coaching.attempt import MOUSE
from touchline.content.coverage.coaching.overlay import COACHED, MARK_EVERY, RECORDED
from touchline.content.coverage.coaching.session import CoachingSession
from touchline.content.coverage.tracking.tracked_plays import GHOST
from touchline.engine.schedule import TICK
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, PANEL

_DOCK = 92  # units of height
_TABLE_WIDTH = 330


@dataclass(frozen=True, slots=True)
class Tool:
    key: str
    label: str
    action: Callable[[], None]
    enabled: bool = True
    lit: bool = False


def dock_of(canvas: Canvas) -> Box:
    return Box(0, canvas.height - _DOCK, canvas.width, _DOCK)


def timeline_of(canvas: Canvas) -> Box:
    return Box(86, canvas.height - _DOCK + 17, canvas.width - 110, 10)


def draw_play(canvas: Canvas, session: CoachingSession) -> None:
    attempt, playlist = session.attempt, session.playlist
    play = attempt.playbook.play
    name = attempt.playbook.name.removesuffix(" (file)").replace("_", " ").title()
    title = play.about if play.source == "tracked" else name
    title, _, where = title.partition(", game ")
    number = f"{playlist.position % len(playlist) + 1} of {len(playlist)}"
    facts = [attempt.match.scene.title, f"{play.source} play {number}"]
    facts.append("in the table" if session.seen_before else "unseen")
    about = f"Game {where}" if where else "" if play.source == "tracked" else play.about
    lines = ("  ·  ".join(facts), 16), (title[:48], 26), (about[:70], 16)
    width = max(canvas.measure(text, size) for text, size in lines) + 32
    canvas.panel(Box(16, 16, width, 92 if about else 72), NIGHT, 0.88)
    for (text, size), y in zip(lines, (35, 62, 90), strict=True):
        canvas.text(text, 32, y, size, INK if size > 16 else MUTED)


def draw_table(canvas: Canvas, session: CoachingSession) -> None:
    table, attempt, file = session.brain.table, session.attempt, session.file
    box = Box(canvas.width - 16 - _TABLE_WIDTH, 16, _TABLE_WIDTH, 112)
    left, right = box.x + 16, box.x + box.width - 16
    canvas.panel(box, NIGHT, 0.88)
    canvas.text(file.path.name[-26:], left, 35, 16, MUTED)
    state = "NOT SAVED" if file.failure else "saving" if file.busy else "saved"
    if table.can_undo or table.can_redo:
        canvas.text(state, right, 35, 16, ALERT if file.failure else MUTED, align="right")
    canvas.text(f"{table.coached_count:,} coached", left, 61, 19, COACHED)
    canvas.text(f"{len(table.recorded):,} from data", right, 61, 19, RECORDED, align="right")
    bar = Box(left, 80, right - left, 10)
    canvas.panel(bar, RECORDED if attempt.shares else PANEL, 1, 5)
    caption = "The table has not acted yet"
    if attempt.shares:
        share = sum(attempt.shares) / len(attempt.shares)
        if share > 0.005:
            canvas.panel(bar._replace(width=bar.width * share), COACHED, 1, 5)
        caption = f"Its actions: {share:.0%} coaching, {1 - share:.0%} data"
    canvas.text(caption, left, 108, 16)
    legend = ["Dots: where its neighbours would send him"] if attempt.shares else []
    legend += ["White ghost: the real defender"] if GHOST in attempt.playbook.paths else []
    if legend:
        canvas.panel(Box(box.x, 134, box.width, 8 + 21 * len(legend)), NIGHT, 0.88)
    for row, text in enumerate(legend):
        canvas.text(text, left, 148 + 21 * row, 15, MUTED)


def draw_prompt(canvas: Canvas, text: str, colour: str = INK) -> None:
    width = min(canvas.width - 32, canvas.measure(text, 18) + 36)
    lines = 1 if width < canvas.width - 32 else 2
    box = Box(
        (canvas.width - width) / 2, dock_of(canvas).y - 22 - 25 * lines, width, 11 + 25 * lines
    )
    canvas.panel(box, NIGHT, 0.88, 18)
    canvas.paragraph(text, Box(box.x + 8, box.y + 6, width - 16, 25 * lines), 18, colour, "centre")


def draw_dock(canvas: Canvas, session: CoachingSession, tools: Sequence[Tool]) -> None:
    dock = dock_of(canvas)
    canvas.panel(dock, NIGHT, 0.94, 0)
    _draw_timeline(canvas, session)
    needs = [canvas.measure(t.key, 14, "Bold") + canvas.measure(t.label, 17) + 28 for t in tools]
    spare = (dock.width - 26 - sum(needs)) / len(tools) - 6
    x = 16.0
    for tool, need in zip(tools, needs, strict=True):
        box = Box(x, dock.y + 46, need + spare, 36)
        opacity, middle = 1.0 if tool.enabled else 0.4, box.y + box.height / 2
        canvas.panel(box, ACCENT if tool.lit else "#2c3b5e", opacity)
        left = box.x + 10 + spare / 2
        key_colour, colour = (NIGHT, NIGHT) if tool.lit else (ACCENT, INK)
        left += canvas.text(tool.key, left, middle, 14, key_colour, weight="Bold", opacity=opacity)
        canvas.text(tool.label, left + 8, middle, 17, colour, opacity=opacity)
        canvas.hotspot(box, tool.action)
        x += box.width + 6


def _draw_timeline(canvas: Canvas, session: CoachingSession) -> None:
    attempt, bar = session.attempt, timeline_of(canvas)
    per_tick = bar.width / attempt.length
    canvas.text(f"{session.tick * TICK:.1f} s", 20, bar.y + 5, 19)
    canvas.panel(bar, PANEL, 1, 5)
    start, own = 0, attempt.match.get(attempt.actor, Look).colour
    for dragged, rows in itertools.groupby(
        r.intents[attempt.actor].source == MOUSE for r in attempt.rows
    ):
        count = len(list(rows))
        stretch = Box(bar.x + start * per_tick, bar.y, count * per_tick, bar.height)
        canvas.panel(stretch, COACHED if dragged else own, 1, 3)
        start += count
    for tick in range(MARK_EVERY, attempt.length, MARK_EVERY):
        canvas.panel(Box(bar.x + tick * per_tick - 1, bar.y - 3, 2, 16), MUTED, 0.7, 1)
    canvas.panel(Box(bar.x + session.tick * per_tick - 9, bar.y - 4, 18, 18), INK, 1, 9)
