"""Past a limit an input is refused without the memory to hold it. No input is ever run."""

import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from support.desktop import ROOT
from support.inputs import FIXTURES
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.runs.run import RunOptions
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_every_excess_is_refused_under_a_cap_on_memory(tmp_path):
    command = [sys.executable, "-m", "support.excesses", tmp_path]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True, timeout=300)
    assert (done.stderr, json.loads(done.stdout or "null")) == ("", {})


def test_inheritance_is_as_deep_in_whichever_order_frames_are_asked_for(tmp_path):
    chain = (f'object.o{n}.is_a = "o{n - 1}"' for n in range(1, 70))
    (tmp_path / "chain.toml").write_text("\n".join(["object.o0 = {}", *chain]))
    library = Library()
    library.add_files([tmp_path / "chain.toml"])
    for generation in range(65):
        library.frame("object", f"o{generation}", Location(""))
    with pytest.raises(InputError, match="over 64 deep"):
        library.frame("object", "o65", Location(""))


@pytest.fixture
def trap(tmp_path, monkeypatch):
    """A file that appears if `trap.py` or `plugin.py` is ever run."""
    for name in ("trap.py", "plugin.py"):
        (tmp_path / name).write_text(f"open({str(tmp_path / 'sprung')!r}, 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "sprung"


def test_a_log_runs_reads_and_writes_nothing_that_it_names(cli, app, trap, tmp_path):
    run = RunOptions("floorplan", seconds=0.05).prepare(app)
    with run.match(run.lineup(), 0, recorded := LogWriter(tmp_path / "first")) as match:
        match.play()
    log = read_log(recorded.path)
    scene = log.header.scene
    scene["name"] = "trap.py"
    for role in scene["roles"].values():
        role |= {"seat": "trap.py", "styles": {"trap": {"script": "trap.run"}}}
    walker = scene["entities"]["walker"]["components"]
    walker["Wayfinder"] |= {"load_map": "absent.json", "save_map": str(trap)}
    walker["Solid"] = {"file": "absent.obj"}
    writer = LogWriter(tmp_path)
    writer.begin(log.header)
    for row in log.rows:
        writer.write(row)
    writer.end(log.outcome)
    uses = [["check"], ["export", "-o", "tracks.csv"], ["replay", "--verify"]]
    assert [cli(*use, writer.path).status for use in uses] == [0, 0, 0]
    assert not trap.exists()


def test_a_brain_runs_and_unpacks_nothing(cli, trap, tmp_path):
    class Pickled:
        def __reduce__(self):
            return os.mkdir, (str(trap),)

    np.save(pickled := io.BytesIO(), np.array([Pickled()]), allow_pickle=True)
    with zipfile.ZipFile(FIXTURES / "sampling-v1.brain") as sound:
        members = {name: sound.read(name) for name in sound.namelist()}
    manifest = json.loads(members["manifest.json"]) | {"kind": "trap", "scene": "trap.py"}
    for change, words in [
        ({"objects.npy": pickled.getvalue()}, "not an array of numbers"),
        ({"manifest.json": json.dumps(manifest), "sprung": ""}, "kind 'trap' are unknown"),
    ]:
        with zipfile.ZipFile("keeper.brain", "w") as archive:
            for name, content in (members | change).items():
                archive.writestr(name, content)
        cli("check", "keeper.brain")
        assert words in cli("simulate", "--seat=keeper=keeper.brain").err
    assert not trap.exists()
