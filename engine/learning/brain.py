"""Whether a brain's file fits a seat, and a layered SVM's made ready to answer there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.features import FeatureKind, Measure, compile_features
from touchline.engine.learning.layered import restore_layered
from touchline.engine.models.arrays import Floats
from touchline.engine.models.layered import LayeredSvm
from touchline.engine.scenes.scene import Scene

STEADY = "steady"
"""In a manifest's `model`: the brain decides ten times a second, and not as each motion ends."""

_MANY = 16  # views from which one product for all beats one for each


@dataclass(frozen=True, slots=True, eq=False)
class Brain:
    model: LayeredSvm
    measure: Measure
    steady: bool

    def decide(self, views: Floats, randoms: Sequence[Random]) -> list[int]:
        """An action for each view. Pairwise samplers round differently, so they go one by one."""
        if len(views) < _MANY or self.model.sampling:
            points = map(self.measure, views.tolist())
            return list(map(self.model.decide_one, points, randoms))
        return self.model.decide(self.measure.of_all(views), randoms)


def open_brain(file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]) -> Brain:
    manifest = file.manifest
    try:
        model = restore_layered(
            manifest.model, file.arrays, len(manifest.features), len(manifest.actions)
        )
    except (LookupError, TypeError, ValueError) as error:
        raise file.damaged(error) from error
    return Brain(model, measure_of(file, scene, role, kinds), bool(manifest.model.get(STEADY)))


def measure_of(
    file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]
) -> Measure:
    """For a brain whose features name their subjects, and so take one of them for itself."""
    check_actions(file, scene, role)
    own, features = file.manifest.role, file.manifest.features
    if own != role and any(own in each.subjects for each in features):
        raise misfit(file, scene, role, f"it would take '{own}' for itself")
    try:
        return compile_features(features, scene, kinds)
    except ValueError as error:
        raise misfit(file, scene, role, error) from error


def check_actions(file: BrainFile, scene: Scene, role: str) -> None:
    """Refuses a brain that could choose something that the role cannot do."""
    if role not in scene.roles:
        raise misfit(file, scene, role, "there is no such role")
    if foreign := set(file.manifest.actions) - set(scene.roles[role].actions):
        raise misfit(file, scene, role, f"that role cannot {', '.join(sorted(foreign))}")


def misfit(file: BrainFile, scene: Scene, role: str, problem: object) -> InputError:
    manifest = file.manifest
    brain = f"{manifest.role} brain for '{manifest.scene}'" if manifest.scene else "brain"
    elsewhere = f", or play it in '{manifest.scene}'" * (manifest.scene not in ("", scene.name))
    return InputError(
        f"{file.path}: this {brain} does not fit {role} in '{scene.name}' ({problem}); "
        f"train one from logs of that seat{elsewhere}"
    )
