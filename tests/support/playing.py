"""Short ways to run matches and commands."""

import os
import subprocess
import sys
from typing import NamedTuple

from support.desktop import PATIENCE, ROOT
from touchline.engine.match import can_play_together
from touchline.engine.runs.simulation import play_out, whole_log
from touchline.engine.seats import Seat

SCRIPTED = {"offence": "scripted", "defence": "scripted", "keeper": "scripted"}
SCRIPTED_OPTIONS = [f"--seat={role}={who}" for role, who in SCRIPTED.items()]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def in_a_process(*arguments, **variables):
    """Run a command as a user would, on Linux with no display."""
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"} | variables
    command = [sys.executable, ROOT / "run_game.py", *map(str, arguments)]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)
    return Ran(done.returncode, done.stdout, done.stderr)


def puppet(decide, source="agent", name="puppet"):
    """A lineup entry whose intent is `decide(match)`."""
    return [Seat(source, name, lambda match, actor: lambda: decide(match))]


def play_seeds(app, scene, lineup, seeds, recorded=False):
    """The endings of those games, played in one world, which is several times quicker."""
    assert can_play_together(app, scene, lineup)
    count, journal = len(seeds), whole_log if recorded else lambda scene: None
    return list(play_out(app, [(scene, lineup)], seeds.__getitem__, count, count, journal))


def hurry(match, until):
    """Poses cost more than the rest of a tick, so most are left out, as in a window that lags."""
    while not until():
        assert match.seconds < 60
        match.step(posed=match.tick % 20 == 0)


def advance(match, ticks):
    """Step a match, and return the events on the way."""
    events = []
    for _ in range(ticks):
        match.step()
        events += match.events
    return events
