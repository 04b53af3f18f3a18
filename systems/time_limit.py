"""Ends a match that has run out of time."""

from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import System, to_ticks


def call_time(batch: MatchBatch) -> System | None:
    if not batch.scene.time_limit:
        return None
    clock, last = batch.clock, max(1, to_ticks(batch.scene.time_limit)) - 1

    def call() -> None:
        if clock.tick >= last:
            for index in (batch.started == clock.tick - last).nonzero()[0].tolist():
                batch.matches[index].finish("timeout")

    return call
