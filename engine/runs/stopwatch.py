"""How long each system of a match takes. Nothing is timed until someone asks."""

import time
from collections import Counter

from touchline.engine.match import Match
from touchline.engine.plugins import SystemEntry
from touchline.engine.schedule import System

_SMOOTHING = 0.02  # about a second's ticks


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[SystemEntry, float] = {}  # a tick, in the order in which they run
        self._runs: Counter[SystemEntry] = Counter()
        self._match: Match | None = None

    def watch(self, match: Match | None) -> None:
        """Time this match from now on, and leave the last one as it was."""
        if match is self._match:
            return
        if self._match is not None:
            self._match.batch.wrap_systems(None)
        self._match, earlier, self.seconds = match, self.seconds, {}
        if match is not None:
            match.batch.wrap_systems(self._timed)
            self.seconds.update({entry: earlier.get(entry, 0.0) for entry in self.seconds})

    def _timed(self, entry: SystemEntry, system: System) -> System:
        self.seconds[entry] = self.seconds.pop(entry, 0.0)

        def run() -> None:
            start = time.perf_counter()
            system()
            took = time.perf_counter() - start
            self._runs[entry] += 1
            weight = max(_SMOOTHING, 1 / self._runs[entry])  # a plain mean until there are enough
            self.seconds[entry] += weight * (took - self.seconds[entry])

        return run
