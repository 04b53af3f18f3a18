"""Ends a match that has run out of time."""

from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks


def call_time(match: Match) -> System | None:
    if not match.scene.time_limit:
        return None
    clock, last = match.clock, max(1, to_ticks(match.scene.time_limit)) - 1
    return lambda: match.finish("timeout") if clock.tick == last else None
