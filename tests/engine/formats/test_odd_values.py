"""Files that parse but make no sense. `tests/benchmarks/odd_values.py` looks for more."""

import zipfile

import pytest

from support.inputs import FIXTURES, KINDS, fresh_app
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.navigation.ground import Ground
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import SIMULATION_VERSION


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"bounds":[-1,-1,1,1]', '"bounds":[0,0,1e-300,1]', "line 1, at scene: .* no area"),
        ('"state":{"cube":[0.0', '"state":{"cube":[1e300', "line 2: .* <= 1000000000000"),
        ('"transforms":{"cube":[0.0,', '"transforms":{"cube":[', "line 3: .* length 6"),
        ('["move","cube",[0.0', '["move","cube",[1e300', "orders are damaged"),
    ],
)
def test_an_odd_log_is_refused(tmp_path, old, new, words):
    lines = [line for line in KINDS["log"].sample.splitlines() if '"check"' not in line]
    (path := tmp_path / "odd.jsonl").write_text("\n".join(lines).replace(old, new))
    app = fresh_app()
    with pytest.raises(InputError, match=words):
        verify(app, _as_of_today(read_log(path)))


def _as_of_today(log):
    log.header.simulation = SIMULATION_VERSION
    return log


@pytest.mark.parametrize(
    ("member", "change", "words"),
    [
        (
            "manifest.json",
            lambda text: text.replace(b'"model": {', b'"model": {"x": 1e300,'),
            "beyond",
        ),
        ("odd.npy", lambda _: b"\x93NUMPY\x01\x00\x05\x00{'a':", "odd.npy is not an array"),
    ],
)
def test_an_odd_brain_is_refused(tmp_path, member, change, words):
    with zipfile.ZipFile(FIXTURES / "knn-v1.brain") as sound:
        members = {name: sound.read(name) for name in sound.namelist()}
    with zipfile.ZipFile(path := tmp_path / "odd.brain", "w") as archive:
        for name, content in (members | {member: change(members.get(member))}).items():
            archive.writestr(name, content)
    with pytest.raises(InputError, match=words):
        read_brain(path)


def test_a_map_does_not_grow_without_bound():
    ground = Ground()
    ground.cover(-1200 - 1200j, -1200 - 1200j)
    ground.cover(1200 + 1200j, 1200 + 1200j)
    with pytest.raises(InputError, match="2,400 m across"):
        ground.state_at(1e9 + 0j)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ('observe = ["ball"]', "watches 4 kinds"),
        ('roles.coach.styles.mine.script = "read_the_halfback"', "coach has no `actions`"),
    ],
)
def test_a_script_that_does_not_fit_its_scene_is_refused(tmp_path, change, words):
    (path := tmp_path / "mine.toml").write_text(f'[scene.mine]\nis_a = "football"\n{change}')
    run = RunOptions(str(path), seats={"offence": "scripted"}).prepare(fresh_app())
    with pytest.raises(InputError, match=words):
        run.lineup()
