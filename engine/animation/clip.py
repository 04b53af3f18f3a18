"""Clips: tracks of keys on cubic Hermite splines.

A rotation's track holds quaternions, which are interpolated as four numbers and normalised.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton

Kind = Literal["rotation", "translation"]
Channel = tuple[int, Kind]  # of a joint

_SAME_TIME = 1e-6  # s


def cubic_step(share: ArrayLike) -> Array:
    """From 0 to 1, and flat at both ends."""
    x = np.minimum(np.maximum(share, 0.0), 1.0)
    step: Array = x * x * (3 - 2 * x)
    return step


@dataclass(frozen=True, eq=False)
class Track:
    """Before its first key and after its last, a track holds still."""

    times: Array  # (keys,), rising, in s
    values: Array  # (keys, 3 or 4)
    slopes: Array  # per s

    @classmethod
    def through(cls, times: Array, values: Array, *, loop: bool = False) -> Self:
        """Keys as an animator sets them: the curve eases in and out, and never overshoots one."""
        values = quat.continuous(values) if values.shape[1] == 4 else values
        if len(times) == 1:
            return cls(times, values, np.zeros_like(values))
        chords = np.diff(values, axis=0) / np.diff(times)[:, None]
        before = np.concatenate([chords[-1:] * loop, chords])
        after = np.concatenate([chords, chords[:1] * loop])
        agree = before * after > 0
        return cls(times, values, 2 * agree * before * after / np.where(agree, before + after, 1))

    @classmethod
    def fitted(cls, times: Array, samples: Array, tolerance: float) -> Self:
        """Few keys, with a curve that is within `tolerance` (rad, or units) of every sample."""
        if samples.shape[1] == 4:
            samples = quat.continuous(samples)
            tolerance = 2 * np.sin(tolerance / 4)  # as a chord between unit quaternions
        if quat.length(samples - samples[0]).max() <= tolerance:
            return cls.through(times[:1], samples[:1])
        slopes = np.gradient(samples, times, axis=0)
        keyed = np.full(len(times), tolerance == 0)
        keyed[[0, -1]] = True
        while True:
            track = cls(times[keyed], samples[keyed], slopes[keyed])
            errors = quat.length(track.at(times) - samples)[:, 0] * ~keyed
            if errors.max() <= tolerance:
                return track
            # Every span that strays is split at once, at its worst sample.
            worst = np.maximum.reduceat(errors, np.flatnonzero(keyed))[np.cumsum(keyed) - 1]
            keyed |= (errors == worst) & (errors > tolerance)

    def at(self, times: Array) -> Array:
        if len(self.times) == 1:
            return np.repeat(self.values, len(times), axis=0)
        left = np.clip(np.searchsorted(self.times, times, "right") - 1, 0, len(self.times) - 2)
        span = (self.times[left + 1] - self.times[left])[:, None]
        x = np.clip((times - self.times[left])[:, None] / span, 0, 1)
        start, end = self.values[left], self.values[left + 1]
        bulge = (1 - x) * self.slopes[left] - x * self.slopes[left + 1]
        values: Array = start + (end - start) * cubic_step(x) + span * x * (1 - x) * bulge
        return quat.unit(values) if values.shape[1] == 4 else values

    def key_at(self, time: float) -> int | None:
        nearest = int(np.abs(self.times - time).argmin())
        return nearest if abs(self.times[nearest] - time) < _SAME_TIME else None

    def with_key(self, time: float, value: Array) -> Self:
        """Set a key, in place of any at that time. It takes the slope that the curve had there."""
        before, here, after = self.at(time + np.array([-1e-4, 0, 1e-4]))
        value = -value if len(value) == 4 and value @ here < 0 else value
        return self._inserted(time, value, (after - before) / 2e-4)

    def without_key(self, key: int) -> Self:
        """The last key that is left cannot be removed."""
        if len(self.times) == 1:
            return self
        kept = np.arange(len(self.times)) != key
        return type(self)(self.times[kept], self.values[kept], self.slopes[kept])

    def with_key_moved(self, key: int, time: float, value: Array) -> Self:
        if len(self.times) == 1:
            return self.through(np.array([time]), value[None])
        return self.without_key(key)._inserted(time, value, self.slopes[key])

    def _inserted(self, time: float, value: Array, slope: Array) -> Self:
        before, after = self.times < time - _SAME_TIME, self.times > time + _SAME_TIME
        parts = (self.times, time), (self.values, value), (self.slopes, slope)
        return type(self)(*(np.concatenate([old[before], [new], old[after]]) for old, new in parts))


@dataclass(frozen=True, eq=False)
class Clip:
    """A joint with no track stays as it is at rest."""

    skeleton: Skeleton
    tracks: dict[Channel, Track]
    start: float  # s
    end: float

    @classmethod
    def fitted(cls, take: SampledMotion, angle: float = 0.0, distance: float = 0.0) -> Self:
        """Compress a take to keys, with each joint within `angle` rad and `distance` units."""
        tracks: dict[Channel, Track] = {}
        times = take.times
        for joint, offset in enumerate(take.skeleton.offsets):
            tracks[joint, "rotation"] = Track.fitted(times, take.rotations[:, joint], angle)
            if joint == 0 or np.any(take.translations[:, joint] != offset):
                path = take.translations[:, joint]
                tracks[joint, "translation"] = Track.fitted(times, path, distance)
        return cls(take.skeleton, tracks, 0.0, take.duration)

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def key_count(self) -> int:
        return sum(len(track.times) for track in self.tracks.values())

    def at(self, times: Array) -> tuple[Array, Array]:
        """Local rotations and translations, each (times, joints, 4 or 3)."""
        rotations = np.tile(quat.IDENTITY, (len(times), len(self.skeleton), 1))
        translations = np.tile(self.skeleton.offsets, (len(times), 1, 1))
        for (joint, kind), track in self.tracks.items():
            (rotations if kind == "rotation" else translations)[:, joint] = track.at(times)
        return rotations, translations

    def sampled(self, frame_time: float) -> SampledMotion:
        frames = np.arange(round(self.duration / frame_time) + 1, dtype=float)
        return SampledMotion(self.skeleton, frame_time, *self.at(self.start + frames * frame_time))

    def shifted(self, seconds: float) -> Self:
        tracks = {key: replace(old, times=old.times + seconds) for key, old in self.tracks.items()}
        return replace(self, tracks=tracks, start=self.start + seconds, end=self.end + seconds)

    def with_tracks(self, tracks: dict[Channel, Track]) -> Self:
        return replace(self, tracks={**self.tracks, **tracks})
