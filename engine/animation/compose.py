"""Making one motion out of others: concatenation, blending, filtering and mirroring."""

import math
from enum import StrEnum

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import Anatomy
from touchline.engine.animation.clip import Channel, Clip, Track, cubic_step
from touchline.engine.animation.curves import smoothed
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.errors import InputError

_INSTANT = 1e-5  # s


class Mode(StrEnum):
    """Which of two concatenated clips keeps its place in time."""

    AFTER = "after"  # A stays, and B is shifted after it
    BEFORE = "before"  # B stays, and A is shifted before it
    FIXED = "fixed"  # both stay, and the gap is whatever lies between
    ZERO = "zero"  # A is shifted to begin at 0, and B after it


def arranged(a: Clip, b: Clip, mode: Mode = Mode.AFTER, gap: float = 0.0) -> tuple[Clip, Clip]:
    """Both clips at their new times. A negative gap makes them overlap."""
    if mode is Mode.ZERO:
        a = a.shifted(-a.start)
    if mode is Mode.BEFORE:
        return a.shifted(b.start - gap - a.end), b
    return (a, b) if mode is Mode.FIXED else (a, b.shifted(a.end + gap - b.start))


def concatenate(a: Clip, b: Clip, mode: Mode = Mode.AFTER, gap: float = 0.0) -> Clip:
    """Every key of both is kept, and the splines bridge the gap."""
    a, b = arranged(a, b, mode, gap)
    if b.start < a.end - _INSTANT:
        raise InputError("the second starts before the first has ended; `blend` them instead")
    tracks = {}
    for channel in a.tracks | b.tracks:
        first, second = _spanning(a, channel), _spanning(b, channel)
        sign = -1 if channel[1] == "rotation" and first.values[-1] @ second.values[0] < 0 else 1
        times = np.concatenate([first.times, second.times])
        # With no gap, B takes over in an instant.
        times[len(first.times)] = max(second.times[0], first.times[-1] + _INSTANT)
        slopes = np.concatenate([first.slopes, sign * second.slopes])
        tracks[channel] = Track(times, np.concatenate([first.values, sign * second.values]), slopes)
    return Clip(a.skeleton, tracks, a.start, b.end)


def blend(a: Clip, b: Clip, frame_time: float, angle: float, distance: float) -> Clip:
    """From A to B by the cubic step where they overlap in time, compressed back to keys.

    Every sampled frame stays within `angle` rad and `distance` units of the exact blend.
    """
    if not a.start <= b.start < a.end <= b.end + _INSTANT:
        raise InputError("the second must start during the first and outlast it; overlap them less")
    times = a.start + frame_time * np.arange(round((b.end - a.start) / frame_time) + 1)
    shares = cubic_step((times - b.start) / (a.end - b.start))[:, None]
    (turns, places), (other_turns, other_places) = a.at(times), b.at(times)
    places = places + (other_places - places) * shares[..., None]
    take = SampledMotion(a.skeleton, frame_time, quat.slerp(turns, other_turns, shares), places)
    return Clip.fitted(take, angle, distance).shifted(a.start)


def following(a: SampledMotion, b: SampledMotion, anatomy: Anatomy, gap: float) -> SampledMotion:
    """B, turned and slid along the floor to carry on from A. Both are standard takes."""
    meeting = min(len(a) - 1, max(0, round((a.duration + gap) / a.frame_time)))
    turn = quat.IDENTITY
    if anatomy.legs:
        turn = quat.about(quat.Z, anatomy.headings(a)[meeting] - anatomy.headings(b)[0])
    b = b.moved(turn, np.zeros(3))
    hips = anatomy.legs[0].top if anatomy.legs else 0
    ending, starting = a.world[1][:, hips], b.world[1][:, hips]
    last, first = ending[-1] - ending[-2:][0], starting[:2][-1] - starting[0]  # zero for one frame
    drift = (last / a.frame_time + first / b.frame_time) / 2 * max(gap, 0.0)
    return b.moved(quat.IDENTITY, (ending[meeting] + drift - starting[0]) * (1, 1, 0))


def on_skeleton(take: SampledMotion, skeleton: Skeleton) -> SampledMotion:
    """The same turns, on a skeleton with the same joints but perhaps other proportions."""
    own = take.skeleton
    if sorted(own.names) != sorted(skeleton.names):
        raise InputError("their joints differ; bring both to one skeleton with `motion retarget`")
    order = [own.index(name) for name in skeleton.names]
    order = order if own.names != skeleton.names else list(range(len(own)))
    sizes = [float(quat.length(each.offsets[1:]).sum()) or 1.0 for each in (skeleton, own)]
    scale = sizes[0] / sizes[1]
    translations = skeleton.offsets + (take.translations - own.offsets)[:, order] * scale
    translations[:, 0] = take.translations[:, 0] * scale
    return SampledMotion(skeleton, take.frame_time, take.rotations[:, order], translations)


