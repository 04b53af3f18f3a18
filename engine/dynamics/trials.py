"""Putting a rig through its paces: the courses on which the tuner scores a set of gains."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from touchline.engine.dynamics.jointed import Jointed
from touchline.engine.dynamics.rig import ANGLE, MASS, Rig, clamp
from touchline.engine.dynamics.travel import Sideways, heading_for
from touchline.engine.schedule import TICK, to_ticks

_ACCELERATION = 2.3  # m/s², with which a rig is expected to keep up
_SLOWEST, _FASTEST = 0.9, 4.15  # m/s, of a run
_BURSTS = (0.5, 0.8), (0.7, 1.0), (0.8, 1.3), (1.0, 1.7), (1.7, 2.2)  # m/s; slow walks trip most
_PACE_TICKS = 20  # about a step, over which a pace is averaged
_LOW = 0.78  # m; a lower hip is on the way to a fall
_RUNNING = 2.6  # m/s, from which both feet should leave the ground
_LIKE_ENOUGH = math.radians(8.0)

# What each fault costs.
_FALL = 25.0  # more than lateness, or it would pay to dive
_ASTRAY, _STUMBLING = 0.5, 5.0  # a second: for each m/s, and for each rad² of pitch
_OFF_PACE = 50.0  # for an error as large as the speed
_LATE = 15.0  # for taking twice the time to reach the speed
_UNLIKE = 40.0  # for each rad of mean joint error, and as much again beyond what is like enough
_GROUNDED, _UNSETTLED = 1.5, 1.5  # for a run with no flight, and a stop with no stand


@dataclass(frozen=True, slots=True)
class Stretch:
    seconds: float
    speed: float  # m/s
    way: float = 0.0  # rad, on the ground plane
    face: float | None = 0.0
    shove: float = 0.0  # N·s, at its start
    kick: bool = False
    dash_from: float | None = None  # m/s, from which it should reach its speed in good time
    steady: bool = False  # it should be at its speed throughout, and look like its clip


Course = list[Stretch]


def courses(random: Random, near: float | None = None) -> list[Course]:
    """New ones each time, so that there is no speed or timing to learn by heart.

    They cover every speed, or only those `near` one.
    """
    if near is not None and near < 0:
        return [_back_pedal(random) for _ in range(3)]
    bursts = [_burst(random, *band) for band in _BURSTS]
    if near is not None:
        band = clamp(near - 0.7, _SLOWEST, _FASTEST), clamp(near + 0.7, _SLOWEST, _FASTEST)
        runs = [_run(random, random.uniform(*band)) for _ in range(2)]
        return [*runs, *bursts]
    bands = (_SLOWEST, 1.7), (1.7, 3.4), (3.4, _FASTEST)
    runs = [_run(random, random.uniform(*band)) for band in bands]
    return [*runs, *bursts, _stop_and_go(random), _back_pedal(random), _wander(random)]


def cost(make: Callable[[], Rig], course: Course) -> float:
    """Lower is better. A rig that falls is stood up again, so that the rest still counts."""
    rig, sideways, total = make(), Sideways(0.0), 0.0
    for stretch in course:
        total += _attempt(rig, sideways, stretch)
        if rig.toppled:
            rig, sideways = make(), Sideways(sideways.heading)
    return total


def time_to_speed(places: list[float], speed: float, start: float = 0.0) -> float:
    """The seconds until its pace is 90% of the way to `speed`, given its place after each tick."""
    for tick, pace in enumerate(_paces(places)):
        if (pace - start) / (speed - start) >= 0.9:
            return (tick + 1 + _PACE_TICKS / 2) * TICK
    return len(places) * TICK


def _paces(places: list[float]) -> list[float]:
    pairs = zip(places, places[_PACE_TICKS:], strict=False)
    return [(later - earlier) / (_PACE_TICKS * TICK) for earlier, later in pairs]


def _dash(speed: float, start: float = 0.0) -> Stretch:
    return Stretch(0.7 + (speed - start) / 2, speed, dash_from=start)


def _burst(random: Random, slowest: float, fastest: float) -> Course:
    """From a walk or a jog to a run, with no sprinter's start to help it."""
    slow = random.uniform(slowest, fastest)
    fast = random.uniform(max(3.0, slow + 1.5), _FASTEST)
    return [Stretch(random.uniform(1.3, 1.9), slow), _dash(fast, slow), Stretch(0.7, fast)]


