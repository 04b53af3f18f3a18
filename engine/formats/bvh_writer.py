"""Writing BVH."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.formats.bvh import (
    POSITIONS,
    ROTATIONS,
    USUAL_ORDER,
    BvhLayout,
    rotation_order,
)
from touchline.engine.formats.files import replacing

_STILL = 1e-6  # units, or rad


def write_bvh(path: Path, take: SampledMotion, layout: BvhLayout | None = None) -> None:
    """With a file's `layout`, a joint gains channels only where its motion needs them."""
    skeleton = take.skeleton
    layout = layout or BvhLayout((POSITIONS + USUAL_ORDER,) + (USUAL_ORDER,) * (len(skeleton) - 1))
    header = ["HIERARCHY"]
    columns: list[Array] = []
    for joint, depth, opening in _depth_first(skeleton):
        indent = "\t" * depth
        if opening:
            channels = _channels(take, joint, layout)
            columns += channels.values()
            header += [
                f"{indent}{'JOINT' if depth else 'ROOT'} {skeleton.names[joint]}",
                f"{indent}{{",
                f"{indent}\tOFFSET {_spelled(skeleton.offsets[joint])}",
                f"{indent}\tCHANNELS {' '.join([str(len(channels)), *channels])}",
            ]
            continue
        if joint in skeleton.tips:
            tip = ("End Site", "{", f"\tOFFSET {_spelled(skeleton.tips[joint])}", "}")
            header += [f"{indent}\t{line}" for line in tip]
        header.append(f"{indent}}}")
    header += ["MOTION", f"Frames: {len(take)}", f"Frame Time: {take.frame_time:.9g}", ""]
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\n".join(header))
        np.savetxt(file, np.round(np.transpose(columns), 6) + 0.0, "%.6f")


def _spelled(offset: Array) -> str:
    return " ".join(f"{value:.6f}" for value in np.round(offset, 6) + 0.0)


def _depth_first(skeleton: Skeleton) -> Iterator[tuple[int, int, bool]]:
    """Each joint with its depth, once as its block opens and once as it closes."""
    pending = [(0, 0, True)]
    while pending:
        joint, depth, opening = pending.pop()
        yield joint, depth, opening
        if opening:
            pending.append((joint, depth, False))
            pending += [(child, depth + 1, True) for child in skeleton.children(joint)[::-1]]


def _channels(take: SampledMotion, joint: int, layout: BvhLayout) -> dict[str, Array]:
    names = layout.channels[joint]
    order = rotation_order(names)
    angles = _euler(take.rotations[:, joint], [ROTATIONS.index(name) for name in order])
    values = dict(zip(order, np.degrees(angles), strict=True))
    if any(np.abs(values[name]).max() > 100 * _STILL for name in order if name not in names):
        names = (*names, *(name for name in order if name not in names))

    offset, path = take.skeleton.offsets[joint], take.translations[:, joint]
    moves = np.abs(path - offset).max(axis=0) > _STILL
    if any(moved and name not in names for name, moved in zip(POSITIONS, moves, strict=True)):
        names = (*POSITIONS, *(name for name in names if name in ROTATIONS))
    values.update(zip(POSITIONS, (path - offset * (layout.additive and joint > 0)).T, strict=True))
    return {name: values[name] for name in names}


def _euler(rotations: Array, axes: list[int]) -> Array:
    """Angles about three different axes, (3, frames), with no jumps from frame to frame."""
    i, j, k = axes
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    matrix = quat.to_matrix(rotations)
    middle = np.arctan2(sign * matrix[:, i, k], np.hypot(matrix[:, j, k], matrix[:, k, k]))
    locked = np.abs(np.cos(middle)) < 1e-7  # the first and last axes coincide
    first = np.where(
        locked,
        np.arctan2(sign * matrix[:, k, j], matrix[:, j, j]),
        np.arctan2(-sign * matrix[:, j, k], matrix[:, k, k]),
    )
    last = np.arctan2(-sign * matrix[:, i, j], matrix[:, i, i]) * ~locked
    # Past a right angle in the middle, the others jump by half a turn, so take the other solution.
    jumps = np.cos(np.diff(first)) + np.cos(np.diff(last)) < -1
    other = np.concatenate([[0], np.cumsum(jumps)]) % 2 == 1
    angles = [first + np.pi * other, np.where(other, np.pi - middle, middle), last + np.pi * other]
    return np.unwrap(angles, axis=1)
