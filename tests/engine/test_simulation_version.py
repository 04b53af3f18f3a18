"""Play may change only together with `SIMULATION_VERSION`."""

import functools
import math
import operator
import zlib

import pytest

from support.playing import SCRIPTED
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import environment
from touchline.engine.schedule import SIMULATION_VERSION

RECIPES = {
    "football": RunOptions(seats=SCRIPTED),
    "crowd": RunOptions("football_crowd", seats=SCRIPTED),
    "hopper": RunOptions("sprint", body="hopper"),
    "jointed": RunOptions("sprint", body="jointed"),
}
MACHINE = "linux-x86_64", 3319225232
CHECKSUMS = {
    6: {"football": 3165660955, "crowd": 3989784356, "hopper": 2606327857, "jointed": 2543192752}
}


def checksum(values):
    return zlib.crc32(repr(values).encode())


def plain_sum(values, start=0):
    return functools.reduce(operator.add, values, start)


def test_a_change_to_play_raises_the_version(app, monkeypatch):
    monkeypatch.setattr("builtins.sum", plain_sum)  # from Python 3.12 on it rounds differently
    functions = math.sin, math.cos, math.atan, math.exp, math.cosh
    last_bits = checksum([function(n / 999) for function in functions for n in range(9999)])
    if (environment()[0], last_bits) != MACHINE:
        pytest.skip("this machine's last bits differ from those that the checksums hold")
    checksums = {}
    for name, options in RECIPES.items():
        run = options.prepare(app)
        with run.match(run.lineup(), 0, None) as match:
            for _ in range(150):
                match.step()
            checksums[name] = checksum(match.history[0])
    assert checksums == CHECKSUMS[SIMULATION_VERSION]
