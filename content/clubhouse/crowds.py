"""The `circle_swap` scene, and two other patterns for the same walkers."""

import cmath
import colorsys
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.components.spatial import Spatial
from touchline.components.values import NonNegative
from touchline.engine.errors import InputError, suggest
from touchline.engine.match import Match

MAX_AGENTS = 512
_MAX_JITTER = 0.2  # m; any more and neighbours could start inside each other

Trips = list[tuple[complex, complex]]


@dataclass(slots=True)
class Jitter:
    """Moves the start by up to `metres` each way, by seeded uniform draws."""

    metres: NonNegative


@dataclass(slots=True)
class JitterDraws:
    """A resource."""

    random: np.random.Generator


def jitter_starts(match: Match) -> None:
    """Done once for each, as it appears; it leaves no system in the tick."""
    world = match.world
    draws = world.resource(JitterDraws, lambda: JitterDraws(np.random.default_rng(abs(match.seed))))

    def move(row: tuple[Jitter, Spatial]) -> None:
        jitter, at = row
        dx, dy = draws.random.uniform(-jitter.metres, jitter.metres, 2).tolist()
        at.x, at.y = at.x + dx, at.y + dy

    world.watch(world.query(Jitter, Spatial), move)


def _circle(agents: int, random: np.random.Generator) -> Trips:
    radius = max(5.0, agents / math.tau)
    starts = [cmath.rect(radius, math.tau * n / agents) for n in range(agents)]
    return [(start, -start) for start in starts]


def _random_goals(agents: int, random: np.random.Generator) -> Trips:
    """Starts and goals are drawn from a square grid with three spots for each agent."""
    side = math.ceil(math.sqrt(3 * agents))
    spots = [1.3 * (complex(*divmod(n, side)) - (side - 1) * (0.5 + 0.5j)) for n in range(side**2)]
    starts, goals = (random.permutation(len(spots))[:agents] for _ in range(2))
    return [(spots[start], spots[goal]) for start, goal in zip(starts, goals, strict=True)]


def _streams(agents: int, random: np.random.Generator) -> Trips:
    """Two columns, four abreast, that cross at right angles and keep their formation."""
    depth = 1.3 * math.ceil(agents / 8)
    trips = []
    for n in range(agents):
        rank, file = divmod(n // 2, 4)
        start = complex(-4 - 1.3 * rank, 1.2 * (file - 1.5))
        turn = 1j if n % 2 else 1
        trips.append((start * turn, (start + 8 + depth) * turn))
    return trips


_PATTERNS: dict[str, Callable[[int, np.random.Generator], Trips]] = {
    "circle": _circle,
    "random": _random_goals,
    "streams": _streams,
}


def build(parameters: Mapping[str, Any]) -> dict[str, Any]:
    agents, jitter, pattern = (parameters[key] for key in ("agents", "jitter", "pattern"))
    if not 1 <= agents <= MAX_AGENTS:
        raise InputError(f"--set agents={agents}: give a number from 1 to {MAX_AGENTS}")
    if not 0 <= jitter <= _MAX_JITTER:
        raise InputError(f"--set jitter={jitter}: give from 0 to {_MAX_JITTER} metres")
    if pattern not in _PATTERNS:
        raise InputError(f"--set pattern={pattern}: it is unknown; {suggest(pattern, _PATTERNS)}")
    trips = _PATTERNS[pattern](agents, np.random.default_rng(agents))
    reach = 1 + max(max(abs(end.real), abs(end.imag)) for trip in trips for end in trip)
    entities = {f"agent_{n + 1}": _agent(*trip) for n, trip in enumerate(trips)}
    entities["floor"] = {"components": {"Look": {"size": [2 * reach + 2, 2 * reach + 2, 0]}}}
    return {
        "bounds": [-reach, -reach, reach, reach],
        "time_limit": max(60.0, 5 * reach),
        "entities": entities,
        "view": {"keep": [[reach - 1, 0], [1 - reach, 0], [0, reach - 1], [0, 1 - reach]]},
    }


def _agent(start: complex, goal: complex) -> dict[str, Any]:
    heading = cmath.phase(goal - start)
    red, green, blue = (
        round(255 * c) for c in colorsys.hsv_to_rgb(heading / math.tau % 1, 0.7, 0.95)
    )
    return {
        "is_a": "swapper",
        "components": {
            "Spatial": {"x": start.real, "y": start.imag, "heading": heading},
            "Destination": {"point": [goal.real, goal.imag]},
            "Look": {"colour": f"#{red:02x}{green:02x}{blue:02x}"},
        },
    }
