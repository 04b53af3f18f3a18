"""Lends each match a `ContactSpace` for as long as one of its discs is near something.

A new space costs as much as a hundred steps, and few matches need one at the same time.
"""

from collections.abc import Sequence

import numpy as np

from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.column_store import ColumnStore, Index
from touchline.engine.dynamics.contact_space import ContactSpace, PlacedObstacle
from touchline.engine.dynamics.handles import Exchanger
from touchline.engine.events import Event
from touchline.engine.models.arrays import Floats
from touchline.engine.schedule import TICK


class SpacePool:
    """Discs are given as their rows. `events` has each match's list, for its contacts."""

    def __init__(self, store: ColumnStore, events: Sequence[list[Event]]) -> None:
        self._store, self._events, self._exchanger = store, events, Exchanger()
        self.obstacles: dict[str, PlacedObstacle] = {}  # which are in every space
        self.lent: dict[int, ContactSpace] = {}  # by match
        self._idle: list[ContactSpace] = []

    def space_of(self, row: int) -> ContactSpace:
        if (space := self.lent.get(match := self._store.match.item(row))) is None:
            space = self.lent[match] = self._idle.pop() if self._idle else self._new_space()
            space.events = self._events[match]
        return space

    def dismiss(self, row: int) -> None:
        space = self.lent[match := self._store.match.item(row)]
        space.dismiss(row)
        if not space.rows:
            self._idle.append(self.lent.pop(match))

    def held(self) -> Index:
        """The discs in all the spaces."""
        return np.frombuffer(b"".join([space.rows for space in self.lent.values()]), np.int64)

    def step(self, states: Floats) -> None:
        """Updates a row of x, y, vx, vy and force for each disc that is `held`."""
        self._exchanger.step([each.space for each in self.lent.values()], states, TICK)

    def add_obstacle(self, placed: PlacedObstacle) -> None:
        self.obstacles[placed.name] = placed
        for space in self._spaces():
            space.add_obstacle(placed)

    def remove_obstacle(self, name: str) -> None:
        del self.obstacles[name]
        for space in self._spaces():
            space.remove_obstacle(name)

    def close(self) -> None:
        for space in self._spaces():
            space.close()
        self.lent, self._idle = {}, []

    def _spaces(self) -> list[ContactSpace]:
        return [*self.lent.values(), *self._idle]

    def _new_space(self) -> ContactSpace:
        cells = self._store.cells
        return ContactSpace(cells(RigidBody), cells(Spatial), self.obstacles.values())
