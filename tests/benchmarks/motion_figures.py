"""The figures in docs/motion.md: python tests/benchmarks/motion_figures.py [PART…]

The parts are gait, footskate, match, bvh and posing.
"""

import sys
import time
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import mocap, posing
from touchline.engine.animation import footskate
from touchline.engine.animation.plants import find_plants
from touchline.engine.formats.bvh import read_bvh
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import Stage
from touchline.systems.app.editor.sources import game_body, open_motion

DATA = Path(__file__).parents[3] / "shared" / "data" / "mocap"
TICKS = 240


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def gait():
    for name in mocap.WALKS:
        source = open_motion(str(DATA / "cmu" / f"{name}.bvh"))
        real = mocap.measure_walk(source.motion, source.anatomy)
        model = mocap.model_walk(game_body(), real["leg"], real["speed"])
        print(
            f"{name} at {real['speed']:.2f} m/s, captured / model:",
            f"stride {real['stride']:.2f} / {model['stride']:.2f} m,",
            f"cadence {real['cadence']:.0f} / {model['cadence']:.0f},",
            f"most knee {real['knee'].max():.0f} / {model['knee'].max():.0f}°,",
            f"knee RMS gap {np.sqrt(np.mean((real['knee'] - model['knee']) ** 2)):.1f}°",
        )


def footskate_part():
    for name in mocap.SKATING:
        source = open_motion(str(DATA / "cmu" / f"{name}.bvh"))
        take, anatomy = source.take, source.anatomy
        cleaned = footskate.clean(take, anatomy, find_plants(take, anatomy))
        figures = mocap.judge_cleaning(take, cleaned, anatomy)
        print(name, ", ".join(f"{key} {value:.2f}" for key, value in figures.items()))


def match():
    seen = posing.watch(40)
    print(f"{len(seen.foot_speeds)} grounded foot-ticks, fastest {max(seen.foot_speeds):.4f} m/s")
    for what in ("kicks", "saves", "tackles"):
        gaps = 100 * np.array(getattr(seen, what))
        print(f"{len(gaps)} {what}: median {np.median(gaps):.0f}, most {gaps.max():.0f} cm from it")


def bvh():
    import pybvh

    def ours(path):
        return read_bvh(path).take.world

    def theirs(path):
        return pybvh.read_bvh_file(path).node_positions()

    warnings.simplefilter("ignore")
    totals, ratios = np.zeros(2), []
    for path in sorted(DATA.glob("*/*.bvh")):
        try:
            theirs(path)
        except Exception as error:
            print(f"{path.name}: pybvh refuses it ({type(error).__name__})")
            continue
        runs = [[cpu_seconds(partial(read, path)) for read in (ours, theirs)] for _ in range(5)]
        totals += (medians := np.median(runs, axis=0))
        ratios.append(medians[0] / medians[1])
    print(f"{len(ratios)} files take {totals[0] / totals[1]:.2f} of pybvh's time", end=" ")
    print(f"({min(ratios):.2f} to {max(ratios):.2f} by file; {1000 * totals[0]:.0f} ms in all)")


def posing_part():
    for characters in (22, 200):
        run = RunOptions("football_crowd", settings={"characters": str(characters)}).prepare()
        spent = Counter()
        with run.match(run.lineup(), 0, None, frozenset(Stage)) as played:
            played.wrap_systems(lambda *each, spent=spent: partial(_timed, spent, *each))
            for _ in range(TICKS):
                played.step()
        posers = [entry for entry in run.app.systems if entry.stage is Stage.POSE]
        rest = sum(seconds for name, seconds in spent.items() if name not in posers)
        for name in filter(spent.get, posers):
            print(
                f"{characters} figures, {name.name}: {1000 * spent[name] / TICKS:.2f} ms a tick,",
                f"{spent[name] / rest:.1f}× the other stages",
            )


def _timed(spent, name, system):
    spent[name] += cpu_seconds(system)


PARTS = {"gait": gait, "footskate": footskate_part, "match": match, "bvh": bvh}
PARTS["posing"] = posing_part

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        if part in ("gait", "footskate", "bvh") and not DATA.is_dir():
            print(f"{part}: skipped, since the captures in {DATA} are not here")
        else:
            PARTS[part]()
