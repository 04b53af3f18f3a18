"""Checking a resolved scene once, so that nothing is checked while it runs."""

import re
import sys
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, Protocol, get_type_hints

from touchline.components.intent import Actor
from touchline.components.motor import CUSTOM, Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Obstacle, RigidBody, Scatter, Spatial, Tracked
from touchline.engine.errors import suggest
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.scene import MAX_ENTITIES, SELF, Blueprint, Entity, Scene
from touchline.engine.scenes.tables import Location, Table
from touchline.engine.scenes.validation import arguments, build, instantiate

# Components that are no use alone, and what each must have beside it.
COMPANIONS: dict[type, tuple[type, ...]] = {
    Actor: (Motor, Percept, Tracked),
    Motor: (Actor, MotorStatus, RigidBody),
    RigidBody: (Spatial,),
    Obstacle: (Spatial,),
    Scatter: (Spatial,),
    Tracked: (Spatial,),
}

_Checked = dict[tuple[type, str | int], dict[str, Any]]
"""A component's arguments, by its kind and both the id and the text of its table."""


class Registries(Protocol):
    """The part of an `App` by which content is read."""

    library: Library
    components: dict[str, type]
    bodies: set[str]
    generators: dict[str, Callable[[Mapping[str, Any]], dict[str, Any]]]
    embedders: dict[str, Callable[[Table], None]]


def compile_scene(app: Registries, table: Table, *, playable: bool = True) -> Scene:
    """Check a resolved scene. One that is only to be shown may lack its game's components."""
    scene = build(Scene, table)
    scene.resolved = table
    checked: _Checked = {}
    for name, entity in scene.entities.items():
        template = compile_entity(app, scene, name, table["entities"][name], checked, playable)
        scene.templates[name] = template
        names = [name] if entity.count is None else [f"{name}_{n + 1}" for n in range(entity.count)]
        scene.blueprints += [Blueprint(each, template.kinds, template.components) for each in names]
        if len(scene.blueprints) > MAX_ENTITIES:
            raise table.place.error(f"there are over {MAX_ENTITIES} entities; use fewer")
    _check_references(scene, table)
    _check_fields(app, scene, table, playable)
    return scene


def compile_entity(
    app: Registries, scene: Scene, name: str, entity: Table, checked: _Checked, playable: bool
) -> Blueprint:
    declared = entity.table("components")
    if not playable:
        declared = declared.without(*(key for key in declared if key not in app.components))
    components = _components(app, declared, checked)
    _check_entity(app, scene, declared, components, playable)
    return Blueprint(name, frozenset(entity.get("kinds", ())), components)


def check_object(app: Registries, entity: Table) -> None:
    """Check an object by itself. It may leave values for its children to give."""
    build(Entity, entity)
    declared = entity.table("components")
    for name in declared:
        _expect(name, app.components, "component", declared.place_of(name))
        arguments(app.components[name], declared.table(name), complete=False)


def _components(app: Registries, declared: Table, checked: _Checked) -> dict[type, dict[str, Any]]:
    """A crowd's entities share what is alike and immutable, which saves time and cache."""
    components = {}
    for name in declared:
        _expect(name, app.components, "component", declared.place_of(name))
        kind = app.components[name]
        same = kind, id(declared[name])
        if (values := checked.get(same)) is None:
            if (values := checked.get(alike := (kind, repr(declared[name])))) is None:
                values = arguments(kind, declared.table(name))
                instantiate(kind, values, declared.place_of(name))
            if all(isinstance(value, Hashable) for value in values.values()):
                checked[same] = checked[alike] = values
        components[kind] = values
    return components


def _check_entity(
    app: Registries,
    scene: Scene,
    declared: Table,
    components: dict[type, dict[str, Any]],
    playable: bool,
) -> None:
    for kind in components:
        for companion in COMPANIONS.get(kind, ()):
            moves_itself = kind is Motor and components[Motor].get("kind") == CUSTOM
            if companion not in components and not (moves_itself and companion is RigidBody):
                raise declared.place_of(kind.__name__).error(
                    f"it needs a {companion.__name__} component beside it; add one, "
                    'or inherit them all with is_a = "character"'
                )
    if Actor not in components:
        return
    role, motor = components[Actor]["role"], Motor(**components[Motor])
    _expect(role, scene.roles, "role", declared["Actor"].place_of("role"))
    if playable and motor.kind != CUSTOM:
        _expect(motor.kind, app.bodies, "body", declared["Motor"].place_of("kind"))
    if motor.faces is not None:
        _expect(motor.faces, scene.observe, "observed kind", declared["Motor"].place_of("faces"))
    for action in scene.roles[role].actions.values():
        if action.act is not None:
            _expect(action.act, motor.tree.motions, "motion", declared["Motor"].place_of("tree"))


def _check_references(scene: Scene, table: Table) -> None:
    by_file: dict[str, str] = {}
    for role in scene.roles:
        if not re.fullmatch(r"\w[\w-]*", role):  # it becomes the name of a brain's file
            raise table["roles"].place_of(role).error("name a role with letters, digits, _ and -")
        if (twin := by_file.setdefault(role.lower(), role)) != role and sys.platform != "linux":
            problem = f"on this system its brain would share a file with that of '{twin}'"
            raise table["roles"].place_of(role).error(f"{problem}; rename one of them")
    names: set[str] = set()
    for blueprint in scene.blueprints:
        if blueprint.name in names:
            raise table.place.error(f"two entities are called '{blueprint.name}'; rename one")
        names.add(blueprint.name)
    tracked = {kind for b in scene.blueprints if Tracked in b.components for kind in b.kinds}
    for kind in {kind for b in scene.blueprints for kind in b.kinds}.intersection(scene.observe):
        _expect(kind, tracked, "tracked entity", table.place_of("observe"))
    for name, outcome in scene.outcomes.items():
        if outcome.side is not None:
            _expect(outcome.side, scene.view.sides, "side", table["outcomes"].place_of(name))
        for key in outcome.then:
            _expect(key, scene.parameters, "parameter", table["outcomes"][name].place_of("then"))
        for role in outcome.rewards:
            _expect(role, scene.roles, "role", table["outcomes"][name].place_of("rewards"))


def _check_fields(app: Registries, scene: Scene, table: Table, playable: bool) -> None:
    for each, declared in zip(scene.fields, table.get("fields", ()), strict=True):
        _expect(each.of, [SELF, *scene.subjects], "subject", declared.place_of("of"))
        if playable:
            _expect(each.component, app.components, "component", declared.place_of("component"))
            hints = get_type_hints(app.components[each.component])
            _expect(each.field, hints, "field", declared.place_of("field"))
            if hints[each.field] | None not in (bool | None, int | None, float | None):
                raise declared.place_of("field").error(
                    "only a number, or true and false, can be observed; for a word, "
                    "use `table.readings`"
                )


def _expect(name: str, known: Collection[str], what: str, place: Location) -> None:
    if name not in known:
        raise place.error(f"unknown {what} '{name}'; {suggest(name, known)}")
