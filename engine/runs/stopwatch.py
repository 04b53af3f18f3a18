"""How long each system of a match takes. Nothing is timed until someone asks."""

import time
from collections import Counter

from touchline.engine.match import Match
from touchline.engine.schedule import System

_SMOOTHING = 0.02  # about a second's ticks


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}  # a tick, by the name of the system
        self._runs: Counter[str] = Counter()
        self._match: Match | None = None

    def watch(self, match: Match | None) -> None:
        """Time this match from now on, and leave the last one as it was."""
        if match is self._match:
            return
        if self._match is not None:
            self._match.systems[:] = self._match.schedule.values()
        self._match = match
        if match is not None:
            self.seconds = {name: self.seconds.get(name, 0.0) for name in match.schedule}
            match.systems[:] = [self._timed(*named) for named in match.schedule.items()]

    def _timed(self, name: str, system: System) -> System:
        def run() -> None:
            start = time.perf_counter()
            system()
            took = time.perf_counter() - start
            self._runs[name] += 1
            weight = max(_SMOOTHING, 1 / self._runs[name])  # a plain mean until there are enough
            self.seconds[name] += weight * (took - self.seconds[name])

        return run
