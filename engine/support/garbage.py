"""Holding Python's garbage collector back from work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_GARBAGE = 50_000  # new objects before a collection; by default there is one each tick of a crowd

_usual: list[tuple[int, int, int]] = []  # the thresholds as each holder found them


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Seeking cycles costs a crowd's match a tenth more. Holders may leave in any order."""
    _usual.append(gc.get_threshold())
    gc.set_threshold(_GARBAGE)
    try:
        yield
    finally:
        gc.set_threshold(*_usual.pop())
