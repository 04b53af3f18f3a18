"""Logs and brains that are cut, damaged, too new or out of place, and seeded nonsense."""

import contextlib
import dataclasses
import json
import os
import shutil
import zipfile
from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.desktop import ROOT
from support.playing import SCRIPTED
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile, read_brain, write_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.players import archive, clones
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.training import gather
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location
from touchline.engine.seats import brain_seat

seeded = settings(
    max_examples=120,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ODD_VALUES = st.sampled_from([None, True, -1, 0, 7, 10**9, 1e300, "", "x", [], [1], {}, {"x": 1}])


RELEASE = ROOT / "tests/fixtures/release-0.1"
BRAINS = {
    "home/brains/football/zo-c79eed14/offence.brain": ("football", "offence"),
    "brains/knn/offence.brain": ("football", "offence"),
    "home/brains/zone_drill/defender.brain": ("zone_drill", "defender"),
}


def test_a_log_cut_at_every_byte_keeps_its_whole_rows(tmp_path):
    whole, path = (ROOT / "tests/fixtures/take-v1.jsonl").read_bytes(), tmp_path / "cut.jsonl"
    path.write_bytes(whole)
    rows, lines = read_log(path).rows, whole.splitlines()
    ends = [whole.index(line) + len(line) for line in lines if b'"type":"tick"' in line]
    for cut in reversed(range(len(whole) - 1)):
        os.truncate(path, cut)
        if cut < len(lines[0]):
            with pytest.raises(InputError, match=r"cut\.jsonl"):
                read_log(path)
        else:
            log = read_log(path)
            assert (log.rows, log.outcome) == (rows[: sum(end <= cut for end in ends)], None)


@pytest.fixture(scope="module")
def nineteen_logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nineteen")
    list(simulate(RunOptions(seed=1, seats=SCRIPTED, logs=folder, seconds=0.5).prepare(), 19))
    return folder


def rewritten(change):
    """The log is changed and written anew, so its checksums hold."""

    def spoil_it(path):
        log, writer = read_log(path), LogWriter(path.parent)
        change(log)
        writer.begin(replace(log.header, seed=0))  # which puts it first
        for row in log.rows:
            writer.write(row)
        writer.end(log.outcome)
        writer.path.replace(path)

    return spoil_it


def edited(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


BAD_LOGS = {
    "empty": edited(lambda text: b""),
    "zeroed": edited(lambda text: text[:-1000] + bytes(512) + text[-488:]),
    "newer": edited(lambda text: text.replace(b'"version":3', b'"version":4', 1)),
    "doubled": edited(lambda text: text * 2),
    "no scene": rewritten(lambda log: log.header.scene.pop("entities")),
    "other rules": rewritten(lambda log: log.header.scene["observe"].reverse()),
}


@pytest.mark.parametrize("fault", BAD_LOGS)
def test_one_bad_log_among_twenty_is_named_and_skipped(app, nineteen_logs, tmp_path, fault):
    bad = shutil.copy(min(nineteen_logs.iterdir()), tmp_path / "bad.jsonl")
    BAD_LOGS[fault](bad)
    warnings = []
    _, examples = gather(app, [bad, nineteen_logs], lambda doing, share: None, warnings.append)
    assert [warning.startswith(f"Skipped {bad}") for warning in warnings] == [True]
    assert len({example.log for example in examples["offence"]}) == 19


def test_commands_go_on_without_a_bad_log(cli, nineteen_logs, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_bytes(Random(0).randbytes(5000))
    for command, output in ((["export"], "tracks.csv"), (["train", "--method=knn"], "brains")):
        ran = cli(*command, bad, nineteen_logs, "-o", tmp_path / output)
        assert (ran.status, f"Skipped {bad}" in ran.err, " 19 " in ran.out) == (0, True, True)


@pytest.mark.parametrize("name", BRAINS)
def test_a_brain_that_is_cut_or_flipped_is_refused_or_unharmed(name, tmp_path):
    sound, whole, random = read_brain(RELEASE / name), (RELEASE / name).read_bytes(), Random(0)
    path, refusals = tmp_path / "hurt.brain", []
    for trial in range(80):
        at = random.randrange(len(whole))
        flipped = bytes([whole[at] ^ 1 << random.randrange(8)]) + whole[at + 1 :]
        path.write_bytes(whole[:at] + (flipped if trial % 4 else b""))
        try:
            brain = read_brain(path)
        except InputError as error:
            refusals.append(str(error))
            continue
        assert brain.manifest == sound.manifest
        for member, values in brain.arrays.items():
            np.testing.assert_array_equal(values, sound.arrays[member])
    assert len(refusals) > 40
    assert all(refusal.startswith(f"{path}: ") for refusal in refusals)


def changed(name, folder, **fields):
    brain = read_brain(RELEASE / name)
    write_brain(folder / "odd.brain", BrainFile(replace(brain.manifest, **fields), brain.arrays))
    return folder / "odd.brain"


@pytest.mark.parametrize("name", BRAINS)
def test_a_brain_from_a_later_release_asks_for_an_upgrade(cli, name, tmp_path):
    scene, role = BRAINS[name]
    ran = cli("simulate", scene, "--seat", f"{role}={changed(name, tmp_path, version=2)}")
    assert (ran.status, "odd.brain" in ran.err, "upgrade Touchline" in ran.err) == (2, True, True)


@pytest.mark.parametrize("name", list(BRAINS)[:2])
@pytest.mark.parametrize("change", [{"of": "referee"}, {"kind": "mood"}], ids=str)
def test_a_brain_whose_features_do_not_fit_the_scene_is_refused(cli, name, change, tmp_path):
    first, *rest = read_brain(RELEASE / name).manifest.features
    path = changed(name, tmp_path, features=[dataclasses.replace(first, **change), *rest])
    ran = cli("simulate", "--seat", f"offence={path}")
    assert ran.status == 2
    assert all(words in ran.err for words in ("odd.brain", "does not fit", *change.values()))


def test_a_damaged_clone_is_learned_again(app, football, home):
    shutil.copytree(RELEASE / "home", home)
    path = clones.clone_file(football, "Zoë", "offence")
    path.write_bytes(path.read_bytes()[:999])
    clones.refresh(app, football, "Zoë", archive.list_rounds([home], "football"))
    assert read_brain(path).manifest.teachers == ["Zoë"]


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
    frame = library.frame("object", f"o{len(chain) - 1}", Location(""))
    assert frame.table("inner") == {key: n for values in chain for key, n in values.items()}
