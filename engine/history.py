"""Where everything was before each of the last few ticks."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.percept import Snapshot
from touchline.components.resources import Clock
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.column_store import Column, Index, grouped, grown
from touchline.engine.scenes.scene import MAX_DELAY
from touchline.engine.schedule import to_ticks
from touchline.engine.world import World, derived

_DEPTH = to_ticks(MAX_DELAY) + 1
_PLACEMENT = 6  # values, which are `Spatial`'s fields in order
_VIEWED = np.array([0, 1, 4, 5])  # x, y, vx, vy


class _TrackedRows:
    """Who was tracked at some tick."""

    def __init__(self, names: list[str], index: Index, matches: Index) -> None:
        self._names, self.index, self._matches = names, index, matches

    @cached_property
    def by_match(self) -> dict[int, tuple[list[str], Index]]:
        return {
            match: ([self._names[place] for place in own], self.index[own])
            for match, own in grouped(self._matches).items()
        }


class History:
    """A ring of copies of `Spatial`'s columns."""

    def __init__(self, world: World, clock: Clock, started: Column) -> None:
        self._store, self._clock, self._started = world.store, clock, started
        self._at = vars(world.columns(Spatial))
        query = world.query(Name, Spatial, Tracked)
        names, tracked = world.pick(query, _name), world.select(Name, Spatial, Tracked)
        self._tracked = derived(
            lambda: _TrackedRows(names.copy(), tracked.index, tracked.matches), tracked
        )
        self._arrived: list[Spatial] = []
        world.watch(query, lambda row: self._arrived.append(row[1]))
        self._ring = np.zeros((_DEPTH, _PLACEMENT, 0))  # [tick % _DEPTH, value, row]
        self._since: Column = np.zeros(0, np.int64)  # by row, the first tick at which it is there
        self._latest = -1  # tick
        self._frames: deque[tuple[_TrackedRows, dict[int, Snapshot]]] = deque(maxlen=_DEPTH)

    def remember(self) -> None:
        self._latest = tick = self._clock.tick
        if (more := self._store.capacity - self._ring.shape[2]) > 0:
            self._ring = np.concatenate([self._ring, np.zeros((_DEPTH, _PLACEMENT, more))], axis=2)
            self._since = grown(self._since, self._store.capacity)
        if self._arrived:
            self._since[[row_of(each) for each in self._arrived if row_of(each) > 0]] = tick
            self._arrived.clear()
        np.concatenate(list(self._at.values()), out=self._ring[tick % _DEPTH].reshape(-1))
        self._frames.appendleft((self._tracked(), {}))

    def seen(self, actors: Index, subjects: Index, delays: Column | int) -> Column:
        """x, y, vx, vy as [actor, subject, value], `delays` ticks ago for all but the actor itself.

        What has appeared since then is seen where it is now.
        """
        now = self._latest
        if not np.count_nonzero(delays):
            return self._ring[now % _DEPTH][_VIEWED, subjects[:, :, None]]  # type: ignore[no-any-return]
        began = self._started[self._store.match[actors]]
        then = np.maximum(now - np.minimum(delays, _DEPTH - 1), began)[:, None]
        late = (self._since[subjects] <= then) & (subjects != actors[:, None])
        ticks = np.where(late, then, now) % _DEPTH
        return self._ring[ticks[:, :, None], _VIEWED, subjects[:, :, None]]  # type: ignore[no-any-return]

    def length(self, match: int) -> int:
        return min(len(self._frames), max(0, self._latest - self._started.item(match) + 1))

    def snapshot(self, match: int, ago: int) -> Snapshot:
        tracked, made = self._frames[ago]
        if match not in made:
            names, rows = tracked.by_match.get(match) or ([], tracked.index[:0])
            values = self._ring[(self._latest - ago) % _DEPTH].take(rows, axis=1).tolist()
            made[match] = dict(zip(names, zip(*values, strict=True), strict=True))
        return made[match]


class MatchHistory(Sequence[Snapshot]):
    """One match's history by name, newest first, for whatever goes entity by entity."""

    def __init__(self, history: History, match: int) -> None:
        self._history, self._match = history, match

    def __len__(self) -> int:
        return self._history.length(self._match)

    def __getitem__(self, ago: Any) -> Any:
        return self._history.snapshot(self._match, ago and range(len(self))[ago])


def _name(row: tuple[Name, Spatial, Tracked]) -> str:
    return row[0].text
