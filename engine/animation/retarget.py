"""Putting anyone's motion on the game's skeleton.

Rest poses and local axes differ from file to file, so only where the joints are is trusted.
"""

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy, hinge_axis
from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.curves import Mask, blended_out, envelope, runs
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.animation.limbs import Limb
from touchline.engine.animation.plants import BALL, Floor, find_plants, flat_frames, sole_points
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.errors import InputError

_EASE = 0.15  # s over which a foot that has been held returns to where its leg points
_GROUNDED = 0.1  # m; a foot that never rests lower is never on the floor
_MOST_BEND = 0.07  # rad by which a knee may differ, to keep its foot in place
_MOST_SHIFT = 0.045  # of the distance from hip to ankle, likewise
_SURE_BEND = 0.5  # rad, from which a bend alone shows which way a limb is turned


def retarget(take: SampledMotion, anatomy: Anatomy, body: Humanoid) -> SampledMotion:
    """From a standard take. The result stands on a level floor, with no reference pose in front.

    Each bone of a limb points as it did, whatever the body's limits, but for the little by which
    a leg gives to keep a planted foot still.
    """
    anatomy.need_legs()
    if not anatomy.arms:
        raise InputError("its arms were not recognised; each needs a shoulder, elbow and wrist")
    plants = find_plants(take, anatomy)
    soles = sole_points(take, anatomy)
    floor = Floor.under(soles, plants)
    planted = np.zeros((len(take), 2), bool)
    for plant in plants:
        planted[plant.frames, plant.side] = True
    take, soles, planted = take[anatomy.lead :], soles[anatomy.lead :], planted[anatomy.lead :]

    world = _trunk(take, anatomy, body)
    for side, arm in enumerate(anatomy.arms):
        upper, lower = _bones(take, arm)
        hinge = _hinge(take, arm, world[:, body.chest], -1.0)
        shoulder, forearm = _pointed(upper, lower, hinge, -1.0)
        world[:, body.shoulders[side]], world[:, body.elbows[side]] = shoulder, forearm
        world[:, body.wrists[side]] = _carried(take.world[0][:, arm.end], forearm)
    root = _legs(take, anatomy, body, world, soles[:, :, BALL], floor, planted)

    local = quat.relative(world[:, body.skeleton.parents], world)
    local[:, 0] = world[:, 0]
    placed = [0, body.spine, body.chest, body.neck, body.head, *body.wrists, *body.ankles]
    pointed = [*body.shoulders, *body.elbows, *body.hips, *body.knees]
    rotations = np.tile(quat.IDENTITY, (len(take), len(body.skeleton), 1))
    rotations[:, placed] = body.skeleton.clamp(local)[:, placed]
    rotations[:, pointed] = local[:, pointed]
    sunk = body.sole - body.placed(rotations, root)[1][:, body.toes, 2].min(axis=1)
    root[:, 2] += envelope(np.maximum(sunk, 0.0), 0.05 / take.frame_time)
    stance = body.stance_of(SampledMotion.rigid(body.skeleton, take.frame_time, rotations, root))
    rotations[:, body.toes] = body.solved(stance)[:, body.toes]
    return SampledMotion.rigid(body.skeleton, take.frame_time, rotations, root)


def on_the_spot(take: SampledMotion) -> tuple[SampledMotion, float]:
    """Facing x, less its steady travel, for a body that moves its own root. Also that speed."""
    path = take.translations[:, 0] * (1, 1, 0)
    travel = path[-1] - path[0]
    speed = float(np.linalg.norm(travel)) / max(take.duration, 1e-9)
    ahead = quat.rotate(take.rotations[:, 0], quat.X).mean(axis=0)
    turn = quat.about(quat.Z, -np.arctan2(ahead[1], ahead[0]))
    steady = path[0] + np.linspace(0, 1, len(take))[:, None] * travel
    return take.moved(turn, -quat.rotate(turn, steady)), speed


def _carried(bone: Array, wanted: Array, frames: Mask | slice = slice(None)) -> Array:
    """The frame that is fixed to a bone and, in the given frames, is most like `wanted`."""
    return quat.multiply(bone, quat.mean(quat.relative(bone, wanted)[frames]))


