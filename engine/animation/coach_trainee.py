"""The Coach-Trainee correction (Boulic and Thalmann, 1992).

The coach plays the reference motion. The trainee, a copy of one open chain, follows it by

    Δθ = J⁺ (f Δx + (1 − f) J z) + (I − J⁺J) z

where z, the secondary task, tracks the coach, and the main task Δx keeps the chain's tip out of a
half-space. f rises from 0 to 1 across a zone of some thickness, so that no velocity jumps.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.ik import Chain, limited_step
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion

_LONGEST_STEP = 1 / 100  # s; the Jacobian holds only for small movements
_GAIN = 14.0  # 1/s at which the trainee closes on the coach
_LANDING = 0.03  # rad/s on top of that, so that it arrives in a finite time
_DAMPING = 0.02  # m
_INSIDE = 1e-6  # m
_FASTEST_ESCAPE = 12.0  # rad/s


@dataclass(frozen=True, slots=True)
class Plane:
    """Forbids what lies behind it."""

    point: Array
    normal: Array

    def clearance(self, point: Array) -> tuple[float, Array]:
        normal = quat.unit(self.normal)
        return float((point - self.point) @ normal), normal


@dataclass(frozen=True, slots=True)
class Sphere:
    """Forbids its inside, or with a negative radius its outside."""

    centre: Array
    radius: float

    def clearance(self, point: Array) -> tuple[float, Array]:
        return Cylinder(self.centre, np.zeros(3), self.radius).clearance(point)


@dataclass(frozen=True, slots=True)
class Cylinder:
    """Endless along its axis. Forbids its inside, or with a negative radius its outside."""

    point: Array
    axis: Array
    radius: float

    def clearance(self, point: Array) -> tuple[float, Array]:
        axis, offset = quat.unit(self.axis), point - self.point
        offset, sign = offset - (offset @ axis) * axis, np.copysign(1.0, self.radius)
        outward = quat.unit(offset) if offset.any() else quat.X
        return float(sign * np.linalg.norm(offset) - self.radius), sign * outward


HalfSpace = Plane | Sphere | Cylinder
"""Its `clearance` is how far a point is outside, negative within, and the way that this grows."""


def correct(
    take: SampledMotion,
    chain: Chain,
    spaces: Sequence[HalfSpace],
    zone: float,
    progress: Callable[[float], None] = lambda share: None,
) -> SampledMotion:
    """The trainee's motion, for a take in metres. It is the coach's until the tip nears a space."""
    mounts, bones = chain.mount(take.rotations, take.translations)
    coach = _unwrapped(take.rotations[:, chain.joints])
    tips = take.point(chain.joints[-1], chain.tip)
    trainee = _Trainee(chain, spaces, zone)
    substeps = int(np.ceil(take.frame_time / _LONGEST_STEP))
    rotations = take.rotations.copy()
    for frame in range(len(take)):
        progress(frame / len(take))
        last = max(frame - 1, 0)
        if not trainee.lag.any() and trainee.distances(tips[frame])[0].min() >= zone:
            continue
        moments = [
            (
                quat.mix(mounts[last], mounts[frame], share),
                bones[last] + (bones[frame] - bones[last]) * share,
                coach[last] + (coach[frame] - coach[last]) * share,
            )
            for share in np.linspace(0, 1, substeps + 1)
        ]
        for before, after in itertools.pairwise(moments):
            trainee.step(before, after, take.frame_time / substeps if frame else 1.0)
        rotations[frame, chain.joints] = quat.from_vector(coach[frame] + trainee.lag)
    return take.changed(rotations, take.translations)


def clearances(take: SampledMotion, chain: Chain, spaces: Sequence[HalfSpace]) -> Array:
    """The tip's distance from the nearest space in each frame; negative inside."""
    tips = take.point(chain.joints[-1], chain.tip)
    return np.array([min(space.clearance(tip)[0] for space in spaces) for tip in tips])


_Moment = tuple[Array, Array, Array]  # the chain's mount and bones, and the coach's turns


class _Trainee:
    def __init__(self, chain: Chain, spaces: Sequence[HalfSpace], zone: float) -> None:
        self._chain, self._spaces, self._zone = chain, spaces, zone
        self.lag = np.zeros((len(chain.joints), 3))  # its turns, less the coach's

    def distances(self, tip: Array) -> tuple[Array, Array]:
        distances, normals = zip(*(space.clearance(tip) for space in self._spaces), strict=True)
        return np.array(distances), np.array(normals)

    def step(self, before: _Moment, after: _Moment, seconds: float) -> None:
        reach, (mount, bones, coach) = self._chain.reach, after
        was, _ = self.distances(reach(before[0], before[1], before[2] + self.lag)[0])
        size = max(float(np.linalg.norm(self.lag)), 1e-12)
        lag = self.lag * max(0.0, np.exp(-_GAIN * seconds) - _LANDING * seconds / size)
        # A limit that the coach itself breaks is no reason to change its motion.
        least, most = self._chain.bounds()
        least, most = np.minimum(least, coach), np.maximum(most, coach)
        turns = np.clip(coach + lag, least, most)  # the secondary task alone: θ + z

        tip, _, jacobian = reach(mount, bones, turns)
        now, normals = self.distances(tip)
        f = 1 - cubic_step(was / self._zone)
        approach = np.minimum(now - was, 0.0)  # J z, with the mount's own movement; leaving is free
        wanted = np.maximum(now - f * approach, 0.0)
        # J⁺ f (Δx − J z), repeated until what the linearisation missed is gone.
        budget = _FASTEST_ESCAPE * seconds + float(np.abs(coach - before[2]).max())
        for _ in range(40):
            short = wanted - now > _INSIDE
            if not short.any() or budget <= 0:
                break
            rows = normals[short] @ jacobian[:3]
            step = limited_step(rows, (wanted - now)[short], turns, least, most, _DAMPING)
            largest = max(float(np.abs(step).max()), 1e-9)
            turns = np.clip(turns + step * min(1.0, min(budget, 0.2) / largest), least, most)
            budget -= min(largest, 0.2)
            tip, _, jacobian = reach(mount, bones, turns)
            now, normals = self.distances(tip)
        self.lag = turns - coach


def _unwrapped(rotations: Array) -> Array:
    """Rotation vectors that do not flip where a turn passes half a revolution."""
    q = quat.continuous(rotations)
    q = q * np.copysign(1.0, q[..., :1].mean(axis=0))
    angles: Array = 2 * np.arctan2(quat.length(q[..., 1:]), q[..., :1])
    return quat.unit(q[..., 1:]) * angles
