"""From a scene's frame to a self-contained table: parameters set, parents merged, parts listed."""

import difflib
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from touchline.components.motor import CUSTOM
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.paths import exists, named_in
from touchline.engine.scenes.blueprints import (
    Registries,
    check_object,
    compile_entity,
    compile_scene,
)
from touchline.engine.scenes.expansion import Expansion
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.parameters import set_parameters
from touchline.engine.scenes.scene import MAX_ENTITIES, MAX_SECONDS, Blueprint, Scene
from touchline.engine.scenes.tables import MAX_DEPTH, Location, Table, copied, merged, placed
from touchline.engine.scenes.validation import build
from touchline.engine.support.garbage import seldom_collecting
from touchline.engine.support.geometry import to_world

_MISSPELT = 0.8  # likeness of two words, from which one is taken for a slip


@seldom_collecting()
def resolve_scene(
    app: Registries,
    name: str,
    settings: Mapping[str, object],
    body: str | None,
    seconds: float | None,
) -> Scene:
    frame = app.library.frame("scene", name, Location(name))
    parameters = set_parameters(name, frame, settings)
    warnings: list[str] = []
    if generator := frame.get("generator"):
        place = frame.place_of("generator")
        if str(generator) not in app.generators:
            raise place.error(f"unknown generator; {suggest(str(generator), app.generators)}")
        generated = dict(app.generators[generator](parameters))
        warnings = generated.pop("warnings", [])
        frame = merged(frame, placed(generated, place))

    own_keys = frame.without("entities", "generator", "brains", "parameters", "ranges")
    table: Table = app.library.expand(own_keys, parameters, frame.place)
    table["name"] = name
    table["parameters"] = placed(dict(parameters), frame.place_of("parameters"))
    table["entities"] = entities = resolve_entities(app, frame.table("entities"), parameters)
    if body is not None:
        table["body"] = body
    if "body" in table:
        _replace_bodies(app, entities, str(table["body"]))
    if seconds is not None:
        if isinstance(seconds, bool) or not 0 < seconds <= MAX_SECONDS:
            raise InputError(f"--seconds {seconds}: give a number above zero, up to a million")
        limit = table.get("time_limit", math.inf)
        if isinstance(limit, int | float):
            table["time_limit"] = min(float(seconds), limit)

    scene = compile_scene(app, table)
    scene.warnings = warnings
    _check_spelling(app, scene, table.place_of("observe"))
    if "brains" in frame:
        scene.bundled_brains = named_in(
            Path(frame.place_of("brains").file).parent, str(frame["brains"])
        )
        if not (exists(scene.bundled_brains) and scene.bundled_brains.is_dir()):
            raise frame.place_of("brains").error("there is no such folder; make it, or remove this")
    return scene


def template_of(app: Registries, scene: Scene, what: str) -> Blueprint:
    """The scene's entity of that name, or else the object, checked when it is first asked for."""
    if what not in scene.templates:
        place, objects = Location(f"scene.{scene.name}"), app.library.names("object")
        if what not in objects:
            raise KeyError(f"cannot spawn '{what}'; {suggest(what, {*scene.templates, *objects})}")
        declared = placed({what: {"is_a": what, "components": {"Spatial": {}}}}, place)
        entities = resolve_entities(app, declared, scene.parameters)
        if len(entities) > 1:
            raise place.error(f"cannot spawn '{what}', which has parts; spawn each by itself")
        if scene.body is not None:
            _replace_bodies(app, entities, scene.body)
        check_object(app, entities[what])
        scene.templates[what] = compile_entity(app, scene, what, entities[what], {}, True)
    return scene.templates[what]


def _check_spelling(app: Registries, scene: Scene, place: Location) -> None:
    """An observed kind may be one that is spawned later, unless it is nearly another's name."""
    kinds = {kind for each in scene.templates.values() for kind in each.kinds}
    for kind in scene.observe:
        known = kind in kinds or kind in scene.roles or kind in app.library.names("object")
        if not known and (near := difflib.get_close_matches(kind, kinds, 1, _MISSPELT)):
            raise place.error(
                f"unknown kind '{kind}'; did you mean '{near[0]}'? If not, add [object.{kind}]"
            )


class _Inheritor(NamedTuple):
    """An entity, or a part of one, with what it inherits."""

    name: str
    place: Location
    frame: Table  # without its parts
    ancestors: tuple[str, ...]
    parent: str | None
    has_parts: bool


def resolve_entities(app: Registries, declared: Table, parameters: Mapping[str, Any]) -> Table:
    """Each entity, and then its parts as NAME.PART, placed relative to it.

    Entities share the tables that they inherit, so copy one before changing it for one entity.
    """
    expansion, members = Expansion(app.library.frame, parameters), []
    for member in _members(app.library, declared, None, {}):
        members.append(member)
        if len(members) > MAX_ENTITIES:
            raise declared.place.error(
                f"with their parts they are over {MAX_ENTITIES:,}; use fewer"
            )
        expansion.admit(member.frame, member.place)

    entities = Table(declared.place)
    origins: dict[str | None, Spatial] = {}
    for name, place, frame, ancestors, parent, has_parts in members:
        entity: Table = expansion.expand(frame, frame.place).without()
        own = entity.get("kinds", [])  # anything but a list is left for validation to refuse
        entity["kinds"] = (
            [name.rpartition(".")[2], *ancestors, *own] if isinstance(own, list) else own
        )
        entities.put(name, entity, place)
        if parent is not None or has_parts:
            origins[name] = _place_within(origins.get(parent), entity)
        for kind, embed in app.embedders.items():
            if kind in entity.table("components"):
                components = entity["components"] = copied(entity["components"])
                embed(components.table(kind))
                expansion.admit(components[kind], place)
    return entities


def _members(
    library: Library,
    declared: Table,
    parent: str | None,
    known: dict[int, tuple[Table, Table, tuple[str, ...], Table]],
) -> Iterator[_Inheritor]:
    """`known` has what each table inherits, by its id, since many entities have the same parts."""
    for key in declared:
        name, own = key if parent is None else f"{parent}.{key}", declared.table(key)
        if name.count(".") > MAX_DEPTH:
            raise own.place.error(
                f"parts contain themselves, or are over {MAX_DEPTH} deep; remove one"
            )
        if id(own) not in known:
            frame, ancestors = library.inherit("object", own)
            known[id(own)] = own, frame.without("parts"), ancestors, frame.table("parts")
        _, frame, ancestors, parts = known[id(own)]
        yield _Inheritor(name, own.place, frame, ancestors, parent, bool(parts))
        yield from _members(library, parts, name, known)


def _place_within(parent: Spatial | None, entity: Table) -> Spatial:
    """Rewrite an entity's place from its parent's axes to the world's, and return it."""
    components = entity["components"] = entity.table("components").without()
    where = components["Spatial"] = components.table("Spatial").without()
    spatial = build(Spatial, where)
    if parent is not None:
        spatial.x, spatial.y = to_world(parent, (spatial.x, spatial.y))
        spatial.z += parent.z
        spatial.heading += parent.heading
        where.update(x=spatial.x, y=spatial.y, z=spatial.z, heading=spatial.heading)
    return spatial


def _replace_bodies(app: Registries, entities: Table, body: str) -> None:
    if body not in app.bodies:
        raise InputError(f"--body {body}: there is no such body; {suggest(body, app.bodies)}")
    for entity in entities.values():
        if "Motor" in entity.table("components"):
            motor = entity["components"].table("Motor")
            if motor.get("kind") == CUSTOM:
                raise InputError(
                    f"--body {body}: this scene moves its players itself; leave it out"
                )
            motor["kind"] = body