def looped(take: SampledMotion) -> SampledMotion:
    """A standard take that ends in the pose in which it starts, by a change spread along it."""
    shares = cubic_step(np.linspace(0, 1, len(take)))[:, None, None]
    seam = quat.to_vector(quat.relative(take.rotations[-1], take.rotations[0]))
    climb = (take.translations[0] - take.translations[-1]) * quat.Z
    rotations = quat.multiply(take.rotations, quat.from_vector(seam * shares))
    return take.changed(rotations, take.translations + climb * shares)


def filtered(take: SampledMotion, cutoff: float) -> SampledMotion:
    """A low-pass filter with no lag, which halves the power of motion at `cutoff` Hz."""
    sigma = math.sqrt(math.log(2)) / (math.tau * cutoff * take.frame_time)
    rotations = quat.unit(smoothed(quat.continuous(take.rotations), sigma))
    return take.changed(rotations, smoothed(take.translations, sigma))


def mirrored(take: SampledMotion, anatomy: Anatomy) -> SampledMotion:
    """Left for right, in the upright plane along which a standard take sets out."""
    skeleton, twins = take.skeleton, list(anatomy.twins)
    turned, placed = take.world
    left = anatomy.leftward(take)
    normal = quat.unit(left[anatomy.lead] * (1, 1, 0))
    mirror = _reflection(normal)
    across = quat.rotate(quat.inverse(turned[:, skeleton.parents[anatomy.legs[0].top]]), left)
    local = _local_mirrors(skeleton, anatomy, np.eye(3)[np.abs(across.mean(axis=0)).argmax()])
    world = quat.from_matrix(mirror @ quat.to_matrix(turned[:, twins]) @ local)
    for joint in anatomy.unpaired:
        above = world[:, skeleton.parents[joint]]
        world[:, joint] = quat.multiply(above, take.rotations[:, joint])
    rotations = quat.relative(world[:, skeleton.parents], world)
    rotations[:, 0] = world[:, 0]
    slack = (take.translations - skeleton.offsets)[:, twins]
    translations = skeleton.offsets + np.einsum("fji,jik->fjk", slack, local[[*skeleton.parents]])
    translations[:, anatomy.unpaired] = take.translations[:, anatomy.unpaired]
    pivot = placed[anatomy.lead, [leg.top for leg in anatomy.legs]].mean(axis=0)
    translations[:, 0] = pivot + (placed[:, 0] - pivot) @ mirror
    return take.changed(rotations, translations)


def _reflection(normal: Array) -> Array:
    return np.eye(3) - 2 * np.outer(normal, normal)


def _local_mirrors(skeleton: Skeleton, anatomy: Anatomy, normal: Array) -> Array:
    """For each joint, the reflection that lays its bones on its twin's: rest poses are lopsided."""
    twins, unpaired = anatomy.twins, set(anatomy.unpaired)
    bones, above = skeleton.offsets.copy(), list(skeleton.parents)
    for joint, parent in enumerate(skeleton.parents):
        if parent in unpaired:  # a bone runs on through a joint that the other side lacks
            bones[joint], above[joint] = bones[joint] + bones[parent], above[parent]
    mirrors = []
    for joint, twin in enumerate(twins):
        below = [j for j, parent in enumerate(above) if parent == joint and j not in unpaired]
        pairs = [(bones[j], bones[twins[j]]) for j in below]
        if joint in skeleton.tips and twin in skeleton.tips:
            pairs.append((skeleton.tips[joint], skeleton.tips[twin]))
        fit = 1e-7 * _reflection(normal) + sum(np.outer(theirs, ours) for ours, theirs in pairs)
        u, _, vt = np.linalg.svd(fit)
        mirrors.append(u @ np.diag([1, 1, -np.linalg.det(u @ vt)]) @ vt)
    return np.array(mirrors)


def _spanning(clip: Clip, channel: Channel) -> Track:
    """A channel's track, with keys at both ends of the clip so that it holds where it held."""
    joint, kind = channel
    rest = quat.IDENTITY if kind == "rotation" else clip.skeleton.offsets[joint]
    track = clip.tracks.get(channel) or Track.through(np.array([clip.start]), rest[None])
    times, values, slopes = track.times, track.values, track.slopes
    before = [clip.start, times[0] - _INSTANT] if times[0] > clip.start + 3 * _INSTANT else []
    after = [times[-1] + 2 * _INSTANT, clip.end] if times[-1] < clip.end - 3 * _INSTANT else []
    widths = ((len(before), len(after)), (0, 0))
    return Track(
        np.array([*before, *times, *after]), np.pad(values, widths, "edge"), np.pad(slopes, widths)
    )
