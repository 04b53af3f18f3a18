"""From a scene's frame to a self-contained table: parameters set, parents merged, parts listed."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError, suggest
from touchline.engine.frames.blueprints import compile_scene
from touchline.engine.frames.library import MAX_DEPTH, Library
from touchline.engine.frames.scene import MAX_ENTITIES, MAX_SECONDS, Scene
from touchline.engine.frames.tables import Place, Table, merged, placed
from touchline.engine.frames.validation import build
from touchline.engine.geometry import to_world

if TYPE_CHECKING:
    from touchline.engine.plugins import App


def resolve_scene(
    app: App, name: str, settings: Mapping[str, object], body: str | None, seconds: float | None
) -> Scene:
    frame = app.library.frame("scene", name, Place(name))
    parameters = _parameters(name, frame.table("parameters"), settings)
    if generator := frame.get("generator"):
        place = frame.place_of("generator")
        if str(generator) not in app.generators:
            raise place.error(f"unknown generator; {suggest(str(generator), app.generators)}")
        frame = merged(frame, placed(app.generators[generator](parameters), place))

    own_keys = frame.without("entities", "generator", "brains", "parameters")
    table: Table = app.library.expand(own_keys, parameters, frame.place)
    table["name"] = name
    table["parameters"] = placed(dict(parameters), frame.place_of("parameters"))
    table["entities"] = entities = Table(frame.place_of("entities"))
    declared = frame.table("entities")
    for entity in declared:
        add_entity(app.library, entities, entity, declared.table(entity), parameters)
    _embed_files(app, entities)
    if body is not None:
        _replace_bodies(app, entities, body)
    if seconds is not None:
        if not 0 < seconds <= MAX_SECONDS:
            raise InputError(f"--seconds {seconds}: give a number above zero, up to a million")
        limit = table.get("time_limit", math.inf)
        table["time_limit"] = min(seconds, limit) if isinstance(limit, int | float) else limit

    scene = compile_scene(app, table)
    if "brains" in frame:
        scene.bundled_brains = Path(frame.place_of("brains").file).parent / str(frame["brains"])
        if not scene.bundled_brains.is_dir():
            raise frame.place_of("brains").error("there is no such folder; make it, or remove this")
    return scene


def add_entity(
    library: Library,
    entities: Table,
    name: str,
    declared: Table,
    parameters: Mapping[str, Any],
    parent: Spatial | None = None,
) -> None:
    """Add an entity to `entities`, and then its parts as NAME.PART, placed relative to it."""
    if name.count(".") > MAX_DEPTH or len(entities) > MAX_ENTITIES:
        raise declared.place.error("parts contain themselves, or are too many; remove some")
    frame, ancestors = library.inherit("object", declared)
    entity: Table = library.expand(frame.without("parts"), parameters, frame.place)
    own = entity.get("kinds", [])  # anything but a list is left for validation to refuse
    entity["kinds"] = [name.rpartition(".")[2], *ancestors, *own] if isinstance(own, list) else own
    entities.put(name, entity, declared.place)

    parts = frame.table("parts")
    if parent is None and not parts:
        return
    components = entity["components"] = entity.table("components")
    where = components["Spatial"] = components.table("Spatial")
    spatial = build(Spatial, where)
    if parent is not None:
        spatial.x, spatial.y = to_world(parent, (spatial.x, spatial.y))
        spatial.z += parent.z
        spatial.heading += parent.heading
        where.update(x=spatial.x, y=spatial.y, z=spatial.z, heading=spatial.heading)
    for part in parts:
        add_entity(library, entities, f"{name}.{part}", parts.table(part), parameters, spatial)


def _parameters(scene: str, defaults: Table, settings: Mapping[str, object]) -> Table:
    values = defaults.without()
    for key, given in settings.items():
        if key not in defaults:
            raise InputError(
                f"--set {key}: '{scene}' has no such parameter; {suggest(key, defaults)}"
            )
        default = defaults[key]
        try:
            values.put(key, _like(default, given), Place(f"--set {key}={given}"))
        except msgspec.ValidationError as error:
            raise InputError(
                f"--set {key}={given}: {error}; give a value like {default}"
            ) from error
    return values


def _like(default: Any, given: object) -> Any:
    """A setting, read as the type of its default. A list is written `1,2`."""
    if isinstance(default, list):
        items = given.strip("[]()").split(",") if isinstance(given, str) else given
        if not isinstance(items, list | tuple) or len(items) != len(default):
            raise msgspec.ValidationError(f"expected {len(default)} values with commas between")
        return [_like(sample, item) for sample, item in zip(default, items, strict=True)]
    if isinstance(given, str) and not isinstance(default, str):
        given = given.strip().lower()
    value = msgspec.convert(given, type(default), strict=False)
    if isinstance(value, float) and not math.isfinite(value):
        raise msgspec.ValidationError("expected a finite number")
    return value


def _embed_files(app: App, entities: Table) -> None:
    for entity in entities.values():
        components = entity.table("components")
        for name, embed in app.embedders.items():
            if name in components:
                embed(components.table(name))


def _replace_bodies(app: App, entities: Table, body: str) -> None:
    if body not in app.bodies:
        raise InputError(f"--body {body}: there is no such body; {suggest(body, app.bodies)}")
    for entity in entities.values():
        if "Motor" in entity.table("components"):
            entity["components"].table("Motor")["kind"] = body
