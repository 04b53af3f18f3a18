"""Entities and their components. This is the only module that imports esper."""

import itertools
from collections.abc import Callable
from typing import Any, TypeVar, overload

import esper

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")

_context_numbers = itertools.count()


class World:
    """One esper context. esper's state is global, so use processes, not threads.

    Changes to the set of entities and components reach queries at the next `flush`, so a system
    can spawn and delete while it loops.
    """

    def __init__(self) -> None:
        self._context = f"touchline-{next(_context_numbers)}"
        self._queries: dict[tuple[type, ...], list[Any]] = {}
        self._picks: list[tuple[list[Any], Callable[[Any], Any], list[Any]]] = []
        self._doomed: set[int] = set()
        self._changed = False
        self.revision = 0  # rises whenever a flush has changed the queries

    def spawn(self, *components: object) -> int:
        self._enter()
        self._changed = True
        return esper.create_entity(*components)

    def add(self, entity: int, component: object) -> None:
        self._enter()
        self._changed = True
        esper.add_component(entity, component)

    def delete(self, entity: int) -> None:
        """Remove an entity at the next flush. Deleting it again does nothing."""
        self._doomed.add(entity)
        self._changed = True

    def get(self, entity: int, kind: type[A]) -> A:
        self._enter()
        return esper.component_for_entity(entity, kind)

    def find(self, entity: int, kind: type[A]) -> A | None:
        self._enter()
        return esper.try_component(entity, kind)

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
            self._queries[kinds] = self._select(kinds)
        return self._queries[kinds]

    def pick(self, rows: list[A], part: Callable[[A], B]) -> list[B]:
        """A part of each row of a query, kept up to date as the rows are.

        A crowd outgrows the processor's cache, so a loop over it should touch only what it needs.
        """
        parts = [part(row) for row in rows]
        self._picks.append((rows, part, parts))
        return parts

    def flush(self) -> None:
        if not self._changed:
            return
        self._enter()
        for entity in sorted(self._doomed):
            if esper.entity_exists(entity):
                esper.delete_entity(entity, immediate=True)
        self._doomed.clear()
        for kinds, rows in self._queries.items():
            rows[:] = self._select(kinds)
        for rows, part, parts in self._picks:
            parts[:] = map(part, rows)
        self._changed = False
        self.revision += 1

    def close(self) -> None:
        esper.switch_world("default")
        if self._context in esper.list_worlds():
            esper.delete_world(self._context)

    def _select(self, kinds: tuple[type, ...]) -> list[Any]:
        self._enter()
        # esper answers in set order, which depends on history; a match must not.
        found: dict[int, Any] = dict(esper.get_components(*kinds))
        return [found[entity] for entity in sorted(found)]

    def _enter(self) -> None:
        if esper.current_world != self._context:
            esper.switch_world(self._context)
