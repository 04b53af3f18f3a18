"""Whom each actor attends to, as rows of the world's columns, and the views that follow."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from touchline.components.columnar import is_columnar, row_of
from touchline.components.intent import Actor
from touchline.components.percept import ABSENT, Percept
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.components.values import Point
from touchline.engine.column_store import (
    NOBODY,
    Column,
    Index,
    changes_in,
    grown,
    objects,
    side_by_side,
)
from touchline.engine.match_batch import MatchBatch
from touchline.engine.perception import Attention
from touchline.engine.scenes.scene import SELF, ObservedField
from touchline.engine.support.vectors import choose
from touchline.engine.world import derived

_GREATEST = 1e12  # that a log holds
_FAVOURED = -1e6  # a distance; later favourites count up from it


class SubjectTable:
    """`choose` is `Attention.subjects` for many actors at once."""

    def __init__(self, batch: MatchBatch) -> None:
        self._batch, world, scene = batch, batch.world, batch.scene
        self._at, self._percept = world.columns(Spatial), world.columns(Percept)
        self._attention = [Attention(scene) for _ in batch.matches]
        self._observe, slots = scene.observe, len(scene.observe)
        self._rows: list[dict[str, int]] = [{} for _ in batch.matches]  # of the tracked, by name
        self._unread: set[int] = set()  # matches in which something has come or gone
        self._groups: dict[tuple[int, Point], int] = {}  # by match and origin
        self._pools: Column = np.zeros((0, slots, 1), np.intp)  # [group, slot, candidate]
        self._sizes: list[int] = []  # of each group's largest pool
        self._owning: set[int] = set()  # slots whose subject may own something
        # These have a row for each entity.
        self.subjects: Column = np.zeros((1, slots), np.intp)
        self.names: Column = objects([ABSENT])
        self._subject_names: Column = objects([()])
        self._group: Column = np.zeros(1, np.intp)
        self._owns: Column = np.zeros((1, 0), np.intp)
        self._changed: Column = np.zeros(1, bool)  # it has come or gone
        self._any_changed = False
        self._new_owners = changes_in(self._percept, "owns_hash")
        self.contested = False  # anyone has a choice to make as things move
        self._readers = [self._reader(each) for each in scene.fields]
        world.watch(world.query(Name, Spatial, Tracked), self._arrive, self._leave)
        actors = world.query(Name, Spatial, Percept, Actor, Tracked)
        world.watch(actors, self._arrive, at_once=False)

    def outdated(self, actors: Index) -> Column | None:
        """Once after entities have come or gone: for each actor, whether it must choose again."""
        self._read_pools()
        if not self._any_changed:
            return None
        before, self.contested = self.contested, max(self._sizes, default=0) > 1
        self._changed[NOBODY] = True
        stale = np.asarray(self._changed[self.subjects.take(actors, axis=0)].any(axis=1))
        self._changed[:], self._any_changed = False, False
        return stale | (before != self.contested)

    def attend(self, actors: Index, *, renamed: bool) -> None:
        """With `renamed`, a row may have gone to another entity."""
        chosen = self.choose(actors)
        if not renamed:
            differs = chosen != self.subjects.take(actors, axis=0)
            if not np.count_nonzero(differs):
                return
            actors, chosen = actors[some := differs.any(axis=1)], chosen[some]
        self.subjects[actors] = chosen
        names = objects([*map(tuple, self.names[chosen].tolist())])
        self._percept.subjects[actors] = self._subject_names[actors] = names

    def attend_again(self, actors: Index) -> None:
        """After a restart, which has emptied their percepts."""
        if self.contested or self._any_changed:
            self.attend(actors, renamed=True)
        else:
            self._percept.subjects[actors] = self._subject_names[actors]

    def choose(self, actors: Index) -> Index:
        """The row of each actor's each subject, as things stand, or `NOBODY`."""
        self._read_pools()
        if (changed := self._new_owners()) is not None:
            self._read_owners(changed.nonzero()[0].tolist())
        at, own = self._at, actors[:, None, None]
        pools = self._pools.take(self._group[actors], axis=0)
        x, y = at.x[pools] - at.x[own], at.y[pools] - at.y[own]
        gaps = np.fmin(x * x + y * y, math.inf)  # NaN, for the padding, becomes infinite
        gaps[pools == own] = rank = _FAVOURED
        rank = self._favour(gaps, pools, actors, rank)
        everyone = np.arange(len(actors))
        for slot, kind in enumerate(self._observe[:-1]):
            again = [at for at in range(slot + 1, len(self._observe)) if self._observe[at] == kind]
            if again or slot in self._owning:
                chosen = pools[everyone, slot, gaps[:, slot].argmin(axis=1)]
                if slot in self._owning:
                    rank = self._favour(gaps[:, slot + 1 :], pools[:, slot + 1 :], chosen, rank)
                for later in again:
                    taken = pools[:, later] == chosen[:, None]
                    pools[:, later][taken], gaps[:, later][taken] = NOBODY, math.inf
        first = np.arange(0, pools.size, pools.shape[2])
        return pools.take(first + gaps.argmin(axis=2).ravel()).reshape(pools.shape[:2])  # type: ignore[no-any-return]

    def watched(self, actors: Any, slots: Any) -> Any:
        """One actor's subject in a slot, or those of many. A slot of -1 gives `NOBODY`."""
        if type(actors) is slice:
            actors = np.arange(actors.start, actors.stop)
        if not self._observe:
            return actors * NOBODY
        self._make_room()
        return choose(slots < 0, NOBODY, self.subjects[actors, slots])

    def views(self, actors: Index, delays: Column | int = 0) -> Column:
        """A `View` for each actor, from before this tick. It sees others `delays` ticks late."""
        seen = self._batch.history.seen(actors, self.subjects.take(actors, axis=0), delays)
        fields = np.array(self._percept.fields[actors].tolist()) if self._readers else None
        return self._flat(actors, seen, fields)

    def views_now(self, actors: Index) -> tuple[Column, Index]:
        """The same between two ticks, with the subjects that it chose for them."""
        settled = not (self.contested or self._any_changed or self._unread)
        subjects = self.subjects.take(actors, axis=0) if settled else self.choose(actors)
        at = self._at
        seen = side_by_side((at.x, at.y, at.vx, at.vy), subjects)
        fields = self.fields(actors, subjects) if self._readers else None
        return self._flat(actors, seen, fields), subjects

    def fields(self, actors: Index, subjects: Index) -> Column:
        """The scene's `fields` for each actor, NaN where one is absent."""
        values = np.array([read(actors, subjects) for read in self._readers], float).T
        return np.where(np.abs(values) <= _GREATEST, values, math.nan)

    def _flat(self, actors: Index, seen: Column, fields: Column | None) -> Column:
        for axis, origins in enumerate((self._percept.origin_x, self._percept.origin_y)):
            if np.count_nonzero(own := origins[actors]):
                seen[:, :, axis] -= own[:, None]
        flat = seen.reshape(len(actors), 4 * len(self._observe))
        return flat if fields is None else np.hstack([flat, fields])

    def _favour(self, gaps: Column, pools: Column, owners: Index, rank: float) -> float:
        for owned in self._owns.take(owners, axis=0).T:
            rank += 1
            gaps[(pools == owned[:, None, None]) & (gaps >= 0) & (pools != NOBODY)] = rank
        return rank

    def _reader(self, field: ObservedField) -> Callable[[Index, Index], Any]:
        batch, world = self._batch, self._batch.world
        kind = batch.app.components[field.component]
        slot = None if field.of == SELF else batch.scene.subjects.index(field.of)
        having = world.select(kind)

        def list_holders() -> tuple[Column, Column]:
            holders, has = np.full(world.store.capacity, None), np.zeros(world.store.capacity, bool)
            holders[having.index] = objects([row[0] for row in having.items])
            has[having.index] = True
            return holders, has

        holders = derived(list_holders, having, world.select(Name))
        columns = world.columns(kind) if is_columnar(kind) else None

        def read(actors: Index, subjects: Index) -> Any:
            rows = actors if slot is None else subjects[:, slot]
            if (column := getattr(columns, field.field, None)) is not None:
                return np.where(holders()[1][rows], column[rows], math.nan)
            return [getattr(each, field.field, None) for each in holders()[0][rows]]

        return read

    def _arrive(self, entity: tuple[Any, ...]) -> None:
        name, row = entity[0], row_of(entity[1])
        match = self._batch.match_at(row)
        actor, percept = match.find(name.text, Actor), match.find(name.text, Percept)
        self._attention[match.index].add(
            name.text, name.kinds, percept, actor.role if actor else ""
        )
        self._make_room()
        self._rows[match.index][name.text], self.names[row] = row, name.text
        self.subjects[row] = self._owns[row] = NOBODY
        if percept:
            key = match.index, percept.origin
            self._group[row] = self._groups.setdefault(key, len(self._groups))
        self._note_change(match.index, row)

    def _leave(self, entity: tuple[Any, ...]) -> None:
        """Only a match that is alone loses entities."""
        self._attention[0].remove(entity[0].text)
        self._note_change(0, self._rows[0].pop(entity[0].text))

    def _note_change(self, match: int, row: int) -> None:
        self._changed[row] = self._any_changed = True
        self._unread.add(match)

    def _make_room(self) -> None:
        if len(self.names) < (rows := self._batch.world.store.capacity):
            self.subjects, self.names = grown(self.subjects, rows), grown(self.names, rows)
            self._group, self._owns = grown(self._group, rows), grown(self._owns, rows)
            self._changed = grown(self._changed, rows)
            self._subject_names = grown(self._subject_names, rows)

    def _read_pools(self) -> None:
        """Copy into the arrays what has changed in each `Attention`."""
        while self._unread:
            attention, rows = self._attention[match := self._unread.pop()], self._rows[match]
            self._pools = grown(self._pools, len(self._groups))
            self._sizes += [0] * (len(self._groups) - len(self._sizes))
            for origin, pools, members in attention.take_changes():
                group = self._groups[match, origin]
                size = self._sizes[group] = max(map(len, pools), default=0)
                self._pools = _widened(self._pools, size)
                self._pools[group] = NOBODY
                for slot, pool in enumerate(pools):
                    self._pools[group, slot, : len(pool)] = [rows[name] for name in pool]
                for name, percept in members.items():
                    if percept.owns:
                        self._read_owned(rows[name], rows)

    def _read_owners(self, changed: list[int]) -> None:
        """Those whose `Percept.owns` a rule may have set."""
        self._make_room()
        for row in changed:
            match, name = self._batch.match_at(row).index, self.names[row]
            if name in self._attention[match].percepts and self._rows[match][name] == row:
                self._read_owned(row, self._rows[match])

    def _read_owned(self, row: int, rows: dict[str, int]) -> None:
        self._owns[row] = NOBODY
        if owned := [rows.get(each, NOBODY) for each in self._percept.owns[row]]:
            self._owns = _widened(self._owns, len(owned))
            self._owns[row, : len(owned)] = owned
            self._owning.update((self._pools[self._group[row]] == row).nonzero()[0].tolist())


def subject_table(batch: MatchBatch) -> SubjectTable:
    return batch.world.resource(SubjectTable, lambda: SubjectTable(batch))


def _widened(array: Column, width: int) -> Column:
    """Along its last axis, with `NOBODY`."""
    if (more := width - array.shape[-1]) <= 0:
        return array
    return np.concatenate([array, np.zeros((*array.shape[:-1], more), array.dtype)], axis=-1)
