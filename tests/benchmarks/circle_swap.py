"""Sighted crowds beside pyrvo (ORCA), which is told where everyone is.

uv run --group peers python tests/benchmarks/circle_swap.py

Both get the same starts and goals. CPU time is per simulated second, so under 1 is real time.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pyrvo
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.walking import Walk, start, walk
from touchline.components.sight import Destination
from touchline.engine.games import load_app
from touchline.systems.app.cli.output import print_table, progress_bar

SPEED, RADIUS, STEP, LIMIT, NEAR_ENOUGH = 1.3, 0.25, 0.05, 60.0, 0.5
CASES = [
    ({"agents": 8, "jitter": 0.0}, 1),
    ({"agents": 8}, 3),
    ({"agents": 24}, 3),
    ({"agents": 64}, 3),
    ({"agents": 32, "pattern": "random"}, 3),
    ({"agents": 32, "pattern": "streams"}, 3),
    ({"agents": 24, "blindfolded": True}, 1),
]


def orca(starts, goals):
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(STEP)
    simulator.set_agent_defaults(5.0, 10, 2.0, 2.0, RADIUS, SPEED)
    agents = [simulator.add_agent((point.real, point.imag)) for point in starts]
    tracks, arrived = [starts], np.zeros(len(starts), bool)
    while not arrived.all() and len(tracks) * STEP <= LIMIT:
        ways = goals - tracks[-1]
        for agent, wish in zip(agents, SPEED * ways / np.maximum(abs(ways), 0.5), strict=True):
            simulator.set_agent_pref_velocity(agent, (wish.real, wish.imag))
        simulator.do_step()
        places = (simulator.get_agent_position(agent) for agent in agents)
        tracks.append(np.array([complex(place.x, place.y) for place in places]))
        arrived |= abs(goals - tracks[-1]) <= NEAR_ENOUGH
    outcome = "arrived" if arrived.all() else "timeout"
    return Walk(outcome, (len(tracks) - 1) * STEP, np.array(tracks), 0, {})


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return result, (time.process_time() - began) / result.seconds


def summary(runs):
    seconds = " ".join(f"{w.seconds:.1f}" if w.outcome == "arrived" else "never" for w, _ in runs)
    return seconds, f"{min(w.closest for w, _ in runs):.3f}", f"{max(cpu for _, cpu in runs):.3f}"


def main():
    app, rows = load_app(), []
    with threadpool_limits(1), progress_bar() as report:
        for number, (settings, seeds) in enumerate(CASES):
            report("Swapping", number / len(CASES))
            ours, theirs = [], []
            for seed in range(seeds):
                with start(app, "circle_swap", seed, **settings) as match:
                    goals = [complex(*match.get(name, Destination).point) for name in match.seats]
                    ours.append(timed(walk, match))
                theirs.append(timed(orca, ours[-1][0].tracks[0], np.array(goals)))
            case = " ".join(f"{key}={value}" for key, value in settings.items())
            rows += [(case, "sight", *summary(ours)), ("", "pyrvo", *summary(theirs))]
    print_table(("case", "who", "seconds, by seed", "closest m", "CPU s per s"), rows)


if __name__ == "__main__":
    main()
