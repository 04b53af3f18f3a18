"""Features: named, scaled numbers taken from an actor's view. Brains store them as data."""

import math
from collections.abc import Callable, Mapping, Sequence

from touchline.engine.errors import suggest
from touchline.engine.models.features import Feature
from touchline.engine.perception import VALUES_PER_SUBJECT, View

__all__ = ["FEATURE_KINDS", "Feature", "FeatureKind", "compile_features"]

Reading = Callable[[View], float]

FeatureKind = Callable[[Feature, Mapping[str, int]], Reading]
"""Builds a feature's unscaled reading, given where each subject's values start in a view."""


def compile_features(
    features: Sequence[Feature], observe: Sequence[str], kinds: Mapping[str, FeatureKind]
) -> Callable[[View], list[float]]:
    """Raises `ValueError` if a feature does not fit what the scene observes."""
    starts = {subject: index * VALUES_PER_SUBJECT for index, subject in enumerate(observe)}
    for feature in features:
        if feature.kind not in kinds:
            raise ValueError(
                f"unknown feature kind '{feature.kind}'; {suggest(feature.kind, kinds)}"
            )
        for subject in (feature.of, feature.origin):
            if subject is not None and subject not in starts:
                raise ValueError(f"the feature '{feature.name}' needs to observe '{subject}'")
    readers = [
        (kinds[f.kind](f, starts), (f.low + f.high) / 2, 1 / (f.high - f.low), f.saturate)
        for f in features
    ]
    tanh = math.tanh

    def measure(view: View) -> list[float]:
        return [
            0.5 + 0.5 * tanh(2 * (read(view) - middle) * scale)
            if saturate
            else 0.5 + (read(view) - middle) * scale
            for read, middle, scale, saturate in readers
        ]

    return measure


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
            return lambda view: math.hypot(view[own], view[own + 1])
        origin = starts[feature.origin] + first_value
        return lambda view: math.hypot(view[own] - view[origin], view[own + 1] - view[origin + 1])

    return build


FEATURE_KINDS: dict[str, FeatureKind] = {
    "position": _component(0),
    "velocity": _component(2),
    "distance": _length(0),
    "speed": _length(2),
}
