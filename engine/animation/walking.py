"""Walking a given path: its permitted speeds and its footprints first, and then the motion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from touchline.components.values import Point
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import rebased
from touchline.engine.animation.curves import envelope, smoothed
from touchline.engine.animation.gait import FASTEST_PACE, GRAVITY, Gait
from touchline.engine.animation.humanoid import SIDES, Humanoid
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.errors import InputError

MAX_PATH = 500.0  # m

_SPACING = 0.02  # m between the samples of a path
_SLOWEST = 0.2  # m/s
_ACCELERATION, _CORNERING = 2.0, 3.5  # m/s² along the path and across it
_FURTHEST_STONE, _CLOSEST_STONES = 0.35, 0.2  # leg lengths from the path, and from each other
_OVERSTRIDE = 0.25  # of a step; rather than stretch further to a stone, take another
_PAUSE = 0.4  # s of standing at each end


@dataclass(frozen=True, slots=True)
class PlannedWalk:
    """Everything is in metres. Arrays have a row for each sample of the path, or for each print."""

    body: Humanoid
    scale: float  # of the walker, against the skeleton
    distances: Array
    path: Array  # x, y, heading
    permitted: Array  # m/s: the least and the most
    speeds: Array  # the profile, brought within those
    prints: Array  # x, y and heading of the ball of the foot: left, right, left, …
    passes: Array  # for each print, how far along the path the body is as it stands on it

    @property
    def times(self) -> Array:
        seconds = np.diff(self.distances) * 2 / (self.speeds[1:] + self.speeds[:-1])
        return np.concatenate([[0.0], np.cumsum(seconds)])


def plan_walk(
    body: Humanoid,
    points: Sequence[Point],
    profile: Sequence[float],
    stones: Sequence[Point] = (),
    scale: float = 1.0,
) -> PlannedWalk:
    """The path is a spline through `points`. The speeds of `profile` are spread evenly along it."""
    leg = body.leg * scale
    distances, path = _spline(points)
    permitted = _permitted(distances, path[:, 2], leg)
    asked = np.interp(distances, np.linspace(0, distances[-1], len(profile)), profile)
    speeds = _feasible(distances, np.clip(asked, *permitted.T))
    # At rest a step has no length, but setting off should shorten one step and not several.
    gait = Gait.at(np.maximum(speeds, 0.2 * np.minimum(asked, speeds.max())), leg)
    steps = np.cumsum(np.gradient(distances) * 2 / (gait.stride * leg))
    # How far each print is ahead of the body that is in mid-stance on it.
    travel = gait.style.duty[:, 0] * gait.stride * leg * (speeds > 0)
    leads = body.ball[0, 0] * scale + travel * (gait.style.ahead[:, 0] - 0.5)

    alongs, on_stone = [0.0, 0.0], {}
    stops = _stone_places(stones, distances, path, leads, leg)
    for along, aside, stone in [*stops, (float(distances[-1]), 0.0, None)]:
        start, end = np.interp([alongs[-1], along], distances, steps)
        count = max(1, math.ceil(end - start - _OVERSTRIDE))
        if abs(aside) > 0.1 * leg and (len(alongs) + count - 1) % 2 != (aside < 0):
            count += 1  # the nearer foot takes it
        alongs += np.interp(np.linspace(start, end, count + 1)[1:], steps, distances).tolist()
        if stone is not None:
            on_stone[len(alongs) - 1] = stone
    alongs.append(alongs[-1])

    along_path = np.array(alongs)
    x, y, heading, lead = (np.interp(along_path, distances, each) for each in (*path.T, leads))
    side = SIDES[np.arange(len(alongs)) % 2]
    width = side * leg * Gait.at(np.interp(along_path, distances, speeds), leg).style.width[:, 0]
    cos, sin = np.cos(heading), np.sin(heading)
    prints = np.stack([x + lead * cos - width * sin, y + lead * sin + width * cos, heading], 1)
    for number, stone in on_stone.items():
        prints[number, :2] = stone
    passes = along_path.copy()
    passes[1] = along_path[2] / 4
    passes[-2] = along_path[-1] - (along_path[-1] - along_path[-3]) / 4
    return PlannedWalk(body, scale, distances, path, permitted, speeds, prints, passes)


def perform(walk: PlannedWalk, frame_time: float) -> SampledMotion:
    """From standing to standing, with each foot on its print for as long as it is down."""
    from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

    body, scale, clock = walk.body, walk.scale, walk.times
    times = np.arange(-_PAUSE, clock[-1] + _PAUSE, frame_time)
    moving = np.clip(times, 0, clock[-1])
    along = CubicHermiteSpline(clock, walk.distances, walk.speeds)(moving)
    speeds = np.interp(moving, clock, walk.speeds)
    count = len(walk.prints)
    knots = [times[0], *np.interp(walk.passes[1:-1], walk.distances, clock), times[-1]]
    phases = PchipInterpolator(knots, [0.5, *range(1, count - 1), count - 1.5])(times) / 2

    # The first and last steps are made almost on the spot, and still have to clear the ground.
    stepping = np.interp(2 * phases, [0.5, 0.7, count - 1.7, count - 1.5], [0, 0.4, 0.4, 0])
    gait = Gait.at(np.maximum(smoothed(speeds, 0.1 / frame_time), stepping), body.leg * scale)
    stance = gait.stance(body, phases)
    x, y, heading = (np.interp(along, walk.distances, column) for column in walk.path.T)
    landings, _, swung = gait.footing(phases)
    left = np.clip(2 * landings.astype(int) + (0, 1), 0, count - 1)
    arrived = np.where(left + 2 < count, left + 2, left)
    progress = gait.progress(swung)[..., None]
    feet = walk.prints[left] + (walk.prints[arrived] - walk.prints[left]) * progress

    rotations, points, turn = stance.rotations, stance.points, quat.about(quat.Z, heading)
    inward = speeds * np.gradient(heading, frame_time) / GRAVITY
    bank = quat.about(quat.X, -0.7 * np.arctan(smoothed(inward, 0.15 / frame_time)))
    rotations[:, 0] = quat.multiply(quat.multiply(turn, bank), rotations[:, 0])
    rotations[:, body.ankles] = quat.multiply(
        quat.about(quat.Z, feet[..., 2]), rotations[:, body.ankles]
    )
    points[:, 0] = quat.rotate(turn, points[:, 0])
    points[:, 0, :2] += np.stack([x, y], axis=1) / scale
    points[:, 1:, :2] = feet[..., :2] / scale
    for sigma in (0.06, 0.02):  # the second round takes up what the first smoothed away
        short = body.shortfall(body.leg_spans(stance)) * (points[:, 1:, 2] < 0.08)
        points[:, 0, 2] -= envelope(short.max(axis=1), sigma / frame_time)
    return rebased(body.take_of(stance, frame_time), scale)


def _spline(points: Sequence[Point]) -> tuple[Array, Array]:
    from scipy.interpolate import CubicSpline

    corners = np.array(points, float).reshape(-1, 2)
    corners = corners[quat.length(np.diff(corners, axis=0, prepend=np.inf))[:, 0] > 0.01]
    chords = np.concatenate([[0.0], np.cumsum(quat.length(np.diff(corners, axis=0)))])
    if not 0.3 <= chords[-1] <= MAX_PATH:
        raise InputError(f"a path must be from 0.3 to {MAX_PATH:.0f} m long; give other points")
    spline = CubicSpline(chords, corners, bc_type="natural")
    samples = np.linspace(0, chords[-1], int(chords[-1] / _SPACING) + 2)
    places, (dx, dy) = spline(samples), spline(samples, 1).T
    steps = np.maximum(quat.length(np.diff(places, axis=0))[:, 0], 1e-6)
    headings = smoothed(np.unwrap(np.arctan2(dy, dx)), 0.1 / _SPACING)
    return np.concatenate([[0.0], np.cumsum(steps)]), np.column_stack([places, headings])


def _permitted(distances: Array, headings: Array, leg: float) -> Array:
    """No faster than the legs allow, than a bend allows, or than can be braked for."""
    curvature = np.maximum(np.abs(np.gradient(headings, distances)), 1e-9)
    most = np.minimum(np.sqrt(_CORNERING / curvature), FASTEST_PACE * np.sqrt(GRAVITY * leg))
    most[[0, -1]] = 0.0
    most = _feasible(distances, most)
    return np.column_stack([np.minimum(most, _SLOWEST), most])


def _feasible(distances: Array, speeds: Array) -> Array:
    """The greatest speeds, up to these, that need no more than the allowed acceleration."""
    gained = 2 * _ACCELERATION * distances
    speeding = np.minimum.accumulate(speeds**2 - gained) + gained
    braking = np.minimum.accumulate((speeds**2 + gained)[::-1])[::-1] - gained
    feasible: Array = np.sqrt(np.maximum(np.minimum(speeding, braking), 0.0))
    return feasible


def _stone_places(
    stones: Sequence[Point], distances: Array, path: Array, leads: Array, leg: float
) -> list[tuple[float, float, Point | None]]:
    """For each stone in the order met: where the body is when it stands there, and how far left."""
    places: list[tuple[float, float, Point | None]] = []
    for stone in stones:
        offsets = np.subtract(stone, path[:, :2])
        nearest = int(quat.length(offsets).argmin())
        (x, y), heading = offsets[nearest], path[nearest, 2]
        along = float(distances[nearest] - leads[nearest])
        room = _CLOSEST_STONES * leg
        where = f"the stone at {stone[0]:.2f},{stone[1]:.2f}"
        if np.hypot(x, y) > _FURTHEST_STONE * leg:
            raise InputError(f"{where} is {np.hypot(x, y):.2f} m off the path; move it nearer")
        if not room <= along <= distances[-1] - room:
            raise InputError(f"{where} is too near an end of the path; make the path longer")
        if any(abs(along - other) < room for other, *_ in places):
            raise InputError(f"{where} is within {room:.2f} m of another along the path; move it")
        places.append((along, float(y * np.cos(heading) - x * np.sin(heading)), stone))
    return sorted(places)
