"""Exported clones and recorders, run by node, Godot, .NET and onnxruntime.

Each script runtime is given a list of calls, such as `["act", state, allowed]`, and gives back
what each returned, with whatever it printed as an error.
"""

import json
import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from touchline.engine.clone.player import Codes
from touchline.engine.export.files import export_clone, export_recorder

DRIVERS = Path(__file__).parent / "drivers"


def needed(name, found):
    """`.ci/run` installs every runtime and says so, and then a missing one is a failure."""
    if not found:
        reason = f"{name} is not installed; .ci/runtimes installs it"
        (pytest.fail if os.environ.get("TOUCHLINE_RUNTIMES") else pytest.skip)(reason)
    return found


def program(name):
    return needed(name, shutil.which(name))


def run(folder, *command):
    quiet = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "XDG_DATA_HOME": str(folder)}
    quiet |= {"LANG": "en_US.UTF-8"}  # or Godot complains of it
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | quiet,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return done.stderr + done.stdout


def run_chromium(folder, address, seconds):
    """The page as it stands after so many seconds, which pass as fast as they can."""
    options = "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"
    local = "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    timing = f"--virtual-time-budget={1000 * seconds}", f"--user-data-dir={folder / 'profile'}"
    return run(folder, program("chromium"), *options, *local, *timing, "--dump-dom", address)


def _node(folder):
    shutil.copy(DRIVERS / "driver.mjs", folder)
    return program("node"), "driver.mjs"


def _godot(folder):
    shutil.copy(DRIVERS / "driver.gd", folder)
    (folder / "project.godot").write_text("config_version=4\n")
    return program("godot3-server"), "--path", folder, "-s", "driver.gd"


def _dotnet(folder):
    """The exports are built alone, as C# 9 against .NET Standard, and then the driver with them."""
    dotnet = program("dotnet")
    root = Path(dotnet).resolve().parent
    csc = dotnet, max(root.glob("sdk/*/Roslyn/bincore/csc.dll")), "-nologo", "-optimize"
    references = max(root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    standard = max(root.glob("sdk/*/ref/netstandard.dll"))
    strictly = "-langversion:9", "-warnaserror", "-warn:4", f"-r:{standard}"
    run(folder, *csc, *strictly, "-target:library", "-out:Exports.dll", "Mine.cs", "Tables.cs")
    libraries = [f"-r:{each}" for each in (*references.glob("*.dll"), "Exports.dll")]
    run(folder, *csc, *libraries, "-out:Driver.dll", DRIVERS / "Driver.cs")
    framework = {"name": "Microsoft.NETCore.App", "version": f"{references.name[3:]}.0"}
    config = {"runtimeOptions": {"framework": framework}}
    (folder / "Driver.runtimeconfig.json").write_text(json.dumps(config))
    return dotnet, "Driver.dll"


SCRIPTS = {"js": (".mjs", _node), "gd": (".gd", _godot), "cs": (".cs", _dotnet)}


class Script:
    def __init__(self, language, clone, folder):
        suffix, prepare = SCRIPTS[language]
        self.folder, self.file = folder, folder / f"Mine{suffix}"
        export_clone(clone.file(), self.file)
        export_recorder(folder / f"Tables{suffix}")
        self._command = prepare(folder)
        self.errors = ""

    def call(self, calls):
        (self.folder / "calls.json").write_text(json.dumps(calls, ensure_ascii=False), "utf-8")
        (self.folder / "answers.json").unlink(missing_ok=True)
        self.errors = run(self.folder, *self._command)
        return json.loads((self.folder / "answers.json").read_text("utf-8"), strict=False)


class Onnx:
    """Used as a game would, from its metadata alone."""

    def __init__(self, clone, folder):
        needed("onnxruntime", find_spec("onnxruntime") and find_spec("onnx"))
        import onnxruntime

        self.file = folder / "mine.onnx"
        export_clone(clone.file(), self.file)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self.session = onnxruntime.InferenceSession(self.file, options)
        self.about = json.loads(self.session.get_modelmeta().custom_metadata_map["touchline"])
        self._codes = {name: Codes(values) for name, values in self.about["values"].items()}

    def coded(self, rows, part):
        """`part` is `state` or `actions`."""
        return np.array(
            [
                [
                    self._codes[name][row[name]] if name in self._codes else row[name]
                    for name in self.about[part]
                ]
                for row in rows
            ],
            np.float32,
        )

    def start(self, players):
        last = np.full((players, len(self.about["actions"])), np.nan, np.float32)
        return last, np.zeros((players, self.about["memory"]), np.float32)

    def run(self, **inputs):
        names = [each.name for each in self.session.get_outputs()]
        return dict(zip(names, self.session.run(None, inputs), strict=True))
