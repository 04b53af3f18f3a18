"""The footwork that walking DLAs share: the step most like the one wanted that is safe."""

import cmath
import math

import numpy as np

from touchline.components.intent import Hold, Intent, Steer
from touchline.components.sight import Personality
from touchline.engine.models.arrays import Floats
from touchline.engine.navigation.senses import Points, unit
from touchline.engine.navigation.surroundings import SeenPerson, Surroundings

LEAST_MARGIN = 0.08  # m from a surface; no personality goes nearer
_LEAST_GAP = 0.07  # m between two bodies
_BRAKING = 0.3  # s; a body closes on a surface no faster than would take this long to meet it
_CLOSING = 0.45  # s; the same for a person, who may be closing too
_HORIZON = 1.5  # m of clear way that is as good as any more
_HEEDED_WITHIN = 5.0  # m
_MOST_HEEDED = 10
_FORESIGHT = 3.5  # s
_TURNS = np.radians(
    [0, *(side * d for d in (5, 11, 18, 27, 38, 50, 64, 80, 100) for side in (1, -1))]
)
_FAN: Points = np.exp(1j * _TURNS)
_PACES = np.array([[1.0], [0.65], [0.3]])


def side_of(personality: Personality) -> int:
    """1 for left and −1 for right, as angles go."""
    return 1 if personality.side == "left" else -1


def margin_of(personality: Personality) -> float:
    """The metres that it likes between itself and a surface. All fit a one-metre doorway."""
    return 0.11 + 0.09 * personality.caution


def stand(facing: complex) -> Intent:
    return Intent(Hold(), cmath.phase(facing))


def step_toward(
    around: Surroundings, aim: complex, speed: float, personality: Personality
) -> Intent:
    way = aim - around.here
    ahead, distance = unit(way), abs(way)
    speed = min(speed, distance / _BRAKING)
    horizon = min(distance, max(_HORIZON, speed * _BRAKING))
    people = _heeded(around)
    if not people and around.first_in_the_way(around.here + ahead * horizon, LEAST_MARGIN)[0] == 0:
        return _stride(around, ahead * speed, ahead)

    directions = ahead * _FAN
    room = around.room(directions, LEAST_MARGIN)
    limits = np.minimum(speed, np.maximum(room, 0) / _BRAKING)
    costs = 0.8 * (1 - np.minimum(room, horizon) / max(horizon, 1e-6))
    costs -= 0.06 * side_of(personality) * _TURNS
    if people:
        limits, risks = _among_people(around, people, directions, limits, distance, personality)
        costs = costs + risks
    velocities = _PACES * limits * directions
    scale = 1 / max(speed, 0.1)
    costs = costs + scale * (
        0.6 * np.abs(velocities - ahead * speed)
        + 0.5 * (speed - np.abs(velocities))
        + 0.2 * np.abs(velocities - around.body.velocity)
    )
    return _stride(around, complex(velocities.flat[costs.argmin()]), ahead)


def time_to_meet(around: Surroundings, person: SeenPerson, velocity: complex, gap: float) -> float:
    """The seconds until the two would be `gap` apart, if both kept their velocities."""
    closing = velocity - person.velocity
    local = (person.position - around.here) * unit(closing).conjugate()
    overlap = (around.body.radius + person.radius + gap) ** 2 - local.imag**2
    if not closing or overlap < 0 or local.real < 0:
        return math.inf
    return max(0.0, local.real - math.sqrt(overlap)) / abs(closing)


def _heeded(around: Surroundings) -> list[SeenPerson]:
    here = around.here
    near = [p for p in around.people.values() if abs(p.position - here) < _HEEDED_WITHIN]
    return sorted(near, key=lambda p: abs(p.position - here))[:_MOST_HEEDED]


def _among_people(
    around: Surroundings,
    people: list[SeenPerson],
    directions: Points,
    limits: Floats,
    distance: float,
    personality: Personality,
) -> tuple[Floats, Floats]:
    """Speed limits under which no two walkers can meet, and the risk of each pace and direction."""
    offsets = np.array([person.position - around.here for person in people])
    moving = np.array([person.velocity for person in people])
    contact = np.array([person.radius + around.body.radius for person in people])
    ranges = np.maximum(np.abs(offsets), 1e-6)
    toward = offsets.conj() / ranges
    receding = np.maximum((moving * toward).real, 0)
    gaps = np.maximum(ranges - contact - _LEAST_GAP, 0)
    allowed = gaps / _CLOSING + np.minimum(0.5 * receding, 3 * gaps)
    shares = (directions[:, None] * toward).real
    caps = np.where(shares > 0, allowed / np.maximum(shares, 1e-6), np.inf)
    limits = np.minimum(limits, caps.min(axis=1))

    closing = (_PACES * limits * directions)[:, :, None] - moving
    speeds = np.maximum(np.abs(closing), 1e-6)
    local = offsets * closing.conj() / speeds
    liked = contact + _LEAST_GAP + personality.personal_space
    depth = np.maximum(np.minimum(liked, ranges) - np.abs(local.imag), 0) / liked
    soon = local.real / speeds  # s to the nearest approach
    foresight = min(_FORESIGHT, distance + 0.3)
    risks = (
        np.sqrt(depth) * np.maximum(1 - soon / foresight, 0) * (soon > 0) * np.minimum(speeds, 1)
    )
    return limits, (1.2 + personality.caution) * risks.max(axis=2)


def _stride(around: Surroundings, velocity: complex, ahead: complex) -> Intent:
    """Nobody walks where they are not looking: a sharp turn is made before the step."""
    facing = velocity + 0.25 * ahead
    half_view = 0.5 * around.senses.image.eye.field_of_view
    aside = abs(cmath.phase(unit(velocity) / around.facing))
    velocity *= min(1.0, max(0.0, 2.2 - 2.5 * aside / min(half_view, 1.75)))
    return Intent(Steer((velocity.real, velocity.imag)), cmath.phase(facing))
