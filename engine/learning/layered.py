"""The stored form of a layered SVM."""

from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from touchline.engine.models.joint import JointSvm
from touchline.engine.models.layered import Layer, LayeredSvm, Sampling
from touchline.engine.models.run_limits import RunLimits
from touchline.engine.models.svm import Svm

KIND = "layered_svm"

_Factor = Annotated[float, Meta(ge=-1e6, le=1e6)]  # far beyond any fit, and far from overflow


class _StoredLayer(msgspec.Struct, omit_defaults=True):
    name: str
    columns: list[int]
    bins: Annotated[int, Meta(ge=1, le=1000)]
    gammas: list[_Factor]
    scales: list[_Factor] | None = None
    grid: list[int] | None = None
    reach: Annotated[float, Meta(ge=0)] | None = None


class _Stored(msgspec.Struct, omit_defaults=True):
    layers: Annotated[list[_StoredLayer], Meta(min_length=1)]
    delay: Annotated[int, Meta(ge=0)] = 0
    sampling: Sampling | None = None
    limits: RunLimits | None = msgspec.field(default=None, name="course")


def store_layered(model: LayeredSvm) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The `model` of a brain's manifest, and its arrays."""
    stored, arrays = [], {}
    for depth, each in enumerate(model.layers):
        gammas = [svm.gamma for svm in each.svms]
        stored.append(
            _StoredLayer(
                each.name, each.columns, each.bins, gammas, each.scales, each.grid, each.reach
            )
        )
        cells = [(*cell, each.svms.index(svm)) for cell, svm in each.cells.items()]
        arrays[f"layer{depth}/cells"] = np.array(cells, int).reshape(-1, len(each.grid) + 1)
        for index, svm in enumerate(each.svms):
            for name in svm.ARRAYS:
                arrays[f"layer{depth}/svm{index}/{name}"] = getattr(svm, name)
    return msgspec.to_builtins(_Stored(stored, model.delay, model.sampling, model.limits)), arrays


def restore_layered(
    model: dict[str, Any], arrays: dict[str, NDArray[Any]], features: int, actions: int
) -> LayeredSvm:
    """Raises `ValueError`, `LookupError` or `TypeError` if the parts do not fit."""
    stored = msgspec.convert(model, _Stored)
    limits, layers = stored.limits, []
    if limits and not (limits.fits(actions) and features >= 2):
        raise ValueError("its course does not fit the listed features and actions")
    kind = JointSvm if limits else Svm
    for depth, each in enumerate(stored.layers):
        svms = [
            kind(gamma, *(arrays[f"layer{depth}/svm{index}/{name}"] for name in kind.ARRAYS))
            for index, gamma in enumerate(each.gammas)
        ]
        scales = each.scales or [1.0] * len(each.columns)
        grid = each.columns if each.grid is None else each.grid
        if (
            not svms
            or not {*each.columns, *grid} <= set(range(features))
            or {len(scales), *(svm.vectors.shape[1] for svm in svms)} != {len(each.columns)}
            or any(svm.classes.dtype.kind != "i" for svm in svms)
            or any(not set(svm.classes.tolist()) <= set(range(actions)) for svm in svms)
            or (limits and any(len(svm.intercepts) != actions for svm in svms))
        ):
            raise ValueError(f"layer {depth} does not fit the listed features and actions")
        cells = {tuple(row[:-1]): svms[row[-1]] for row in arrays[f"layer{depth}/cells"].tolist()}
        layers.append(
            Layer(each.name, each.columns, each.bins, cells, svms, scales, grid, each.reach)
        )
    return LayeredSvm(layers, stored.delay, stored.sampling, limits)
