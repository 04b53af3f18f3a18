"""Footskate clean-up, after Kovar, Schreiner and Gleicher (2002). Takes are in metres with z up.

1. Each plant gets one position.
2. The ankles are placed and turned to meet them.
3. The root moves until the legs can reach.
4. Each leg is folded, aimed and if need be stretched to its ankle (`leg_fitting`).
5. Changes blend out between plants, and feet and toes are kept out of the floor.
"""

from collections.abc import Sequence

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy
from touchline.engine.animation.curves import Mask, blended_out, envelope, smoothed
from touchline.engine.animation.leg_fitting import fit_leg
from touchline.engine.animation.plants import BALL, HEEL, Floor, Plant, merged, sole_points
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion

MOST_ROOT_SHIFT = 0.048  # m

_BLEND = 0.3  # s over which a change fades
_ROOT_SMOOTHING, _FLOOR_SMOOTHING = 0.08, 0.03  # s
_EASY_REACH = 0.985  # of a leg's length; the root gives way before a leg is straighter
_SHORTEST_FOOT = 0.03  # m; with less between heel and ball, a foot has no direction


def clean(take: SampledMotion, anatomy: Anatomy, plants: Sequence[Plant]) -> SampledMotion:
    """A reference pose in the first frame is left as it is."""
    lead = min(anatomy.lead, 1)
    plants = merged(
        plant._replace(first=max(plant.first - lead, 0), last=plant.last - lead)
        for plant in plants
        if plant.last >= lead
    )
    if not plants:
        return take
    moving = take[lead:]
    soles = sole_points(moving, anatomy)
    floor = Floor.under(soles, plants)
    feet = [
        _place_foot(moving, leg.end, soles[:, side], [p for p in plants if p.side == side], floor)
        for side, leg in enumerate(anatomy.legs)
    ]
    cleaned = moving.moved(quat.IDENTITY, _root_shift(moving, anatomy, [at for at, _ in feet]))
    for leg, (place, turn) in zip(anatomy.legs, feet, strict=True):
        cleaned = fit_leg(cleaned, leg, place, turn)
    for toe in anatomy.toes:
        if toe is not None and toe in take.skeleton.tips:
            cleaned = _lift_toe(cleaned, toe, floor)
    return cleaned.after(take[:lead])


def _pins(sole: Array, plants: Sequence[Plant]) -> tuple[Array, Mask]:
    """Step 1: where the heel and the ball must be in each frame, and whether they must."""
    pins, pinned = sole.copy(), np.zeros(sole.shape[:2], bool)
    length = float(np.median(quat.length(sole[:, BALL] - sole[:, HEEL])))
    for plant in sorted(plants, key=lambda plant: plant.part != BALL):
        path = sole[plant.frames]
        pin = path[:, plant.part].mean(axis=0)
        if plant.part == HEEL and (both := pinned[plant.frames, BALL]).any():
            # A heel that shares the ground with its ball must be one foot's length from it.
            backward = quat.unit((path[both, HEEL] - path[both, BALL]).mean(axis=0))
            pin = pins[plant.frames, BALL][both].mean(axis=0) + length * backward
        pins[plant.frames, plant.part], pinned[plant.frames, plant.part] = pin, True
    pinned[:, HEEL] &= (length > _SHORTEST_FOOT) | ~pinned[:, BALL]
    return pins, pinned


