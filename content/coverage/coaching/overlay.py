"""What the coaching screen draws on the field: trails, the ghost, neighbours and the zone."""

import itertools
from collections.abc import Sequence

import numpy as np

from touchline.components.look import Look
from touchline.components.values import Point
from touchline.content.coverage.coaching.attempt import MOUSE, Attempt
from touchline.content.coverage.coaching.session import CoachingSession
from touchline.content.coverage.senses import MAP_SIZE, PaperZone
from touchline.content.coverage.tracking.tracked_plays import GHOST
from touchline.engine.schedule import to_ticks
from touchline.systems.app.render.palette import ACCENT, INK, NIGHT, Rgba, rgba
from touchline.systems.app.render.sketch import Sketch

COACHED, RECORDED = ACCENT, "#c9a2ff"
MARK_EVERY = to_ticks(0.5)
_STRIDE = 3  # ticks between the points of a trail
_DASH = 4  # ticks
_SHOWN_NEIGHBOURS = 60


def sketch_overlay(sketch: Sketch, session: CoachingSession) -> None:
    attempt, tick = session.attempt, session.tick
    defender = attempt.covering.defender
    if isinstance(defender.sense, PaperZone):
        _zone(sketch, defender.sense, defender.scale, cells=session.review is None)
    for name in attempt.match.seats:
        colour = attempt.match.get(name, Look).colour
        if name != attempt.actor and name in attempt.playbook.paths:
            _dashed(sketch, attempt.playbook.paths[name][tick:, :2].tolist(), rgba(INK, 0.55))
        _trail(sketch, attempt, name, tick, colour)
    if GHOST in attempt.playbook.paths:
        _ghost(sketch, attempt.playbook.paths[GHOST][: tick + 1, :2].tolist())
    at = attempt.covering.at
    if attempt.pointer is not None:
        sketch.stroke([(at.x, at.y), attempt.pointer], 0.05, rgba(COACHED, 0.9))
        sketch.ring(attempt.pointer, 0.5, 0.12, rgba(COACHED))
    elif session.review is None:
        _neighbours(sketch, attempt)
        if not tick:
            sketch.ring((at.x, at.y), 0.9 + 0.8 * max(0.0, session.ready), 0.1, rgba(COACHED, 0.9))


def time_marks(attempt: Attempt, name: str, tick: int) -> list[tuple[int, Point]]:
    ticks = range(MARK_EVERY, min(tick + 1, len(attempt.rows)), MARK_EVERY)
    rows = attempt.rows
    return [(each, rows[each].state[name][:2]) for each in ticks if name in rows[each].state]


def _trail(sketch: Sketch, attempt: Attempt, name: str, tick: int, colour: str) -> None:
    rows = attempt.rows[:tick:_STRIDE] + attempt.rows[max(0, tick - 1) : tick]
    for row, following in itertools.pairwise(row for row in rows if name in row.intents):
        paint = COACHED if row.intents[name].source == MOUSE else colour
        sketch.stroke([row.state[name][:2], following.state[name][:2]], 0.08, rgba(paint))
    for _, place in time_marks(attempt, name, tick):
        sketch.stroke([place, place], 0.22, rgba(NIGHT))
        sketch.stroke([place, place], 0.15, rgba(colour))


def _dashed(sketch: Sketch, path: Sequence[Point], colour: Rgba) -> None:
    for start in range(0, len(path) - _DASH // 2, _DASH + 1):
        sketch.stroke([path[start], path[start + _DASH // 2]], 0.05, colour)


def _ghost(sketch: Sketch, path: Sequence[Point]) -> None:
    sketch.stroke([*path[::_STRIDE], path[-1]], 0.05, rgba(INK))
    for place in path[MARK_EVERY::MARK_EVERY]:
        sketch.ring(place, 0.22, 0.08, rgba(INK))
    x, y = path[-1]
    sketch.bar([(x, y, 0.3), (x, y, 1.25)], 0.24, rgba(INK, 0.45))
    sketch.bar([(x, y, 1.66)] * 2, 0.14, rgba(INK, 0.45))


def _neighbours(sketch: Sketch, attempt: Attempt) -> None:
    """A dot where each neighbour in use would send the defender, as large as its say."""
    defender = attempt.covering.defender
    if (answer := defender.answer) is None:
        return
    places = defender.to_world(answer.proposals).tolist()
    for index in np.argsort(answer.weights)[-_SHOWN_NEIGHBOURS:]:
        colour = COACHED if index >= answer.first_coached else RECORDED
        radius = 0.06 + 0.35 * float(answer.weights[index]) ** 0.5
        sketch.stroke([places[index]] * 2, radius, rgba(colour, 0.85))


def _zone(sketch: Sketch, sense: PaperZone, scale: float, *, cells: bool) -> None:
    x, y = sense.centre
    depth, width = MAP_SIZE[0] / 2, MAP_SIZE[1] / 2
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    corners = [((x + a * depth) / scale, (y + b * width) / scale) for a, b in signs]
    sketch.stroke(corners, 0.07, rgba("#7fe3ff", 0.8))
    sketch.ring((x / scale, y / scale), 0.3, 0.08, rgba("#7fe3ff", 0.8))
    if cells and sense.corner is not None:
        for place in ((np.argwhere(sense.cells) + 0.5 + sense.corner) / scale).tolist():
            sketch.stroke([place, place], 0.4 / scale, rgba(NIGHT, 0.22))
