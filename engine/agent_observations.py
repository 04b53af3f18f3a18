"""The bounds of what outside agents observe, in the environment and in exported episodes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.components.motor import Motor
from touchline.components.spatial import Obstacle, Scatter, Spatial
from touchline.components.values import Point
from touchline.engine.perception import stand_ins
from touchline.engine.scenes.placing import MARGIN, field_of
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.support.geometry import to_world

Observation = NDArray[np.float32]
Range = tuple[float, float]

_SURROUND = 0.25  # of the field's length and width, on each side of it
_KNOCKED = 3.0  # times the fastest run, for an actor who is hit
_FLYING = 30.0  # m/s, of whatever is not an actor
_UNDECLARED = 10_000.0  # each way, for a field with no range; learning libraries want finite spaces
_ABREAST = 64  # observations


class Bounds:
    """The least and greatest of each value, and what stands in for one that is absent."""

    def __init__(self, ranges: Sequence[Range], absent: Sequence[float]) -> None:
        self.low, self.high = np.array(ranges, np.float32).reshape(-1, 2).T.copy()
        self.absent = np.clip(np.array(absent, np.float32), self.low, self.high)
        self._tiled = np.tile([self.low, self.high, self.absent], _ABREAST)

    def apply(self, values: NDArray[Any]) -> Observation:
        """To one observation or to rows of them, with NaN for what is absent."""
        seen: Observation = values.astype(np.float32, order="C")
        if not seen.size:
            return seen
        # numpy is slow along short rows, so it is given several as one.
        width = math.gcd(seen.size, _ABREAST * len(self.low))
        rows, (low, high, absent) = seen.reshape(-1, width), self._tiled[:, :width]
        np.minimum(np.maximum(rows, low, out=rows), high, out=rows)
        np.copyto(rows, absent, where=np.isnan(rows))
        return seen


def observation_bounds(scene: Scene) -> Bounds:
    """The same for every actor, each of whom measures from its own origin."""
    far, (across, along) = stand_ins(scene), _ground(scene)
    xs, ys = zip(*{each.origin for each in scene.blueprints if each.role} or {(0, 0)}, strict=True)
    across, along = (
        (across[0] - max(xs), across[1] - min(xs)),
        (along[0] - max(ys), along[1] - min(ys)),
    )
    ranges: list[Range] = []
    for kind, subject in zip(scene.observe, scene.subjects, strict=True):
        starters = of_kind(scene, kind)
        if starters and subject == kind:
            ranges += across, along
        else:  # it may well be absent
            ranges += (across[0], max(across[1], far[0])), (along[0], max(along[1], far[1]))
        ranges += [_velocities(scene, starters)] * 2
    for each, declared in zip(scene.fields, scene.resolved.get("fields", ()), strict=True):
        beyond = each.high - each.low if declared.keys() & {"low", "high"} else _UNDECLARED
        ranges.append((min(0.0, each.low - beyond), max(0.0, each.high + beyond)))
    return Bounds(ranges, far)


def entity_bounds(scene: Scene, entities: Sequence[Blueprint]) -> Bounds:
    """Of x, y, vx and vy of each, in the world's axes."""
    across, along = _ground(scene)
    running, flying = _velocities(scene, [it for it in entities if it.role]), _velocities(scene, [])
    ranges: list[Range] = []
    for each in entities:
        ranges += across, along, *[running if each.role else flying] * 2
    return Bounds(ranges, [across[1], along[1], 0.0, 0.0] * len(entities))


def of_kind(scene: Scene, kind: str) -> list[Blueprint]:
    """Among those that the scene starts with."""
    return [each for each in scene.blueprints if kind in each.kinds or kind == each.role]


def _ground(scene: Scene) -> tuple[Range, Range]:
    """The field and its surround, stretched to hold every fence and starting place."""
    left, bottom, right, top = field_of(scene)
    x = max(MARGIN, _SURROUND * (scene.bounds[2] - scene.bounds[0]))
    y = max(MARGIN, _SURROUND * (scene.bounds[3] - scene.bounds[1]))
    corners = [(left - x, bottom - y), (right + x, top + y)]
    xs, ys = zip(*corners, *(at for it in scene.blueprints for at in _outline(it)), strict=True)
    return (min(xs), max(xs)), (min(ys), max(ys))


def _outline(entity: Blueprint) -> Iterator[Point]:
    parts = entity.components
    if Scatter in parts:
        yield from zip(parts[Scatter]["x"], parts[Scatter]["y"], strict=True)
    elif Obstacle in parts or (entity.role and Spatial in parts):
        at = Spatial(**parts[Spatial])
        yield from (to_world(at, it) for it in parts.get(Obstacle, {}).get("points", [(0, 0)]))


def _velocities(scene: Scene, entities: Sequence[Blueprint]) -> Range:
    motors = [each.components.get(Motor) for each in entities] or [None]
    speeds = (_FLYING if it is None else _KNOCKED * Motor(**it).max_speed for it in motors)
    fastest = scene.top_speed or math.ceil(max(speeds))
    return -fastest, fastest
