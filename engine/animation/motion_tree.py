"""Walking the motion tree: which motion may start next."""

from collections import deque

from touchline.components.motor import MotionTree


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