def _trunk(take: SampledMotion, anatomy: Anatomy, body: Humanoid) -> Array:
    """World rotations, of which those from the pelvis to the head are filled in."""
    skeleton, (turned, placed) = take.skeleton, take.world
    left, right = (placed[:, arm.top] for arm in anatomy.arms)
    hips = placed[:, [leg.top for leg in anatomy.legs]].mean(axis=1)
    up = (left + right) / 2 - hips

    def fork(limbs: tuple[Limb, ...]) -> int:
        return max(set(skeleton.lineage(limbs[0].top)) & set(skeleton.lineage(limbs[1].top)))

    # Each is calibrated in the more upright half of the take, when the back is straightest.
    upright = quat.unit(up)[:, 2] >= np.median(quat.unit(up)[:, 2])
    pelvis = _carried(
        turned[:, fork(anatomy.legs)], quat.from_axes(up, anatomy.leftward(take)), upright
    )
    chest = _carried(turned[:, fork(anatomy.arms)], quat.from_axes(up, left - right), upright)
    head = chest if anatomy.head is None else _carried(turned[:, anatomy.head], chest, upright)

    world = np.tile(quat.IDENTITY, (len(take), len(body.skeleton), 1))
    world[:, 0], world[:, body.spine] = pelvis, quat.slerp(pelvis, chest, 0.5)
    world[:, body.chest], world[:, body.head] = chest, head
    world[:, body.neck] = quat.slerp(chest, head, 0.5)
    local = body.skeleton.clamp(quat.relative(world[:, body.skeleton.parents], world))
    local[:, 0] = pelvis
    return body.skeleton.place(local, body.skeleton.offsets)[0]


def _bones(take: SampledMotion, limb: Limb) -> tuple[Array, Array]:
    top, middle, end = (take.world[1][:, joint] for joint in limb)
    return middle - top, end - middle


def _hinge(take: SampledMotion, limb: Limb, trunk: Array, fold: float) -> Array:
    """A limb's leftward axis in each frame. Knees `fold` about it by +1, and elbows by -1."""
    turned, axis = take.world[0][:, limb.top], fold * hinge_axis(take, limb)
    if not axis.any():  # it is taken to be untwisted where it hangs lowest
        along = quat.rotate(quat.inverse(trunk), quat.unit(_bones(take, limb)[0]))
        frame = int(along[:, 2].argmin())
        swung = quat.multiply(trunk[frame], quat.between(-quat.Z, along[frame]))
        axis = quat.rotate(quat.relative(turned[frame], swung), quat.Y)
    return quat.rotate(turned, axis)


def _pointed(upper: Array, lower: Array, hinge: Array, fold: float) -> tuple[Array, Array]:
    """The world rotations of two bones that hang down z at rest, to point along these."""
    upper, lower = quat.unit(upper), quat.unit(lower)
    bend = np.arccos(np.clip(quat.dot(upper, lower), -1, 1))
    doubt = np.maximum(1 - bend / _SURE_BEND, 1e-3)
    first = quat.from_axes(-upper, fold * quat.cross(upper, lower) + 0.6 * doubt * hinge)
    return first, quat.multiply(quat.between(upper, lower), first)


