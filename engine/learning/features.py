"""Features: named, scaled numbers taken from an actor's view. Brains store them as data."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from touchline.engine.errors import suggest
from touchline.engine.perception import VALUES_PER_SUBJECT, View

Reading = Callable[[View], float]

_NARROWEST = 1e-6  # of a range; dividing by much less overflows


@dataclass(frozen=True, slots=True, kw_only=True)
class Feature:
    """A measure of the subject `of`, scaled so that `low` gives 0 and `high` gives 1."""

    name: str
    kind: str
    of: str
    origin: str | None = None  # another subject to measure from
    axis: Literal["x", "y"] = "x"
    low: float
    high: float
    saturate: bool = False  # squeeze the ends, so that "far" and "very far" are alike
    unit: str = "m"

    def __post_init__(self) -> None:
        if not self.high - self.low >= _NARROWEST:
            raise ValueError(f"the range of '{self.name}' is empty; make `high` above `low`")

    @property
    def subjects(self) -> set[str]:
        return {self.of, self.origin or self.of}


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
