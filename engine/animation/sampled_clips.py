"""Clips sampled in advance and laid end to end, so that one look-up plays a whole crowd's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation.clip import Clip
from touchline.engine.animation.humanoid import Humanoid, Stance
from touchline.engine.animation.quaternions import Array

_FRAME = 1 / 60  # s
BLANK = 0
"""The number of a clip that holds nothing, and so leaves everything to the walking model."""


@dataclass(frozen=True, slots=True)
class Playable:
    clip: Clip
    loop: bool = False
    fade: float = 0.2  # s
    speed: float = 0.0  # m/s at which it travelled before it was put on the spot


class SampledClips:
    """A clip holds the joints that it has tracks for. Others are left to the walking model."""

    def __init__(self, body: Humanoid) -> None:
        self.body = body
        joints = len(body.skeleton)
        self._frames = Stance(np.zeros((0, joints, 4)), np.zeros((0, 3, 3)))
        self._firsts = self._lasts = np.zeros(0, int)
        self.loops = np.zeros(0, bool)
        self.fades = self.speeds = np.zeros(0)
        self.held_joints, self.held_points = np.zeros((0, joints)), np.zeros((0, 3))
        self.add(Playable(Clip(body.skeleton, {}, 0.0, 0.0)))

    def add(self, playable: Playable, *, mirrored: bool = False) -> int:
        """Returns the number by which to play it."""
        body, tracks = self.body, playable.clip.tracks
        stance = body.stance_of(playable.clip.sampled(_FRAME))
        joints = np.array([(joint, "rotation") in tracks for joint in range(len(body.skeleton))])
        joints[body.ankles] = joints[body.hips]
        points = np.array([(0, "translation") in tracks, *joints[body.hips]])
        if mirrored:
            stance = body.mirrored(stance)
            joints, points = joints[body.twins], points[[0, 2, 1]]
        self._firsts = np.append(self._firsts, len(self._frames.points))
        self._lasts = np.append(self._lasts, len(stance.points) - 1)
        self.loops = np.append(self.loops, playable.loop)
        self.fades = np.append(self.fades, playable.fade)
        self.speeds = np.append(self.speeds, playable.speed)
        self.held_joints = np.vstack([self.held_joints, joints])
        self.held_points = np.vstack([self.held_points, points])
        self._frames = Stance(
            np.concatenate([self._frames.rotations, stance.rotations]),
            np.concatenate([self._frames.points, stance.points]),
        )
        return len(self._firsts) - 1

    def at(self, clips: NDArray[np.int_], seconds: Array) -> Stance:
        """The frame of each clip that is nearest to each time."""
        frames, lasts = np.rint(seconds / _FRAME).astype(int), self._lasts[clips]
        looped = frames % np.maximum(lasts, 1)
        rows = self._firsts[clips] + np.where(self.loops[clips], looped, np.minimum(frames, lasts))
        rotations, points = self._frames.rotations[rows], self._frames.points[rows]
        return Stance(np.asfortranarray(rotations), np.asfortranarray(points))

    def over(self, base: Stance, clips: NDArray[np.int_], seconds: Array, shares: Array) -> Stance:
        """`base`, with whatever the clips hold mixed in."""
        return base.mixed(
            self.at(clips, seconds),
            np.multiply(self.held_joints[clips], shares[:, None], order="F"),
            self.held_points[clips] * shares[:, None],
        )
