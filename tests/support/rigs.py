"""Simulated bipeds on their own, outside any match."""

import functools

from touchline.engine.games import load_app
from touchline.engine.schedule import to_ticks
from touchline.systems.bipeds.rig_cache import rig_cache

KINDS = ("hopper", "jointed")


@functools.cache
def library():
    return load_app().library


def new_rig(kind, strength=1.0, **gains):
    return rig_cache(library()).maker(library(), kind, gains)(strength)


def drive(rig, speed, seconds):
    """Its place after each tick. The list ends early if it falls."""
    places = []
    for _ in range(to_ticks(seconds)):
        rig.step(speed)
        if rig.toppled:
            break
        places.append(rig.x)
    return places


def survives(kind, speed, impulse, at):
    """Whether it is still up 3 s after a shove in N·s. An earlier fall counts against it."""
    rig = new_rig(kind)
    drive(rig, speed, at)
    if not rig.toppled:
        rig.shove(impulse / 100)
        drive(rig, speed, 3)
    return not rig.toppled
