"""The view that deciders and training share, so that a brain plays on what it learned from."""

import math
from collections.abc import Iterable, Mapping, Sequence

from touchline.components.percept import Snapshot

View = list[float]
"""x, y, vx, vy of each subject, in the order of the scene's `observe`."""

VALUES_PER_SUBJECT = 4


def candidates(
    observe: Sequence[str], entities: Iterable[tuple[str, frozenset[str]]]
) -> dict[str, list[str]]:
    """The names of the entities of each observed kind."""
    listed = list(entities)
    return {kind: [name for name, kinds in listed if kind in kinds] for kind in observe}


def subjects_of(actor: str, pools: Mapping[str, Sequence[str]], now: Snapshot) -> tuple[str, ...]:
    """Who matters to an actor: the nearest of each kind, which for its own kind is itself.

    It also stands in for a kind of which none is left, so that a view keeps its shape.
    """
    here = now[actor][:2]
    return tuple(
        actor
        if actor in pool or not pool
        else min(pool, key=lambda name: math.dist(here, now[name][:2]))
        for pool in pools.values()
    )


def view_of(actor: str, subjects: Sequence[str], now: Snapshot, earlier: Snapshot) -> View:
    """People know where they are, but see others late: those come from `earlier`."""
    view: View = []
    for name in subjects:
        x, y, _, _, vx, vy = now[name] if name == actor else earlier.get(name) or now[name]
        view += (x, y, vx, vy)
    return view


def recall(actor: str, subjects: Sequence[str], history: Sequence[Snapshot], delay: int) -> View:
    """The view of an actor that reacts `delay` ticks late. `history` is newest first."""
    return view_of(actor, subjects, history[0], history[min(delay, len(history) - 1)])
