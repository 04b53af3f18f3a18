"""The situations that clones get into and that the logs cover worst."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from touchline.engine.formats.drills import Drill
from touchline.engine.models.arrays import Floats
from touchline.engine.report.rounds import STRIDE, Round
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import to_ticks

DRILLS = 6
_TIME_TO_PLAY = to_ticks(1.0) // STRIDE  # a drill starts at least this long before its round ended
_LEAST_GAP = 1.5  # m between any two players, so that it is not over at once
_MARGIN = 0.5  # m inside the bounds


class Situation(NamedTuple):
    drill: Drill
    reached: bool  # by the clones, in their own play
    gap: float  # m, the root mean square over the players
    nearest: Floats  # the recorded places that come closest, in the order of the drill's


def worst_covered(scene: Scene, person: Sequence[Round], clone: Sequence[Round]) -> list[Situation]:
    """Half are moments that the clones reached, and half what another opponent could bring."""
    from scipy.spatial import KDTree

    roles = {each.name: each.role for each in scene.blueprints if each.role}
    actors = list(roles)  # a drill can place only those who are there at the start
    person, clone = _of_actors(person, actors), _of_actors(clone, actors)
    one_each = len({*roles.values()}) == len(actors) and roles.keys() <= scene.entities.keys()
    if not (person and clone and one_each and scene.drills):  # a crowd has no one situation
        return []
    known = np.vstack([_moments(each) for each in person])
    tree = KDTree(known.reshape(len(known), -1))
    situations: list[Situation] = []
    for rounds, reached in ((clone, True), (_recombined(clone), False)):
        moments = np.vstack([_playable(scene, each) for each in rounds])
        points = moments.reshape(len(moments), 2 * len(actors))
        gaps, nearest = tree.query(points)
        for row in _spread_out(points, gaps):
            places = dict(zip(actors, map(tuple, moments[row].round(2).tolist()), strict=True))
            drill = Drill(f"Drill {len(situations) + 1}", places)
            gap = gaps[row] / np.sqrt(len(actors))
            situations.append(Situation(drill, reached, gap, known[nearest[row]]))
    return situations


def _of_actors(rounds: Sequence[Round], actors: Sequence[str]) -> list[Round]:
    """Those that all the actors began, with nobody else's part."""
    cut = ([p for p in each.parts if p.actor in actors and p.unbroken] for each in rounds)
    kept = (replace(each, parts=parts) for each, parts in zip(rounds, cut, strict=True))
    return [each for each in kept if 0 < len(each.parts) == len(actors)]


def _spread_out(points: Floats, gaps: Floats) -> Iterator[int]:
    """The widest gaps. Each counts as covered once chosen, so that the next is somewhere else."""
    for _ in range(DRILLS // 2):
        if not gaps.any():
            return
        yield (row := int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[row], axis=1) / 2)


def _recombined(rounds: Sequence[Round]) -> list[Round]:
    """Rounds in which each actor runs its route from a different one."""
    return [
        replace(
            each,
            parts=[rounds[(n + seat) % len(rounds)].parts[seat] for seat in range(len(each.parts))],
        )
        for n, each in enumerate(rounds)
    ]


def _moments(played: Round) -> Floats:
    """Indexed [moment, actor, axis], until one of them is deleted."""
    length = min(part.unbroken for part in played.parts)
    return np.stack([part.route[:length] for part in played.parts], axis=1)


def _playable(scene: Scene, played: Round) -> Floats:
    """Moments that places alone can restage: before any shot, and with room and time to play."""
    moments = _moments(played)
    shots = [shot.tick // STRIDE for part in played.parts for shot in part.shots]
    moments = moments[: max(0, min([len(moments) - _TIME_TO_PLAY, *shots]))]
    least, most = np.reshape(scene.bounds, (2, 2))
    inside = ((moments >= least + _MARGIN) & (moments <= most - _MARGIN)).all(axis=(1, 2))
    first, second = np.triu_indices(moments.shape[1], 1)
    apart = np.linalg.norm(moments[:, first] - moments[:, second], axis=2) >= _LEAST_GAP
    playable: Floats = moments[inside & apart.all(axis=1)]
    return playable
