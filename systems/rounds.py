"""Round after round in real time: a pause to get ready, the match, its aftermath, the next."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, Stage, to_ticks
from touchline.engine.seats import Lineup
from touchline.engine.setup import Setup

AFTERMATH = to_ticks(1.5)
_MAX_CATCH_UP = 0.1  # s; after a longer stall the game slows instead of jumping


class Rounds:
    def __init__(
        self, setup: Setup, lineup: Lineup, logs: Path | None = None, ready_seconds: float = 0.0
    ) -> None:
        self.setup = setup
        self.lineup = lineup  # it may be changed, and applies from the next round
        self.score: Counter[str] = Counter()  # by side
        self.recorded: list[Path] = []
        self.number = 0
        self.on_kick_off: Callable[[], None] = lambda: None
        self.on_tick: Callable[[], None] = lambda: None
        self.on_outcome: Callable[[str], None] = lambda outcome: None
        self._logs = logs
        self._ready_ticks = to_ticks(ready_seconds)
        self._owed = 0.0  # s of real time that no tick has covered yet
        # The first time, people have yet to find their character.
        self.waiting = 2 * self._ready_ticks
        self._begin()

    @property
    def blend(self) -> float:
        """How far real time has come through the latest tick."""
        return 1.0 if self.waiting else min(1.0, self._owed / TICK)

    def advance(self, seconds: float) -> None:
        self._owed += min(seconds, _MAX_CATCH_UP)
        while self._owed >= TICK:
            self._owed -= TICK
            self.tick()

    def tick(self) -> None:
        if self.waiting:
            self.waiting -= 1
            if not self.waiting:
                self.on_kick_off()
            return
        if self.since_outcome >= AFTERMATH:
            self.match.close()
            self._begin()
            self.hold()
            return
        decided = self.match.outcome is not None
        self.match.step()
        self.on_tick()
        if decided:
            self.since_outcome += 1
        elif self.match.outcome is not None:
            self._settle(self.match.outcome)

    def hold(self) -> None:
        """Give people a moment to get ready again, after a pause."""
        if self.match.outcome is None:
            self.waiting = max(self.waiting, self._ready_ticks)

    def close(self) -> None:
        self.match.close()

    def _begin(self) -> None:
        self.log = LogWriter(self._logs) if self._logs else None
        self.match: Match = self.setup.match(self.lineup, self.number, self.log, frozenset(Stage))
        self.number += 1
        self.since_outcome = 0  # ticks

    def _settle(self, outcome: str) -> None:
        if (declared := self.setup.scene.outcomes.get(outcome)) and declared.side:
            self.score[declared.side] += 1
        if self.log and not self.log.failure:
            self.recorded.append(self.log.path)
        self.on_outcome(outcome)
