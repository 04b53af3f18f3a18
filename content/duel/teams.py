"""What the team game adds to the duel: a line-up, and each player's place among their mates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from touchline.components.intent import Actor
from touchline.components.spatial import Spatial
from touchline.content.duel.components import ENDS, Court, Teammate, ends_of, with_balls
from touchline.engine.column_store import Column, Index
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import ROW, System
from touchline.engine.support.vectors import lengths
from touchline.engine.world import derived

FORMATIONS = {  # blue's, front to back, since the first person to join gets the first place
    2: ((4, 0), (10, 0)),
    3: ((4, 1.5), (6, -3), (11, 0)),
    4: ((4, 0), (6, -3.5), (6, 3.5), (11, 0)),
    5: ((4, 0), (4.5, -4), (4.5, 4), (8, 0), (11.3, 0)),
}
_SCATTER = 0.4  # m, so that no two points begin alike
_COMPLEXIONS = (  # skin and hair
    ("#e6b48c", "#4a2c17"),
    ("#8d5a3b", "#15110f"),
    ("#f0c8a8", "#c89a4a"),
    ("#5e3b28", "#15110f"),
    ("#c98f62", "#2b1b12"),
)
_BALL_AHEAD = 0.4  # s; nearness is to where the ball is going


def line_up(parameters: Mapping[str, Any]) -> dict[str, Any]:
    entities = {}
    for role, end in ENDS.items():
        for number, (x, y) in enumerate(FORMATIONS[parameters["side"]], 1):
            skin, hair = _COMPLEXIONS[(number + end) % len(_COMPLEXIONS)]
            around = {
                "x": [end * x - _SCATTER, end * x + _SCATTER],
                "y": [y - _SCATTER, y + _SCATTER],
            }
            entities[f"{role}_{number}"] = {
                "is_a": f"{role}_teammate",
                "components": {"Scatter": around, "Look": {"skin": skin, "hair": hair}},
            }
    return {"entities": entities}


def rank_teammates(batch: MatchBatch) -> System:
    """Ten times a second, just before players decide."""
    world = batch.world
    players, balls = world.select(Teammate, Actor, Spatial), world.select(Court, Spatial)
    meetings = with_balls(players, balls)
    all_ends = derived(lambda: ends_of(world, meetings()[0]), players, balls)
    at, court, mate = world.columns(Spatial), world.columns(Court), world.columns(Teammate)

    def rank(matches: Column) -> None:
        """Given, for each match, whether to."""
        rows, theirs = meetings()
        chosen = matches.take(world.store.match.take(rows))
        rows, theirs, ends = rows[chosen], theirs[chosen], all_ends()[chosen]
        x, y, teams = at.x[rows], at.y[rows], 3 * theirs + ends.astype(np.intp)
        to_ball = lengths(
            at.x[theirs] + _BALL_AHEAD * at.vx[theirs] - x,
            at.y[theirs] + _BALL_AHEAD * at.vy[theirs] - y,
        )
        mate.nearer_ball[rows] = nearer = _ranks(to_ball, teams)
        to_goal = lengths(ends * court.walls_x[theirs] - x, y)
        mate.nearer_goal[rows] = _ranks(np.where(nearer, to_goal, np.inf), teams) * (nearer > 0)
        mate.attacking[rows] = np.isin(teams, teams[_ranks(to_ball, theirs) == 0])

    def rank_if_due() -> None:
        if np.count_nonzero(due := (batch.clock.tick + 1 - batch.started) % ROW == 0):
            rank(due)

    def rank_afresh(matches: Sequence[Match]) -> None:
        rank(np.isin(np.arange(len(batch.matches)), [match.index for match in matches]))

    rank_afresh(batch.matches)
    batch.on_restart(rank_afresh)
    return rank_if_due


def _ranks(values: Floats, groups: Index) -> Index:
    """How many of its group come before each value. Of equals, the earlier does."""
    order, ranks = np.lexsort((values, groups)), np.empty(len(values), np.intp)
    ordered = groups.take(order)
    ranks[order] = np.arange(len(order)) - ordered.searchsorted(ordered)
    return ranks
