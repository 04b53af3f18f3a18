"""What the report keeps of a round, whether a person played it or a clone."""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.components.values import Point
from touchline.engine.formats.control_log import Log, Row
from touchline.engine.learning.examples import held_during, strides
from touchline.engine.match import Match, game_seed
from touchline.engine.models.arrays import Floats
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.simulation import batch_size, play_out
from touchline.engine.scenes.actions import STANDING_SPEED, ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.schedule import ROW, TICK_RATE
from touchline.engine.seats import Lineup

STRIDE = ROW  # ticks between the places that are kept


class Shot(NamedTuple):
    """Any act that a role started, as opposed to running or standing."""

    x: float
    y: float
    action: str
    tick: int


class ActorRecord(NamedTuple):
    """One actor's share in a round."""

    actor: str
    role: str
    route: Floats  # x and y from its origin, every `STRIDE` ticks
    idle: float  # the share of the time spent standing
    shots: list[Shot]
    actions: Floats  # its place among the role's actions, as often as the route
    unbroken: (
        int  # how many places of the route it has from the first tick until it is deleted or cut
    )


@dataclass(frozen=True, slots=True)
class Round:
    outcome: str | None  # `None` if it was abandoned, or its end was cut
    seconds: float
    parts: list[ActorRecord]

    @classmethod
    def of(cls, scene: Scene, log: Log) -> "Round":
        """What is in the log's cuts is left out."""

        def is_kept(actor: str, start: int, stop: int) -> bool:
            return not any(cut.touches(actor, start, stop) for cut in log.cuts)

        tallies = {
            actor: _Tally(actor, str(each.role), each.origin, scene)
            for actor, each in actors_in(log, scene).items()
        }
        for stride in strides(log.rows):
            for actor in tallies.keys() & stride[0].state.keys():
                if is_kept(actor, stride[0].tick, stride[-1].tick + 1):
                    tallies[actor].add_stride(stride)
            for row in stride:
                for actor in filter(tallies.__contains__, row.started):
                    if is_kept(actor, row.tick, row.tick + 1):
                        tallies[actor].add_start(row)
        end_is_cut = any(cut.start < len(log.rows) <= cut.stop for cut in log.cuts)
        outcome = None if log.outcome == "abandoned" or end_is_cut else log.outcome
        parts = [each.record() for each in tallies.values() if each.played]
        return cls(outcome, len(log.rows) / TICK_RATE, parts)


class _Tally:
    """Builds an actor's record from rows that come in order."""

    def __init__(self, actor: str, role: str, origin: Point, scene: Scene) -> None:
        self.played = False
        self._actor, self._role, self._origin = actor, role, origin
        self._action_set = ActionSet(scene.roles[role].actions, 1.0, origin)
        acts = [each for each in self._action_set.actions if each.act]
        # Beside an act that is pressed, one that is held is only a way of running.
        self._acts = {each.act for each in [it for it in acts if not it.held] or acts}
        self._states = array("d")
        self._actions: list[int] = []
        self._shots: list[Shot] = []
        self._unbroken = 0
        self._latest_start = -1, ""  # a tick and a motion

    def add_stride(self, rows: Sequence[Row]) -> None:
        first, actor = rows[0], self._actor
        self.played |= actor in first.intents
        self._unbroken += first.tick == self._unbroken * STRIDE
        self._states.extend(first.state[actor])
        if stored := held_during(rows, actor):
            self._actions.append(self._action_set.label(stored.restore(), first.state[actor][:2]))

    def add_start(self, row: Row) -> None:
        motion, stored = row.started[self._actor], row.intents[self._actor]
        held = self._latest_start == (row.tick - 1, motion)  # such an act starts at every tick
        self._latest_start = row.tick, motion
        actions = self._action_set
        if not held and stored.act == motion and motion in self._acts:
            x, y = row.state[self._actor][:2]
            name = actions.names[actions.label(stored.restore(), (x, y))]
            self._shots.append(Shot(x - self._origin[0], y - self._origin[1], name, row.tick))

    def record(self) -> ActorRecord:
        states = np.reshape(self._states, (-1, 6))
        idle = float(np.mean(np.hypot(states[:, 4], states[:, 5]) < STANDING_SPEED))
        route, actions = states[:, :2] - self._origin, np.array(self._actions, float)
        return ActorRecord(
            self._actor, self._role, route, idle, self._shots, actions, self._unbroken
        )


def play_rounds(
    app: App, settings: Sequence[tuple[Scene, Lineup]], count: int, seed: int
) -> Iterator[Round]:
    """Fresh rounds, in each of the settings in turn. No seed is one that `simulate` would use."""
    scene, lineups = settings[0][0], [lineup for _, lineup in settings]
    alike = all(other.resolved == scene.resolved for other, _ in settings)
    size = min(batch_size(app, *each, recorded=True) for each in settings) if alike else 1
    if size > 1 and count > 1:
        for *_, log in play_out(
            app, scene, lineups, lambda n: game_seed(seed, -1 - n), count, size, True
        ):
            assert log is not None
            yield Round.of(scene, log.log())
        return
    for game in range(count):
        scene, lineup = settings[game % len(settings)]
        journal = MemoryLog(room=math.inf)
        with Match(app, scene, lineup, game_seed(seed, -1 - game), journal=journal) as match:
            match.play()
        yield Round.of(scene, journal.log())
