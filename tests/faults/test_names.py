"""A player's name is text, whatever it looks like. The report's own test covers HTML."""

import csv
import io
import json
import re
import shutil
import sys
from dataclasses import replace

import pytest

from support.logs import as_version_1
from touchline.engine import clone
from touchline.engine.errors import InputError
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.players.home import clone_folder
from touchline.engine.seats import make_seat
from touchline.systems.app.cli.main import main
from touchline.systems.app.cli.output import progress_bar

NAMES = ["..", ".", "", " ", "../up", "..\\up", "/abs", "C:\\x", "a:b", "a\0b", "a\nb", "~", "*"]
NAMES += ["con", "NUL", "aux.txt", "com1", "LPT9", "prn ", "end.", "x" * 999]
NAMES += ["李", "王", "a b", "a-b"]
FORMULA = '=HYPERLINK("x")'


def test_each_name_has_a_plain_folder_of_its_own(home):
    folders = [clone_folder("football", name) for name in NAMES]
    assert {folder.parent for folder in folders} == {home / "brains/football"}
    assert len({folder.name.lower() for folder in folders}) == len(NAMES)
    for folder in folders:
        assert re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,60}", folder.name)
        assert not re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", folder.name)
        folder.mkdir(parents=True)


def play_as(app, scene, name, folder):
    seat = replace(make_seat(app, scene, "offence", "scripted"), source="pad", name=name)
    with Match(app, scene, {"offence": [seat]}, journal=(log := LogWriter(folder))) as match:
        match.play()
    return log.path


def cells_of(table):
    return {cell for row in csv.reader(table.read_text("utf-8").splitlines()) for cell in row}


def test_no_table_holds_a_formula(app, cli, football, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = play_as(app, football, FORMULA, tmp_path).rename("@SUM(1).jsonl")
    shutil.copytree(football.bundled_brains, "=1+1")
    cli("export", log, "-o", "tracks.csv")
    cli("export", log, "--transforms", "-o", "transforms.csv")
    cli("tournament", "=1+1", "scripted", "--games=1", "--seconds=0.1", "--results=league.csv")
    tables = list(tmp_path.glob("*.csv"))
    cells = set().union(*map(cells_of, tables))
    assert (len(tables), {"'@SUM(1)", "'=1+1"} <= cells) == (3, True)
    assert [cell for cell in cells if re.match(r"[=+@]|-[^\d]", cell)] == []


def test_a_role_in_a_log_cannot_steer_where_its_brain_goes(cli, one_log, tmp_path):
    header, _, *rows = as_version_1(one_log).read_text().splitlines()[:60]
    one_log.write_text("\n".join([header, *rows]).replace('"keeper"', '"../keeper"'))
    ran = cli("train", one_log, "-o", tmp_path / "brains")
    assert (ran.status, "name a role with letters" in ran.err) == (2, True)
    assert not list(tmp_path.rglob("*.brain"))


def test_a_windows_code_page_can_be_told_any_name(app, football, tmp_path, monkeypatch):
    log = play_as(app, football, "Zoë 李", tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    with pytest.raises(SystemExit) as ending:
        main(["train", str(log), "--method=knn", "-o", str(tmp_path)])
    assert not ending.value.code
    assert "Zoë \\u674e" in sys.stdout.buffer.getvalue().decode("cp1252")


STEERING = "a\x1b[2J\x9b\x07\u202eb"
SPELLED_OUT = r"a\x1b[2J\x9b\x07\u202eb"


def test_no_name_steers_the_terminal(app, cli, football, tmp_path):
    log = play_as(app, football, f"{STEERING}\r\n", tmp_path)
    take, scene = tmp_path / "take.bvh", tmp_path / "mine.toml"
    take.write_text(
        f"HIERARCHY\nROOT {STEERING}\n{{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0\n",
        "utf-8",
    )
    scene.write_text(f"[scene.mine.entities.{json.dumps(STEERING)}]\nis_a = 3")
    for words in (
        ["train", log, "--method=knn", "-o", tmp_path],
        ["train", log, "--player=nobody", "-o", tmp_path],
        ["motion", "positions", take],
        ["check", scene],
        ["simulate", scene],
    ):
        ran = cli(*words)
        assert SPELLED_OUT in ran.out + ran.err, words
        assert (ran.out + ran.err).replace("\n", "").isprintable(), words


def test_a_table_with_such_a_name_is_text_and_so_are_its_warnings(tmp_path):
    rows = [f"{STEERING},1,{row / 10},{row % 7},{row % 2}" for row in range(60)]
    (tmp_path / "a.csv").write_text("\n".join(["player,game,time,x,jump", *rows, ""]), "utf-8")
    (tmp_path / "b\u202e.csv").write_text("")
    with pytest.warns(UserWarning, match=r"b\\u202e"), pytest.raises(InputError) as refusal:
        clone.learn(tmp_path, "jump", player="nobody")
    assert "nobody called" in str(refusal.value)


def test_a_progress_bar_shows_a_name_as_it_is(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar() as report:
        report(f"[/red]{STEERING}", 0.5)
    assert f"[/red]{SPELLED_OUT}" in capsys.readouterr().err
