"""The whole of a match as one array, for learners with a central critic."""

from collections.abc import Sequence

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.components.spatial import Spatial, Tracked
from touchline.engine.agent_observations import Bounds, entity_bounds, of_kind
from touchline.engine.column_store import NOBODY, Column, Index, side_by_side
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.scenes.scene import VALUES_PER_SUBJECT, Scene
from touchline.engine.subject_table import subject_table


class StateLayout:
    """x, y, vx and vy of each tracked entity that the scene starts with, in the world's axes.

    Then comes whatever else each agent observes: subjects that are spawned later, and fields.
    """

    def __init__(self, scene: Scene, agents: Sequence[str], observed: Bounds) -> None:
        tracked = [each for each in scene.blueprints if Tracked in each.components]
        self._entities, own = [each.name for each in tracked], entity_bounds(scene, tracked)
        spawned = np.repeat([not of_kind(scene, it) for it in scene.observe], VALUES_PER_SUBJECT)
        self._rest = rest = np.flatnonzero([*spawned, *[True] * len(scene.fields)])
        self._agents = agents if len(rest) else ()
        low, high, absent = (
            np.concatenate([first, np.tile(then[rest], len(self._agents))]).tolist()
            for first, then in (
                (own.low, observed.low),
                (own.high, observed.high),
                (own.absent, observed.absent),
            )
        )
        self.bounds = Bounds([*zip(low, high, strict=True)], absent)

    def rows(self, matches: Sequence[Match]) -> Index:
        """For each match, those of its entities and then of its agents."""
        wanted = [(name, Spatial) for name in self._entities], [(it, Actor) for it in self._agents]
        found = [[match.find(*it) for part in wanted for it in part] for match in matches]
        return np.array([[row_of(it) if it else NOBODY for it in each] for each in found], np.intp)

    def read(self, batch: MatchBatch, rows: Index) -> Column:
        """A state for each match, to which `bounds` have yet to be applied."""
        at, count = batch.world.columns(Spatial), len(self._entities)
        places = side_by_side((at.x, at.y, at.vx, at.vy), rows[:, :count])
        values = places.reshape(len(rows), count * VALUES_PER_SUBJECT)
        if not self._agents:
            return values
        agents = rows[:, count:]
        rest = np.full((*agents.shape, len(self._rest)), np.nan)
        if (there := agents != NOBODY).any():
            rest[there] = subject_table(batch).views_now(agents[there])[0][:, self._rest]
        return np.hstack([values, rest.reshape(len(rows), -1)])
