"""Entities, their components and resources. Only this module imports esper."""

import copy
import itertools
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter, is_
from typing import Any, TypeVar, overload

import esper
import numpy as np

from touchline.components.columnar import DETACHED, is_columnar, row_of
from touchline.components.spatial import Name
from touchline.engine.column_store import NOBODY, Column, Columns, ColumnStore, Index, Rows, spanned

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
K = TypeVar("K", bound=Hashable)

_Watcher = Callable[[Any], object]
_Calls = list[tuple[_Watcher, Any]]

_context_numbers = itertools.count()


@dataclass(slots=True, eq=False)
class _Query:
    kinds: tuple[type, ...]
    entities: list[int]  # ascending, one for each row
    rows: list[Any]
    picks: list[tuple[Callable[[Any], Any], list[Any]]] = field(default_factory=list)
    on_added: list[_Watcher] = field(default_factory=list)
    on_removed: list[_Watcher] = field(default_factory=list)
    selection: "Selection | None" = None

    def update(
        self, entity: int, place: int, has: Mapping[type, Any], gone: _Calls, new: _Calls
    ) -> bool:
        """Bring one entity's row up to date, and list the calls that watchers are owed.

        `place` is its row in the columns. True if anything changed.
        """
        at = bisect_left(self.entities, entity)
        row = tuple([has[kind] for kind in self.kinds if kind in has])
        belongs = len(row) == len(self.kinds)
        if belonged := self.entities[at : at + 1] == [entity]:
            if belongs and all(map(is_, row, self.rows[at])):
                return False
            gone += [(watcher, self.rows[at]) for watcher in self.on_removed]
            for column in (self.entities, self.rows, *(parts for _, parts in self.picks)):
                del column[at]
            if self.selection is not None:
                del self.selection.row_list[at]
        if belongs:
            self.entities.insert(at, entity)
            self.rows.insert(at, row)
            if self.selection is not None:
                self.selection.row_list.insert(at, place)
            for part, parts in self.picks:
                parts.insert(at, part(row))
            new += [(watcher, row) for watcher in self.on_added]
        return belongs or belonged


class Selection:
    """The entities that have some components, oldest first, as rows of the world's columns.

    Its members are replaced as entities come and go, so read them in the tick.
    """

    index: Index
    rows: Rows  # the same, but a slice where that will do: `column[rows]` may or may not be a copy
    row_list: "array[int]"  # the same again
    matches: Index  # the place in the batch of each one's match

    def __init__(self, items: list[Any]) -> None:
        self.items = items  # their components, as `World.query` gives them
        self.version = 0

    def __len__(self) -> int:
        return len(self.items)

    def where(self, mask: Column) -> Index:
        """The rows of those for which `mask` is true."""
        return self.index[mask.nonzero()[0]]

    def part(self, mask: Column, matches: Column) -> "Selection":
        """Those for which `mask` is true. It is not kept up to date."""
        part = Selection([*itertools.compress(self.items, mask.tolist())])
        part.row_list = array("q", self.where(mask).tolist())
        part.place(matches)
        return part

    def renew(self) -> None:
        """Have whatever is `derived` from it worked out again."""
        self.version += 1

    def place(self, matches: Column) -> None:
        """After `row_list` has changed. `matches` has the match of every row in the world."""
        self.index = np.array(self.row_list, np.intp)
        self.matches, self.version = matches[self.index], self.version + 1
        self.rows = spanned(self.index)


def derived(compute: Callable[[], A], *selections: Selection) -> Callable[[], A]:
    """Gives what `compute` gave, calling it again only when one of the selections has changed."""
    kept: list[A] = []
    seen = -1

    def get() -> A:
        nonlocal seen
        version = 0
        for each in selections:
            version += each.version
        if version != seen:
            kept[:], seen = [compute()], version
        return kept[0]

    return get


