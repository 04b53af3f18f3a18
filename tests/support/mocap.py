"""Measures of motion that share no code with the product's own."""

import itertools

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d
from scipy.signal import find_peaks

from touchline.engine.animation.anatomy import recognise
from touchline.engine.animation.walking import perform, plan_walk

SKATING = ["walk_01", "cmu_12_01_walk", "131_01", "01_01", "16_11", "10_03", "11_01"]
WALKS = ["walk_01", "cmu_12_01_walk", "16_11"]


def toe_speeds(path, frame_time):
    """Along the ground, between the frames two before and two after. z is up."""
    speeds = np.full(len(path), np.inf)
    speeds[2:-2] = np.hypot(*(path[4:, :2] - path[:-4, :2]).T) / (4 * frame_time)
    return speeds


def plant_frames(path, frame_time):
    """Under 2.5 cm above the lowest point within half a second, and under 30 cm/s, for 0.1 s."""
    low = path[:, 2] < minimum_filter1d(path[:, 2], 2 * round(0.5 / frame_time) + 1) + 0.025
    resting = low & (toe_speeds(path, frame_time) < 0.3)
    edges = np.flatnonzero(np.diff(resting, prepend=False, append=False)).reshape(-1, 2)
    return [np.arange(*edge) for edge in edges if edge[1] - edge[0] >= round(0.1 / frame_time)]


def bones(take, leg):
    hip, knee, ankle = (take.world[1][:, joint] for joint in leg)
    return knee - hip, ankle - knee


def knee_angles(take, leg):
    """Degrees of bend."""
    thigh, shin = bones(take, leg)
    sine = np.linalg.norm(np.cross(thigh, shin), axis=1)
    return np.degrees(np.arctan2(sine, (thigh * shin).sum(axis=1)))


def judge_cleaning(before, after, anatomy):
    """Both are standard takes. Speeds are in cm/s, and the first frame is left out."""
    before, after, step = before[1:], after[1:], before.frame_time
    speeds, stretch, jolts, knee_speeds = ([], []), 0.0, [], []
    for side, leg in enumerate(anatomy.legs):
        paths = [anatomy.balls(take)[:, side] for take in (before, after)]
        for frames in plant_frames(paths[0], step):
            for found, path in zip(speeds, paths, strict=True):
                found.extend(toe_speeds(path, step)[frames])
        for old, new in zip(bones(before, leg), bones(after, leg), strict=True):
            ratio = np.linalg.norm(new, axis=1) / np.linalg.norm(old, axis=1)
            stretch = max(stretch, np.abs(ratio - 1).max())
        old, new = knee_angles(before, leg), knee_angles(after, leg)
        jolts.append((np.abs(np.diff(new, 2)) - np.abs(np.diff(old, 2))).max())
        knee_speeds.append([np.abs(np.diff(old)).max(), np.abs(np.diff(new)).max()])
    root = np.linalg.norm(after.translations[:, 0] - before.translations[:, 0], axis=1).max()
    fastest = np.max(knee_speeds, axis=0)
    return {
        "before": 100 * np.mean(speeds[0]),
        "after": 100 * np.mean(speeds[1]),
        "root cm": 100 * root,
        "stretch %": 100 * stretch,
        "added knee jolt": max(jolts),  # degrees a frame, a frame
        "fastest knee ratio": fastest[1] / fastest[0],
    }


def measure_walk(take, anatomy):
    """Over the whole strides of a standard take, which start with an ankle furthest ahead."""
    placed = take.world[1]
    hips = placed[:, [leg.top for leg in anatomy.legs]].mean(axis=1)
    ahead = np.gradient(gaussian_filter1d(hips[:, :2], 0.3 / take.frame_time, axis=0), axis=0)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    strides, cycles, knees = [], [], []
    for leg in anatomy.legs:
        lead = ((placed[:, leg.end] - hips)[:, :2] * ahead).sum(axis=1)
        strikes, angles = find_peaks(lead, prominence=0.2)[0], knee_angles(take, leg)
        for first, last in itertools.pairwise(strikes):
            strides.append(np.linalg.norm((hips[last] - hips[first])[:2]))
            cycles.append((last - first) * take.frame_time)
            knees.append(np.interp(np.linspace(first, last, 50), np.arange(len(take)), angles))
    thigh, shin = (np.linalg.norm(bone[0]) for bone in bones(take, anatomy.legs[0]))
    return {
        "leg": thigh + shin,
        "speed": np.sum(strides) / np.sum(cycles),
        "stride": np.mean(strides),
        "cadence": 120 / np.mean(cycles),  # steps a minute
        "knee": np.mean(knees, axis=0),  # degrees, through a cycle
    }


def model_walk(body, leg, speed):
    """The walking model's measures, for a walker with this length from hip to ankle."""
    scale = leg / (body.thigh + body.shin)
    take = perform(plan_walk(body, [(0, 0), (16, 0)], [speed], scale=scale), 1 / 120)
    take = take[len(take) // 4 : -len(take) // 4]
    return measure_walk(take, recognise(take, 1.0, "z"))
