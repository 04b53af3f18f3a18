"""Starting rounds from the situations of a drills file."""

from pathlib import Path

from touchline.components.spatial import Tracked
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.drills import Drill, read_drills
from touchline.engine.plugins import App
from touchline.engine.scenes.blueprints import compile_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.tables import Location, merged, placed

_MARGIN = 2.0  # m beyond the scene's bounds, where a keeper may stand


def drills_for(scene: Scene, path: Path) -> list[Drill]:
    """The file's drills, each checked against the scene."""
    file = read_drills(path)
    if file.scene != scene.name:
        raise InputError(
            f"{path}: these drills are for '{file.scene}', not '{scene.name}'; give that scene"
        )
    movable = {each.name for each in scene.blueprints if Tracked in each.components}
    movable &= scene.entities.keys()
    left, bottom, right, top = scene.bounds
    for number, drill in enumerate(file.drills, 1):
        for name, (x, y) in drill.places.items():
            if name not in movable:
                raise InputError(
                    f"{path}, drill {number}: there is no '{name}' to place; "
                    + suggest(name, movable)
                )
            if max(left - x, x - right, bottom - y, y - top) > _MARGIN:
                raise InputError(
                    f"{path}, drill {number}: '{name}' at ({x:g}, {y:g}) is off the field; keep x "
                    f"within {left:g}…{right:g} and y within {bottom:g}…{top:g}"
                )
    return file.drills


def drill_scene(app: App, scene: Scene, drill: Drill) -> Scene:
    """The places become part of the scene, so that its logs hold them and can be verified."""
    starts = {
        name: {"components": {"Scatter": {"x": [x, x], "y": [y, y]}}}
        for name, (x, y) in drill.places.items()
    }
    place = Location(drill.name)
    return compile_scene(
        app, merged(placed(scene.resolved, place), placed({"entities": starts}, place))
    )
