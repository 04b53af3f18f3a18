"""What copies of a game need: a check that they are true, and closing when a search drops them."""

import weakref
from typing import Any

import numpy as np

from touchline.components.spatial import Spatial, Tracked
from touchline.engine.column_store import Column
from touchline.engine.errors import TouchlineError
from touchline.engine.match_batch import MatchBatch

_dropped: list[MatchBatch] = []


def positions(batch: MatchBatch) -> Column:
    at, rows = batch.world.columns(Spatial), batch.world.select(Spatial, Tracked).index
    return np.array([at.x.take(rows), at.y.take(rows)])


def check_alike(batch: MatchBatch, expected: Column) -> None:
    found = positions(batch)
    if found.shape != expected.shape or not np.allclose(found, expected, atol=1e-6, equal_nan=True):
        raise TouchlineError(
            f"the copy of '{batch.scene.name}' played differently from its original; use the same "
            "release, content and brains, and let plugins draw only from `match.random`"
        )


def close_when_dropped(owner: object, batch: MatchBatch) -> "weakref.finalize[Any, Any]":
    """Not at once: a collection can come in the middle of another world's work."""
    return weakref.finalize(owner, _dropped.append, batch)


def close_dropped() -> None:
    while _dropped:
        _dropped.pop().close()
