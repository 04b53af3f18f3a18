"""What the report keeps of a round, whether a person played it or a clone."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.components.values import Point
from touchline.engine.formats.control_log import Cut, Header, Log, Row, SparseJournal, StoredIntent
from touchline.engine.learning.examples import held_during
from touchline.engine.match import game_seed
from touchline.engine.models.arrays import Floats
from touchline.engine.plugins import App
from touchline.engine.runs.simulation import Setting, batch_size, play_out
from touchline.engine.scenes.actions import STANDING_SPEED, ActionSet
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.scenes.spawns import is_actor, spawned_in
from touchline.engine.schedule import ROW, TICK_RATE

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
        tally = _RoundTally(scene, log.cuts, log.path)
        for row in log.rows:
            tally.write(row)
        return tally.round(log.outcome, len(log.rows))


class _RoundTally(SparseJournal):
    """A journal that keeps no rows, so that hundreds of rounds can be played at once."""

    def __init__(self, scene: Scene, cuts: Sequence[Cut] = (), log: Path = Path()) -> None:
        self._scene, self._cuts, self._log = scene, cuts, log
        self._tallies: dict[str, _Tally] = {}
        self._stride: list[Row] = []
        self._enter(scene.blueprints)

    def begin(self, header: Header) -> None:
        pass

    def write(self, row: Row) -> None:
        if row.spawned:
            self._enter(spawned_in(row, self._log))
        for actor in row.started:
            if actor in self._tallies and self._is_kept(actor, row, row):
                self._tallies[actor].add_start(row)
        self._stride.append(row)
        if row.tick % STRIDE == STRIDE - 1:
            self._add_stride()

    def end(self, outcome: str) -> None:
        pass

    def round(self, outcome: str | None, ticks: int) -> Round:
        if self._stride:
            self._add_stride()
        if outcome == "abandoned" or any(c.start < ticks <= c.stop for c in self._cuts):
            outcome = None
        parts = [each.record() for each in self._tallies.values() if each.played]
        return Round(outcome, ticks / TICK_RATE, parts)

    def _enter(self, entities: Iterable[Blueprint]) -> None:
        for each in entities:
            if each.name not in self._tallies and is_actor(each, self._scene):
                self._tallies[each.name] = _Tally(
                    each.name, str(each.role), each.origin, self._scene
                )

    def _add_stride(self) -> None:
        rows, self._stride = self._stride, []
        for actor, tally in self._tallies.items():
            if actor in rows[0].state and self._is_kept(actor, rows[0], rows[-1]):
                tally.add_stride(rows)

    def _is_kept(self, actor: str, first: Row, last: Row) -> bool:
        cuts = self._cuts
        return not (cuts and any(cut.touches(actor, first.tick, last.tick + 1) for cut in cuts))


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
        self._unbroken = self._label = 0
        self._held: StoredIntent | None = None  # in the latest stride
        self._latest_start = -1, ""  # a tick and a motion

    def add_stride(self, rows: Sequence[Row]) -> None:
        first, actor = rows[0], self._actor
        self.played |= actor in first.intents
        self._unbroken += first.tick == self._unbroken * STRIDE
        self._states.extend(first.state[actor])
        if stored := held_during(rows, actor):
            if stored != self._held or stored.point or stored.act:  # which go by where it is
                self._label = self._action_set.label(stored.restore(), first.state[actor][:2])
            self._held = stored
            self._actions.append(self._label)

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
    app: App, settings: Sequence[Setting], count: int, seed: int, repeats: int = 1
) -> Iterator[Round]:
    """Fresh rounds, in each of the settings in turn. No seed is one that `simulate` would use.

    `repeats` rounds running have the same seed.
    """

    def seed_of(number: int) -> int:
        return game_seed(seed, -1 - number // repeats)

    for ending in play_out(app, settings, seed_of, count, batch_size(app, settings), _RoundTally):
        yield ending.journal.round(ending.outcome, round(ending.seconds * TICK_RATE))
