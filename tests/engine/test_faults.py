"""Faults that are really caused, and readers given seeded nonsense."""

import contextlib
import json
import signal
import subprocess
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.desktop import ROOT, wait_for
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.frames.library import Library
from touchline.engine.frames.tables import Place
from touchline.engine.match import Match
from touchline.engine.playback import Playback
from touchline.engine.seats import brain_seat

TOUCHLINE = [sys.executable, ROOT / "run_game.py"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")
seeded = settings(
    max_examples=120,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ODD_VALUES = st.sampled_from([None, True, -1, 0, 7, 10**9, 1e300, "", "x", [], [1], {}, {"x": 1}])


@posix_only
def test_a_disk_that_fills_is_reported_and_what_was_written_is_read(tmp_path):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [*TOUCHLINE, "simulate", f"--logs={tmp_path}/logs"]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, "free space" in done.stderr) == (1, True)
    assert len(read_log(next((tmp_path / "logs").iterdir())).rows) >= 60


@posix_only
def test_ctrl_c_closes_the_log_without_a_traceback(tmp_path):
    command = [*TOUCHLINE, "simulate", "--games=100000", f"--logs={tmp_path}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: len(list(tmp_path.glob("*.jsonl"))) > 1, "some logs")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert read_log(min(tmp_path.glob("*.jsonl"))).outcome is not None


def spoil(document, data):
    """Replace one value, at any depth."""
    while True:
        keys = list(document) if isinstance(document, dict) else range(len(document))
        key = data.draw(st.sampled_from(keys))
        inner = document[key]
        if not (isinstance(inner, dict | list) and inner and data.draw(st.integers(0, 5))):
            document[key] = data.draw(ODD_VALUES)
            return
        document = inner


@seeded
@given(st.data())
def test_a_spoiled_log_is_refused_or_plays_back(app, tmp_path, data):
    header, _, *rows = (ROOT / "tests/fixtures/log-v1.jsonl").read_text().splitlines()[:5]
    lines = [json.loads(line) for line in (header, *rows)]
    spoil(data.draw(st.sampled_from([lines[0]["scene"], *lines])), data)
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with (
        contextlib.suppress(InputError),
        contextlib.closing(Playback(app, read_log(tmp_path / "log.jsonl"))) as playback,
    ):
        playback.run_to(2)
        assert playback.tick >= 1


@seeded
@given(st.data())
def test_a_spoiled_brain_is_refused_or_plays(app, football, tmp_path, data):
    path = tmp_path / "keeper.brain"
    with zipfile.ZipFile(football.bundled_brains / path.name) as sound:
        members = {name: sound.read(name) for name in sound.namelist()}
    manifest = json.loads(members["manifest.json"])
    spoil(data.draw(st.sampled_from([manifest, manifest["model"]])), data)
    with zipfile.ZipFile(path, "w") as spoiled:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            spoiled.writestr(name, content)
    with contextlib.suppress(InputError):
        seat = brain_seat(app, football, "keeper", path)
        with Match(app, football, {"keeper": [seat]}) as match:
            match.step()
            assert match.tick == 1


@seeded
@given(
    st.lists(st.dictionaries(st.sampled_from("abcd"), st.integers(0, 9)), min_size=1, max_size=8)
)
def test_in_a_chain_of_frames_the_nearest_value_wins(tmp_path, chain):
    lines = []
    for depth, values in enumerate(chain):
        lines += [f"[object.o{depth}]", *(f"inner.{key} = {n}" for key, n in values.items())]
        lines += [f'is_a = "o{depth - 1}"'] * (depth > 0)
    (tmp_path / "chain.toml").write_text("\n".join(lines))
    library = Library()
    library.add_files([tmp_path / "chain.toml"])
    frame = library.frame("object", f"o{len(chain) - 1}", Place(""))
    assert frame.table("inner") == {key: n for values in chain for key, n in values.items()}
