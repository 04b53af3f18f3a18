"""Features: named, scaled numbers taken from an actor's view. Brains store them as data."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from touchline.engine.errors import suggest
from touchline.engine.models.arrays import Floats
from touchline.engine.models.features import Axis, Feature
from touchline.engine.perception import View, stand_ins
from touchline.engine.scenes.scene import Scene

__all__ = ["FEATURE_KINDS", "Feature", "FeatureKind", "compile_features"]

AXES: tuple[Axis, Axis] = ("x", "y")

Reading = Callable[[View], float]

FeatureKind = Callable[[Feature, Mapping[str, int]], Reading]
"""Builds a feature's unscaled reading, given where each subject or field starts in a view."""


class Measure:
    """Takes some features from a view."""

    def __init__(self, features: Sequence[Feature], readings: list[Reading], scene: Scene) -> None:
        self._readers = [
            (read, (each.low + each.high) / 2, 1 / (each.high - each.low), each.saturate)
            for read, each in zip(readings, features, strict=True)
        ]
        self._middles, self._scales, saturated = np.reshape(
            [it[1:] for it in self._readers], (-1, 3)
        ).T
        self._saturated = saturated.nonzero()[0]
        self._built_in = [getattr(read, "__module__", "") == __name__ for read in readings]
        self._spare = stand_ins(scene)

    def __call__(self, view: View) -> list[float]:
        if math.isnan(sum(view)):
            view = [b if math.isnan(a) else a for a, b in zip(view, self._spare, strict=True)]
        return [
            0.5 + 0.5 * math.tanh(2 * (read(view) - middle) * scale)
            if saturate
            else 0.5 + (read(view) - middle) * scale
            for read, middle, scale, saturate in self._readers
        ]

    def of_all(self, views: Floats) -> Floats:
        """A row for each view. The built-in readings take whole columns as well as numbers."""
        views = np.where(np.isnan(views), self._spare, views)
        columns: Any = views.T.copy()
        points = np.empty((len(self._readers), len(views)))
        for at, (read, *_) in enumerate(self._readers):
            points[at] = read(columns) if self._built_in[at] else [*map(read, views.tolist())]
        scaled: Floats = (points - self._middles[:, None]) * self._scales[:, None]
        scaled[self._saturated] = 0.5 * np.tanh(2 * scaled[self._saturated])
        scaled += 0.5
        return scaled.T.copy()


def compile_features(
    features: Sequence[Feature], scene: Scene, kinds: Mapping[str, FeatureKind]
) -> Measure:
    """Raises `ValueError` if a feature does not fit what the scene observes."""
    starts = {subject: scene.start_of(subject) for subject in scene.subjects}
    starts |= {each.name: scene.columns.index(each.name) for each in scene.fields}
    for feature in features:
        if feature.kind not in kinds:
            raise ValueError(
                f"unknown feature kind '{feature.kind}'; {suggest(feature.kind, kinds)}"
            )
        built_in = feature.kind in FEATURE_KINDS
        for subject in sorted(feature.subjects):
            if subject not in starts:
                raise ValueError(f"the feature '{feature.name}' needs to observe '{subject}'")
            if built_in and (feature.kind == "field") == (subject in scene.subjects):
                raise ValueError(f"'{subject}' has no {feature.kind} for '{feature.name}' to read")
    return Measure(features, [kinds[each.kind](each, starts) for each in features], scene)


def position_features(players: Sequence[str], bounds: Sequence[float]) -> list[Feature]:
    """x and y of each player, scaled to 0–1 over the field."""
    left, bottom, right, top = bounds
    return [
        Feature(name=f"{player}_{axis}", kind="position", of=player, axis=axis, low=low, high=high)
        for player in players
        for axis, low, high in zip(AXES, (left, bottom), (right, top), strict=True)
    ]


def _component(first_value: int) -> FeatureKind:
    def build(feature: Feature, starts: Mapping[str, int]) -> Reading:
        offset = first_value + (feature.axis == "y")
        own = starts[feature.of] + offset
        if feature.origin is None:
            return lambda view: view[own]
        origin = starts[feature.origin] + offset
        return lambda view: view[own] - view[origin]

    return build


def _length(first_value: int) -> FeatureKind:
    def build(feature: Feature, starts: Mapping[str, int]) -> Reading:
        own = starts[feature.of] + first_value
        if feature.origin is None:
            return lambda view: _hypot(view[own], view[own + 1])
        origin = starts[feature.origin] + first_value
        return lambda view: _hypot(view[own] - view[origin], view[own + 1] - view[origin + 1])

    return build


def _hypot(x: float, y: float) -> float:
    length: float = (x * x + y * y) ** 0.5
    return length


def _field(feature: Feature, starts: Mapping[str, int]) -> Reading:
    own = starts[feature.of]
    return lambda view: view[own]


FEATURE_KINDS: dict[str, FeatureKind] = {
    "position": _component(0),
    "velocity": _component(2),
    "distance": _length(0),
    "speed": _length(2),
    "field": _field,
}
