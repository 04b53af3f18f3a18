"""Reading BVH motion capture. Lengths and axes stay as the file has them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation.quaternions import IDENTITY, Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB
from touchline.engine.formats.text import TITLE_LINES, open_lines

BVH_SUFFIX = ".bvh"
MAX_JOINTS = 1000
MAX_SAMPLES = 10_000_000  # frames times joints; about 45 minutes of a CMU take
MAX_BYTES = 500 * MB
POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Xrotation", "Yrotation", "Zrotation")
USUAL_ORDER = ("Zrotation", "Xrotation", "Yrotation")

_CHANNELS = {name.lower(): name for name in POSITIONS + ROTATIONS}
_LARGEST = 1e9
_USUAL_FRAME_TIME = 1 / 30  # s
_BATCH = 256  # rows that are parsed together


@dataclass(frozen=True, slots=True)
class BvhLayout:
    """How a file spells its motion, so that it can be written back in the same way."""

    channels: tuple[tuple[str, ...], ...]  # for each joint
    additive: bool = False  # below the root, positions add to OFFSET instead of replacing it


@dataclass(frozen=True, slots=True)
class Bvh:
    take: SampledMotion
    layout: BvhLayout
    warnings: list[str] = field(default_factory=list)


def rotation_order(channels: Sequence[str]) -> list[str]:
    """A joint's rotation channels as they multiply, followed by any that it lacks."""
    return [*dict.fromkeys([*(name for name in channels if name in ROTATIONS), *USUAL_ORDER])]


def read_bvh(path: Path) -> Bvh:
    with open_lines(path, MAX_BYTES) as text:
        return _read(_Lines(path, text))


def _read(lines: "_Lines") -> Bvh:
    skeleton, channels = _hierarchy(lines)
    frames = 0.0
    if not lines.ended():
        lines.keyword("MOTION")
    if not lines.ended():
        frames = lines.labelled("Frames")
    if frames < 0 or frames != int(frames) or frames * len(skeleton) > MAX_SAMPLES:
        most = MAX_SAMPLES // len(skeleton)
        raise lines.error(f"there must be from 0 to {most} frames; correct the number")
    if not frames:
        return _rest_pose(lines, skeleton, channels)
    if not any(channels):
        raise lines.error("no joint has CHANNELS; export it again")
    frame_time = lines.labelled("Frame Time")
    if not 1e-4 <= frame_time <= 10:
        raise lines.error("the frame time must be from 0.0001 to 10 seconds; correct it")
    values = _rows(lines, int(frames), sum(map(len, channels)))
    if len(values) < frames:
        raise lines.error(
            f"the file ends after {len(values)} of its {int(frames)} frames; export it again, "
            "or lower `Frames`"
        )
    warnings = []
    if next(lines.written, None):
        warnings.append(
            f"{lines.path}: it declares {int(frames)} frames; rows after those are left out"
        )
    rotations, translations, additive = _local(skeleton, channels, values)
    take = SampledMotion(skeleton, frame_time, rotations, translations)
    return Bvh(take, BvhLayout(channels, additive), warnings)


def _rest_pose(lines: "_Lines", skeleton: Skeleton, channels: tuple[tuple[str, ...], ...]) -> Bvh:
    """One frame, for a file that has none. Its frame time means nothing, and is often 0."""
    frame_time = 0.0 if lines.ended() else lines.labelled("Frame Time")
    frame_time = frame_time if 1e-4 <= frame_time <= 10 else _USUAL_FRAME_TIME
    rotations = np.tile(IDENTITY, (1, len(skeleton), 1))
    take = SampledMotion.rigid(skeleton, frame_time, rotations, skeleton.offsets[0])
    warning = f"{lines.path}: it has no frames, so its rest pose is taken as frame 0"
    if not lines.ended():
        warning += "; to use the rows below, give their number after `Frames:`"
    return Bvh(take, BvhLayout((channels[0] or POSITIONS, *channels[1:])), [warning])


class _Lines:
    """The header's lines as words, with each brace on a line of its own."""

    def __init__(self, path: Path, text: Iterator[str]) -> None:
        self.path = path
        written = ((number, line) for number, line in enumerate(text, 1) if line.strip())
        top = list(itertools.islice(written, TITLE_LINES))
        starts = (i for i, (_, line) in enumerate(top) if line.upper().split()[0] == "HIERARCHY")
        self.written = itertools.chain(top[next(starts, 0) :], written)
        self.number = 1  # of the latest line that was read
        self._lines = self._split()

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {line or self.number}: {problem}")

    def ended(self) -> bool:
        if (words := next(self._lines, None)) is not None:
            self._lines = itertools.chain([words], self._lines)
        return words is None

    def next(self, expected: str) -> list[str]:
        if (words := next(self._lines, None)) is None:
            raise self.error(f"the file ends where {expected} should be; export it again")
        return words

    def keyword(self, *allowed: str) -> list[str]:
        """The next line, which must start with one of these. That word is made upper case."""
        expected = " or ".join(allowed)
        first, *rest = self.next(expected)
        if first.upper() not in allowed:
            raise self.error(f"expected {expected}, not {first[:30]!r}; correct it")
        return [first.upper(), *rest]

    def numbers(self, words: list[str], count: int, line: int | None = None) -> list[float]:
        if len(words) != count:
            raise self.error(f"expected {count} numbers, not {len(words)}; correct the line", line)
        values = []
        for word in words:
            try:
                values.append(float(word.replace(",", ".")))
                sound = abs(values[-1]) < _LARGEST and word.isascii() and "_" not in word
            except ValueError:
                sound = False
            if not sound:
                raise self.error(f"{word[:30]!r} is not a usable number; correct it", line)
        return values

    def labelled(self, label: str) -> float:
        name, _, value = " ".join(self.next(f"`{label}:`")).partition(":")
        if name.strip().lower() != label.lower():
            raise self.error(f"expected `{label}:` and a number; correct it")
        return self.numbers(value.split(), 1)[0]

    def _split(self) -> Iterator[list[str]]:
        for number, line in self.written:
            self.number = number
            for part in line.replace("{", "\n{\n").replace("}", "\n}\n").split("\n"):
                if words := part.split():
                    yield words


