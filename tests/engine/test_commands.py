"""The command line, as `docs/commands.md` describes it."""

import contextlib
import csv
import shutil
import subprocess
import sys

import pytest

from support.desktop import ROOT
from support.playing import SCRIPTED, SCRIPTED_OPTIONS, in_a_process, puppet
from touchline.components.intent import IDLE
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.seats import make_lineup


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_with_no_display_the_game_plays_in_the_terminal(cli, monkeypatch):
    monkeypatch.setattr("touchline.systems.app.devices.display._LINUX", True)
    monkeypatch.delenv("DISPLAY", raising=False)
    ran = cli()
    assert ran.status == 0
    assert "no display" in ran.err
    assert "Round 3:" in ran.out


def test_help_imports_nothing_heavy():
    ran = in_a_process("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "sklearn", "pyglet"}


def test_playing_brains_does_not_import_scikit_learn():
    code = "from touchline.engine.runs.run import *; import sys; s = RunOptions().prepare(); "
    code += "s.match(s.lineup(), 0, None).play(); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_row_of_results_can_be_played_again_from_its_seed(cli, tmp_path):
    cli("simulate", "--games", 3, "--seed", 4, "--results", tmp_path / "all.csv")
    last = rows_of(tmp_path / "all.csv")[2]
    assert list(last) == ["game", "seed", "outcome", "seconds"]
    cli("simulate", "--seed", last["seed"], "--results", tmp_path / "one.csv")
    assert rows_of(tmp_path / "one.csv") == [last | {"game": "0"}]


def test_two_jobs_give_the_same_results_as_one(cli, tmp_path):
    cli("simulate", "--games", 7, "--results", tmp_path / "one.csv")
    in_a_process("simulate", "--games", 7, "--results", tmp_path / "two.csv", "--jobs", 2)
    assert rows_of(tmp_path / "one.csv") == rows_of(tmp_path / "two.csv")


def test_seconds_caps_a_game_and_nothing_is_recorded_unasked(cli, tmp_path, home):
    cli("simulate", "--seconds", 0.5, "--results", tmp_path / "results.csv")
    assert [(r["outcome"], r["seconds"]) for r in rows_of(tmp_path / "results.csv")] == [
        ("timeout", "0.5")
    ]
    assert not home.exists()


def test_export_has_a_row_for_each_actor_and_the_ball_each_tick(cli, one_log, tmp_path):
    (tmp_path / "other").mkdir()
    namesake = shutil.copy(one_log, tmp_path / "other")
    assert cli("export", one_log, namesake, "-o", tmp_path / "tracks.csv").status == 0
    rows, log = rows_of(tmp_path / "tracks.csv"), read_log(one_log)
    assert ",".join(rows[0]) == "game,time,actor,x,y,z,vx,vy,motion,source"
    assert len(rows) == 2 * 4 * len(log.rows)
    assert len({row["game"] for row in rows}) == 2
    row = rows[4 * 90]
    assert (row["time"], row["actor"], row["source"]) == ("1.5", "offence", "scripted")
    assert (float(row["x"]), row["motion"]) == (log.rows[90].state["offence"][0], "run")


def test_the_papers_brains_are_trained_despite_a_bad_log_and_then_play(
    cli, scripted_logs, tmp_path
):
    (tmp_path / "bad.jsonl").write_text("nonsense")
    logs = [*sorted(scripted_logs.iterdir())[:5], tmp_path / "bad.jsonl"]
    ran = cli("train", *logs, "-o", tmp_path / "brains", "--method", "paper")
    assert ran.status == 0
    assert "bad.jsonl, line 1" in ran.err
    assert "Learning keeper" in ran.err
    manifest = read_brain(tmp_path / "brains/offence.brain").manifest
    assert [len(layer["columns"]) for layer in manifest.model["layers"]] == [6, 4, 4, 2]
    assert (manifest.teachers, len(manifest.logs)) == (["scripted:direct"], 5)
    assert (
        cli("simulate", "--brains", tmp_path / "brains", "--logs", tmp_path / "again").status == 0
    )
    clones = read_log(next((tmp_path / "again").iterdir()))
    assert clones.rows[100].state["offence"][0] > clones.rows[0].state["offence"][0] + 2


def test_too_little_data_gets_advice(cli, tmp_path):
    cli("simulate", "--seconds", 1, "--logs", tmp_path / "logs", *SCRIPTED_OPTIONS)
    ran = cli("train", tmp_path / "logs", "-o", tmp_path / "brains")
    assert (ran.status, "Record more rounds" in ran.err) == (2, True)


def test_a_role_that_never_moved_gets_advice_and_the_others_brains(cli, app, football, tmp_path):
    lineup = make_lineup(app, football, SCRIPTED) | {"keeper": puppet(lambda m: IDLE, "pad", "Ada")}
    for seed in range(2):
        with Match(app, football, lineup, seed, journal=LogWriter(tmp_path / "logs")) as match:
            match.play()
    ran = cli("train", tmp_path / "logs", "-o", tmp_path / "brains")
    assert (ran.status, "keeper never moved" in ran.err) == (0, True)
    assert sorted(path.stem for path in (tmp_path / "brains").iterdir()) == ["defence", "offence"]


def test_a_brain_learns_from_brains_only_when_asked(cli, tmp_path):
    cli("simulate", "--games", 2, "--logs", tmp_path / "logs")
    ran = cli("train", tmp_path / "logs", "-o", tmp_path / "brains")
    assert (ran.status, "--from-brains" in ran.err) == (2, True)
    assert cli("train", tmp_path / "logs", "-o", tmp_path / "brains", "--from-brains").status == 0


def test_check_passes_all_that_is_shipped(cli, one_log):
    ran = cli("check", ROOT / "content/base", ROOT / "content/football", one_log)
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.count("sound") == 2 + 6 + 6 + 1


def test_check_names_every_bad_file(cli, football, tmp_path):
    (tmp_path / "cut.brain").write_bytes(
        (football.bundled_brains / "keeper.brain").read_bytes()[:99]
    )
    (tmp_path / "typo.toml").write_text("[object.thing]\ncomponents.Spatial.xx = 1")
    ran = cli("check", tmp_path / "cut.brain", tmp_path / "typo.toml", tmp_path / "gone.jsonl")
    assert ran.status == 2
    assert [name in ran.err for name in ("cut.brain", "Spatial.xx", "gone.jsonl")] == [True] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate footbal", "did you mean 'football'"),
        ("simulate --seat goalie=scripted", "no such role"),
        ("simulate --seat keeper=scripted:sweper", "did you mean 'sweeper'"),
        ("simulate --seat keeper=pad", "touchline play"),
        ("simulate --seat keeper", "ROLE=WHO"),
        ("simulate --seat keeper=gone.brain", "gone.brain: cannot be read"),
        ("simulate --brains nowhere", "keeper.brain"),
        ("simulate --body pointmass", "did you mean 'point_mass'"),
        ("simulate --set time_limit=-1", "time_limit"),
        ("simulate --seconds 0", "above zero"),
        ("train nowhere -o brains", "no usable"),
        ("export nowhere -o tracks.csv", "no usable"),
        ("replay gone.jsonl", "cannot be read"),
        ("replay .", "this is a folder"),
        ("simulate FOOTBALL", "did you mean 'football'"),
        ("motion info stand --save-plants a.brain", "the name of a log or a brain"),
        ("coach test a.brain pairs.csv -o a.jsonl", "the name of a log or a brain"),
        ("watch --video film.avi", ".gif or .mp4"),
    ],
)
def test_wrong_input_gets_a_sentence_and_status_2(cli, monkeypatch, tmp_path, arguments, message):
    monkeypatch.chdir(tmp_path)
    ran = cli(*arguments.split())
    assert (ran.status, message in ran.err) == (2, True), ran.err
    assert not list(tmp_path.iterdir())


def test_a_brain_in_the_wrong_seat_is_refused(cli, football):
    ran = cli("simulate", "--seat", f"keeper={football.bundled_brains / 'offence.brain'}")
    assert (ran.status, "does not fit keeper" in ran.err) == (2, True)


def test_export_never_replaces_a_log_or_a_folder(cli, one_log, tmp_path):
    before = one_log.read_bytes()
    assert [cli("export", one_log, "-o", out).status for out in (one_log, tmp_path)] == [2, 2]
    assert one_log.read_bytes() == before


def test_export_writes_through_a_link(cli, one_log, tmp_path):
    with contextlib.suppress(OSError):
        (tmp_path / "link.csv").symlink_to(tmp_path / "real.csv")
    if not (tmp_path / "link.csv").is_symlink():
        pytest.skip("this account may not make symbolic links")
    cli("export", one_log, "-o", tmp_path / "link.csv")
    assert (tmp_path / "real.csv").read_text().startswith("game,time")
