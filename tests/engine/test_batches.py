"""Tournaments, resuming, and a real Dask cluster on the loopback address."""

import csv
import json
import shutil
import socket
import subprocess
import sys

import pytest

from support.desktop import ROOT, wait_for
from touchline.engine.batches.parcel import pack, unpack
from touchline.engine.batches.tournament import Record
from touchline.engine.formats.log_reader import read_log
from touchline.engine.setup import Recipe
from touchline.engine.simulation import play_game, simulate
from touchline.engine.stopwatch import Stopwatch

TOUCHLINE = [sys.executable, ROOT / "run_game.py"]
DASK = [sys.executable, "-m", "dask"]


def rows_in(path):
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def test_a_parcel_plays_the_same_after_its_files_are_gone(football, tmp_path):
    game = shutil.copytree(ROOT / "docs/examples/tag", tmp_path / "mine/tag")
    brain = shutil.copy(football.bundled_brains / "keeper.brain", tmp_path / "mine/odd.brain")
    recipes = Recipe(str(game), 3, settings={"reach": "2"}), Recipe(seats={"defence": str(brain)})
    sent = [(pack(s), list(simulate(s, 3))) for s in (recipe.prepare() for recipe in recipes)]
    shutil.rmtree(tmp_path / "mine")
    for parcel, expected in sent:
        series = unpack(parcel)
        assert [play_game(series.setup, series.lineup, game) for game in range(3)] == expected


def test_a_killed_run_resumes_with_no_game_lost_or_repeated(cli, tmp_path):
    table, logs = tmp_path / "results.csv", tmp_path / "logs"
    arguments = ["simulate", "--games=60", "--seconds=2", f"--results={table}", f"--logs={logs}"]
    with subprocess.Popen([*TOUCHLINE, *arguments], stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: len(rows_in(table)) >= 3, "some results")
        process.kill()
    with table.open("a") as torn:
        torn.write("59,12")
    ran = cli(*arguments)
    assert "Resuming from game" in ran.err
    cli(*arguments[:3], "--results", tmp_path / "whole.csv")
    assert table.read_text() == (tmp_path / "whole.csv").read_text()
    seeds = sorted(read_log(path).header.seed for path in logs.iterdir())
    assert seeds == sorted(int(row["seed"]) for row in rows_in(table))
    assert not list(tmp_path.glob("*.resume"))


def test_another_runs_table_is_not_resumed(cli, tmp_path):
    table = tmp_path / "results.csv"
    table.write_text("game,seed,outcome,seconds\n0,0,stale,1.0\n")
    (tmp_path / "results.csv.resume").write_text("0123456789abcdef")
    cli("simulate", "--games=2", "--seconds=1", "--results", table)
    assert [row["outcome"] for row in rows_in(table)] == ["timeout"] * 2


def test_a_tournament_ranks_a_hopeless_entrant_last(cli, football, tmp_path):
    hopeless = tmp_path / "keepers"  # who also defend, from the goal line
    hopeless.mkdir()
    for role in football.roles:
        shutil.copy(football.bundled_brains / "keeper.brain", hopeless / f"{role}.brain")
    table = tmp_path / "results.csv"
    ran = cli("tournament", hopeless, "scripted", "bundled", "--games=6", "--results", table)
    rows = rows_in(table)
    assert len({(row["attack"], row["defence"]) for row in rows}) == 6
    assert len({row["seed"] for row in rows}) == 36
    won = sum((row["defence"] == str(hopeless)) != (row["outcome"] == "goal") for row in rows
              if str(hopeless) in (row["attack"], row["defence"]))  # fmt: skip
    assert ran.out.splitlines()[-1].split()[:3] == [str(hopeless), "24", f"{won / 24:.0%}"]


def test_the_interval_is_wilsons():
    assert Record(81, 263).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize("entrants", [["scripted"], ["scripted", "nowhere"]])
def test_a_tournament_needs_real_entrants(cli, entrants):
    assert cli("tournament", *entrants).status == 2


def test_a_cluster_that_loses_a_worker_loses_no_game(cli, football, tmp_path):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    contact = tmp_path / "scheduler.json"
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    local.append(f"--scheduler-file={contact}")
    (tmp_path / "elsewhere").mkdir()
    processes = [subprocess.Popen([*DASK, "scheduler", "--port=0", *local], **quiet)]
    try:
        for _ in range(2):
            command = [*DASK, "worker", "--no-nanny", "--nthreads=2", *local]
            processes.append(subprocess.Popen(command, cwd=tmp_path / "elsewhere", **quiet))
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"), "the scheduler")
        address = json.loads(contact.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2)
        shutil.copytree(football.bundled_brains, tmp_path / "brains")  # a path that only we have
        arguments = ["simulate", "--games=80", "--brains=brains", "--logs=logs"]
        command = [*TOUCHLINE, *arguments, "--results=far.csv", f"--cluster={address}"]
        processes.append(subprocess.Popen(command, cwd=tmp_path, **quiet))
        wait_for(lambda: rows_in(tmp_path / "far.csv"), "the first results")
        processes[1].kill()
        assert len(rows_in(tmp_path / "far.csv")) < 80
        assert processes[-1].wait(120) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    cli("simulate", "--games=80", "--results", tmp_path / "near.csv")
    assert rows_in(tmp_path / "far.csv") == rows_in(tmp_path / "near.csv")
    assert len(list((tmp_path / "logs").iterdir())) == 80


def test_an_unreachable_scheduler_is_a_clear_error(cli, monkeypatch):
    monkeypatch.setattr("touchline.engine.batches.workers._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nobody else can be listening there
        ours.bind(("127.0.0.1", 0))
        ran = cli("simulate", "--cluster", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert (ran.status, "no scheduler answered" in ran.err) == (2, True)


def test_a_stopwatch_times_every_system_and_changes_nothing():
    setup, stopwatch = Recipe().prepare(), Stopwatch()
    match = setup.match(setup.lineup(), 0, None)
    stopwatch.watch(match)
    assert (match.play(), round(match.seconds, 4)) == next(simulate(setup, 1))[2:]
    assert all(stopwatch.seconds[name] > 0 for name in match.schedule)
    stopwatch.watch(None)
    assert match.systems == list(match.schedule.values())
