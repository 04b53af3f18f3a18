"""Keeps the recent past, and chooses the few entities that matter to each actor."""

from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.perception import candidates, subjects_of
from touchline.engine.schedule import System


def remember(match: Match) -> System:
    tracked = match.world.query(Name, Spatial, Tracked)
    keep = match.history.appendleft

    def snapshot() -> None:
        keep({name.text: (s.x, s.y, s.z, s.heading, s.vx, s.vy) for name, s, _ in tracked})

    return snapshot


def attend(match: Match) -> System:
    world = match.world
    tracked = world.query(Name, Tracked)
    actors = world.query(Name, Percept, MotorStatus)
    pools: dict[str, list[str]] = {}
    revision, contested = -1, False

    def choose_subjects() -> None:
        nonlocal pools, revision, contested
        changed = revision != world.revision
        if changed:
            revision = world.revision
            pools = candidates(match.scene.observe, ((n.text, n.kinds) for n, _ in tracked))
            contested = any(len(pool) > 1 for pool in pools.values())
        elif not contested:
            return
        for name, percept, status in actors:
            if changed or status.ready:
                percept.subjects = subjects_of(name.text, pools, match.history[0])

    return choose_subjects
