"""Measuring how someone plays: their habits, and how much two players have in common."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from touchline.engine.formats.control_log import Log
from touchline.engine.learning.likeness import overlap
from touchline.engine.models.arrays import Floats
from touchline.engine.players.habit_wording import HabitList, HabitWording
from touchline.engine.report.rounds import STRIDE, ActorRecord, Round
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK_RATE

MOST_HABITS = 3
_LEAST_HABITS = 2
_LEAST_ACTS = 5  # of which a share or a median is stated
_RATE = TICK_RATE / STRIDE  # places a second
_CELLS = 6  # along each side of the field
_HOLDS = (1, 2, 3, 5, 9, 17, math.inf)  # places; the edges of the bins


class ActorPlay(NamedTuple):
    """One actor's play in one round."""

    record: ActorRecord
    distances: dict[str, Floats]  # to other entities, now and then

    @property
    def seconds(self) -> float:
        return len(self.record.route) / _RATE


def play_of(scene: Scene, log: Log, actor: str, others: Sequence[str] = ()) -> ActorPlay | None:
    """`None` if the actor took no part."""
    record = next((each for each in Round.of(scene, log).parts if each.actor == actor), None)
    gaps: dict[str, list[float]] = {name: [] for name in others}
    for tick in range(0, len(log.rows) if others else 0, STRIDE):
        state = log.rows[tick].state
        for name in gaps.keys() & state.keys() if actor in state else ():
            gaps[name].append(math.dist(state[actor][:2], state[name][:2]))
    return record and ActorPlay(record, {name: np.array(each) for name, each in gaps.items()})


def habits_in(
    scene: Scene, declared: HabitList, plays: Sequence[ActorPlay], owners: Sequence[ActorPlay] = ()
) -> list[str]:
    """The most remarkable, each of a different measure.

    None counts for more than it does in the `owners` plays: a young clone has its prior's too.
    """
    found = []
    for role in dict.fromkeys(each.record.role for each in plays):
        own = [each for each in plays if each.record.role == role]
        taught = [each for each in owners if each.record.role == role] or own
        for wording in declared.wordings.values():
            if role in (wording.roles or [role]):
                value, theirs = (
                    _measured(scene, wording, each, role in declared.mirrored)
                    for each in (own, taught)
                )
                if value is not None:
                    most = -math.inf if theirs is None else wording.salience(theirs)
                    found.append((min(wording.salience(value), most), wording, value))
    sentences: dict[str, str] = {}
    for salience, wording, value in sorted(found, key=lambda each: -each[0]):
        if len(sentences) < (MOST_HABITS if salience > 0 else _LEAST_HABITS):
            sentences.setdefault(wording.measure, wording.sentence(value))
    return list(sentences.values())


def in_common(scene: Scene, reference: Sequence[ActorPlay], other: Sequence[ActorPlay]) -> float:
    """The mean overlap of places, actions, their lengths and, if anyone made any, acts.

    All are plays of one role.
    """
    pairs = zip(_histograms(scene, reference), _histograms(scene, other), strict=True)
    return float(np.mean([overlap(*pair) for pair in pairs if pair[0].any() or pair[1].any()]))


def _histograms(scene: Scene, plays: Sequence[ActorPlay]) -> list[Floats]:
    records = [each.record for each in plays]
    names = list(scene.roles[records[0].role].actions)
    left, bottom, right, top = scene.bounds
    x, y = np.vstack([each.route for each in records]).clip((left, bottom), (right, top)).T
    actions = np.concatenate([each.actions for each in records])
    acts = [names.index(shot.action) for each in records for shot in each.shots]
    holds = np.concatenate([_holds(each.actions) for each in records])
    bins = np.arange(len(names) + 1)
    return [
        np.histogram2d(x, y, _CELLS, ((left, right), (bottom, top)))[0],
        np.histogram(actions, bins)[0].astype(float),
        np.histogram(holds, _HOLDS, weights=holds)[0],
        np.histogram(acts, bins)[0].astype(float),
    ]


def _holds(values: Floats) -> Floats:
    """The length of each stretch of equal values."""
    return np.diff([0, *(np.flatnonzero(np.diff(values)) + 1), len(values)]).astype(float)


def _measured(
    scene: Scene, wording: HabitWording, plays: Sequence[ActorPlay], mirrored: bool
) -> float | None:
    """`None` if the plays hold too little of it."""
    records, seconds = [each.record for each in plays], sum(each.seconds for each in plays)
    actions = scene.roles[records[0].role].actions
    acts = [
        shot for each in records for shot in each.shots if actions[shot.action].act == wording.act
    ]
    match wording.measure:
        case "choice" if len(acts) >= _LEAST_ACTS:
            return sum(each.action in wording.actions for each in acts) / len(acts)
        case "range" if len(acts) >= _LEAST_ACTS:
            return float(np.median([math.hypot(each.x, each.y) for each in acts]))
        case "rate" if any(each.act == wording.act for each in actions.values()):
            return 60 * len(acts) / seconds
        case "holding":
            held = np.array([each.act == wording.act for each in actions.values()])
            done = np.concatenate([each.actions for each in records]).astype(int)
            return float(held[done].mean()) if len(done) else None
        case "zone" if wording.zone:
            places = np.vstack([each.route for each in records]) * (-1 if mirrored else 1, 1)
            inside = (places >= wording.zone[:2]) & (places <= wording.zone[2:])
            return float(inside.all(axis=1).mean())
        case "distance":
            gaps = np.concatenate([each.distances.get(wording.to, []) for each in plays])
            return float(np.median(gaps)) if len(gaps) else None
        case "idle":
            return sum(each.record.idle * each.seconds for each in plays) / seconds
        case "turns":
            ways = [each.direction for each in actions.values()]
            numbers = np.array([ways.index(way) if way else -1 for way in ways])
            runs = (numbers[each.actions.astype(int)] for each in records)
            return sum(int(np.count_nonzero(np.diff(run[run >= 0]))) for run in runs) / seconds
    return None