def _place_foot(
    take: SampledMotion, ankle: int, sole: Array, plants: Sequence[Plant], floor: Floor
) -> tuple[Array, Array]:
    """Steps 2 and 5: the ankle's world position and rotation in every frame."""
    turned, placed = (part[:, ankle] for part in take.world)
    window, sigma = _BLEND / take.frame_time, _FLOOR_SMOOTHING / take.frame_time
    pins, pinned = _pins(sole, plants)
    both, either = pinned[:, HEEL] & pinned[:, BALL], pinned[:, HEEL] | pinned[:, BALL]

    # Doubly constrained: the least turn that lays the foot along its pins. Others blend to that.
    laid = quat.between(sole[:, BALL] - sole[:, HEEL], pins[:, BALL] - pins[:, HEEL])
    turn = quat.from_vector(blended_out(quat.to_vector(laid), both, window))

    def settled(turn: Array) -> tuple[Array, Array]:
        """Singly constrained: shift the ankle until that point is on its pin."""
        levers = quat.rotate(turn[:, None], sole - placed[:, None])
        misses = pins - levers - placed[:, None]
        shift = np.where(pinned[:, [BALL]], misses[:, BALL], misses[:, HEEL])
        place = placed + blended_out(shift, either, window)
        return place, place[:, None] + levers

    # With one end planted and the other in the floor, tip the foot about the planted one.
    _, points = settled(turn)
    along = points[:, BALL] - points[:, HEEL]
    sunk = np.maximum(-floor.clearance(points), 0.0) * (either[:, None] & ~pinned)
    tilt = (sunk[:, BALL] - sunk[:, HEEL]) / np.maximum(quat.length(along)[:, 0], _SHORTEST_FOOT)
    tilt = smoothed(np.clip(tilt, -0.3, 0.3), sigma) * _away_from(both, 3 * sigma)
    tipping = quat.from_vector(quat.unit(quat.cross(along, quat.Z)) * tilt[:, None])
    turn = quat.multiply(tipping, turn)

    place, points = settled(turn)
    depth = np.maximum(-floor.clearance(points).min(axis=1), 0.0) * ~either
    place[:, 2] += envelope(depth, sigma) * _away_from(either, 3 * sigma)
    return place, quat.multiply(turn, turned)


def _away_from(frames: Mask, window: float) -> Array:
    """0 in these frames, easing to 1 away from them."""
    return 1 - blended_out(np.ones((len(frames), 1)), frames, window)[:, 0]


def _root_shift(take: SampledMotion, anatomy: Anatomy, ankles: Sequence[Array]) -> Array:
    """Step 3: project the root into the sphere about each ankle, then smooth its path."""
    placed = take.world[1]
    spheres = []
    for leg, ankle in zip(anatomy.legs, ankles, strict=True):
        hip, knee, foot = (placed[:, joint] for joint in leg)
        length = quat.length(knee - hip) + quat.length(foot - knee)
        spheres.append((ankle - hip, np.maximum(quat.length(foot - hip), _EASY_REACH * length)))
    shift = np.zeros((len(take), 3))
    # Smoothing pulls the root out of reach again. A few rounds leave little for the stretch.
    for _ in range(4):
        for centre, radius in spheres * 4:  # by turns, which converges on where both overlap
            gap = centre - shift
            shift = shift + quat.unit(gap) * np.maximum(quat.length(gap) - radius, 0.0)
        shift = smoothed(shift, _ROOT_SMOOTHING / take.frame_time)
    return quat.unit(shift) * MOST_ROOT_SHIFT * np.tanh(quat.length(shift) / MOST_ROOT_SHIFT)


def _lift_toe(take: SampledMotion, toe: int, floor: Floor) -> SampledMotion:
    """Step 5: bend a toe up where its tip would be deeper than it is on a flat foot."""
    turned, placed = take.world
    tip = take.point(toe, take.skeleton.tips[toe])
    along, height = tip - placed[:, toe], floor.clearance(placed[:, toe])
    resting = np.quantile(along[height <= np.quantile(height, 0.3), 2], 0.75)
    depth = np.maximum(min(resting, 0.0) - floor.clearance(tip), 0.0)
    size = np.maximum(quat.length(along)[:, 0], 1e-6)
    angle = np.arcsin(np.clip((along[:, 2] + depth) / size, -1, 1))
    angle -= np.arcsin(np.clip(along[:, 2] / size, -1, 1))
    angle = envelope(np.minimum(angle, 1.0), _FLOOR_SMOOTHING / take.frame_time / 2)
    bend = quat.from_vector(quat.unit(quat.cross(along, quat.Z)) * angle[:, None])
    rotations = take.rotations.copy()
    parent = turned[:, take.skeleton.parents[toe]]
    rotations[:, toe] = quat.relative(parent, quat.multiply(bend, turned[:, toe]))
    return take.changed(rotations, take.translations)
