"""Round after round in real time: a pause to get ready, the match, its aftermath, the next."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from pathlib import Path

from touchline.components.values import Point3
from touchline.engine.formats.control_log import Journal, Log
from touchline.engine.formats.drills import Drill
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import open_scene
from touchline.engine.match import Match, game_seed
from touchline.engine.players.drilling import drill_scene
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.rewinding import resume
from touchline.engine.runs.run import Run
from touchline.engine.schedule import TICK, Stage, to_ticks
from touchline.engine.seats import Lineup
from touchline.systems.app.pacer import Pacer

_REWOUND_WAIT = to_ticks(1.2)
_EVERY_STAGE = frozenset(Stage)
_MOST_LOCAL = 12  # outcomes within a crowd that are kept, each with its tick and place


class Rounds:
    match: Match

    def __init__(
        self,
        run: Run,
        lineup: Lineup,
        logs: Path | None = None,
        ready_seconds: float = 0.0,
        *,
        drills: Sequence[Drill] = (),
        rewindable: bool = False,
    ) -> None:
        self.run = run
        self.lineup = lineup  # it may be changed, and applies from the next round
        self.drills = deque(drills)  # rounds start from each in turn
        self.drill: Drill | None = None
        self.score: Counter[str] = Counter()  # by side
        self.local_outcomes: deque[tuple[int, str, Point3]] = deque(maxlen=_MOST_LOCAL)
        self.recorded: list[Path] = []
        self.memory_logs: list[MemoryLog] = []  # of the last round and this one, if `rewindable`
        self.number = 0
        self.on_kick_off: Callable[[], None] = lambda: None
        self.on_tick: Callable[[], None] = lambda: None
        self.on_outcome: Callable[[str], None] = lambda outcome: None
        self.between_rounds: Callable[[], None] = lambda: None
        self.on_full_time: Callable[[], None] = self.next_match
        self._scene = run.scene  # with whatever the last outcome has set
        self._logs, self._rewindable = logs, rewindable
        self._ready_ticks = to_ticks(ready_seconds)
        self._pacer = Pacer()
        # The first time, people have yet to find their character.
        self.waiting = 2 * self._ready_ticks
        self._begin()

    @property
    def blend(self) -> float:
        """How far real time has come through the latest tick."""
        return 1.0 if self.waiting else self._pacer.blend

    @property
    def played(self) -> float:
        """The seconds on the round's clock, which stops at the outcome."""
        return self.match.seconds - self.since_outcome * TICK

    @property
    def winner(self) -> str | None:
        """The side that has won a match that is played to a score."""
        target = self.run.scene.first_to
        return next(
            (side for side, points in self.score.items() if target and points >= target), None
        )

    def advance(self, seconds: float) -> None:
        for left in reversed(range(self._pacer.due(seconds))):
            self.tick(shown=not left)

    def tick(self, *, shown: bool = True) -> None:
        if self.waiting:
            self.waiting -= 1
            if not self.waiting:
                self.on_kick_off()
            return
        if self.since_outcome >= to_ticks(self.run.scene.aftermath):
            (self.on_full_time if self.winner else self.next_round)()
            return
        decided = self.match.outcome is not None
        self.match.step(shown=shown)
        for event in self.match.events:  # in a crowd, outcomes come to a few and play goes on
            if event.name in self.run.scene.outcomes and event.actor in self.match.history[0]:
                self._score(event.name)
                place = self.match.history[0][event.actor][:3]
                self.local_outcomes.append((self.match.tick, event.name, place))
        self.on_tick()
        if decided:
            self.since_outcome += 1
        elif self.match.outcome is not None:
            self._conclude(self.match.outcome)

    def next_round(self) -> None:
        self.match.close()
        self.between_rounds()
        self._begin()
        self.hold()

    def next_match(self) -> None:
        self.score.clear()
        self._scene = self.run.scene
        self.next_round()

    def rewind(self, log: Log, tick: int) -> None:
        """Leave this round, and play on from a tick of it or of an earlier one."""
        self.match.close()
        self.match = resume(self.run.app, log, tick, self.lineup, self._journal(), _EVERY_STAGE)
        self.since_outcome, self.waiting = 0, _REWOUND_WAIT

    def hold(self) -> None:
        """Give people a moment to get ready again, after a pause."""
        if self.match.outcome is None:
            self.waiting = max(self.waiting, self._ready_ticks)

    def close(self) -> None:
        self.match.close()

    def _begin(self) -> None:
        app, scene = self.run.app, self._scene
        self.drill = self.drills[0] if self.drills else None
        self.drills.rotate(-1)
        self.match = Match(
            app,
            drill_scene(app, scene, self.drill) if self.drill else scene,
            self.lineup,
            game_seed(self.run.options.seed, self.number),
            journal=self._journal(),
            stages=_EVERY_STAGE,
        )
        self.number += 1
        self.since_outcome = 0  # ticks

    def _journal(self) -> Journal | None:
        self.log = LogWriter(self._logs) if self._logs else None
        if not self._rewindable:
            return self.log
        self.memory_logs = [*self.memory_logs[-1:], MemoryLog(self.log)]
        return self.memory_logs[-1]

    def _score(self, outcome: str) -> None:
        if (declared := self.run.scene.outcomes.get(outcome)) and declared.side:
            self.score[declared.side] += 1

    def _conclude(self, outcome: str) -> None:
        self._score(outcome)
        if (declared := self._scene.outcomes.get(outcome)) and declared.then:
            options = self.run.options
            settings = {**options.settings, **declared.then}
            self._scene = open_scene(
                self.run.app, self._scene.name, settings, body=options.body, seconds=options.seconds
            )
        if self.log and not self.log.failure:
            self.recorded.append(self.log.path)
        self.on_outcome(outcome)
