"""The simulated bodies' figures in `docs/bipeds.md`.

uv run python tests/benchmarks/bipeds.py [hopper] [jointed] [PART...]
"""

import csv
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.playing import puppet
from support.rigs import KINDS, drive, new_rig, survives
from touchline.components.biped import FALLEN
from touchline.components.intent import IDLE, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.engine.dynamics.trials import time_to_speed
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.schedule import TICK, TICK_RATE, to_ticks
from touchline.systems.app.cli.output import print_table

SPEEDS = (1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0)
PHASES, TRIES = 16, 100


def holding(kind):
    """From rest. The speed is the mean from 5 s to 15 s."""
    rows = []
    for speed in (-1.5, *SPEEDS):
        rig = new_rig(kind)
        places, errors, flights = drive(rig, speed, 5), [], []
        for _ in range(to_ticks(10)):
            places += drive(rig, speed, TICK)
            if kind == "jointed":
                errors.append(np.degrees(rig.joint_errors(speed)))
                flights.append(rig.airborne)
        if rig.toppled:
            rows.append((speed, "fell"))
            continue
        held = (places[-1] - places[-1 - to_ticks(10)]) / 10
        row = speed, f"{held / speed - 1:+.1%}"
        if errors:
            joints = np.mean(errors, axis=0)
            row += f"{np.mean(flights):.0%}", f"{joints.mean():.1f}", f"{joints[:3].mean():.1f}"
        rows.append(row)
    extra = ("in the air", "joint error °", "legs alone °") if kind == "jointed" else ()
    print_table(("m/s", "speed error", *extra), rows)


def steadiness(kind):
    """The worst of every 5 s window from 5 s to 45 s, which a long mean would hide."""
    rows, window = [], to_ticks(5)
    for speed in (0.8, 1.0, 1.1, 1.25, *SPEEDS[1:]):
        places = np.array(drive(new_rig(kind), speed, 45)[window:])
        paces = (places[window:] - places[:-window]) / 5
        rows.append((speed, f"{np.abs(paces / speed - 1).max():.1%}"))
    print_table(("m/s", "worst speed error"), rows)


def quickening(kind, tries=20):
    """One try would mislead: the least change in how it stands changes its first stride."""
    rows = []
    for slow, fast in (*((0.0, speed) for speed in SPEEDS), (1.0, 3.0), (1.0, 4.0), (2.0, 4.0)):
        rates = []
        for attempt in range(tries):
            rig = new_rig(kind)
            drive(rig, slow, 4 * bool(slow) + 0.05 * attempt)
            places = drive(rig, fast, 6)
            if not rig.toppled:
                rates.append(0.9 * (fast - slow) / time_to_speed(places, fast, slow))
        usual, least = f"{statistics.median(rates):.2f}", f"{min(rates):.2f}"
        rows.append((f"{slow:g} to {fast:g}", usual, least, tries - len(rates)))
    print_table(("m/s", "median m/s² to 90%", "least", "falls"), rows)


def tripping(kind, tries=3 * TRIES):
    """Falls that nothing provoked but a command. Round speeds alone would miss them."""
    random, starts, bursts = Random(2), 0, 0
    for _ in range(tries):
        rig = new_rig(kind)
        drive(rig, random.uniform(1, 4), 3)
        starts += rig.toppled
        rig = new_rig(kind)
        drive(rig, random.uniform(0.7, 1.6), random.uniform(2, 3))
        if not rig.toppled:
            drive(rig, random.uniform(3, 4), 3)
        bursts += rig.toppled
    print(f"In {tries} tries: {starts} falls setting off, {bursts} going from a walk to a run")


