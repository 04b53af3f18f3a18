"""Round after round in real time: a pause to get ready, the match, its aftermath, the next."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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


@dataclass(slots=True, eq=False)
class RoundResult:
    seed: int
    settings: Mapping[str, Any]  # that the round before left for it
    match_number: int  # the score starts again with each
    score: Counter[str] = field(default_factory=Counter)  # by side
    outcome: str | None = None  # none while it is under way, or if it was left
    path: Path | None = None
    dropped: bool = False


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
        self.results: list[RoundResult] = []  # the last is this round's
        self.recorded: list[Path] = []  # without any that is dropped, or played again
        self.first_to = run.scene.first_to
        self.memory_logs: list[MemoryLog] = []  # of the last round and this one, if `rewindable`
        self.number = 0  # of rounds begun
        self.ordinal = 1  # of this round, among those that count
        self.on_kick_off: Callable[[], None] = lambda: None
        self.on_tick: Callable[[], None] = lambda: None
        self.on_outcome: Callable[[str], None] = lambda outcome: None
        self.between_rounds: Callable[[], None] = lambda: None
        self.on_new_round: Callable[[], None] = lambda: None
        self.after_aftermath: Callable[[], None] = self.carry_on
        self._match_number = 0
        self._set({})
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
        target = self.first_to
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
            self.after_aftermath()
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

    def carry_on(self) -> None:
        (self.next_match if self.winner else self.next_round)()

    def next_round(self) -> None:
        self.match.close()
        self.between_rounds()
        self._begin()
        self.hold()
        self.on_new_round()

    def next_match(self) -> None:
        self._match_number += 1
        self._set({})
        self.next_round()

    def rewind(self, log: Log, tick: int) -> None:
        """Leave this round, and play on from a tick of it or of an earlier one."""
        self.match.close()
        self.match = resume(self.run.app, log, tick, self.lineup, self._journal(), _EVERY_STAGE)
        self.since_outcome, self.waiting = 0, _REWOUND_WAIT
        while (undone := self.results.pop()).seed != log.header.seed:
            pass
        self._match_number = undone.match_number
        self._set(undone.settings)
        self._open_result()
        for row in log.rows[:tick]:
            for event in row.events:
                if event.actor in row.state:
                    self._score(event.name)

    def hold(self, seconds: float = 0.0) -> None:
        """Give people a moment to get ready, or longer."""
        if self.match.outcome is None:
            self.waiting = max(self.waiting, self._ready_ticks, to_ticks(seconds))

    def leave_out(self) -> None:
        """This round does not count."""
        self.results[-1].dropped = True
        self._recount()

    def notice_drops(self) -> None:
        """A log that is dropped leaves its place, and one that is restored comes back to it."""
        for each in self.results:
            if each.path:
                each.dropped = not each.path.is_file()
        self._recount()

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
        self._open_result()

    def _set(self, settings: Mapping[str, Any]) -> None:
        """The parameters of the next round."""
        self._settings, self._scene, options = settings, self.run.scene, self.run.options
        if settings:
            merged = {**options.settings, **settings}
            self._scene = open_scene(
                self.run.app, self._scene.name, merged, body=options.body, seconds=options.seconds
            )

    def _open_result(self) -> None:
        self.results.append(RoundResult(self.match.seed, self._settings, self._match_number))
        self._recount()

    def _recount(self) -> None:
        kept = [each for each in self.results if not each.dropped]
        self.recorded = [each.path for each in kept if each.path]
        kept = [each for each in kept if each.match_number == self._match_number]
        self.score = Counter(side for each in kept for side in each.score.elements())
        self.ordinal = 1 + sum(bool(each.outcome) for each in kept if each is not self.results[-1])

    def _journal(self) -> Journal | None:
        self.log = LogWriter(self._logs) if self._logs else None
        if not self._rewindable:
            return self.log
        self.memory_logs = [*self.memory_logs[-1:], MemoryLog(self.log)]
        return self.memory_logs[-1]

    def _score(self, outcome: str) -> None:
        if (declared := self.run.scene.outcomes.get(outcome)) and declared.side:
            self.score[declared.side] += 1
            self.results[-1].score[declared.side] += 1

    def _conclude(self, outcome: str) -> None:
        self._score(outcome)
        self.results[-1].outcome = outcome
        if (declared := self._scene.outcomes.get(outcome)) and declared.then:
            self._set(declared.then)
        if self.log and not self.log.failure:
            self.results[-1].path = self.log.path
            self.recorded.append(self.log.path)
        self.on_outcome(outcome)
