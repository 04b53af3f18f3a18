"""The simulated bodies, by the names that `--body` takes."""

from collections.abc import Callable

from touchline.engine.dynamics import gains, hopper, jointed_gains
from touchline.engine.dynamics.jointed import Jointed
from touchline.engine.dynamics.reference import Reference
from touchline.engine.dynamics.rig import Rig

RANGES = {"hopper": hopper.RANGES, "jointed": jointed_gains.RANGES}

RigMaker = Callable[[float], Rig]
"""Stands a new rig up, given its strength."""


def rig_maker(kind: str, changes: gains.Schedule, reference: Callable[[], Reference]) -> RigMaker:
    """`changes` replace the shipped gains of the same names."""
    gains.check(changes, RANGES[kind])
    schedule = {**gains.shipped(kind), **changes}
    if kind == "hopper":
        return lambda strength: hopper.Hopper(schedule, strength)
    paces = jointed_gains.Paces(reference(), schedule)
    return lambda strength: Jointed(paces, strength)
