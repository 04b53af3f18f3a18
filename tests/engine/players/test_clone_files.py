"""A clone as one file. What is imported may have been made by anyone."""

import io
import json
import os
import zipfile

import numpy as np
import pytest

from support.inputs import FIXTURES
from support.owners import record_as
from touchline.engine.errors import InputError
from touchline.engine.formats import clone_file
from touchline.engine.games import load_app, open_scene
from touchline.engine.players.cards import cards_of
from touchline.engine.players.roster import entry_named
from touchline.engine.players.sharing import import_clone_file

STORED = FIXTURES / "ada-v1.clone"


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(contents, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


WHOLE = members(STORED.read_bytes())
BRAIN = members(WHOLE["0.brain"])


def labelled(**changes):
    return zipped(WHOLE | {"clone.json": json.dumps(json.loads(WHOLE["clone.json"]) | changes)})


def with_brain(changes, method=zipfile.ZIP_STORED):
    return zipped(WHOLE | {"0.brain": zipped(BRAIN | changes, method)})


def with_manifest(**changes):
    return with_brain({"manifest.json": json.dumps(json.loads(BRAIN["manifest.json"]) | changes)})


def saved(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


def measured_from_nothing():
    brain = members((FIXTURES.parents[1] / "content/football/brains/offence.brain").read_bytes())
    manifest = json.loads(brain["manifest.json"])
    manifest["features"][0]["origin"] = ""
    return zipped(WHOLE | {"0.brain": zipped(brain | {"manifest.json": json.dumps(manifest)})})


@pytest.fixture(scope="module")
def app():
    return load_app()


def test_a_clone_arrives_with_its_card_and_never_replaces_anyones(
    ada_and_bo, cli, tmp_path, monkeypatch
):
    run, file = ada_and_bo, tmp_path / "Ada’s clone (1).clone"
    sent = cards_of(run.scene)[0]
    assert cli("roster", "export", "ada", "-o", file).status == 0
    assert "a sound clone of Ada" in cli("check", file).out
    assert "is here, as Ada" in cli("roster", "import", file).out

    monkeypatch.setenv("TOUCHLINE_HOME", str(tmp_path / "friend"))
    record_as(run, {"keeper": ("ada", "line")}, [0])
    ran = cli("roster", "import", tmp_path / "missing.clone", file)
    assert (ran.status, "missing.clone" in ran.err, ", as Ada 2." in ran.out) == (2, True, True)
    came = next(each for each in cards_of(run.scene) if each.entry.origin == "imported")
    assert (came.entry.name, came.entry.checksum) == ("Ada 2", sent.entry.checksum)
    assert (came.colours, came.likeness) == (sent.colours, sent.likeness)
    assert came.learned_from == sent.learned_from
    assert came.entry.seats(run.app, run.scene)["offence"][0].name == "Clone of Ada 2"


@pytest.mark.parametrize(
    ("name", "becomes"),
    [
        ("Ada", "Ada"),
        ("../../../out", "../../../out"),
        ("C:\\con", "C:\\con"),
        ("\x1b[2J\u202eBo\n\x00b", "[2JBo b"),
        ("w" * 200, "w" * 14),
        ("小林 {a}", "小林 {a}"),
        (".deleted", ".deleted"),
        ("", "A friend"),
        ("scripted:line", "A friend"),
        ("a script", "A friend"),
    ],
    ids=ascii,
)
def test_a_name_is_only_ever_text(app, home, tmp_path, name, becomes):
    (file := tmp_path / "odd.clone").write_bytes(labelled(name=name))
    assert import_clone_file(app, file).name == becomes
    folder = entry_named(open_scene(app, "football"), becomes).brains["offence"].parent
    assert folder.parent == home / "brains/football"
    assert {each.parent for each in tmp_path.rglob("*") if each.is_file()} == {tmp_path, folder}


SPOILED = {
    "empty": (lambda: b"", "not a whole clone"),
    "cut short": (lambda: STORED.read_bytes()[:-900], "not a whole clone"),
    "a brain": (lambda: WHOLE["0.brain"], "holds no clone.json"),
    "no brain": (lambda: zipped({"clone.json": WHOLE["clone.json"]}), "holds no 0.brain"),
    "bzip2": (lambda: zipped(WHOLE, zipfile.ZIP_BZIP2), "other than deflate"),
    "newer": (lambda: labelled(version=2), "upgrade"),
    "long label": (lambda: labelled(name="x" * 70_000), "unpacks to over"),
    "scene as a path": (lambda: labelled(scene=str(FIXTURES / "barrels")), "not installed"),
    "escapes": (lambda: labelled(scene="\x1b[2J"), "\\x1b[2J"),
    "role as a path": (lambda: labelled(roles=["../../x"]), "has no seat"),
    "wrong role": (lambda: labelled(roles=["keeper"]), "does not fit"),
    "colours": (lambda: labelled(profile={"colours": {"shorts": "x", "hair": "x"}}), "profile"),
    "seconds": (lambda: labelled(profile={"seconds": -1}), "profile"),
    "kind": (lambda: with_manifest(kind="os.system"), "has no seat"),
    "no model": (lambda: with_manifest(model={}), "not a whole"),
    "origin": (measured_from_nothing, "does not fit"),
    "pickle": (lambda: with_brain({"first.npy": saved(np.array([print]))}), "not an array"),
    "NaN": (lambda: with_brain({"first.npy": saved(np.array([np.nan]))}), "finite"),
    "shape": (lambda: with_brain({"first.npy": saved(np.zeros(3))}), "not a whole"),
    "bomb": (lambda: with_brain({"x.npy": bytes(3_000_000)}, zipfile.ZIP_DEFLATED), "over 2 MB"),
    "many members": (lambda: zipped(WHOLE | {str(n): "" for n in range(300)}), "too many"),
}


@pytest.mark.parametrize("fault", SPOILED)
def test_a_spoiled_file_is_refused_by_name_and_leaves_nothing(
    app, home, tmp_path, monkeypatch, fault
):
    monkeypatch.setattr(clone_file, "MAX_UNPACKED_CLONE_BYTES", 2_000_000)
    monkeypatch.setattr(clone_file, "MAX_MEMBERS", 200)
    make, words = SPOILED[fault]
    (file := tmp_path / "gift.clone").write_bytes(make())
    with pytest.raises(InputError) as refusal:
        import_clone_file(app, file)
    text = str(refusal.value)
    assert (str(file) in text, words in text, text.isprintable()) == (True, True, True), text
    assert not home.exists()


def test_a_huge_file_a_folder_and_a_pipe_are_refused_unread(app, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(clone_file.MAX_CLONE_BYTES + 1)
    (tmp_path / "folder").mkdir()
    wanted = {"huge": "over 50 MB", "folder": "a folder"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        wanted["pipe"] = "not a file"
    for name, words in wanted.items():
        with pytest.raises(InputError, match=words):
            import_clone_file(app, tmp_path / name)
