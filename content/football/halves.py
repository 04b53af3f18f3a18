"""Who takes part in the same attacks: those of one match whose percepts share an origin."""

from collections.abc import Callable
from typing import Any

import numpy as np

from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point
from touchline.content.football.components import Goal
from touchline.engine.column_store import Rows, grouped, pairs
from touchline.engine.errors import InputError
from touchline.engine.kernels import as_pairs
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.world import Selection, derived


class Halves:
    """A resource that numbers the ground in front of each goal of each match."""

    def __init__(self, batch: MatchBatch) -> None:
        self._batch = batch
        self._numbers: dict[tuple[int, Point], int] = {}
        self._goal_list = batch.world.select(Goal, Spatial)
        self._goals = derived(self._sort_goals, self._goal_list)

    def number(self, component: Any) -> int:
        """Given a `Percept` or an `Attack`."""
        key = self._batch.match_of(component).index, tuple(component.origin)
        return self._numbers.setdefault(key, len(self._numbers))

    def players(self, kind: type) -> Selection:
        return self._batch.world.select(Percept, kind, Spatial, Name)

    def meetings(self, balls: Selection, players: Selection) -> Callable[[], tuple[Rows, Rows]]:
        """Gives the rows of each ball and each player on the same half, ball by ball."""
        first, second = (
            self._batch.world.pick(each.items, lambda row: self.number(row[0]))
            for each in (balls, players)
        )

        def pair_up() -> tuple[Rows, Rows]:
            ball, player = pairs(np.array(first, int), np.array(second, int))
            return as_pairs(balls.index[ball], players.index[player])

        return derived(pair_up, balls, players)

    def goal_at(self, match: Match, origin: Point) -> tuple[Goal, Spatial]:
        """The only one or, in a crowd, the one at that origin."""
        goals = self._goals().get(match.index, {})
        if goal := goals.get(None) or goals.get(origin):
            return goal
        raise refusal(
            match,
            "football needs exactly one Goal, or else one at each Striker's Percept.origin; "
            "add what is missing, or remove the extra ones",
        )

    def _sort_goals(self) -> dict[int, dict[Point | None, tuple[Goal, Spatial]]]:
        goals = self._goal_list.items
        return {
            match: {
                (goals[at][1].x, goals[at][1].y) if len(places) > 1 else None: goals[at]
                for at in reversed(places)
            }
            for match, places in grouped(self._goal_list.matches).items()
        }


def halves_of(batch: MatchBatch) -> Halves:
    return batch.world.resource(Halves, lambda: Halves(batch))


def refusal(match: Match, problem: str) -> InputError:
    return InputError(f"scene.{match.scene.name}.entities: {problem}")