class World:
    """All the state of a match, or of several that are played together.

    Changes to entities and their components reach queries and columns at the next `flush`, so a
    system can spawn and delete while it loops. esper's context is global, so use processes, not
    threads.
    """

    def __init__(self) -> None:
        self.entities: dict[str, int] = {}  # by name
        self.names = [self.entities]  # likewise, for each match
        self.store = ColumnStore()
        self.kinds: set[type] = set()  # of every component that there has been at a flush
        self._match_of: dict[int, int] = {}
        self._row_of: dict[int, int] = {}
        self._given: dict[int, int] = {}  # by id, who got a columnar component since the last flush
        self._attached: dict[int, dict[type, Any]] = {}  # by entity, the components in columns
        self._context = f"touchline-{next(_context_numbers)}"
        self._resources: dict[type, Any] = {}
        self._queries: dict[tuple[type, ...], _Query] = {}
        self._by_rows: dict[int, _Query] = {}
        self._by_kind: defaultdict[type, list[_Query]] = defaultdict(list)
        self.changes: defaultdict[int, set[type]] = defaultdict(set)  # since the last flush
        self._doomed: set[int] = set()
        self._early: set[_Query] = set()  # selected when some entities may have had no row yet
        self._numbers: Counter[str] = Counter()
        self.on_close: list[Callable[[], object]] = []  # to free what is not Python's

    def spawn(self, *components: object, match: int = 0) -> int:
        """A `Name` that is missing, or that another entity has, gets a number: `barrel_1`."""
        self._enter()
        parts = {type(component): self._unshared(component) for component in components}
        name, names = parts.pop(Name, None), self.names[match]
        if not isinstance(name, Name):
            name = Name(self.numbered("entity"), frozenset())
        elif name.text in names and names[name.text] not in self._doomed:
            name = Name(self.numbered(name.text), frozenset([name.text, *name.kinds]))
        entity = names[name.text] = esper.create_entity(name, *parts.values())
        self._match_of[entity] = match
        self._given.update(dict.fromkeys(map(id, parts.values()), entity))
        self.changes[entity].update(parts, [Name])
        return entity

    def numbered(self, stem: str) -> str:
        """The next name of a series. No number is given out twice."""
        while True:
            self._numbers[stem] += 1
            if (name := f"{stem}_{self._numbers[stem]}") not in self.entities:
                return name

    def add(self, entity: int, component: object) -> None:
        """It replaces any component of the same class."""
        if isinstance(component, Name):
            self._forget_name(entity)
            self.names[self._match_of[entity]][component.text] = entity
        if self.find(entity, type(component)) is not component:
            esper.add_component(entity, component := self._unshared(component))
            self._given[id(component)] = entity
        self.changes[entity].add(type(component))

    def remove(self, entity: int, kind: type) -> None:
        """Take a component away, if the entity has it."""
        if self.find(entity, kind) is not None:
            esper.remove_component(entity, kind)
            self.changes[entity].add(kind)

    def delete(self, entity: int) -> None:
        """Remove an entity at the next flush. Deleting it again does nothing."""
        self._enter()
        if esper.entity_exists(entity):
            self._doomed.add(entity)
            self.changes[entity].update(self.components(entity))

    def get(self, entity: int, kind: type[A]) -> A:
        self._enter()
        return esper.component_for_entity(entity, kind)

    def find(self, entity: int, kind: type[A]) -> A | None:
        """`None` if the entity has no such component, or has been deleted."""
        if esper.current_world != self._context:  # as `_enter`, for this is called often
            esper.switch_world(self._context)
        return esper.try_component(entity, kind) if entity in self._match_of else None

    def components(self, entity: int) -> dict[type, Any]:
        self._enter()
        found: tuple[object, ...] = esper.components_for_entity(entity)
        return {type(component): component for component in found}

    def resource(self, kind: type[A], make: Callable[[], A] | None = None) -> A:
        """The world's one instance of a class. The first call makes it, by default as `kind()`."""
        if kind not in self._resources:
            self._resources[kind] = (make or kind)()
        found: A = self._resources[kind]
        return found

    @overload
    def query(self, a: type[A], /) -> list[tuple[A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /) -> list[tuple[A, B]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /) -> list[tuple[A, B, C]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /
    ) -> list[tuple[A, B, C, D]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], e: type[E], /
    ) -> list[tuple[A, B, C, D, E]]: ...
    def query(self, *kinds: type) -> list[Any]:
        """The components of each entity that has them all, oldest entity first.

        The list is kept up to date in place: ask once, when the system is built, and keep it.
        """
        if kinds not in self._queries:
            self._enter()
            # esper answers in set order, which depends on history; a match must not.
            found: dict[int, Any] = dict(esper.get_components(*kinds))
            entities = sorted(found)
            query = _Query(kinds, entities, [found[entity] for entity in entities])
            self._queries[kinds] = self._by_rows[id(query.rows)] = query
            for kind in kinds:
                self._by_kind[kind].append(query)
        return self._queries[kinds].rows

    def columns(self, kind: type) -> Columns:
        """The arrays of a `@columnar` component. A `select` says which rows are whose."""
        return self.store.columns(kind)

    def select(self, *kinds: type) -> Selection:
        """What `query` finds, as rows of columns. Ask once, when the system is built."""
        query = self._by_rows[id(self.query(*kinds))]
        if query.selection is None:
            query.selection = Selection(query.rows)
            self._list_rows(query)
            query.selection.place(self.store.match)
            self._early.add(query)
        return query.selection

    def save(self) -> Callable[[Column], None]:
        """Returns a function that puts the columns of some matches back as they are now."""
        kinds = filter(is_columnar, self.kinds)
        return self.store.save({kind: self.select(kind).index for kind in kinds})

    def watch(
        self,
        rows: list[A],
        added: Callable[[A], object] | None = None,
        removed: Callable[[A], object] | None = None,
        *,
        at_once: bool = True,
    ) -> None:
        """Call `added` with each row that joins a query, and `removed` with each that leaves.

        With `at_once`, `added` is also called now, with each row that is already there.
        """
        query = self._by_rows[id(rows)]
        if removed:
            query.on_removed.append(removed)
        if added:
            query.on_added.append(added)
            for row in rows.copy() if at_once else ():
                added(row)

    def pick(self, rows: list[A], part: Callable[[A], B]) -> list[B]:
        """A part of each row of a query, kept up to date as the rows are.

        A crowd outgrows the processor's cache, so a loop over it should touch only what it needs.
        """
        parts = [part(row) for row in rows]
        self._by_rows[id(rows)].picks.append((part, parts))
        return parts

    def group(self, rows: list[A], key: Callable[[A], K]) -> Mapping[K, list[A]]:
        """The rows of a query by a key that does not change, kept up to date as the rows are."""
        groups: dict[K, list[A]] = {}
        keys: dict[int, K] = {}

        def add(row: A) -> None:
            groups.setdefault(keys.setdefault(id(row), key(row)), []).append(row)

        def remove(row: A) -> None:
            its = keys.pop(id(row))
            groups[its] = [other for other in groups[its] if other is not row]
            if not groups[its]:
                del groups[its]

        self.watch(rows, add, remove)
        return groups

    def flush(self) -> None:
        """Update the columns and the queries, and then tell the queries' watchers."""
        while self.changes:  # watchers may change more
            gone: _Calls = []
            new: _Calls = []
            early, self._early, doomed = self._early, set(), sorted(self._doomed)
            changed = early.copy()
            self.store.reserve(len(self.changes.keys() - self._row_of.keys()))
            for entity, has, kinds in self._take_changes():
                self._store(entity, has, kinds)
                for query in dict.fromkeys(q for kind in kinds for q in self._by_kind[kind]):
                    if query.update(entity, self._row_of[entity], has, gone, new):
                        changed.add(query)
            for query in early:
                self._list_rows(query)
            for selection in (it.selection for it in changed if it.selection is not None):
                selection.place(self.store.match)
            for watcher, row in gone + new:
                watcher(row)
            for entity in doomed:
                self.store.release(self._row_of.pop(entity))
                del self._attached[entity]

    def close(self) -> None:
        while self.on_close:
            self.on_close.pop()()
        self._match_of.clear()
        esper.switch_world("default")
        if self._context in esper.list_worlds():
            esper.delete_world(self._context)

    def _take_changes(self) -> Iterator[tuple[int, Mapping[type, Any], list[type]]]:
        """Each changed entity, what it now has, and the kinds that changed, in a fixed order."""
        changed, self.changes = self.changes, defaultdict(set)
        for entity in sorted(changed):
            kinds = sorted(changed[entity], key=attrgetter("__name__"))
            if entity in self._doomed:
                self._forget_name(entity)
                esper.delete_entity(entity, immediate=True)
                del self._match_of[entity]
            yield entity, {} if entity in self._doomed else self.components(entity), kinds
        self._doomed.clear()
        self._given.clear()

    def _forget_name(self, entity: int) -> None:
        name = self.get(entity, Name).text
        if (names := self.names[self._match_of[entity]]).get(name) == entity:
            del names[name]

    def _unshared(self, component: A) -> A:
        """Two entities cannot share a row, so one that another is keeping is copied."""
        if not is_columnar(kind := type(component)):
            return component
        owner = self._given.get(id(component), 0)
        if row_of(component) != DETACHED:
            if not self.store.holds(component):
                return copy.copy(component)  # it is another world's
            owner = owner or self.store.entity.item(row_of(component))
        kept = owner and owner not in self._doomed and self.find(owner, kind) is component
        return copy.copy(component) if kept else component

    def _store(self, entity: int, has: Mapping[type, Any], kinds: list[type]) -> None:
        if entity not in self._row_of:
            self._row_of[entity] = self.store.new_row(entity, self._match_of.get(entity, 0))
            self._attached[entity] = {}
        attached, row = self._attached[entity], self._row_of[entity]
        self.kinds.update(has)
        if Name in has:
            self.store.name[row] = has[Name].text
        for kind in filter(is_columnar, kinds):
            if (old := attached.get(kind)) is (component := has.get(kind)):
                continue
            if old is not None and row_of(attached.pop(kind)) == row:  # or it has moved already
                self.store.detach(old)
            if component is not None:
                if row_of(component) != DETACHED:  # it comes from a younger entity
                    self.store.detach(component)
                self.store.attach(attached.setdefault(kind, component), row)

    def _list_rows(self, query: _Query) -> None:
        if query.selection is not None:
            rows = map(self._row_of.get, query.entities, itertools.repeat(NOBODY))
            query.selection.row_list = array("q", rows)

    def _enter(self) -> None:
        if esper.current_world != self._context:
            esper.switch_world(self._context)
