"""Entities that came in mid-match, to and from the form in which logs keep them."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from touchline.components.intent import Actor
from touchline.components.motor import Motor
from touchline.components.percept import Percept
from touchline.components.spatial import Tracked
from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Log, Row, plain_number
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.scenes.tables import Location, placed
from touchline.engine.scenes.validation import arguments, instantiate

_OF_ACTORS = {kind.__name__: kind for kind in (Actor, Motor, Percept, Tracked)}

Change = tuple[int, str, Blueprint | None]
"""From this tick on, the entity of this name is as described, or is gone."""


def stored_components(
    components: Mapping[type, object], known: Mapping[str, type]
) -> dict[str, dict[str, Any]]:
    """Those that content could have attached, as content would write them."""
    stored = {}
    for kind, component in components.items():
        if known.get(kind.__name__) is kind:
            with suppress(TypeError, RecursionError):  # it holds more than plain data
                stored[kind.__name__] = msgspec.to_builtins(
                    {
                        field.name: getattr(component, field.name)
                        for field in dataclasses.fields(kind)
                        if field.init and getattr(component, field.name) is not field.default
                    },
                    enc_hook=plain_number,
                    str_keys=True,
                )
    return stored


def changes_in(log: Log, scene: Scene, known: Mapping[str, type] = _OF_ACTORS) -> Iterator[Change]:
    """Every entity's arrival and departure, in order, with those of its components in `known`."""
    yield from ((0, each.name, each) for each in scene.blueprints)
    for row in log.turnover_rows():
        for name in row.deleted:
            yield row.tick, name, None
        for each in spawned_in(row, log.path, known):
            yield row.tick, each.name, each


def spawned_in(row: Row, log: Path, known: Mapping[str, type] = _OF_ACTORS) -> Iterator[Blueprint]:
    for name, entity in row.spawned.items():
        place = Location(f"{log}, tick {row.tick}", f"spawned.{name}")
        declared, components = placed(entity.components, place), {}
        for kind in filter(None, map(known.get, declared)):
            # Code may give a component values that content could not. The rest still shows.
            table = declared.table(kind.__name__)
            values: dict[str, Any] = {}
            for key in table:
                with suppress(InputError):
                    values |= arguments(kind, table.without(*table.keys() - {key}), complete=False)
            with suppress(InputError, TypeError):
                instantiate(kind, values, place)
                components[kind] = values
        yield Blueprint(name, frozenset(entity.kinds), components)


def actors_in(log: Log, scene: Scene) -> dict[str, Blueprint]:
    """Everyone who played a role of the scene at any time."""
    return {
        name: each for _, name, each in changes_in(log, scene) if each and is_actor(each, scene)
    }


def is_actor(entity: Blueprint, scene: Scene) -> bool:
    return entity.role in scene.roles and {Motor, Percept} <= entity.components.keys()
