"""OpenBLAS, numpy and glibc can each be told to act as on an older x86 processor."""

import os
import platform
import subprocess
import sys

import pytest

from support.desktop import ROOT
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import environment_change

_OLDER = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4"}


def scrimmage_log(app, folder):
    list(simulate(RunOptions("scrimmage", logs=folder, seconds=0.1).prepare(app), 1))
    return next(folder.glob("*.jsonl"))


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="it imitates an x86")
def test_a_drill_verifies_with_other_vector_instructions(app, tmp_path):
    log = scrimmage_log(app, tmp_path)
    command = [sys.executable, ROOT / "run_game.py", "replay", log, "--verify"]
    done = subprocess.run(command, env=os.environ | _OLDER, capture_output=True, text=True)
    assert "reproduced exactly" in done.stdout, done.stderr


def test_other_rounding_is_named_as_a_cause(app, tmp_path):
    header = read_log(scrimmage_log(app, tmp_path)).header
    assert environment_change(header) is None
    header.libraries["libm"] = "0"
    assert "processor or C library" in environment_change(header)
