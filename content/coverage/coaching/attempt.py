"""One run through a play, in which the coach can drag the defender. It is kept for review."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path

from touchline.components.intent import Actor, Intent
from touchline.components.values import Point
from touchline.content.coverage.brain import ROLE, TICKS_A_SAMPLE, CoverBrain
from touchline.content.coverage.coaching.playlist import Call, source_of
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.seats import Covering, seat_for
from touchline.engine.formats.control_log import Log, Row
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.rewinding import repeating, write_log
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
        self.pointer: Point | None = None  # where the mouse is pulling the defender
        self._journal = MemoryLog(room=math.inf)
        self.shares: list[float] = []  # of each of the table's actions that came from coaching
        self._pull: Intent | None = None
        run, table = call.run, seat_for(brain, "The table")
        self.actor = next(each.name for each in run.scene.blueprints if each.role == ROLE)
        mouse = Seat(MOUSE, "The coach", lambda *_: self._drag)
        # His team-mates share the table, but not the mouse.
        lineup = {**others, ROLE: [table]}
        lineup[self.actor] = [repeating(so_far, seat) for seat in (mouse, table)]
        self.match = Match(
            run.app, run.scene, lineup, call.seed, journal=self._journal, stages=stages
        )
        self.playbook: Playbook = self.match.world.query(Playbook)[0][0]
        self.source = source_of(self.playbook)
        self.length = to_ticks(self.playbook.play.seconds)
        self.covering = self.match.get(self.actor, Covering)
        for left in reversed(range(len(so_far))):  # poses are most of a tick's cost
            self.step(posed=not left)

    @property
    def rows(self) -> list[Row]:
        return list(self._journal.rows)

    @property
    def over(self) -> bool:
        return self.match.outcome is not None

    def step(self, *, posed: bool = True) -> None:
        sampled = self.match.tick % TICKS_A_SAMPLE == 0
        self.match.step(posed=posed)
        answer = self.covering.defender.answer
        if sampled and answer and self.match.get(self.actor, Actor).source != MOUSE:
            self.shares.append(answer.coached_share)

    def playback(self) -> Playback:
        log = Log(Path("this attempt"), self._journal.header, self.rows, None)
        return Playback(self.call.run.app, log)

    def record(self, folder: Path) -> LogWriter:
        return write_log(self._journal.log(), folder)

    def _drag(self) -> Intent | None:
        """The pointer is read at the table's own rate, so that its examples repeat it exactly."""
        if self.match.tick % TICKS_A_SAMPLE == 0:
            defender, self._pull = self.covering.defender, None
            if self.pointer is not None and not defender.brain.table.full:
                defender.learn(self.pointer, self.source)
                self._pull = self.covering.toward(defender.seek(self.pointer))
        return self._pull
