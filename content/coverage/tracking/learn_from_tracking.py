"""Learning a table from tracked pairs, and running one against tracked receivers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.components.intent import Hold, Move, Seek
from touchline.components.spatial import Spatial
from touchline.content.coverage.brain import (
    DEFAULT_METHOD,
    LAG,
    MASS,
    PERSON,
    TICKS_A_SAMPLE,
    CoverBrain,
    Defender,
)
from touchline.content.coverage.senses import SAMPLE_RATE, State
from touchline.content.coverage.tracking.tables import FRAME_RATE
from touchline.content.coverage.tracking.tracked_pairs import TrackedPair, game_in
from touchline.engine.dynamics.point_mass import advance_alone
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.models.arrays import Floats
from touchline.engine.models.knn import Examples, KnnTable, moment_of
from touchline.engine.runs.training import Progress
from touchline.engine.schedule import TICK

TEACHER = "tracked players"
_SAMPLES_A_FRAME = SAMPLE_RATE // FRAME_RATE
# The spring trails its target by LAG, and a target is held for a sample: so aim this far ahead.
_LEAD = LAG + (TICKS_A_SAMPLE - 1) * TICK / 2
_STIFFNESS = 1200.0  # of the trend, in samples: it takes a dozen plays to bend it far
_TOLERANCE = 0.3  # m

Pilot = Callable[[Spatial, State], Move]
"""Asked at each sample, given the body and the receiver."""


@dataclass(frozen=True, slots=True)
class PairExamples:
    """One pair's examples, before any trend is taken out of them."""

    play: str
    points: Floats
    terms: Floats
    actions: Floats


def states_of(frames: Floats) -> list[State]:
    """At each sample. One that falls on a frame knows nothing of the frames after it."""
    times = np.arange((len(frames) - 1) * _SAMPLES_A_FRAME + 1) / _SAMPLES_A_FRAME
    steps = np.diff(frames, axis=0, prepend=frames[:1]) * FRAME_RATE
    rows = np.hstack([_at(frames, times), steps[np.ceil(times).astype(int)]])
    return [(x, y, vx, vy) for x, y, vx, vy in rows.tolist()]


def examples_of(tracked: TrackedPair, method: str = DEFAULT_METHOD) -> PairExamples:
    watcher = Defender(CoverBrain.empty("man", method))
    real = states_of(tracked.defender)
    real[0] = _first_state(tracked)
    last, step = tracked.defender[-1], tracked.defender[-1] - tracked.defender[-2]
    carried_on = np.vstack([tracked.defender, last + step, last + 2 * step])
    targets = _at(carried_on, np.arange(len(real)) / _SAMPLES_A_FRAME + _LEAD * FRAME_RATE)
    points, terms, actions = [], [], []
    for me, receiver, target in zip(real, states_of(tracked.receiver), targets, strict=False):
        watcher.look(me, [receiver])
        points.append(watcher.reading.features)
        terms.append(watcher.reading.terms)
        actions.append(watcher.to_action(target))
    return PairExamples(tracked.name, np.array(points), np.array(terms), np.array(actions))


def learn(parts: Sequence[PairExamples], method: str = DEFAULT_METHOD) -> CoverBrain:
    brain = CoverBrain.empty("man", method)
    numbers = {play: n for n, play in enumerate(dict.fromkeys(each.play for each in parts))}
    moments = [moment_of(numbers[each.play], n) for each in parts for n in range(len(each.points))]
    terms, actions = np.vstack([n.terms for n in parts]), np.vstack([n.actions for n in parts])
    brain.trend = fit_trend(terms, actions, _STIFFNESS, _TOLERANCE)
    points = np.vstack([each.points for each in parts])
    examples = Examples.recorded(points, actions - terms @ brain.trend, moments)
    brain.table = KnnTable(examples, None, brain.table.neighbours, brain.table.priority)
    brain.plays, brain.teachers = list(numbers), [TEACHER]
    return brain


def fit_trend(terms: Floats, actions: Floats, stiffness: float, tolerance: float) -> Floats:
    """Coefficients of the straight-line part of `actions`, which neighbours average poorly.

    It is a ridge regression that minimises distance, not its square, beyond `tolerance`, so that
    a few wild examples do not bend it.
    """
    trust = np.ones((len(terms), 1))
    ridge = stiffness * np.eye(terms.shape[1])
    for _ in range(4):
        weighted = (terms * trust).T
        trend = np.linalg.solve(weighted @ terms + ridge, weighted @ actions)
        misses = np.linalg.norm(terms @ trend - actions, axis=1, keepdims=True)
        trust = 1 / np.maximum(misses, tolerance)
    return trend.astype(np.float64)


def pilot_of(defender: Defender) -> Pilot:
    def pilot(at: Spatial, receiver: State) -> Move:
        defender.look((at.x, at.y, at.vx, at.vy), [receiver])
        return defender.decide() or Hold()

    return pilot


def shadow(tracked: TrackedPair, pilot: Pilot) -> Floats:
    """The point mass's place at each frame. It starts as the real defender does, then is alone."""
    x, y, vx, vy = _first_state(tracked)
    at, places = Spatial(x, y, vx=vx, vy=vy), [(x, y)]
    for sample, receiver in enumerate(states_of(tracked.receiver_throughout())[:-1], 1):
        move = pilot(at, receiver)
        for _ in range(TICKS_A_SAMPLE):
            advance_alone(move, at, PERSON, MASS)
        if sample % _SAMPLES_A_FRAME == 0:
            places.append((at.x, at.y))
    return np.array(places)


def try_out(
    brain: CoverBrain, pairs: Sequence[TrackedPair], progress: Progress = lambda doing, share: None
) -> list[Floats]:
    paths = []
    for index, tracked in enumerate(pairs):
        progress("Covering", index / len(pairs))
        paths.append(shadow(tracked, pilot_of(Defender(brain))))
    return paths


def hold_the_offset(tracked: TrackedPair) -> Floats:
    """The baseline: the same spring, pulled to where the defender lined up on his man."""
    x, y = (tracked.defender[0] - tracked.receiver[0]).tolist()
    return shadow(tracked, lambda at, receiver: Seek((receiver[0] + x, receiver[1] + y)))


def mean_errors(pairs: Sequence[TrackedPair], paths: Sequence[Floats]) -> tuple[float, float]:
    """Each pair's mean and final distance from the real defender, averaged over the pairs."""
    gaps = [
        np.linalg.norm(path[: len(tracked.defender)] - tracked.defender, axis=1)
        for tracked, path in zip(pairs, paths, strict=True)
    ]
    return float(np.mean([gap.mean() for gap in gaps])), float(np.mean([gap[-1] for gap in gaps]))


def count_familiar(brain: CoverBrain, pairs: Sequence[TrackedPair]) -> int:
    """How many are from games that the table has examples from, which flatters it."""
    games = {game_in(name) for name in brain.plays_seen()}
    return sum(game_in(tracked.name) in games for tracked in pairs)


def open_man_table(path: Path) -> CoverBrain:
    brain = CoverBrain.restore(read_brain(path))
    if brain.coverage != "man":
        raise InputError(f"{path}: this table plays a zone; give one that plays man-to-man")
    return brain


def _first_state(tracked: TrackedPair) -> State:
    (x, y), (next_x, next_y) = tracked.defender[:2].tolist()
    return x, y, (next_x - x) * FRAME_RATE, (next_y - y) * FRAME_RATE


def _at(frames: Floats, times: Floats) -> Floats:
    return np.column_stack([np.interp(times, range(len(frames)), axis) for axis in frames.T])
