"""The examples that a brain keeps, so that it can be explained and corrected without its logs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.control_log import CORRECTION, StoredSeat
from touchline.engine.formats.documents import decode
from touchline.engine.learning.brain import STEADY, check_actions, misfit
from touchline.engine.learning.columns import from_other_side
from touchline.engine.learning.examples import Example
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.schema import Value
from touchline.engine.scenes.scene import Scene

_PER_METRE = 100  # views are stored in centimetres, which pack far smaller than floats
_ABSENT = -(2**31)
_REMEMBERED = "remembered"
_READINGS = "memory/readings"


class Memory(NamedTuple):
    views: Floats  # as the player saw them, at the brain's delay
    actions: Integers  # into the manifest's `actions`
    logs: Integers  # into its `logs`
    ticks: Integers
    corrected: NDArray[np.bool_]
    previous: Integers  # the action before each, or -1
    held: Integers  # for how many decisions

    def store(self) -> dict[str, NDArray[Any]]:
        views = np.rint(self.views * _PER_METRE).clip(_ABSENT + 1, -_ABSENT - 1)
        whole = self._replace(views=np.nan_to_num(views, nan=_ABSENT))
        return {
            f"memory/{name}": np.asfortranarray(values, np.int32)
            for name, values in zip(self._fields, whole, strict=True)
        }

    @classmethod
    def of(cls, file: BrainFile, scene: Scene) -> Self | None:
        """`None` for a brain that keeps no examples."""
        if "memory/views" not in file.arrays:
            return None
        try:
            views, actions, logs, ticks, corrected = (
                file.arrays[f"memory/{name}"].astype(int) for name in cls._fields[:-2]
            )
        except KeyError as error:
            raise file.damaged(f"{error} is missing") from error
        previous = file.arrays.get("memory/previous", np.full_like(actions, -1)).astype(int)
        held = file.arrays.get("memory/held", np.ones_like(actions)).astype(int)
        if (
            views.ndim != 2
            or any(
                each.shape != (len(views),)
                for each in (actions, logs, ticks, corrected, previous, held)
            )
            or not np.isin(actions, range(len(file.manifest.actions))).all()
            or not np.isin(previous, range(-1, len(file.manifest.actions))).all()
            or not np.isin(logs, range(len(file.manifest.logs))).all()
        ):
            raise file.damaged("its examples do not fit its lists of actions and logs")
        if views.shape[1] != len(scene.columns):
            raise misfit(file, scene, file.manifest.role, "it observed other things")
        views = np.where(views == _ABSENT, np.nan, views / _PER_METRE)
        return cls(views, actions, logs, ticks, corrected != 0, previous, held)


def remembered_examples(file: BrainFile, scene: Scene, role: str) -> list[Example]:
    """Their teachers have no names: the manifest lists those."""
    try:
        check_actions(file, scene, role)
    except ValueError as error:
        raise misfit(file, scene, role, error) from error
    memory, manifest = Memory.of(file, scene), file.manifest
    if memory is None:
        raise InputError(
            f"{file.path}: this brain keeps no examples to build on; train from its logs instead"
        )
    teachers, names = (
        (StoredSeat(_REMEMBERED, ""), StoredSeat(CORRECTION, "")),
        [*manifest.actions, None],
    )
    rows = zip(
        *(each.tolist() for each in memory), readings_of(file, len(memory.views)), strict=True
    )
    examples = [
        Example(
            manifest.logs[log],
            tick,
            role,
            teachers[fix],
            manifest.actions[act],
            (),
            (),
            view,
            previous=names[before],
            held=held,
            steady=bool(manifest.model.get(STEADY)),
            readings=readings,
        )
        for view, act, log, tick, fix, before, held, readings in rows
    ]
    changed_ends = {role, manifest.role} == set(scene.table.sides)
    return from_other_side(scene, examples) if changed_ends else examples


def store_readings(
    scene: Scene, readings: Sequence[Mapping[str, Value]]
) -> dict[str, NDArray[Any]]:
    """As the bytes of a JSON list, since they may be words."""
    if not scene.table.readings:
        return {}
    return {_READINGS: np.frombuffer(msgspec.json.encode(readings), np.uint8)}


def readings_of(file: BrainFile, count: int) -> list[dict[str, Value]]:
    if _READINGS not in file.arrays:
        return [{}] * count
    try:
        readings = decode(file.arrays[_READINGS].tobytes().decode(), list[dict[str, Value]])
    except ValueError as error:
        raise file.damaged(error) from error
    if len(readings) != count:
        raise file.damaged("its readings do not fit its examples")
    return readings