def shoves(kind):
    """Each is an instant blow on the torso of a fresh run, at times spread over a step or more."""
    rows, speeds = [], (0.0, 1.0, 2.0, 3.0, 4.0)
    for impulse, phases in ((100, PHASES), (-100, PHASES), (200, 4), (-200, 4)):
        counts = [
            sum(survives(kind, speed, impulse, 4.5 + 0.52 * n / phases) for n in range(phases))
            for speed in speeds
        ]
        share = sum(counts) / (phases * len(speeds))
        rows.append((impulse, *(f"{count}/{phases}" for count in counts), f"{share:.0%}"))
    print_table(("N·s", *(f"{speed:g} m/s" for speed in speeds), "survived"), rows)


def stopping(kind):
    if kind != "jointed":
        return
    random, times, kicks = Random(1), [], 0
    for _ in range(TRIES):
        rig, seconds = new_rig(kind), 0.0
        drive(rig, random.uniform(-1.5, 4), random.uniform(3, 4))
        while seconds < 6 and not (rig.standing or rig.toppled):
            rig.step(0.0)
            seconds += TICK
        places = drive(rig, 0.0, 3)
        if rig.standing and not rig.toppled and abs(places[-1] - places[-60]) < 0.02:
            times.append(seconds)
    for _ in range(TRIES):
        rig, speed = new_rig(kind), random.choice((0, 1, 2, 3))
        drive(rig, speed, random.uniform(2.5, 3.5))
        rig.kick()
        drive(rig, speed, 2)
        kicks += not rig.toppled
    print(
        f"Stopped and stood {len(times)} times in {TRIES}, after {statistics.median(times):.1f} s"
    )
    print(f"(median; at most {max(times):.1f}). Stayed up through {kicks} kicks in {TRIES}.")


def wandering(kind, minutes=30):
    """A new command every 0.3 to 3 s: any direction, 0 to 4 m/s, and sometimes a fixed facing."""
    app, falls = load_app(), 0
    for seed in range(minutes):
        random, intent, until = Random(seed), IDLE, 0

        def decide(match, random=random):
            nonlocal intent, until
            if match.tick >= until:
                until = match.tick + to_ticks(random.uniform(0.3, 3))
                speed = random.uniform(0, 4) * (random.random() > 0.15)
                way, face = random.uniform(0, math.tau), random.uniform(0, math.tau)
                velocity = speed * math.cos(way), speed * math.sin(way)
                intent = Intent(Steer(velocity), face if random.random() < 0.3 else None)
            return intent

        with Match(app, open_scene(app, "sprint", body=kind), {"runner": puppet(decide)}) as match:
            status = match.get("runner", MotorStatus)
            for _ in range(60 * TICK_RATE):
                match.step()
                falls += status.motion == FALLEN and status.elapsed == 1
    print(f"{falls} falls in {minutes} minutes of random commands")


def speed(kind):
    """`scrimmage`, with each game's set-up counted, beside the same scene with point masses."""
    runs = [RunOptions("scrimmage", body=body).prepare() for body in (kind, "point_mass")]
    rates = []
    for _ in range(4):
        for run in runs:
            start = time.process_time()
            seconds = sum(result.seconds for result in simulate(run, games=2))
            rates.append(seconds / (time.process_time() - start))
    own, masses = statistics.median(rates[2::2]), statistics.median(rates[3::2])
    print(f"22 bodies: {own:.1f}× real time, {masses / own:.1f}× the cost of 22 point masses")
    command = sys.executable, Path(__file__).parents[2] / "run_game.py", "simulate", "scrimmage"
    for games in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            results, start = Path(folder, "results.csv"), time.perf_counter()
            options = f"--body={kind}", f"--games={games}", f"--results={results}"
            subprocess.run([*command, *options], check=True, capture_output=True)
            took = time.perf_counter() - start
            seconds = sum(float(row["seconds"]) for row in csv.DictReader(results.open()))
        print(f"The whole command for {games}, by the clock: {seconds / took:.1f}× real time")


if __name__ == "__main__":
    parts = holding, steadiness, quickening, tripping, shoves, stopping, wandering, speed
    for kind in [kind for kind in KINDS if kind in sys.argv] or KINDS:
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            print(f"\n{kind}: {part.__name__}", flush=True)
            part(kind)
