"""What the report keeps of a round, whether a person played it or a clone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.components.values import Point
from touchline.engine.formats.control_log import Log, Row
from touchline.engine.learning.examples import held_during
from touchline.engine.match import Match, game_seed
from touchline.engine.models.arrays import Floats
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog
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
    unbroken: int  # how many places of the route it has from the first tick until it is deleted


@dataclass(frozen=True, slots=True)
class Round:
    outcome: str | None  # `None` if it was cut short
    seconds: float
    parts: list[ActorRecord]

    @classmethod
    def of(cls, scene: Scene, log: Log) -> "Round":
        parts = [
            _part(scene, actor, str(each.role), each.origin, log.rows)
            for actor, each in actors_in(log, scene).items()
            if any(actor in row.intents for row in log.rows[::STRIDE])
        ]
        outcome = None if log.outcome == "abandoned" else log.outcome
        return cls(outcome, len(log.rows) / TICK_RATE, parts)


def _part(scene: Scene, actor: str, role: str, origin: Point, rows: Sequence[Row]) -> ActorRecord:
    action_set = ActionSet(scene.roles[role].actions, 1.0, origin)
    states = np.array([row.state[actor] for row in rows[::STRIDE] if actor in row.state])
    shots = []
    before: str | None = None
    for row in rows:
        again, before = before, row.started.get(actor)  # a held act starts at every tick
        if (motion := before) and motion != again and row.intents[actor].act == motion:
            x, y = row.state[actor][:2]
            if any(action.act == motion for action in action_set.actions):
                label = action_set.label(row.intents[actor].restore(), (x, y))
                shots.append(Shot(x - origin[0], y - origin[1], action_set.names[label], row.tick))
    actions = [
        action_set.label(stored.restore(), row.state[actor][:2])
        for start in range(0, len(rows), STRIDE)
        if actor in (row := rows[start]).state
        and (stored := held_during(rows[start : start + STRIDE], actor))
    ]
    idle = np.mean(np.hypot(states[:, 4], states[:, 5]) < STANDING_SPEED)
    unbroken = [*(actor in row.state for row in rows[::STRIDE]), False].index(False)
    route = states[:, :2] - origin
    return ActorRecord(actor, role, route, float(idle), shots, np.array(actions, float), unbroken)


def play_rounds(
    app: App, settings: Sequence[tuple[Scene, Lineup]], count: int, seed: int
) -> Iterator[Round]:
    """Fresh rounds, in each of the settings in turn. No seed is one that `simulate` would use."""
    for game in range(count):
        scene, lineup = settings[game % len(settings)]
        journal = MemoryLog(room=math.inf)
        with Match(app, scene, lineup, game_seed(seed, -1 - game), journal=journal) as match:
            match.play()
        yield Round.of(scene, journal.log())
