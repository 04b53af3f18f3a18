"""A layered SVM's file, made ready to answer in a scene."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.frames.scene import Scene
from touchline.engine.learning.features import FeatureKind, compile_features
from touchline.engine.learning.layered import LayeredSvm
from touchline.engine.perception import View


@dataclass(frozen=True, slots=True, eq=False)
class Brain:
    model: LayeredSvm
    measure: Callable[[View], list[float]]


def open_brain(file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]) -> Brain:
    manifest = file.manifest
    try:
        model = LayeredSvm.restore(
            manifest.model, file.arrays, len(manifest.features), len(manifest.actions)
        )
    except (LookupError, TypeError, ValueError) as error:
        raise file.damaged(error) from error
    try:
        check_actions(file, scene, role)
        return Brain(model, compile_features(manifest.features, scene.observe, kinds))
    except ValueError as error:
        raise misfit(file, scene, role, error) from error


def check_actions(file: BrainFile, scene: Scene, role: str) -> None:
    """Raises `ValueError` if the brain could choose something that the role cannot do."""
    if role not in scene.roles:
        raise ValueError("there is no such role")
    if foreign := set(file.manifest.actions) - set(scene.roles[role].actions):
        raise ValueError(f"that role cannot {', '.join(sorted(foreign))}")


def misfit(file: BrainFile, scene: Scene, role: str, problem: object) -> InputError:
    return InputError(
        f"{file.path}: this {file.manifest.role} brain for '{file.manifest.scene}' does not fit "
        f"{role} in '{scene.name}' ({problem}); train one from logs of that seat"
    )
