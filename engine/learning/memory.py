"""The examples that a brain keeps, so that it can be explained and corrected without its logs."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.control_log import CORRECTION, StoredSeat
from touchline.engine.formats.documents import decode
from touchline.engine.learning.brain import STEADY, check_actions, misfit
from touchline.engine.learning.columns import from_other_side
from touchline.engine.learning.examples import Example
from touchline.engine.learning.lesson import Lesson
from touchline.engine.models.arrays import Integers
from touchline.engine.models.schema import Value
from touchline.engine.scenes.scene import Scene

_PER_METRE = 100  # views are stored in centimetres, which pack far smaller than floats
_ABSENT = -(2**31)
_REMEMBERED = "remembered"
_READINGS = "memory/readings"  # as the bytes of a JSON list, since they may be words


def store_memory(lesson: Lesson, rows: Integers, delay: int) -> dict[str, NDArray[Any]]:
    """The arrays that keep some of the examples in a brain file."""
    kept, actions = lesson.only(rows), lesson.actions
    views = np.rint(kept.views(delay) * _PER_METRE).clip(_ABSENT + 1, -_ABSENT - 1)
    columns: dict[str, ArrayLike] = {
        "views": np.nan_to_num(views, nan=_ABSENT),  # as the player saw them, at the brain's delay
        "actions": kept.labels(),  # into the manifest's `actions`
        "logs": lesson.games()[rows],  # into its `logs`
        "ticks": [each.tick for each in kept.examples],
        "corrected": kept.corrected(),
        "previous": [actions.index(it.previous) if it.previous else -1 for it in kept.examples],
        "held": [each.held for each in kept.examples],
    }
    arrays = {f"memory/{name}": np.asfortranarray(each, np.int32) for name, each in columns.items()}
    if not lesson.scene.table.readings:
        return arrays
    readings = msgspec.json.encode([each.readings for each in kept.examples])
    return {**arrays, _READINGS: np.frombuffer(readings, np.uint8)}


def has_memory(file: BrainFile) -> bool:
    return "memory/views" in file.arrays


def remembered_examples(file: BrainFile, scene: Scene, role: str) -> list[Example]:
    """Their teachers have no names: the manifest lists those."""
    check_actions(file, scene, role)
    if not has_memory(file):
        raise InputError(
            f"{file.path}: this brain keeps no examples to build on; train from its logs instead"
        )
    manifest = file.manifest
    try:
        rows = _stored_rows(file)
    except KeyError as error:
        raise file.damaged(f"{error} is missing") from error
    except ValueError as error:
        raise file.damaged(error) from error
    if file.arrays["memory/views"].shape[1] != len(scene.columns):
        raise misfit(file, scene, manifest.role, "it observed other things")
    ordinary, correction = StoredSeat(_REMEMBERED, ""), StoredSeat(CORRECTION, "")
    examples = [
        Example(
            manifest.logs[log],
            tick,
            role,
            correction if corrected else ordinary,
            manifest.actions[action],
            remembered=view,
            previous=None if previous < 0 else manifest.actions[previous],
            held=held,
            steady=bool(manifest.model.get(STEADY)),
            readings=readings,
        )
        for view, action, log, tick, corrected, previous, held, readings in rows
    ]
    changed_ends = {role, manifest.role} == set(scene.table.sides)
    return from_other_side(scene, examples) if changed_ends else examples


def _stored_rows(file: BrainFile) -> Iterator[tuple[Any, ...]]:
    """In the order of `store_memory`. Older brains lack `previous` and `held`."""
    arrays, manifest = file.arrays, file.manifest
    views, actions, logs, ticks, corrected = (
        arrays[f"memory/{name}"].astype(int)
        for name in ("views", "actions", "logs", "ticks", "corrected")
    )
    previous = arrays.get("memory/previous", np.full_like(actions, -1)).astype(int)
    held = arrays.get("memory/held", np.ones_like(actions)).astype(int)
    columns = actions, logs, ticks, corrected, previous, held
    if (
        views.ndim != 2
        or any(each.shape != (len(views),) for each in columns)
        or not np.isin(actions, range(len(manifest.actions))).all()
        or not np.isin(previous, range(-1, len(manifest.actions))).all()
        or not np.isin(logs, range(len(manifest.logs))).all()
    ):
        raise ValueError("its examples do not fit its lists of actions and logs")
    readings: list[dict[str, Value]] = [{}] * len(views)
    if _READINGS in arrays:
        readings = decode(arrays[_READINGS].tobytes().decode(), list[dict[str, Value]])
    if len(readings) != len(views):
        raise ValueError("its readings do not fit its examples")
    views = np.where(views == _ABSENT, np.nan, views / _PER_METRE)
    return zip(*(each.tolist() for each in (views, *columns)), readings, strict=True)
