"""When feet are planted, and on what floor. Takes are in metres with z up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy
from touchline.engine.animation.curves import Mask, runs
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion

FEET, PARTS = ("left", "right"), ("heel", "ball")
HEEL, BALL = 0, 1

_LOW = 0.03  # m above the lowest that the point comes within `_NEARBY`
_NEARBY = 0.5  # s either way; judging height locally is what copes with a slope
_SLOW = 0.33  # m/s
_BRIEFEST = 0.08  # s
_STENCIL = 1 / 60  # s either side of a frame, over which its speed is measured; 2 frames at least
_HEEL_BEHIND = 0.3  # of the distance from the ankle to the ball
_OFF_THE_FLOOR = 0.08  # m; a plant so far above the others is on something else


class Plant(NamedTuple):
    side: int  # of `FEET`
    part: int  # of `PARTS`
    first: int  # frames, both included
    last: int

    @property
    def frames(self) -> slice:
        return slice(self.first, self.last + 1)


@dataclass(frozen=True, slots=True)
class Floor:
    """The plane that the balls of the feet rest on."""

    height: float  # at the origin
    slope: Array  # along x and y

    @classmethod
    def under(cls, soles: Array, plants: Sequence[Plant]) -> "Floor":
        balls = (soles[plant.frames, plant.side, BALL] for plant in plants if plant.part == BALL)
        rests = [np.median(path, axis=0) for path in balls]
        if not rests:
            return cls(float(soles[:, :, BALL, 2].min()), np.zeros(2))
        points = np.array(rests)
        kept = points[:, 2] <= np.median(points[:, 2]) + _OFF_THE_FLOOR
        for _ in range(3):
            centre = points[kept].mean(axis=0)
            places, heights = points[:, :2] - centre[:2], points[:, 2] - centre[2]
            # The ridge keeps a straight walk from tilting the floor sideways.
            gram = places[kept].T @ places[kept] + 0.1 * np.eye(2)
            slope = np.linalg.solve(gram, places[kept].T @ heights[kept])
            above = heights - places @ slope
            kept = above <= _OFF_THE_FLOOR
        return cls(float(centre[2] - centre[:2] @ slope + above.min()), slope)

    def clearance(self, points: Array) -> Array:
        return points[..., 2] - self.height - points[..., :2] @ self.slope


def sole_points(take: SampledMotion, anatomy: Anatomy) -> Array:
    """Heels and balls: (frames, side, part, 3).

    No skeleton has a heel. It is put behind the ankle, level with the ball when the foot is flat.
    """
    turned, placed = take.world
    balls = anatomy.balls(take)
    heels = []
    for side, leg in enumerate(anatomy.legs):
        ankle, ball = placed[:, leg.end], balls[:, side]
        flat = flat_frames(ankle, ball, take.frame_time)
        heel = (ball - ankle)[flat] * (-_HEEL_BEHIND, -_HEEL_BEHIND, 1.0)
        local = quat.rotate(quat.inverse(turned[flat, leg.end]), heel)
        heels.append(take.point(leg.end, np.median(local, axis=0)))
    return np.stack([np.stack(heels, axis=1), balls], axis=2)


def flat_frames(ankle: Array, ball: Array, frame_time: float) -> Mask:
    """The frames in which a foot is most surely flat on the ground."""
    resting = _resting(ball, frame_time)
    if not resting.any():
        resting = ball[:, 2] <= np.quantile(ball[:, 2], 0.25)
    rise = ankle[:, 2] - ball[:, 2]
    flat: Mask = resting & (rise <= np.quantile(rise[resting], 0.4))
    return flat


def find_plants(take: SampledMotion, anatomy: Anatomy) -> list[Plant]:
    """Where a heel or a ball is low and slow for long enough."""
    lead, margin = min(anatomy.lead, 1), _stencil(take.frame_time)
    soles = sole_points(take[lead:], anatomy)
    plants = [
        Plant(side, part, max(first - margin, 0) + lead, min(last + margin + lead, len(take) - 1))
        for side, part in np.ndindex(2, 2)
        for first, last in runs(_resting(soles[:, side, part], take.frame_time))
        if (last - first + 1) * take.frame_time >= _BRIEFEST
    ]
    return merged(plants)


def merged(plants: Iterable[Plant]) -> list[Plant]:
    """In order, with those that overlap or touch made one."""
    result: list[Plant] = []
    for plant in sorted(plants):
        if result and result[-1][:2] == plant[:2] and plant.first <= result[-1].last + 1:
            result[-1] = result[-1]._replace(last=max(plant.last, result[-1].last))
        else:
            result.append(plant)
    return result


def skate(take: SampledMotion, anatomy: Anatomy, plants: Sequence[Plant]) -> float:
    """The mean speed along the ground of the balls of the feet while they are planted, in m/s."""
    balls = anatomy.balls(take)
    steps = [np.diff(balls[p.frames, p.side, :2], axis=0) for p in plants if p.part == BALL]
    moves = quat.length(np.concatenate([np.zeros((0, 2)), *steps]))
    return float(moves.mean()) / take.frame_time if len(moves) else 0.0


def _stencil(frame_time: float) -> int:
    return max(2, round(_STENCIL / frame_time))


def _resting(path: Array, frame_time: float) -> Mask:
    from scipy.ndimage import minimum_filter1d

    frames, reach = np.arange(len(path)), _stencil(frame_time)
    before, after = np.maximum(frames - reach, 0), np.minimum(frames + reach, len(path) - 1)
    distance = quat.length(path[after, :2] - path[before, :2])[:, 0]
    lowest = minimum_filter1d(path[:, 2], 2 * round(_NEARBY / frame_time) + 1)
    slow = distance <= _SLOW * (after - before) * frame_time
    resting: Mask = slow & (path[:, 2] < lowest + _LOW)
    return resting
