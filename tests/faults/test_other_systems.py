"""What Windows and macOS do differently: spawning, open files, file names, code pages, shells."""

import errno
import io
import re
import shlex
import shutil
import sys
import threading
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from support.children import in_a_terminal
from support.desktop import PATIENCE, ROOT, wait_for
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats import files
from touchline.engine.formats.brain_file import brains_in, role_file
from touchline.engine.games import open_scene
from touchline.engine.players import archive, clones
from touchline.engine.support.wording import command_line
from touchline.systems.app.cli.main import main

SLOW_TO_IMPORT = """
import contextlib, pathlib, time
from touchline.engine.runs import processes

here = pathlib.Path(__file__).parent
if __name__ == "__main__":
    processes._START = "spawn"
    with processes.local_workers(2) as pool:
        answers = [pool.submit(abs, -number) for number in (1, 2)]
        with contextlib.suppress(KeyboardInterrupt):
            (here / "waiting").touch()
            while True:
                time.sleep(0.01)
        print([answer.result() for answer in answers])
else:
    (here / "importing").touch()
    time.sleep(2)
"""


def test_ctrl_c_does_not_reach_a_spawned_worker_that_is_still_importing(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_TO_IMPORT)
    with in_a_terminal(tmp_path / "slow.py") as (process, press_ctrl_c):
        wait_for(lambda: len(list(tmp_path.glob("*ing"))) == 2, "a worker")
        press_ctrl_c()
        assert process.communicate(timeout=PATIENCE) == ("[1, 2]\n", "")


def replace_it(path):
    with files.replacing(path) as temporary:
        temporary.write_text("new")


@pytest.mark.parametrize("change", [replace_it, archive.drop, files.remove])
def test_a_file_that_another_program_is_reading_is_waited_for(tmp_path, change):
    (path := tmp_path / "round.jsonl").write_text("old")
    closing = threading.Timer(0.1, path.open("rb").close)
    closing.start()
    change(path)
    closing.join()
    assert not path.exists() or path.read_text() == "new"


@pytest.mark.parametrize("refusals", [2, 99])
def test_windows_is_asked_again_to_remove_a_file_but_not_for_ever(tmp_path, monkeypatch, refusals):
    (path := tmp_path / "a.brain").touch()
    answers, unlink, problem = iter(range(refusals)), Path.unlink, ""

    def refuse(path, missing_ok):
        if next(answers, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        unlink(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        patch.setattr(sys, "platform", "win32")
        try:
            files.remove(path)
        except TouchlineError as error:
            problem = str(error)
    assert (path.exists(), "close it if it is open" in problem) == (refusals == 99,) * 2


def test_a_name_that_the_system_refuses_is_not_blamed_on_the_disk(cli, one_log, tmp_path):
    name = "why?.csv" if sys.platform == "win32" else f"{'x' * 300}.csv"
    ran = cli("export", one_log, "-o", tmp_path / name)
    assert (ran.status, "plainer name" in ran.err) == (2, True), ran.err


@pytest.fixture
def tag_with_roles(tmp_path):
    def rename(chaser, runner):
        game = shutil.copytree(ROOT / "tests/fixtures/release-0.1/tag", tmp_path / "tag")
        for file in (game / "tag.toml", game / "plugin.py"):
            text = file.read_text("utf-8").replace("chaser", chaser)
            file.write_text(re.sub('(?<!is_a = ")runner', runner, text), "utf-8")
        return game

    return rename


def test_roles_named_like_devices_have_brains_that_play(cli, tag_with_roles, tmp_path, monkeypatch):
    monkeypatch.setattr("touchline.engine.runs.processes._START", "spawn")
    game, logs, brains = tag_with_roles("aux", "NUL"), tmp_path / "logs", tmp_path / "brains"
    cli("simulate", game, "--games=3", "--logs", logs)
    assert cli("train", logs, "--game", game, "--method=knn", "-o", brains).status == 0
    names = {role: path.name for role, path in brains_in(brains).items()}
    assert names == {"aux": "role.aux.brain", "NUL": "role.NUL.brain"}
    again = ["--games=2", "--jobs=2", "--seconds=1", "--logs", tmp_path / "again"]
    assert cli("simulate", game, "--brains", brains, *again).status == 0
    played = archive.list_rounds([tmp_path / "again"], "tag")
    assert [seat.source for each in played for seat in each.players.values()] == ["brain"] * 4
    ran = cli("tournament", brains, "scripted", "--scene", game, "--games=1", "--seconds=1")
    assert (ran.status, "has no brain" in ran.err) == (0, False), ran.err


def test_no_file_of_a_clone_is_a_device(football):
    for kept in (clones.clone_file, clones.base_file):
        assert not any(map(files.is_device_name, kept(football, "CON", "com1").parts))
    clones.clone_file(football, "CON", "com1").parent.mkdir(parents=True)
    clones.clone_file(football, "CON", "com1").touch()
    assert clones.clone_files(football, "com1") == [clones.clone_file(football, "CON", "com1")]


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have this name")
def test_a_stored_brain_named_like_a_device_is_still_found(tmp_path):
    (tmp_path / "aux.brain").touch()
    assert role_file(tmp_path, "aux") == brains_in(tmp_path)["aux"] == tmp_path / "aux.brain"


def test_roles_that_would_share_a_file_are_refused(app, tag_with_roles, monkeypatch):
    game = tag_with_roles("red", "Red")
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(InputError, match=r"tag\.toml.*share a file with that of 'red'"):
        open_scene(app, str(game))


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_help_tables_and_names_can_be_piped_in_any_code_page(one_log, monkeypatch, code_page):
    lines = [[entry.name, "--help"] for entry in entry_points(group="touchline.commands")]
    lines += [["simulate", "--seconds=0.1"], ["motion", "info", "kick"]]
    lines += [["check", str(one_log.rename(one_log.with_name("→ 李.jsonl")))]]
    for line in lines:
        piped = io.TextIOWrapper(io.BytesIO(), code_page, write_through=True)
        monkeypatch.setattr(sys, "stdout", piped)
        with pytest.raises(SystemExit) as ending:
            main(line)
        assert (line, bool(ending.value.code), bool(piped.buffer.getvalue())) == (line, False, True)
    assert rb"\u2192 \u674e.jsonl" in piped.buffer.getvalue()


def test_a_command_to_paste_is_quoted_for_the_systems_shells(monkeypatch):
    words = ["touchline", "--drills", r"C:\R&D\a.json", "my game"]
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shlex.split(command_line(*words)) == words
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(*words) == r'touchline --drills "C:\R&D\a.json" "my game"'