def _legs(
    take: SampledMotion,
    anatomy: Anatomy,
    body: Humanoid,
    world: Array,
    balls: Array,
    floor: Floor,
    planted: Mask,
) -> Array:
    """Fill in the legs' world rotations. Returns the path of the pelvis."""
    placed, pelvis = take.world[1], world[:, 0]
    hips, knees, ankles = (placed[:, list(joints)] for joints in zip(*anatomy.legs, strict=True))
    leg = np.median(quat.length(hips - knees) + quat.length(knees - ankles))
    scale = (body.thigh + body.shin) / max(float(leg), 1e-6)
    thighs, shins = body.thigh * quat.unit(knees - hips), body.shin * quat.unit(ankles - knees)
    hinges = np.stack([_hinge(take, limb, pelvis, 1.0) for limb in anatomy.legs], axis=1)

    # Where the pelvis and the balls of the feet would be if the whole take were only scaled.
    points = np.concatenate([hips.mean(axis=1, keepdims=True), ankles], axis=1)
    points[..., 2] = floor.clearance(points)
    root = scale * points[:, 0] - quat.rotate(pelvis, body.hip_offsets.mean(axis=0))
    flat = [flat_frames(ankles[:, s], balls[:, s], take.frame_time) for s in (0, 1)]
    rests = [np.median(floor.clearance(balls[flat[s], s])) for s in (0, 1)]
    grounded = np.array(rests) < min(rests) + _GROUNDED
    forward = quat.unit(quat.cross(anatomy.leftward(take), quat.Z))
    for side, limb in enumerate(anatomy.legs):
        along = (balls[:, side] - ankles[:, side]) * (1, 1, 0) + 0.02 * forward
        level = quat.from_axes(np.broadcast_to(quat.Z, along.shape), quat.cross(quat.Z, along))
        if not grounded[side]:  # so it is taken to be square to its shin
            level = _pointed(thighs[:, side], shins[:, side], hinges[:, side], 1.0)[1]
        world[:, body.ankles[side]] = _carried(take.world[0][:, limb.end], level, flat[side])
    feet = quat.rotate(world[:, body.ankles], body.ball)
    scaled = scale * points[:, 1:] + feet
    lifts = np.array([np.median(scaled[flat[side], side, 2]) for side in (0, 1)])
    lifts[~grounded] = lifts[grounded].mean()
    scaled[..., 2] = np.maximum(scaled[..., 2] - lifts, 0.0) + body.sole

    # Other proportions put the feet elsewhere. The pelvis makes up the height of the lower foot.
    sockets = quat.rotate(pelvis[:, None], body.hip_offsets)
    gaps = root[:, None] + sockets + thighs + shins + feet - scaled
    low = np.exp((scaled[..., 2].min(axis=1, keepdims=True) - scaled[..., 2]) / _GROUNDED)
    sink = (low * gaps[..., 2]).sum(axis=1) / low.sum(axis=1)
    root[:, 2] -= sink
    gaps[..., 2] -= sink[:, None]
    gives = np.stack([_give(gaps[:, s], planted[:, s], take.frame_time) for s in (0, 1)], axis=1)
    down = 1 - cubic_step((scaled[..., 2] - body.sole) / _GROUNDED)
    gives[..., 2] = -gaps[..., 2] * down
    spans = thighs + shins
    spans += quat.unit(gives) * np.minimum(quat.length(gives), _MOST_SHIFT * quat.length(spans))
    # A straight leg would bend far to be a little shorter, so its foot is let off the floor.
    bend = np.arccos(np.clip(quat.dot(quat.unit(thighs), quat.unit(shins)), -1, 1))
    bends = np.clip([bend + _MOST_BEND, bend - _MOST_BEND], 0, np.pi)
    lengths = np.sqrt(body.thigh**2 + body.shin**2 + 2 * body.thigh * body.shin * np.cos(bends))
    spans = quat.unit(spans) * np.clip(quat.length(spans), *lengths)

    thighs = _thighs_for(spans, thighs, shins, hinges, body)
    world[:, body.hips], world[:, body.knees] = _pointed(thighs, spans - thighs, hinges, 1.0)
    return root


def _give(gap: Array, planted: Mask, frame_time: float) -> Array:
    """What to add to a foot's gap so that it stays the same through each plant."""
    give = np.zeros(gap.shape)
    for first, last in runs(planted):
        held = gap[first : last + 1]
        give[first : last + 1] = held.mean(axis=0) - held
    return blended_out(give, planted, _EASE / frame_time)


def _thighs_for(spans: Array, thighs: Array, shins: Array, hinges: Array, body: Humanoid) -> Array:
    """The thighs of legs that reach along `spans`, with their knees pointing as before."""
    along, old = quat.unit(spans), quat.unit(thighs + shins)
    length = np.clip(quat.length(spans), 1e-6, body.thigh + body.shin)
    down = np.clip((length**2 + body.thigh**2 - body.shin**2) / (2 * length), -body.thigh, None)
    out = np.sqrt(np.maximum(body.thigh**2 - down**2, 0.0))
    knee = thighs - quat.dot(thighs, old) * old
    # Any further bend is forward, even in a leg that was straight or a little more than straight.
    knee += 2 * np.maximum(out - quat.length(knee), 1e-9) * quat.cross(along, hinges)
    reaching: Array = down * along + out * quat.unit(knee - quat.dot(knee, along) * along)
    return reaching
