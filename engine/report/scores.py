"""The measures on which a clone is scored against the person's own variation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from touchline.engine.learning.likeness import Likeness, energy_gap, likeness, mean_gap, share_gap
from touchline.engine.models.arrays import Floats
from touchline.engine.report.rounds import ActorRecord, Round
from touchline.engine.scenes.scene import Scene

_ROUTE_POINTS = 12
_SCORED_BINS = 10  # along each side of the field


class Score(NamedTuple):
    measure: str
    unit: str
    likeness: Likeness | None  # `None` with too few rounds
    absent: bool = False  # the person does this, and the clone as good as never

    @property
    def alike(self) -> bool | None:
        return False if self.absent else self.likeness.alike if self.likeness else None


def score_rounds(person: Sequence[Round], clone: Sequence[Round]) -> list[Score]:
    sides = [[each for each in rounds if each.outcome] for rounds in (person, clone)]
    names = sorted({each.outcome or "" for rounds in sides for each in rounds})
    ours, theirs = (np.array([[r.outcome == name for name in names] for r in s]) for s in sides)
    lengths = [np.array([each.seconds for each in rounds]) for rounds in sides]
    return [
        Score("Outcomes", "", likeness(ours, theirs, share_gap)),
        Score("Round length", "s", likeness(lengths[0], lengths[1], mean_gap)),
    ]


def score_parts(
    scene: Scene, person: Sequence[ActorRecord], clone: Sequence[ActorRecord]
) -> list[Score]:
    sides = person, clone
    heats = [np.array([heat(scene, [p], _SCORED_BINS).ravel() for p in side]) for side in sides]
    idles = [np.array([100 * part.idle for part in side]) for side in sides]
    shots = [np.array([shot[:2] for part in side for shot in part.shots]) for side in sides]
    scores = [
        Score("Heat map", "", likeness(heats[0], heats[1], share_gap)),
        Score("Routes", "m", route_likeness(person, clone)),
        Score("Idle share", "points", likeness(idles[0], idles[1], mean_gap)),
    ]
    if len(shots[0]):
        rare = len(shots[1]) / len(clone) < 0.1 * len(shots[0]) / len(person)
        scores.append(Score("Shot positions", "m", likeness(shots[0], shots[1], energy_gap), rare))
    return scores


def route_likeness(person: Sequence[ActorRecord], clone: Sequence[ActorRecord]) -> Likeness | None:
    if not (person and clone):
        return None
    return likeness(_resampled(person), _resampled(clone), energy_gap)


def heat(scene: Scene, parts: Sequence[ActorRecord], bins: int) -> Floats:
    """The share of the time spent in each cell of the field, indexed [y, x]."""
    left, bottom, right, top = scene.bounds
    places = np.vstack([part.route for part in parts]).clip((left, bottom), (right, top))
    counts = np.histogram2d(places[:, 1], places[:, 0], bins, ((bottom, top), (left, right)))[0]
    return counts / len(places)


def _resampled(parts: Sequence[ActorRecord]) -> Floats:
    """Scaled so that the distance between two rows is the routes' root-mean-square gap."""
    stages = np.linspace(0, 1, _ROUTE_POINTS)
    routes = [part.route[np.rint(stages * (len(part.route) - 1)).astype(int)] for part in parts]
    rows: Floats = np.array(routes).reshape(len(parts), -1) / np.sqrt(_ROUTE_POINTS)
    return rows
