"""A log as an outside agent would have met it: observations, actions and rewards at each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import replace as changed
from numpy.typing import NDArray

from touchline.engine.agent_observations import observation_bounds
from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Log, Row, StoredSeat
from touchline.engine.learning.examples import (
    REPLAYED,
    LoggedAttention,
    held_during,
    logged_fields,
    strides,
)
from touchline.engine.match import Match
from touchline.engine.perception import view_of
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.runs.rewinding import repeating
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import Stage, System


@dataclass
class Episode:
    """One player's unbroken play of one actor. It has one more observation than actions."""

    actor: str
    role: str
    teacher: StoredSeat
    tick: int  # its first
    observations: list[NDArray[np.float32]] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    terminated: bool = False  # or else it was truncated


def row_after(app: App, log: Log) -> Row | None:
    """A row holds the state before its tick, so the last state is found by playing the log again.

    `None` if that gives other play, as it may on another release or without the log's game.
    """
    try:
        scene = recorded_scene(app, log, playable=True)
    except InputError:
        return None
    lineup, latest = dict.fromkeys(scene.roles, (repeating(log.rows),)), MemoryLog(room=0)
    with Match(app, scene, lineup, log.header.seed, journal=latest) as match:

        def undecided(record: System) -> System:
            def write() -> None:
                match.outcome = None  # or the journal would end here
                record()

            return write

        match.batch.wrap_systems(
            lambda it, run: undecided(run) if it.stage is Stage.RECORD else run
        )
        for _ in range(len(log.rows)):
            match.step()
        if latest.rows[-1].state != log.rows[-1].state:
            return None
        match.step()
        return latest.rows[-1]


def episodes_in(log: Log, scene: Scene, after: Row | None) -> Iterator[Episode]:
    """Cuts, and ticks that repeat another round, end an episode and are left out.

    Without the row `after` the log, the last observation is from a tick before the end.
    """
    if after is None:
        after = changed(log.rows[-1], tick=len(log.rows), spawned={}, deleted=[])
    observer = _Observer(replace(log, rows=_Extended(log.rows, after), turnover=None), scene)
    under_way: dict[str, Episode] = {}
    for stride in strides(log.rows):
        seen = observer.observe(stride[0])
        teachers = {actor: observer.teacher(actor, stride) for actor in seen}
        for actor, episode in list(under_way.items()):
            present = actor in seen and observer.role(actor) == episode.role
            episode.observations.append(seen[actor] if present else episode.observations[-1])
            if not present or teachers[actor] != episode.teacher:
                episode.terminated = not present
                yield under_way.pop(actor)
        for actor, teacher in teachers.items():
            if teacher is None:
                continue
            if actor not in under_way:
                role, tick = observer.role(actor), stride[0].tick
                under_way[actor] = Episode(actor, role, teacher, tick, [seen[actor]])
            _add_step(under_way[actor], stride, scene, observer.actions(actor))
    seen = observer.observe(after)
    for actor, episode in under_way.items():
        episode.observations.append(seen.get(actor, episode.observations[-1]))
        episode.rewards[-1] += _reward(scene, log.outcome, episode.role)
        episode.terminated = actor not in seen or log.outcome not in (None, "abandoned", "timeout")
        yield episode


class _Extended(Sequence[Row]):
    """Rows and one more, without unpacking a long log."""

    def __init__(self, rows: Sequence[Row], last: Row) -> None:
        self._rows, self._last = rows, last

    def __len__(self) -> int:
        return len(self._rows) + 1

    def __getitem__(self, tick: int) -> Row:  # type: ignore[override]
        return self._last if tick == len(self._rows) else self._rows[tick]


class _Observer:
    """Ask in order of time."""

    def __init__(self, log: Log, scene: Scene) -> None:
        self._log, self._scene = log, scene
        self._attention = LoggedAttention(log, scene)
        self._bounds = observation_bounds(scene)
        self._actions: dict[object, ActionSet] = {}

    def observe(self, row: Row) -> dict[str, NDArray[np.float32]]:
        """By actor, for all who could be agents."""
        seen = {}
        for actor in row.intents:
            subjects = self._attention.subjects(actor, row)
            role = None if subjects is None else self._scene.roles.get(self.role(actor))
            if subjects is not None and role and role.actions:
                origin = self._attention.entities[actor].origin
                fields = logged_fields(self._scene, row, actor)
                view = view_of(actor, subjects, row.state, row.state, origin, fields)
                seen[actor] = self._bounds.apply(np.array(view))
        return seen

    def role(self, actor: str) -> str:
        return str(self._attention.entities[actor].role)

    def actions(self, actor: str) -> ActionSet:
        role, origin = key = self.role(actor), self._attention.entities[actor].origin
        if key not in self._actions:
            self._actions[key] = ActionSet(self._scene.roles[role].actions, 1.0, origin)
        return self._actions[key]

    def teacher(self, actor: str, stride: Sequence[Row]) -> StoredSeat | None:
        """Whoever decided in a step, if it is to be learned from. Of several, the seat in front."""
        if any(cut.touches(actor, stride[0].tick, stride[-1].tick + 1) for cut in self._log.cuts):
            return None
        sources = {row.intents[actor].source for row in stride if actor in row.intents}
        seats = self._attention.seats.get(actor, [])
        seat = next((each for each in seats if each.source in sources), next(reversed(seats), None))
        return None if seat is None or seat.source == REPLAYED else seat


def _add_step(episode: Episode, stride: Sequence[Row], scene: Scene, actions: ActionSet) -> None:
    actor = episode.actor
    rows = [row for row in stride if actor in row.intents]
    held = held_during(rows, actor) or rows[-1].intents[actor]
    episode.actions.append(actions.label(held.restore(), rows[0].state[actor][:2]))
    paid = (it.name for row in stride for it in row.events if actor in (it.actor, it.other))
    episode.rewards.append(sum((_reward(scene, name, episode.role) for name in paid), 0.0))


def _reward(scene: Scene, outcome: str | None, role: str) -> float:
    declared = scene.outcomes.get(outcome or "")
    return declared.rewards.get(role, 0.0) if declared else 0.0
