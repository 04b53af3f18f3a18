"""The view that deciders and training share, so that a brain plays on what it learned from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from touchline.components.percept import Percept, Snapshot
from touchline.components.spatial import Spatial, Tracked
from touchline.components.values import Point
from touchline.engine.scenes.scene import Scene

View = list[float]
"""x, y, vx, vy of each subject, in the order of the scene's `observe`."""

VALUES_PER_SUBJECT = 4


def snapshot(tracked: Iterable[tuple[str, Spatial]]) -> Snapshot:
    return {name: (s.x, s.y, s.z, s.heading, s.vx, s.vy) for name, s in tracked}


class Attention:
    """Chooses the few entities that matter to each actor, one of each observed kind.

    An actor looks among those that share its origin, so the work grows only as the crowd does.
    """

    def __init__(
        self,
        observe: Sequence[str],
        kinds: Mapping[str, frozenset[str]],
        percepts: Mapping[str, Percept],
    ) -> None:
        """`kinds` has every tracked entity, and `percepts` every actor."""
        self.percepts = percepts
        homes = {
            name: percept.origin
            for actor, percept in percepts.items()
            for name in (actor, *percept.owns)
        }
        groups: dict[Point, list[str]] = {origin: [] for origin in homes.values()}
        for name in kinds:
            for origin in [homes[name]] if name in homes else groups:
                groups[origin].append(name)
        self._pools = {
            origin: [[name for name in group if kind in kinds[name]] for kind in observe]
            for origin, group in groups.items()
        }
        self.contested = any(len(pool) > 1 for pools in self._pools.values() for pool in pools)

    @classmethod
    def of(cls, scene: Scene) -> Self:
        blueprints = scene.blueprints
        return cls(
            scene.observe,
            {each.name: each.kinds for each in blueprints if Tracked in each.components},
            {
                b.name: Percept(**b.components[Percept])
                for b in blueprints
                if Percept in b.components
            },
        )

    def subjects(self, actor: str, now: Snapshot) -> tuple[str, ...]:
        """Of each kind: itself, else what it or an earlier subject owns, else the nearest.

        It also stands in for a kind of which none is left, so that a view keeps its shape.
        """
        percepts = self.percepts
        x, y = now[actor][:2]
        favoured = [actor, *percepts[actor].owns]
        chosen = []
        for pool in self._pools[percepts[actor].origin]:
            for subject in favoured:
                if subject in pool and subject in now:
                    break
            else:
                subject, least = actor, math.inf
                for name in pool:
                    if (at := now.get(name)) and (gap := math.hypot(at[0] - x, at[1] - y)) < least:
                        subject, least = name, gap
                if subject in percepts:
                    favoured += percepts[subject].owns
            chosen.append(subject)
        return tuple(chosen)


def view_of(
    actor: str,
    subjects: Sequence[str],
    now: Snapshot,
    earlier: Snapshot,
    origin: Point = (0.0, 0.0),
) -> View:
    """People know where they are, but see others late: those come from `earlier`."""
    view: View = []
    origin_x, origin_y = origin
    for name in subjects:
        x, y, _, _, vx, vy = now[name] if name == actor else earlier.get(name) or now[name]
        view += (x - origin_x, y - origin_y, vx, vy)
    return view


def recall(
    actor: str,
    subjects: Sequence[str],
    history: Sequence[Snapshot],
    delay: int,
    origin: Point = (0.0, 0.0),
) -> View:
    """The view of an actor that reacts `delay` ticks late. `history` is newest first."""
    return view_of(actor, subjects, history[0], history[min(delay, len(history) - 1)], origin)
