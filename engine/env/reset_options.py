"""The `seed` and `options` of `reset`."""

import copy
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from touchline.engine.errors import InputError

_KNOWN = ("places", "settings")
_PROBE = "options"  # PettingZoo's API test passes this key to every environment
_FASTEST = 1000.0  # m/s


@dataclass(frozen=True, slots=True)
class ResetOptions:
    places: dict[str, list[float]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, options: object) -> Self:
        given = _dictionary("options", options)
        for key in sorted(given.keys() - {*_KNOWN, _PROBE}):
            raise InputError(
                f"options: '{key}' is unknown; give `places` or `settings`, as in "
                "{'places': {'ball': (-8, 2)}, 'settings': {'time_limit': 5}}"
            )
        places, settings = (_dictionary(f"options['{key}']", given.get(key)) for key in _KNOWN)
        return cls(
            {name: _place(name, each) for name, each in places.items()},
            {key: _plain(each) for key, each in settings.items()},
        )


def checked_seed(seed: Any) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise InputError(f"seed={seed!r}: give a whole number") from None


def _dictionary(name: str, given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{name} is {given!r}; give a dictionary")
    return {str(key): each for key, each in (given or {}).items()}


def _plain(value: object) -> object:
    """So that options can be compared, and are safe from later changes by the caller."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else copy.deepcopy(value)


def _place(name: str, given: Any) -> list[float]:
    try:
        values = np.array(given, float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape not in ((2,), (4,)) or not np.isfinite(values).all():
        raise InputError(
            f"options['places']: '{name}' is at {given!r}; give (x, y) or (x, y, vx, vy)"
        )
    if (np.abs(values[2:]) > _FASTEST).any():
        raise InputError(f"options['places']: '{name}' is too fast; keep within {_FASTEST:g} m/s")
    return [*map(float, values)]
