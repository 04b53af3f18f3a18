"""Starting a scene's entities at chosen places."""

from collections.abc import Mapping, Sequence
from typing import Any

from touchline.components.spatial import Tracked
from touchline.engine.errors import InputError, suggest
from touchline.engine.scenes.blueprints import Registries, compile_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.tables import Location, Table, merged, placed

MARGIN = 2.0  # m beyond the field, where a keeper may stand

Places = Mapping[str, Sequence[float]]
"""By entity, x and y in the world's axes, and perhaps vx and vy."""


def field_of(scene: Scene) -> tuple[float, float, float, float]:
    """Its `bounds` in the world's axes. In a crowd they lie round each actor's origin."""
    xs, ys = zip(*{each.origin for each in scene.blueprints} | {(0.0, 0.0)}, strict=True)
    left, bottom, right, top = scene.bounds
    return left + min(xs), bottom + min(ys), right + max(xs), top + max(ys)


def check_places(scene: Scene, places: Places, source: str) -> None:
    movable = {each.name for each in scene.blueprints if Tracked in each.components}
    left, bottom, right, top = field_of(scene)
    for name, (x, y, *_) in places.items():
        if name not in movable:
            raise InputError(f"{source}: there is no '{name}' to place; {suggest(name, movable)}")
        if max(left - x, x - right, bottom - y, y - top) > MARGIN:
            raise InputError(
                f"{source}: '{name}' at ({x:g}, {y:g}) is off the field; keep x "
                f"within {left:g}…{right:g} and y within {bottom:g}…{top:g}"
            )


def with_places(app: Registries, scene: Scene, places: Places, source: str) -> Scene:
    """The places become part of the scene, so that its logs hold them and can be verified."""
    place, starts = Location(source), dict[str, Any]()
    for name, (x, y, *velocity) in places.items():
        starts[name] = {"components": {"Scatter": {"x": [x, x], "y": [y, y]}}}
        if velocity:
            starts[name]["components"]["Spatial"] = {"vx": velocity[0], "vy": velocity[1]}
    table = placed(scene.resolved, place)
    stems = {name.rpartition("_")[0] for name in places.keys() - scene.entities.keys()}
    table["entities"] = _listed_singly(table["entities"], stems)
    return compile_scene(app, merged(table, placed({"entities": starts}, place)))


def _listed_singly(entities: Table, stems: set[str]) -> Table:
    """These entities have a `count`, and give way to one for each number, in the same order."""
    listed = Table(entities.place)
    for name, entity in entities.items():
        listed[name] = entity
        if name in stems:
            listed |= {f"{name}_{n + 1}": entity.without("count") for n in range(entity["count"])}
            entity["count"] = 0
    return listed
