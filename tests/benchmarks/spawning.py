"""What one spawn or deletion costs among 600 characters, in plain ticks of the same match."""

import statistics
import time

from touchline.components.spatial import Spatial
from touchline.engine.match import UNSEEN
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import Stage

TRIALS = 24
CYCLE = 12  # ticks of a stride; brains decide on some of them only


def timed(match, change=lambda: None):
    """A whole cycle, so that work which a change puts off is counted too."""
    start = time.process_time()
    made = change()
    for _ in range(CYCLE):
        match.step()
    return time.process_time() - start, made


def measure(label, stages, journal):
    run = RunOptions("football_crowd", settings={"characters": "600"}).prepare()
    with run.match(run.lineup(), 0, journal, stages) as match:
        timed(match)
        for what in ("defender", "football"):
            plain, spawning, deleting = [], [], []
            for _ in range(TRIALS):
                plain.append(timed(match)[0])
                seconds, entity = timed(match, lambda w=what: match.spawn(w, Spatial(-20, 9)))
                spawning.append(seconds - plain[-1])
                deleting.append(timed(match, lambda e=entity: match.world.delete(e))[0] - plain[-1])
            tick = statistics.median(plain) / CYCLE
            print(
                f"{label}, a {what}: a tick takes {1000 * tick:.1f} ms; a spawn adds "
                f"{statistics.median(spawning) / tick:.2f} ticks, and a deletion "
                f"{statistics.median(deleting) / tick:.2f}"
            )


if __name__ == "__main__":
    measure("Unseen", UNSEEN, None)
    measure("Posed and recorded", frozenset(Stage), MemoryLog(room=0))