def _hierarchy(lines: _Lines) -> tuple[Skeleton, tuple[tuple[str, ...], ...]]:
    names: list[str] = []
    parents: list[int] = []
    channels: list[tuple[str, ...]] = []
    offsets, tips = [], {}
    lines.keyword("HIERARCHY")
    inside: list[int] = []
    while inside or not names:
        allowed = ("JOINT", "END", "CHANNELS", "}") if names else ("ROOT",)
        word, *rest = lines.keyword(*allowed)
        if word == "}":
            inside.pop()
        elif word == "CHANNELS":
            channels[inside[-1]] = _channels(lines, rest)
        elif word == "END":
            tips[inside[-1]] = _opened(lines)
            lines.keyword("}")
        else:
            if not rest or len(names) == MAX_JOINTS:
                raise lines.error(
                    f"there are over {MAX_JOINTS:,} joints; export fewer"
                    if rest
                    else "this joint has no name; give it one"
                )
            parents.append(inside[-1] if inside else -1)
            inside.append(len(names))
            names.append(" ".join(rest))
            offsets.append(_opened(lines))
            channels.append(())
    return Skeleton(tuple(names), tuple(parents), np.array(offsets), tips), tuple(channels)


def _opened(lines: _Lines) -> Array:
    lines.keyword("{")
    return np.array(lines.numbers(lines.keyword("OFFSET")[1:], 3))


def _channels(lines: _Lines, words: list[str]) -> tuple[str, ...]:
    names = tuple(_CHANNELS.get(word.lower(), "") for word in words[1:])
    if "" in names or words[:1] != [str(len(set(names)))] or len(set(names)) < len(names):
        raise lines.error(
            f"expected a count, then that many of {', '.join(_CHANNELS.values())}; correct it"
        )
    return names


def _rows(lines: _Lines, frames: int, width: int) -> Array:
    """As many of the frames as there are. No more of the file is read."""
    rows, batches = itertools.islice(lines.written, frames), [np.zeros((0, width))]
    while batch := list(itertools.islice(rows, _BATCH)):
        lines.number = batch[-1][0]
        batches.append(_parsed(lines, batch, width))
    return np.concatenate(batches)


def _parsed(lines: _Lines, rows: list[tuple[int, str]], width: int) -> Array:
    try:
        # Exporters write decimal commas where the computer's language has them.
        values = np.loadtxt([row.replace(",", ".") for _, row in rows], ndmin=2, comments=None)
        if values.shape[1] == width and np.abs(values).max() < _LARGEST:
            return values
    except ValueError:
        pass
    # The slow way, which knows the line.
    return np.array([lines.numbers(row.split(), width, number) for number, row in rows])


def _local(
    skeleton: Skeleton, channels: tuple[tuple[str, ...], ...], values: Array
) -> tuple[Array, Array, bool]:
    translations = np.tile(skeleton.offsets, (len(values), 1, 1))
    angles = np.zeros((3, len(values), len(skeleton)))
    axes = np.zeros((len(skeleton), 3), int)
    moved = np.zeros(skeleton.offsets.shape, bool)
    columns = iter(values.T)
    for joint, names in enumerate(channels):
        order = rotation_order(names)
        axes[joint] = [ROTATIONS.index(name) for name in order]
        for name, column in zip(names, columns, strict=False):
            if name in POSITIONS:
                axis = POSITIONS.index(name)
                translations[:, joint, axis], moved[joint, axis] = column, True
            else:
                angles[order.index(name), :, joint] = column
    # Positions that would collapse the skeleton were meant to be added to its offsets.
    moved[0] = False
    additive = np.abs(translations[0][moved]).sum() < 0.4 * np.abs(skeleton.offsets[moved]).sum()
    if additive:
        translations += skeleton.offsets * moved
    return _from_euler(angles, axes), translations, bool(additive)


def _from_euler(degrees: Array, axes: NDArray[np.int_]) -> Array:
    """From angles (3, frames, joints) about each joint's three different axes, in that order."""
    halves = degrees * (math.pi / 360)
    (c1, c2, c3), (s1, s2, s3) = np.cos(halves), np.sin(halves)
    handed = np.where((axes[:, 1] - axes[:, 0]) % 3 == 1, 1.0, -1.0)
    cc, cs, sc, ss, turned = c1 * c2, c1 * s2, s1 * c2, s1 * s2, handed * s3
    rotations = np.empty((*cc.shape, 4))
    rotations[..., 0] = cc * c3 - ss * turned
    parts = (sc * c3 + cs * turned, cs * c3 - sc * turned, cc * s3 + handed * ss * c3)
    for axis, part in zip(axes.T, parts, strict=True):
        rotations[:, np.arange(len(axes)), 1 + axis] = part
    return rotations
