"""CPU time and peak memory to read each kind of input at a usual size, and at ten times that.

uv run python tests/benchmarks/input_growth.py [KIND...]

The time is the least of three runs, and the memory is `tracemalloc`'s peak in a fourth.
"""

import gc
import json
import math
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.directing import Take
from support.inputs import CHART, FIXTURES, KINDS, PADS, PAIRS, PLANTS, TRACKING, fresh_app
from touchline.engine.formats.brain_file import read_brain, write_brain
from touchline.engine.formats.bvh import read_bvh
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.runs.checking import check_path
from touchline.systems.app.cli.output import print_table


def checked(path):
    check_path(fresh_app, path, print)


def entities(count):
    lines = (
        f'entities.e{n} = {{ is_a = "post", components.Spatial.x = {n} }}' for n in range(count)
    )
    return "\n".join(["[scene.mine]", "bounds = [0, 0, 9, 9]", *lines])


def parts(count):
    lines = (f"entities.it.parts.p{n}.components.Spatial.x = {n}" for n in range(count))
    return "\n".join(["[scene.mine]", "bounds = [0, 0, 9, 9]", *lines])


def generations(count):
    """Twenty families, each this deep."""
    return "\n".join(
        f'object.f{family}_{n} = {{ is_a = "{f"f{family}_{n - 1}" if n else "mobile"}" }}'
        for family in range(20)
        for n in range(count)
    )


def route(count):
    points = [[round(n / 20, 2), round(math.sin(n / 50), 2)] for n in range(count)]
    return f"[play.long]\nroutes.receiver.points = {points}"


def repeated(sample):
    header, first, *_ = sample.splitlines(keepends=True)
    return lambda count: header + first * count


def tracking(count):
    rows = (
        f"{n % 100},50.5,20.25,None,{n // 100 % 22 + 1},A B,WR,{n % 100},home,1,{n // 2200},right"
        for n in range(count)
    )
    return "\n".join([TRACKING.splitlines()[0], *rows])


def motion(frames, joints):
    joint = "{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    chain = "".join(f"{'JOINT' if n else 'ROOT'} j{n}\n{joint}" for n in range(joints))
    header = f"HIERARCHY\n{chain}{'}' * joints}\nMOTION\nFrames: {frames}\nFrame Time: 0.01\n"
    return header + ("12.3456 " * 3 * joints + "\n") * frames


def floor_plan(cells):
    side, random = math.isqrt(cells), Random(0)
    return "\n".join("".join(random.choices("....@", k=side)) for _ in range(side))


def graph(points):
    """An open hall, in which a place is found every few metres."""
    side = math.isqrt(points)
    ground = ["#" * side, *[f"#{'.' * (side - 2)}#"] * (side - 2), "#" * side]
    return json.dumps(json.loads(CHART) | {"ground": ground})


def drills(count):
    many = [{"name": f"{n}", "places": {"offence": [n, 0]}} for n in range(count)]
    return json.dumps({"version": 1, "scene": "football", "drills": many})


def mesh(faces):
    return "v 1.25 2.5 3.75\n" * faces + "f 1 2 3\n" * faces


def log(ticks, folder):
    sample, writer = read_log(FIXTURES / "log-v1.jsonl"), LogWriter(folder)
    writer.begin(sample.header)
    for tick in range(ticks):
        (row := sample.rows[tick % len(sample.rows)]).tick = tick
        writer.write(row)
    writer.end("timeout")
    return writer.path


def brain(values, folder):
    arrays = {"values": np.random.default_rng(0).random(values)}
    write_brain(folder / "a.brain", replace(read_brain(FIXTURES / "knn-v1.brain"), arrays=arrays))
    return folder / "a.brain"


def text(write, suffix=""):
    def save(count, folder):
        (path := folder / f"sample{suffix}").write_text(write(count), "utf-8")
        return path

    return save


def clauses(count):
    return "keeper, " + ", then ".join(["walk left"] * (count // 4))


def planned(path):
    Take().say(path.read_text("utf-8"))


JOBS = {  # what is counted, a usual number of them, how to write that many, and how to read them
    "entities": (200, text(entities, ".toml"), checked),
    "parts": (200, text(parts, ".toml"), checked),
    "generations": (6, text(generations, ".toml"), checked),
    "points of a route": (100, text(route), KINDS["play"].read),
    "pairs": (1000, text(repeated(PAIRS)), KINDS["pairs"].read),
    "tracking rows": (10_000, text(tracking), KINDS["tracking"].read),
    "plants": (1000, text(repeated(PLANTS)), KINDS["plants"].read),
    "BVH frames": (1000, text(lambda count: motion(count, 31)), read_bvh),
    "BVH joints": (31, text(lambda count: motion(1000, count)), read_bvh),
    "cells of a floor plan": (25_600, text(floor_plan), KINDS["floor-plan"].read),
    "points of a saved map": (25_600, text(graph), KINDS["chart"].read),
    "faces": (2000, text(mesh), KINDS["mesh"].read),
    "pad mappings": (2000, text(repeated(PADS)), KINDS["pads"].read),
    "drills": (100, text(drills), KINDS["drills"].read),
    "ticks of a log": (1800, log, read_log),
    "numbers in a brain": (100_000, brain, read_brain),
    "commands of a script": (10, text(lambda n: "Zoé, fetch the ball\n" * n), KINDS["script"].read),
    "words of a command": (12, text(clauses), KINDS["script"].read),
    "words of a planned command": (12, text(clauses), planned),
}


def cost(read, path):
    seconds = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        read(path)
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def main(wanted):
    rows = []
    for name, (usual, write, read) in JOBS.items():
        if wanted and not any(word in name for word in wanted):
            continue
        with tempfile.TemporaryDirectory() as folder:
            (seconds, peak), (longer, higher) = (
                cost(read, write(count, Path(folder))) for count in (usual, 10 * usual)
            )
        times = f"{longer * 1e3:.1f}", f"{longer / seconds:.1f}×"
        rows.append(
            (f"{10 * usual:,} {name}", *times, f"{higher / 1e6:.1f}", f"{higher / peak:.1f}×")
        )
    print_table(("input", "CPU ms", "against a tenth", "MB", "against a tenth"), rows)


if __name__ == "__main__":
    main(sys.argv[1:])
