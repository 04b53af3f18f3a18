"""A layered SVM's file, made ready to answer in a scene."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.features import FeatureKind, compile_features
from touchline.engine.learning.layered import restore_layered
from touchline.engine.models.layered import LayeredSvm
from touchline.engine.perception import View
from touchline.engine.scenes.scene import Scene

STEADY = "steady"
"""In a manifest's `model`: the brain decides ten times a second, and not as each motion ends."""


@dataclass(frozen=True, slots=True, eq=False)
class Brain:
    model: LayeredSvm
    measure: Callable[[View], list[float]]
    steady: bool


def open_brain(file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]) -> Brain:
    manifest = file.manifest
    try:
        model = restore_layered(
            manifest.model, file.arrays, len(manifest.features), len(manifest.actions)
        )
    except (LookupError, TypeError, ValueError) as error:
        raise file.damaged(error) from error
    try:
        check_seat(file, scene, role)
        measure = compile_features(manifest.features, scene, kinds)
        return Brain(model, measure, bool(manifest.model.get(STEADY)))
    except ValueError as error:
        raise misfit(file, scene, role, error) from error


def check_seat(file: BrainFile, scene: Scene, role: str) -> None:
    """For a brain whose features name their subjects, and so take one of them for itself."""
    check_actions(file, scene, role)
    own = file.manifest.role
    if own != role and any(own in each.subjects for each in file.manifest.features):
        raise ValueError(f"it would take '{own}' for itself")


def check_actions(file: BrainFile, scene: Scene, role: str) -> None:
    """Raises `ValueError` if the brain could choose something that the role cannot do."""
    if role not in scene.roles:
        raise ValueError("there is no such role")
    if foreign := set(file.manifest.actions) - set(scene.roles[role].actions):
        raise ValueError(f"that role cannot {', '.join(sorted(foreign))}")


def misfit(file: BrainFile, scene: Scene, role: str, problem: object) -> InputError:
    manifest = file.manifest
    brain = f"{manifest.role} brain for '{manifest.scene}'" if manifest.scene else "brain"
    return InputError(
        f"{file.path}: this {brain} does not fit {role} in '{scene.name}' ({problem}); "
        "train one from logs of that seat"
    )