def _run(random: Random, speed: float) -> Course:
    """Set off, hold the speed, take shoves, kick and stop."""
    return [
        _dash(speed),
        Stretch(0.5, speed),
        Stretch(random.uniform(1.0, 1.4) + 2 / speed, speed, steady=True),
        *(_shoved(random, speed, way) for way in (1, -1, random.choice((-1, 1)))),
        *(Stretch(random.uniform(1.0, 1.5), speed, kick=speed < 3.3) for _ in range(3)),
        *_stop(speed),
    ]


def _stop_and_go(random: Random) -> Course:
    """A stop or a shove leaves the feet wherever they fell, and it must set off from there."""
    speed = random.uniform(_SLOWEST, 2.2)
    return [
        Stretch(random.uniform(0.1, 0.5), 0.0),
        _dash(speed),
        *_stop(speed),
        Stretch(1.5, random.uniform(_SLOWEST, _FASTEST)),
        *_stop(2.0),
        _shoved(random, 0.0, -1),
        _shoved(random, 0.0, 1),
    ]


def _shoved(random: Random, speed: float, way: int) -> Stretch:
    return Stretch(random.uniform(1.1, 1.5), speed, shove=way * random.uniform(70, 125))


def _stop(speed: float) -> Course:
    return [Stretch(1.3 + speed / 2, 0.0), Stretch(0.2, 0.0, steady=True)]


def _back_pedal(random: Random) -> Course:
    speed = random.uniform(-1.6, -0.7)
    shoved = _shoved(random, speed, random.choice((-1, 1)))
    return [Stretch(1.8, speed), Stretch(2.0, speed, steady=True), shoved, *_stop(-speed)]


def _wander(random: Random) -> Course:
    """Change course abruptly and often, while being jostled."""
    course = []
    for _ in range(18):
        way, face = random.uniform(0, math.tau), random.uniform(0, math.tau)
        speed = random.uniform(0.5, 4.2) * (random.random() > 0.1)
        seconds, jostle = random.uniform(0.3, 1.9), random.uniform(-40, 40)
        course.append(Stretch(seconds, speed, way, face if random.random() < 0.3 else None, jostle))
    return course


def _attempt(rig: Rig, sideways: Sideways, stretch: Stretch) -> float:
    speed, jointed = stretch.speed, rig if isinstance(rig, Jointed) else None
    wish = speed * math.cos(stretch.way), speed * math.sin(stretch.way)
    heading = heading_for(wish, stretch.face, rig.BACKWARD) if speed else sideways.heading
    if stretch.shove:
        rig.shove(stretch.shove / MASS)
    if stretch.kick:
        rig.kick()
    expected, total, flew = rig.vx, 0.0, False
    places: list[float] = []
    errors: list[float] = []
    for tick in range(to_ticks(stretch.seconds)):
        sideways.steer(rig, wish, heading)
        if rig.toppled:
            return total + _FALL
        places.append(rig.x)
        asked = speed * math.cos(stretch.way - sideways.heading)
        expected += clamp(asked - expected, -_ACCELERATION * TICK, _ACCELERATION * TICK)
        astray = min(abs(rig.vx - expected), abs(rig.vx - asked))
        stumbling = rig.state[ANGLE] ** 2 + 25 * max(0.0, _LOW - rig.height) ** 2
        total += TICK * (_ASTRAY * astray + _STUMBLING * stumbling)
        if jointed and stretch.steady and speed > 0 and tick % 3 == 0:
            errors += jointed.joint_errors(speed)
            flew |= jointed.airborne

    if stretch.steady:
        strays = [abs(pace - speed) for pace in _paces(places)] or [abs(rig.vx - speed)]
        total += _OFF_PACE * sum(strays) / len(strays) / max(1.0, abs(speed))
    if errors:
        error = sum(errors) / len(errors)
        total += _UNLIKE * (error + max(0.0, error - _LIKE_ENOUGH))
        total += _GROUNDED * (speed > _RUNNING and not flew)
    if jointed and stretch.steady and not speed:
        total += _UNSETTLED * (not jointed.standing)
    if jointed and (start := stretch.dash_from) is not None:
        allowed = 0.9 * (speed - start) / _ACCELERATION
        total += _LATE * max(0.0, time_to_speed(places, speed, start) / allowed - 1)
    return total
