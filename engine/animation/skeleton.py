"""A tree of joints, and motion sampled on it frame by frame."""

import functools
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.errors import InputError, suggest


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Parents come before their children. The root's parent is -1."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Array  # (joints, 3), from the parent, at rest
    tips: dict[int, Array] = field(default_factory=dict)  # where the last bones end
    limits: Array | None = None  # (2, joints, 3): each rotation vector's least and most, in rad

    def __len__(self) -> int:
        return len(self.names)

    def index(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"there is no joint '{name}'; {suggest(name, self.names)}")
        return self.names.index(name)

    def lineage(self, joint: int) -> list[int]:
        """From the root down to the joint."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def children(self, joint: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def clamp(self, rotations: Array) -> Array:
        if self.limits is None:
            return rotations
        return quat.from_vector(np.clip(quat.to_vector(rotations), *self.limits))

    def place(self, rotations: Array, translations: Array) -> tuple[Array, Array]:
        """World rotations and positions from local ones, each (..., joints, 4 or 3)."""
        turned = rotations.copy("F")
        for joints, above in self._joins:
            turned[..., joints, :] = quat.multiply(turned[..., above, :], turned[..., joints, :])
        bones = quat.rotate(turned[..., self._parents, :], translations)
        bones[..., 0, :] = translations[..., 0, :]
        summed = self._ancestry @ bones.T.reshape(3, len(self), -1)
        return turned, summed.reshape(bones.T.shape).T

    @functools.cached_property
    def _ancestry(self) -> Array:
        ancestry = np.eye(len(self))
        for joint, parent in enumerate(self.parents[1:], 1):
            ancestry[joint] += ancestry[parent]
        return ancestry

    @functools.cached_property
    def _parents(self) -> NDArray[np.intp]:
        return np.array(self.parents)

    @functools.cached_property
    def _joins(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Sklansky's scan, which composes chains of n rotations in log2(n) steps.

        Each step joins a run of joints to the last joint of the run above, and doubles the runs.
        """
        lines = [self.lineage(joint) for joint in range(len(self))]
        joins = []
        for step in range((max(map(len, lines)) - 1).bit_length()):
            run = 2**step
            lower = [line for line in lines if (len(line) - 1) // run % 2]
            above = [line[(len(line) - 1) // run * run - 1] for line in lower]
            joins.append((np.array([line[-1] for line in lower]), np.array(above)))
        return joins


@dataclass(frozen=True, eq=False)
class SampledMotion:
    """Evenly spaced frames. Each joint is given relative to its parent."""

    skeleton: Skeleton
    frame_time: float  # s
    rotations: Array  # (frames, joints, 4)
    translations: Array  # (frames, joints, 3)

    @classmethod
    def rigid(cls, skeleton: Skeleton, frame_time: float, rotations: Array, root: Array) -> Self:
        """A take in which no bone changes its length."""
        translations = np.tile(skeleton.offsets, (len(rotations), 1, 1))
        translations[:, 0] = root
        return cls(skeleton, frame_time, rotations, translations)

    def __len__(self) -> int:
        return len(self.rotations)

    def __getitem__(self, frames: slice) -> Self:
        return self.changed(self.rotations[frames], self.translations[frames])

    def changed(self, rotations: Array, translations: Array) -> Self:
        return replace(self, rotations=rotations, translations=translations)

    @property
    def times(self) -> Array:
        return np.arange(len(self), dtype=float) * self.frame_time

    @property
    def duration(self) -> float:
        return (len(self) - 1) * self.frame_time

    @functools.cached_property
    def world(self) -> tuple[Array, Array]:
        """Every joint's rotation and position in every frame. Do not write to them."""
        return self.skeleton.place(self.rotations, self.translations)

    def point(self, joint: int, offset: Array) -> Array:
        """The path of a point that is fixed in a joint's frame."""
        rotations, positions = self.world
        return positions[:, joint] + quat.rotate(rotations[:, joint], offset)

    def moved(self, turn: Array, shift: Array) -> Self:
        """The whole take, turned about the origin and then shifted."""
        rotations, translations = self.rotations.copy(), self.translations.copy()
        rotations[:, 0] = quat.multiply(turn, rotations[:, 0])
        translations[:, 0] = quat.rotate(turn, translations[:, 0]) + shift
        return self.changed(rotations, translations)

    def after(self, lead: Self) -> Self:
        """With the frames of `lead` in front."""
        return self.changed(
            np.concatenate([lead.rotations, self.rotations]),
            np.concatenate([lead.translations, self.translations]),
        )
