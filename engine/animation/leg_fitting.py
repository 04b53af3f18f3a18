"""Bringing any skeleton's ankle to a given place in every frame, without popping its knee."""

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import hinge_axis
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.curves import smoothed
from touchline.engine.animation.limbs import Limb
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion

MOST_STRETCH = 0.028  # of a bone's length, either way

_DAMPED_BELOW = 0.35  # rad of bend; straighter than this, a knee follows less and less
_KNEE_SMOOTHING = 0.035  # s
_MOST_STRAIGHTENING = 0.7  # of the bend that a knee has


def fit_leg(take: SampledMotion, leg: Limb, place: Array, turn: Array) -> SampledMotion:
    """`place` and `turn` are the ankle's, in the world. An ankle out of reach falls short."""
    turned, placed = take.world
    hip, knee, ankle = (placed[:, joint] for joint in leg)
    thigh, shin = knee - hip, ankle - knee
    normal = quat.cross(quat.unit(thigh), quat.unit(shin))
    hinge = quat.rotate(turned[:, leg.top], hinge_axis(take, leg))
    axis = quat.unit(normal + 0.3 * hinge)  # a straight leg has no plane of its own
    bend = np.arctan2(quat.dot(normal, axis), quat.dot(quat.unit(thigh), quat.unit(shin)))
    change = _knee_change(bend, thigh, shin, quat.length(place - hip), take.frame_time)

    fold = quat.from_vector(axis * change)
    reached = thigh + quat.rotate(fold, shin)
    stretch = quat.length(place - hip) / np.maximum(quat.length(reached), 1e-9) - 1
    stretch = np.clip(stretch, -MOST_STRETCH, MOST_STRETCH)
    aim = quat.between(reached, place - hip)
    lower = quat.multiply(aim, fold)

    rotations, translations = take.rotations.copy(), take.translations.copy()
    above_hip, above_knee, above_ankle = (turned[:, take.skeleton.parents[j]] for j in leg)
    rotations[:, leg.top] = quat.relative(above_hip, quat.multiply(aim, turned[:, leg.top]))
    rotations[:, leg.middle] = quat.relative(above_knee, quat.multiply(fold, turned[:, leg.middle]))
    rotations[:, leg.end] = quat.relative(quat.multiply(lower, above_ankle), turn)
    translations[:, leg.middle] += stretch * quat.rotate(quat.inverse(above_knee), thigh)
    translations[:, leg.end] += stretch * quat.rotate(quat.inverse(above_ankle), shin)
    return take.changed(rotations, translations)


def _knee_change(bend: Array, thigh: Array, shin: Array, span: Array, frame_time: float) -> Array:
    """Near full extension a millimetre costs degrees of knee, so leave that to the stretch."""
    upper, lower = quat.length(thigh), quat.length(shin)

    def bend_for(reach: Array) -> Array:
        cosine = (reach**2 - upper**2 - lower**2) / np.maximum(2 * upper * lower, 1e-12)
        return np.arccos(np.clip(cosine, -1, 1))

    def damped(angle: Array) -> Array:
        """The integral of a weight that eases from 0 for a straight leg to 1."""
        x = np.clip(angle / _DAMPED_BELOW, 0, 1)
        return _DAMPED_BELOW * (x**3 - x**4 / 2) + np.maximum(angle - _DAMPED_BELOW, 0.0)

    sigma = _KNEE_SMOOTHING / frame_time
    change = smoothed(damped(bend_for(span)) - damped(bend), sigma)
    # Where the stretch could not make up the rest, the knee has to give after all.
    least = bend_for(span / (1 - 0.9 * MOST_STRETCH)) - bend
    most = bend_for(span / (1 + 0.9 * MOST_STRETCH)) - bend
    least = np.where(span / (1 - 0.9 * MOST_STRETCH) < upper + lower, least, -np.inf)
    # Straightening is bounded, and fades out near straight, so that a knee never bends backward.
    straightest = -_MOST_STRAIGHTENING * np.maximum(bend, 0.0)
    for _ in range(6):
        change = smoothed(np.maximum(np.clip(change, least, most), straightest), sigma / 2)
    return np.where(change < 0, change * cubic_step(bend / _DAMPED_BELOW), change)
