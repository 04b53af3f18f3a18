"""Re-simulating a log from its intents, to find the first tick that comes out differently."""

import functools
import math
import platform
import sys
import zlib
from array import array
from dataclasses import dataclass
from importlib.metadata import version

import msgspec

from touchline.components.resources import Notes
from touchline.engine.errors import TouchlineError
from touchline.engine.events import Event
from touchline.engine.formats.control_log import Header, Log, Row
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.runs.rewinding import repeating
from touchline.engine.schedule import SIMULATION_VERSION

_PLACEMENT = ("x", "y", "z", "heading", "vx", "vy")
_MATHS = "libm"  # among a header's libraries


@functools.cache
def environment() -> tuple[str, dict[str, str]]:
    """The platform and library versions on which exact re-simulation depends."""
    libraries = {name: version(name) for name in ("touchline", "esper", "numpy", "pymunk")}
    return f"{sys.platform}-{platform.machine()}", {
        "python": platform.python_version(),
        **libraries,
        _MATHS: _maths_checksum(),
    }


def _maths_checksum() -> str:
    """The C library chooses its routines by the processor, which shows in a few last bits."""
    functions = math.sin, math.cos, math.atan, math.exp
    results = array("d", [function(n / 999) for function in functions for n in range(9999)])
    return f"{zlib.crc32(results):08x}"


@dataclass(frozen=True, slots=True)
class Divergence:
    tick: int
    what: str


def verify(app: App, log: Log) -> Divergence | None:
    """An older version's log may still agree. If it does not, that is no evidence against it."""
    if log.header.simulation > SIMULATION_VERSION:
        raise _cannot_judge(log, "")
    divergence = _first_divergence(app, log)
    if divergence and log.header.simulation < SIMULATION_VERSION:
        raise _cannot_judge(log, f" from tick {divergence.tick} on")
    return divergence


def _cannot_judge(log: Log, part: str) -> TouchlineError:
    return TouchlineError(
        f"{log.path}: it was recorded by simulation version {log.header.simulation}, whose "
        f"arithmetic differs from version {SIMULATION_VERSION}, so it cannot be judged{part}; "
        "it still plays back and trains"
    )


def _first_divergence(app: App, log: Log) -> Divergence | None:
    scene = recorded_scene(app, log, playable=True)
    lineup, latest = dict.fromkeys(scene.roles, (repeating(log.rows),)), MemoryLog(room=0)
    with Match(app, scene, lineup, log.header.seed, journal=latest) as match:
        for recorded in log.rows:
            if match.outcome is not None:
                return Divergence(recorded.tick, f"the match had ended as {match.outcome}")
            match.world.resource(Notes).recorded = recorded.notes
            match.step()
            if what := _difference(recorded, latest.rows[-1]):
                return Divergence(recorded.tick, what)
        if log.outcome not in (None, match.outcome or "abandoned"):
            return Divergence(
                match.tick - 1, f"the outcome is {match.outcome}, but the log has {log.outcome}"
            )
    return None


def environment_change(header: Header) -> str | None:
    """How this machine differs from the one that recorded a log, which may explain a divergence."""
    here, libraries = environment()
    changes = [f"{header.platform} (here {here})"] if header.platform != here else []
    changes += [
        f"{name} {used} (here {libraries.get(name)})"
        for name, used in header.libraries.items()
        if libraries.get(name) != used and name != _MATHS
    ]
    causes = [f"It was recorded with {', '.join(changes)}."] if changes else []
    if header.libraries.get(_MATHS, libraries[_MATHS]) != libraries[_MATHS]:
        causes.append(
            "The processor or C library that recorded it rounds sines and exponentials "
            "differently from this one, so verify it there; it still plays back and trains."
        )
    return " ".join(causes) or None


def _difference(recorded: Row, simulated: Row) -> str | None:
    if recorded.state.keys() != simulated.state.keys():
        return f"the entities are {list(simulated.state)}, but the log has {list(recorded.state)}"
    for name, placement in recorded.state.items():
        for label, then, now in zip(_PLACEMENT, placement, simulated.state[name], strict=True):
            if then != now:
                return f"{name}'s {label} is {now!r}, but the log has {then!r}"
    if recorded.started != simulated.started:
        return f"the motions started are {simulated.started}, but the log has {recorded.started}"
    if _either_way(recorded.events) != _either_way(simulated.events):
        return f"the events are {simulated.events}, but the log has {recorded.events}"
    # Deciders' notes are absent from a re-simulation; those of bodies must agree.
    for topic, note in simulated.notes.items():
        if msgspec.json.encode(note) != msgspec.json.encode(recorded.notes.get(topic)):
            return f"the {topic} differ from those in the log"
    return None


def _either_way(events: list[Event]) -> list[object]:
    """Which of two bodies pymunk names first in a contact means nothing."""
    return [
        ({event.actor, event.other}, event.strength) if event.name == "contact" else event
        for event in events
    ]
