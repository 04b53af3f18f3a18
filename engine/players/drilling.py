"""Starting rounds from the situations of a drills file."""

from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.drills import Drill, read_drills
from touchline.engine.plugins import App
from touchline.engine.scenes.placing import check_places, with_places
from touchline.engine.scenes.scene import Scene


def drills_for(scene: Scene, path: Path) -> list[Drill]:
    """The file's drills, each checked against the scene."""
    file = read_drills(path)
    if file.scene != scene.name:
        raise InputError(
            f"{path}: these drills are for '{file.scene}', not '{scene.name}'; give that scene"
        )
    for number, drill in enumerate(file.drills, 1):
        check_places(scene, drill.places, f"{path}, drill {number}")
    return file.drills


def drill_scene(app: App, scene: Scene, drill: Drill) -> Scene:
    return with_places(app, scene, drill.places, drill.name)
