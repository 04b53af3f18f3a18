"""One run through a play with the coach's hand at the ready, kept so that it can be gone over."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.intent import Decider, Intent
from touchline.components.values import Point
from touchline.content.coverage.brain import ROLE, TICKS_A_SAMPLE, CoverBrain
from touchline.content.coverage.coaching.playlist import Call, source_of
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.seats import Covering, seat_for
from touchline.engine.formats.control_log import Header, Log, Row
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import Stage, to_ticks
from touchline.engine.seats import Lineup, Seat

MOUSE = "mouse"


class Attempt:
    """It starts by repeating the intents of `so_far`, which is how a part is redone."""

    def __init__(
        self,
        call: Call,
        others: Lineup,
        brain: CoverBrain,
        so_far: Sequence[Row] = (),
        stages: Collection[Stage] = frozenset(Stage),
    ) -> None:
        self.call = call
        self.hand: Point | None = None  # where the mouse is pulling the defender
        self.rows: list[Row] = []
        self.shares: list[float] = []  # of each of the table's actions that came from coaching
        self._so_far = so_far
        self._pull: Intent | None = None
        seats = Seat(MOUSE, "The coach", lambda *_: self._drag), seat_for(brain, "The table")
        lineup = {**others, ROLE: [self._repeating(seat) for seat in seats]}
        run = call.run
        self.match = Match(run.app, run.scene, lineup, call.seed, journal=self, stages=stages)
        self.drill: Playbook = self.match.world.query(Playbook)[0][0]
        self.source = source_of(self.drill)
        self.length = to_ticks(self.drill.play.seconds)
        self.actor = next(name for name, sat in self.match.seats.items() if sat == lineup[ROLE])
        self.covering = self.match.get(self.actor, Covering)
        self._catch_up()

    @property
    def over(self) -> bool:
        return self.match.outcome is not None

    def step(self) -> None:
        sampled = self.match.tick % TICKS_A_SAMPLE == 0
        self.match.step()
        answer = self.covering.defender.answer
        if sampled and answer and self.rows[-1].intents[self.actor].source != MOUSE:
            self.shares.append(answer.coached_share)

    def playback(self) -> Playback:
        return Playback(self.call.run.app, Log(Path("this take"), self._header, self.rows, None))

    def record(self, folder: Path) -> LogWriter:
        log = LogWriter(folder)
        log.begin(self._header)
        for row in self.rows:
            log.write(row)
        log.end(self.match.outcome or "abandoned")
        return log

    def begin(self, header: Header) -> None:
        self._header = header

    def write(self, row: Row) -> None:
        self.rows.append(row)

    def end(self, outcome: str) -> None:
        """The rows are all that a take keeps."""

    def _catch_up(self) -> None:
        """Poses are most of a tick's cost, and nobody sees these."""
        match, every = self.match, self.match.systems
        posing = {name for name, entry in match.app.systems.items() if entry.stage is Stage.POSE}
        unseen = [system for name, system in match.schedule.items() if name not in posing]
        for left in reversed(range(len(self._so_far))):
            match.systems = unseen if left else every
            self.step()

    def _drag(self) -> Intent | None:
        """The hand is read at the table's own rate, so that its examples repeat it exactly."""
        if self.match.tick % TICKS_A_SAMPLE == 0:
            defender, self._pull = self.covering.defender, None
            if self.hand is not None and not defender.brain.table.full:
                defender.learn(self.hand, self.source)
                self._pull = self.covering.toward(defender.seek(self.hand))
        return self._pull

    def _repeating(self, seat: Seat) -> Seat:
        def build(match: Match, actor: str) -> Decider:
            live = seat.build(match, actor)

            def decide() -> Intent | None:
                if actor != self.actor:  # his team-mates share the table, but not the mouse
                    return None if seat.source == MOUSE else live()
                if match.tick >= len(self._so_far):
                    return live()
                stored = self._so_far[match.tick].intents[actor]
                return stored.restore() if stored.source == seat.source else None

            return decide

        return replace(seat, build=build)
