"""What each role may learn from: a game's `[senses.SCENE]` table, or else generic features."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from touchline.engine.errors import suggest
from touchline.engine.learning.features import (
    Feature,
    FeatureKind,
    compile_features,
    position_features,
)
from touchline.engine.models.features import Axis
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.tables import Location
from touchline.engine.scenes.validation import build

SECTION = "senses"
_NEAR = 0.2  # of the field's longer side: how far off others still matter, unless declared
_BRISK = 0.25  # of that side in a second


@dataclass(frozen=True, slots=True)
class FeatureSet:
    features: dict[str, tuple[Feature, ...]] = field(default_factory=dict)  # by role
    mirror: Axis | None = None  # the coordinate that may flip about the field's middle

    def __post_init__(self) -> None:
        for role, features in self.features.items():
            if len({feature.name for feature in features}) != len(features):
                raise ValueError(f"two features of {role} have the same name; rename one")

    def of_role(self, scene: Scene, role: str) -> list[Feature]:
        """Its own place, which the grid divides, and then what is declared or else generic."""
        declared = self.features.get(role) or _generic(scene, role)
        return [*position_features([role], scene.bounds), *declared]


def feature_set_of(library: Library, scene: Scene, kinds: Mapping[str, FeatureKind]) -> FeatureSet:
    """The installed declaration, so that old logs gain from new features.

    A scene without one of its own borrows any that is about the same roles and subjects.
    """
    for name in sorted(library.names(SECTION), key=lambda name: name != scene.name):
        frame = library.frame(SECTION, name, Location(name))
        declared = build(FeatureSet, library.expand(frame, {}, frame.place))
        seen = {s for own in declared.features.values() for each in own for s in each.subjects}
        alike = declared.features.keys() == scene.roles.keys() and seen == set(scene.subjects)
        if name != scene.name and not alike:
            continue
        for role, features in declared.features.items():
            place = frame.table("features").place_of(role)
            if role not in scene.roles:
                raise place.error(f"there is no such role; {suggest(role, scene.roles)}")
            try:
                compile_features(features, scene, kinds)
            except ValueError as error:
                raise place.error(str(error)) from error
        return declared
    return FeatureSet()


def _generic(scene: Scene, role: str) -> list[Feature]:
    """Where each other subject is from the role, how far off and how it moves; and each field."""
    left, bottom, right, top = scene.bounds
    side = max(right - left, top - bottom)
    near, brisk = _NEAR * side, _BRISK * side
    measures: list[tuple[str, str, Axis, float, float]] = [
        ("dx", "position", "x", -near, near),
        ("dy", "position", "y", -near, near),
        ("distance", "distance", "x", 0, 2 * near),
        ("vx", "velocity", "x", -brisk, brisk),
        ("vy", "velocity", "y", -brisk, brisk),
    ]
    return [
        Feature(
            name=f"{other}_{suffix}",
            kind=kind,
            of=other,
            origin=None if kind == "velocity" else role,
            axis=axis,
            low=low,
            high=high,
            saturate=True,
            unit="m/s" if kind == "velocity" else "m",
        )
        for other in scene.subjects
        if other != role
        for suffix, kind, axis, low, high in measures
    ] + [
        Feature(name=each.name, kind="field", of=each.name, low=each.low, high=each.high, unit="")
        for each in scene.fields
    ]
