"""The view that deciders and training share, so that a brain plays on what it learned from."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.components.percept import ABSENT, Percept, Snapshot
from touchline.components.values import Point
from touchline.engine.scenes.scene import VALUES_PER_SUBJECT, Scene

View = list[float]
"""x, y, vx, vy of each subject in the order of the scene's `observe`, and then its `fields`.

What is absent is NaN.
"""

_UNSEEN = (math.nan,) * VALUES_PER_SUBJECT

_Pools = dict[str, dict[str, None]]
"""By kind, the names of its entities, oldest first."""


class Attention:
    """Chooses the few entities that matter to each actor. Tell it of each that comes or goes.

    An actor looks among those that share its origin, so the work grows only as the crowd does.
    """

    def __init__(self, scene: Scene) -> None:
        self._observe = observe = scene.observe
        self._starting_roles = {each.name: each.role for each in scene.blueprints}
        self.percepts: dict[str, Percept] = {}
        self._homes: dict[str, Point] = {}  # of actors and what they own; all see the rest
        self._shared: _Pools = {kind: {} for kind in observe}
        self._pools: dict[Point, _Pools] = {}  # by origin
        self._actors: dict[Point, dict[str, Percept]] = {}  # likewise
        self._changed: set[Point] = set()

    def take_changes(self) -> Iterator[tuple[Point, list[Collection[str]], dict[str, Percept]]]:
        """Each origin where something has come or gone, its pool for each subject, its actors."""
        while self._changed:
            origin = self._changed.pop()
            pools = self._pools[origin]
            yield origin, [pools[kind] for kind in self._observe], self._actors[origin]

    def add(
        self, name: str, kinds: Collection[str], percept: Percept | None = None, role: str = ""
    ) -> None:
        """An actor is also of its role's kind, unless the scene starts it as another one seen."""
        self.remove(name)
        if percept is not None:
            self.percepts[name], origin = percept, percept.origin
            if origin not in self._pools:
                self._pools[origin] = {kind: pool.copy() for kind, pool in self._shared.items()}
            self._homes[name] = origin
            self._actors.setdefault(origin, {})[name] = percept
            for owned in percept.owns:
                known_as = self._withdraw(owned)
                self._homes[owned] = origin
                self._offer(owned, known_as)
        seen_as = self._shared.keys() & {name, *kinds}
        if not seen_as or self._starting_roles.get(name) != role:
            seen_as |= self._shared.keys() & {role}
        self._offer(name, seen_as)

    def remove(self, name: str) -> None:
        self._withdraw(name)
        if self.percepts.pop(name, None):
            home = self._homes.pop(name)
            self._actors[home].pop(name, None)

    def subjects(self, actor: str, now: Snapshot) -> tuple[str, ...]:
        """Of each kind: itself, else what it or an earlier subject owns, else the nearest.

        A kind that is named again is the next by that rule, and `ABSENT` if there is none.
        """
        percepts = self.percepts
        x, y = now[actor][:2]
        favoured, pools = [actor, *percepts[actor].owns], self._pools[self._homes[actor]]
        chosen: list[str] = []
        for slot, kind in enumerate(self._observe):
            pool: Collection[str] = pools[kind]
            if self._observe.index(kind) < slot:
                taken = [name for name, its in zip(chosen, self._observe) if its == kind]  # noqa: B905
                pool = [name for name in pool if name not in taken]
            for subject in favoured:
                if subject in pool and subject in now:
                    break
            else:
                subject, least = ABSENT, math.inf
                for name in pool:
                    if (at := now.get(name)) and (gap := math.hypot(at[0] - x, at[1] - y)) < least:
                        subject, least = name, gap
            if subject in percepts:
                favoured += percepts[subject].owns
            chosen.append(subject)
        return tuple(chosen)

    def _seen_from(self, name: str) -> list[_Pools]:
        home = self._homes.get(name)
        return [self._shared, *self._pools.values()] if home is None else [self._pools[home]]

    def _note_change(self, name: str, kinds: Collection[str]) -> None:
        if name in self._homes:
            self._changed.add(self._homes[name])
        elif kinds:
            self._changed.update(self._pools)

    def _offer(self, name: str, kinds: Collection[str]) -> None:
        self._note_change(name, kinds)
        for pools in self._seen_from(name):
            for kind in kinds:
                pools[kind][name] = None

    def _withdraw(self, name: str) -> list[str]:
        """Returns the kinds that it was of."""
        everywhere = self._seen_from(name)
        kinds = [kind for kind, pool in everywhere[0].items() if name in pool]
        self._note_change(name, kinds)
        for pools in everywhere:
            for kind in kinds:
                del pools[kind][name]
        return kinds


def view_of(
    actor: str,
    subjects: Sequence[str],
    now: Snapshot,
    earlier: Snapshot,
    origin: Point = (0.0, 0.0),
    fields: Sequence[float] = (),
) -> View:
    """People know where they are, but see others late: those come from `earlier`."""
    view: View = []
    origin_x, origin_y = origin
    for name in subjects:
        if at := now[name] if name == actor else earlier.get(name) or now.get(name):
            view += (at[0] - origin_x, at[1] - origin_y, at[4], at[5])
        else:
            view += _UNSEEN
    view += fields
    return view


def recall(actor: str, percept: Percept, history: Sequence[Snapshot], delay: int = 0) -> View:
    """The view of an actor that reacts `delay` ticks late. `history` is newest first."""
    earlier = history[min(delay, len(history) - 1)]
    return view_of(actor, percept.subjects, history[0], earlier, percept.origin, percept.fields)


def stand_ins(scene: Scene) -> View:
    """For whatever cannot take NaN: an absent subject rests far away, and an absent field is 0."""
    left, bottom, right, top = scene.bounds
    far = [2 * right - left, 2 * top - bottom, 0.0, 0.0]
    return far * len(scene.observe) + [0.0] * len(scene.fields)


def subjects_in(scene: Scene, views: NDArray[np.float64]) -> NDArray[np.float64]:
    """The subjects' part of some views, as [view, subject, value]. It shares their memory."""
    count = len(scene.observe)
    return views[:, : count * VALUES_PER_SUBJECT].reshape(len(views), count, VALUES_PER_SUBJECT)
