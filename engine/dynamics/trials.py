"""Putting a rig through its paces: what the tuner minimises, and what the benchmarks report."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from touchline.engine.dynamics.jointed import Jointed
from touchline.engine.dynamics.rig import ANGLE, MASS, Rig
from touchline.engine.schedule import TICK, to_ticks

_ACCELERATION = 2.4  # m/s², with which a rig is expected to keep up
_LOW = 0.8  # m; a lower hip is on the way to a fall
_FALL = 6.0  # the cost of one; a good course costs about as much


@dataclass(frozen=True, slots=True)
class Stretch:
    seconds: float
    speed: float  # m/s
    shove: float = 0.0  # N·s, at its start
    steady: bool = False  # it should be at its speed throughout, and look like its clip
    kick: bool = False


Course = list[Stretch]


def courses(random: Random, backward: float) -> list[Course]:
    """One for each speed: set off, hold it, take two shoves, change speed and stop."""
    made = []
    for usual in (-0.7 * backward, 3.0, 1.0, 3.9, 2.0, 3.5):
        speed = usual + random.uniform(-0.3, 0.3)
        shove = random.choice((-1, 1)) * random.uniform(100, 125)
        course = [
            Stretch(1.1 + abs(speed) / 2, speed),
            Stretch(random.uniform(1.0, 1.4), speed, steady=True),
            Stretch(random.uniform(1.1, 1.5), speed, shove),
            Stretch(1.2, speed, -shove),
            Stretch(random.uniform(0.8, 1.6), random.uniform(-backward, 4.0), kick=usual > 1),
        ]
        course += Stretch(1.2 + abs(course[-1].speed) / 2, 0.0), Stretch(0.3, 0.0, steady=True)
        if usual < 1.5:
            course.append(Stretch(1.5, 0.0, shove))
        made.append(course)
    return made


def cost(make: Callable[[], Rig], course: Course) -> float:
    """Lower is better. A rig that falls is stood up again, so that the rest still counts."""
    rig, total, expected = make(), 0.0, 0.0
    for stretch in course:
        if stretch.shove:
            rig.shove(stretch.shove / MASS)
        if stretch.kick:
            rig.kick()
        start, ticks, unlike, flew = rig.x, to_ticks(stretch.seconds), 0.0, False
        for tick in range(ticks):
            rig.step(stretch.speed)
            if rig.toppled:
                rig, total, expected = make(), total + _FALL, 0.0
                break
            gap = stretch.speed - expected
            expected += math.copysign(min(abs(gap), _ACCELERATION * TICK), gap)
            astray = min(abs(rig.vx - expected), abs(rig.vx - stretch.speed))
            stumbling = rig.state[ANGLE] ** 2 + 10 * max(0.0, _LOW - rig.height) ** 2
            total += TICK * (0.9 * astray + 5 * stumbling)
            if stretch.steady and stretch.speed and isinstance(rig, Jointed) and tick % 3 == 0:
                errors = rig.joint_errors(stretch.speed)
                unlike += sum(errors[:3]) / ticks  # three joints, at every third tick
                flew |= rig.airborne
        else:
            if stretch.steady:
                pace = (rig.x - start) / (ticks * TICK)
                total += 6 * abs(pace - stretch.speed) / max(1.5, abs(stretch.speed))
                if isinstance(rig, Jointed):
                    total += 14 * unlike * (stretch.speed > 0)
                    total += (stretch.speed > 2.7 and not flew) + (
                        not stretch.speed and not rig.standing
                    )
    return total
