"""Walking the motion tree: which motion may start next."""

import functools
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.components.columnar import WORDS
from touchline.components.motor import TREES, MotionTree
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.schedule import to_ticks


def first_step(tree: MotionTree, current: str, wanted: str) -> str | None:
    """The first motion on the shortest legal way to `wanted`, or `None` if there is no way."""
    options = tree.motions[current].next
    if wanted in options:
        return wanted
    seen = set(options)
    # A motion with a need or a strike does something; nobody passes through one on the way.
    frontier = deque((name, name) for name in options)
    while frontier:
        first, reached = frontier.popleft()
        motion = tree.motions[reached]
        if motion.needs is not None or motion.strike is not None:
            continue
        if wanted in motion.next:
            return first
        frontier.extend((first, name) for name in motion.next if name not in seen)
        seen.update(motion.next)
    return None


class MotionTables(NamedTuple):
    """Every tree that has been met, as arrays in which a motion is at `tree * words + motion`.

    Those are the codes of the tree and of the motion's name. One index is quicker than two.
    """

    words: int
    gaits: Integers  # two for each motion: the one that follows, to stand and to travel
    durations: Integers  # ticks
    strikes: Integers  # ticks, or 0
    speeds: Floats
    plain: NDArray[np.bool_]  # it is the tree's stand or its run
    strides: Floats  # s that each tree's run lasts


def motion_tables() -> MotionTables:
    return _tables(len(TREES.values), len(WORDS.values))


@functools.lru_cache(maxsize=1)
def _tables(trees: int, words: int) -> MotionTables:
    known: list[MotionTree] = TREES.values[1:]
    codes = {name: WORDS.code(name) for tree in known for name in ("", *tree.motions)}
    words = len(WORDS.values)
    size = trees * words
    tables = MotionTables(
        words,
        np.zeros(2 * size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(size, bool),
        np.zeros(trees),
    )
    for number, tree in enumerate(known, 1):
        tables.strides[number] = tree.motions[tree.travel].duration
        for name in sorted(tree.motions, key=lambda name: name != tree.idle):
            motion, at = tree.motions[name], number * words + codes[name]
            gaits = [
                codes[first_step(tree, name, gait) or motion.next[0]]
                for gait in (tree.idle, tree.travel)
            ]
            # A body that is in none of the tree's motions goes on as if it stood.
            own = slice(number * words, (number + 1) * words) if name == tree.idle else at
            tables.gaits.reshape(-1, 2)[own] = gaits
            tables.durations[at] = max(1, to_ticks(motion.duration))
            tables.strikes[at] = max(1, to_ticks(motion.strike)) if motion.strike else 0
            tables.speeds[at], tables.plain[at] = motion.speed, name in (tree.idle, tree.travel)
    return tables
