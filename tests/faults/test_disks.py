"""Disks that really fill up or refuse, and folders that two games share."""

import re
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

from support import glancing
from support.children import Child, command, fill_the_disk, obey_permissions
from support.playing import SCRIPTED_OPTIONS
from touchline.engine.formats import files
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.runs.verify import verify
from touchline.systems.app.cli.main import main

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX limits and modes")


@posix_only
def test_a_disk_that_fills_is_reported_and_what_was_written_is_read(tmp_path):
    ran = command("simulate", "--logs", tmp_path, before=[partial(fill_the_disk, 8_500)]).finish()
    assert (ran.status, "free space" in ran.err, "Traceback" in ran.err) == (1, True, False)
    assert len(read_log(next(tmp_path.glob("*.jsonl"))).rows) >= 60


def test_recording_stops_before_a_log_is_too_long_to_open(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("touchline.engine.formats.log_writer.MAX_LOG_BYTES", 8_500)
    ran = cli("simulate", "--logs", tmp_path)
    assert (ran.status, "the most that a log may hold" in ran.err) == (1, True)
    (log,) = tmp_path.glob("*.jsonl")
    assert log.stat().st_size <= 8_500
    assert len(read_log(log).rows) >= 60


@posix_only
@pytest.mark.parametrize("fault", ["full", "read-only"])
@pytest.mark.parametrize(
    "words",
    [
        "train {log} --method knn -o {out}",
        "export {log} -o {out}/tracks.csv",
        "motion mirror celebrate -o {out}/motion.bvh",
    ],
)
def test_a_failed_write_spares_the_earlier_file(one_log, tmp_path, fault, words):
    (out := tmp_path / "out").mkdir()
    earlier = dict.fromkeys(("offence.brain", "tracks.csv", "motion.bvh"), "earlier")
    for name, text in earlier.items():
        (out / name).write_text(text)
    out.chmod(0o555 if fault == "read-only" else 0o755)
    before = [obey_permissions if fault == "read-only" else partial(fill_the_disk, 1000)]
    ran = command(*(word.format(log=one_log, out=out) for word in words.split()), before=before)
    status, _, errors = ran.finish()
    assert (status, "Traceback" in errors) == (1, False)
    assert f"{out}/" in errors
    assert "cannot be written" in errors
    assert {path.name: path.read_text() for path in out.iterdir()} == earlier


def play_through_faults(home):
    """Short rounds in the real window: on a read-only disk, a sound one, then a full one."""

    def enough(window):
        rounds = window.screens[0].rounds
        window.keyboard.press("W")
        rounds.waiting = 0
        if rounds.match.outcome:
            print(rounds.match.outcome, *glancing.SHOWN)
            home.chmod(0o755)
            if rounds.number == 2:
                fill_the_disk(2000)
            rounds.next_round()
        return rounds.number == 4

    home.mkdir(0o555)
    glancing.close_after(enough)
    BackgroundTrainer.refresh = lambda trainer: None  # there is nothing to learn from so little
    main(["play", "--seat=offence=keyboard", "--set=time_limit=0.3"])


@posix_only
def test_play_goes_on_and_the_window_says_that_recording_stopped(display, home, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    ran = Child(play_through_faults, home, before=[obey_permissions]).finish()
    assert (ran.status, ran.err) == (0, "")
    read_only, sound, full = ran.out.splitlines()
    assert re.match(r"timeout .*Recording stopped.*be written \(Permission denied", read_only)
    assert re.match(r"timeout .*REC .* 1 round saved", sound)
    assert re.match(r"timeout .*Recording stopped.*be written \(File too large", full)


def test_two_games_recording_into_one_folder_keep_every_round(app, tmp_path):
    words = ["simulate", "--games=10", "--seconds=0.1", "--logs", tmp_path, *SCRIPTED_OPTIONS]
    games = [command(*words, before=[stop_the_clock]) for _ in range(2)]
    assert [game.finish().status for game in games] == [0, 0]
    logs = [read_log(path) for path in tmp_path.glob("*.jsonl")]
    assert (len(logs), len({log.header.seed for log in logs})) == (20, 10)
    assert sum(log.path.stem.endswith("-2") for log in logs) == 10
    assert {(log.outcome, len(log.rows)) for log in logs} == {("timeout", 6)}
    assert verify(app, logs[0]) is None


def stop_the_clock():
    """So that both games want the very same names."""
    from touchline.engine.runs import simulation
    from touchline.systems import recording

    class Stopped(recording.datetime):
        @classmethod
        def now(cls, zone):
            return cls(2026, 1, 1, tzinfo=zone)

    recording.datetime = simulation.datetime = Stopped


def test_on_windows_a_file_that_is_open_elsewhere_is_waited_for(tmp_path, monkeypatch):
    refusals = [PermissionError(13, "Access is denied")] * 2

    def replace(source, target):
        if refusals:
            raise refusals.pop()
        shutil.move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        patch.setattr(sys, "platform", "win32")
        with files.replacing(tmp_path / "a.brain") as temporary:
            temporary.write_text("new")
    assert (refusals, (tmp_path / "a.brain").read_text()) == ([], "new")
