"""Tournaments, resuming, and a real Dask cluster on the loopback address."""

import csv
import json
import multiprocessing
import os
import queue
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from joblib import Parallel, delayed

from support.desktop import ROOT, wait_for
from support.playing import SCRIPTED_OPTIONS
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.brain_file import read_brain, write_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.backend import ExecutorBackend
from touchline.engine.runs.batch import Batch
from touchline.engine.runs.results_table import ResultsTable
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.series import Series, task_sizes
from touchline.engine.runs.simulation import play_games, simulate
from touchline.engine.runs.stopwatch import Stopwatch
from touchline.engine.runs.tournament import Record
from touchline.engine.runs.worker_payload import Origin, unpack
from touchline.engine.runs.workers import Workers
from touchline.systems.app.cli import output
from touchline.systems.app.cli.output import noting_if_slow, progress_bar

TOUCHLINE = [sys.executable, ROOT / "run_game.py"]
DASK = [sys.executable, "-m", "dask"]


def rows_in(path):
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def test_a_payload_plays_the_same_after_its_files_are_gone(football, tmp_path):
    game = shutil.copytree(ROOT / "tests/fixtures/release-0.1/tag", tmp_path / "mine/tag")
    brain = shutil.copy(football.bundled_brains / "keeper.brain", tmp_path / "mine/odd.brain")
    recipes = (
        RunOptions(str(game), 3, settings={"reach": "2"}),
        RunOptions(seats={"keeper": str(brain)}),
        RunOptions(
            "football_crowd", seats={"keeper_2": str(brain), "keeper": "scripted"}, seconds=1
        ),
    )
    runs = [options.prepare() for options in recipes]
    sent = [(Series.of(run).payload, list(simulate(run, 3))) for run in runs]
    shutil.rmtree(tmp_path / "mine")
    for payload, expected in sent:
        series = unpack(payload)
        assert list(play_games(series.run, series.lineup, range(3))) == expected


@pytest.fixture
def tag(tmp_path):
    """A game of someone's own, whose plugin a test may add to."""
    game = shutil.copytree(ROOT / "tests/fixtures/release-0.1/tag", tmp_path / "tag")

    def with_code(code):
        with (game / "plugin.py").open("a") as plugin:
            plugin.write(code)
        return game

    return with_code


READS_A_FILE = "import pathlib; pathlib.Path(__file__).with_name('notes.txt').read_text()\n"


@pytest.mark.parametrize("start", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def test_jobs_play_a_game_that_reads_its_own_files(cli, tag, monkeypatch, start):
    monkeypatch.setattr("touchline.engine.runs.processes._START", start)
    game = tag(READS_A_FILE)
    (game / "notes.txt").touch()
    alone, shared = (cli("simulate", game, "--games=3", f"--jobs={jobs}") for jobs in (1, 2))
    assert (shared.status, shared.out) == (0, alone.out)


def test_a_payload_carries_a_games_packages_and_clips(tag):
    game = tag("from .parts.deep import RULE\n")
    clips = '[clip.wave]\nfile = "takes/wave.bvh"\n[clip.far]\nfile = "../far.bvh"\n'
    texts = {"parts/__init__.py": "", "parts/deep.py": "RULE = 1", "clips.toml": clips}
    for name, text in (texts | {"takes/wave.bvh": "HIERARCHY", "../far.bvh": ""}).items():
        (game / name).parent.mkdir(exist_ok=True)
        (game / name).write_text(text)
    payload = Series.of(RunOptions(str(game)).prepare()).payload
    shutil.rmtree(game)
    copy = Path(unpack(payload).folder.name)
    assert list(copy.rglob("*.bvh")) == [copy / "game/takes/wave.bvh"]


def test_an_error_on_a_cluster_names_the_authors_own_file(tag):
    game = tag(READS_A_FILE)
    (game / "notes.txt").touch()
    run = RunOptions(str(game)).prepare()
    with pytest.raises(InputError, match="has only the game's TOML") as raised:
        unpack(Series.of(run).payload, Origin.of(run, at_hand=False))
    assert str(raised.value).startswith(f"{game / 'plugin.py'}, line")


def test_crowded_games_are_sent_one_at_a_time(app):
    def per_task(*scene, **options):
        return Series.of(RunOptions(*scene, **options).prepare(app)).games_per_task()

    assert per_task() == 3200
    assert per_task(seats={"offence": "vision"}) == 8  # these cannot share a world
    crowd = {"settings": {"characters": "100"}, "seconds": 60}
    assert per_task("football_crowd", **crowd) == 10
    assert per_task("football_crowd", logs=Path("logs"), **crowd) == 1


@pytest.mark.parametrize(
    ("work", "cores", "sizes"),
    [
        ([(2000, 3200)], 2, [1000, 1000]),
        ([(10_000, 3200)], 2, [3200, 3200, 1800, 1800]),
        ([(100, 3200)] * 3, 2, [100, 100, 50, 50]),
        ([(61, 25)], 2, [25, 25, 6, 5]),
        ([(3, 25)], 8, [1, 1, 1]),
    ],
)
def test_tasks_are_few_and_the_cores_finish_together(work, cores, sizes):
    assert [size for _, size in task_sizes(work, cores)] == sizes


def test_one_long_game_shows_its_progress(app):
    shares = []
    run = Batch(
        [RunOptions("football_crowd", settings={"characters": "6"}, seconds=4).prepare(app)], 1
    )
    list(run.play(Workers(), None, lambda doing, share: shares.append(share), print))
    assert shares[:5] == [0.0, 0.25, 0.5, 0.75, 1.0]


def test_only_slow_work_is_noted_and_no_thread_is_left(monkeypatch):
    said, threads = queue.Queue(), threading.active_count()
    monkeypatch.setattr(output, "warn", said.put)
    with noting_if_slow("Quick"):
        pass
    monkeypatch.setattr(output, "_LINE_EVERY", 0.01)
    with noting_if_slow("Reading"):
        assert said.get(timeout=30) == "Reading..."
    assert (said.empty(), threading.active_count()) == (True, threads)


def test_a_progress_bar_has_no_thread_whose_locks_a_fork_could_inherit(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    before = set(threading.enumerate())
    with progress_bar() as report:
        report("Playing", 0.5)
        assert set(threading.enumerate()) <= before
        assert "50%" in capsys.readouterr().err


def test_resuming_drops_its_own_unlisted_log_and_no_other_runs(cli, tmp_path):
    table, logs = tmp_path / "results.csv", tmp_path / "logs"
    arguments = "simulate", "--games=2", "--seconds=1", "--logs", logs
    with mock.patch.object(ResultsTable, "add", side_effect=KeyboardInterrupt):
        cli(*arguments, "--results", table)
    (unlisted,) = logs.iterdir()
    cli(*arguments, "--seat=offence=scripted")
    theirs = set(logs.iterdir()) - {unlisted}
    cli(*arguments, "--results", table)
    left = set(logs.iterdir())
    assert (len(theirs), len(left), theirs < left, unlisted in left) == (2, 4, True, False)


@pytest.mark.parametrize("more", [[], ["--results=results.csv"]])
def test_a_new_run_spares_an_earlier_log_of_the_same_game(cli, tmp_path, monkeypatch, more):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        cli("simulate", "--seconds=1", "--logs=logs", *more)
    assert len(list(Path("logs").iterdir())) == 2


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


def test_another_runs_unfinished_table_is_set_aside(cli, tmp_path):
    table = tmp_path / "results.csv"
    table.write_text("game,seed,outcome,seconds\n0,0,stale,1.0\n")
    (tmp_path / "results.csv.resume").write_text("0123456789abcdef")
    ran = cli("simulate", "--games=2", "--seconds=1", "--results", table)
    assert [row["outcome"] for row in rows_in(table)] == ["timeout"] * 2
    aside = tmp_path / "results-unfinished-1.csv"
    assert (rows_in(aside)[0]["outcome"], str(aside) in ran.err) == ("stale", True)
    assert Path(f"{aside}.resume").read_text() == "0123456789abcdef"


def test_a_tournament_ranks_a_hopeless_entrant_last(cli, football, tmp_path):
    hopeless = tmp_path / "statues"
    hopeless.mkdir()
    for role in football.roles:
        brain = read_brain(football.bundled_brains / f"{role}.brain")
        brain.manifest.actions = ["stand"] * len(brain.manifest.actions)
        write_brain(hopeless / f"{role}.brain", brain)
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


@pytest.mark.slow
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


@pytest.fixture
def cluster(monkeypatch):
    """A real scheduler and one worker, on threads of this process."""
    from distributed import LocalCluster

    monkeypatch.setattr("touchline.engine.runs.cluster._POLL_SECONDS", 0.02)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        yield cluster


def test_a_cluster_that_loses_every_worker_stops_and_keeps_its_games(cli, cluster, tmp_path):
    import distributed

    def add_and_lose_the_worker(table, row, add=ResultsTable.add):
        add(table, row)
        cluster.scale(0)

    table, address = tmp_path / "results.csv", cluster.scheduler_address
    (worker,) = cluster.workers.values()
    arguments = "simulate", "--games=400", "--seconds=0.05", *SCRIPTED_OPTIONS, "--results", table
    with (
        mock.patch.object(ResultsTable, "add", add_and_lose_the_worker),
        mock.patch.object(distributed, "Client", wraps=distributed.Client) as connections,
    ):
        ran = cli(*arguments, "--cluster", address, "--wait=0.1")
    kept = len(rows_in(table))
    assert (ran.status, connections.call_count, 0 < kept < 400) == (1, 1, True)
    for words in ("every worker has gone", "no workers for 0.1 s", f"after {kept} of 400 games"):
        assert words in ran.err
    assert ran.out.splitlines()[-1].split()[:2] == ["timeout", str(kept)]
    # The lost worker's thread may still be playing, and esper's state is global.
    wait_for(lambda: not worker.active_threads, "the abandoned task to end")
    assert f"Resuming from game {kept}" in cli(*arguments).err


def test_a_result_counts_if_its_worker_dies_as_it_is_fetched(cluster, monkeypatch):
    from distributed import Client

    async def fetch_and_lose(client, *arguments, fetch=Client._gather_remote):
        response = await fetch(client, *arguments)
        for key in response["data"]:
            client._handle_lost_data(key)  # as the scheduler then tells it
        return response

    monkeypatch.setattr(Client, "_gather_remote", fetch_and_lose)
    with Workers(cluster=cluster.scheduler_address).map(abs, [(-1,)]) as results:
        assert list(results) == [1]


def test_a_run_goes_on_when_a_worker_joins_in_time(cluster):
    said = []
    with Workers(cluster=cluster.scheduler_address).connected(said.append) as workers:
        cluster.scale(0)
        wait_for(lambda: not cluster.scheduler.workers, "the worker to go")
        with workers.map(abs, [(-1,), (-2,)]) as results:
            wait_for(lambda: said, "the warning")
            cluster.scale(1)
            assert next(results) == 1
            wait_for(lambda: len(said) == 2, "the all-clear")
    assert ("within 30 s" in said[0], "goes on" in said[1]) == (True, True)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_second_run_leaves_the_results_of_a_running_one_alone(cli, app, tmp_path, seed):
    table = tmp_path / "out/results.csv"
    batch = Batch([RunOptions(seconds=0.1).prepare(app)], 3)
    first = batch.play(Workers(), table, lambda doing, share: None, print)
    next(first)
    spelling = tmp_path / "out/../out/results.csv"
    ran = cli("simulate", "--games=3", "--seconds=0.1", f"--seed={seed}", "--results", spelling)
    assert (ran.status, "another run is still writing" in ran.err) == (2, True)
    assert len(list(first)) == 2
    assert [row["game"] for row in rows_in(table)] == ["0", "1", "2"]
    assert list(table.parent.iterdir()) == [table]


def test_the_results_are_opened_no_more_often_for_more_games(cli, tmp_path):
    def openings(games):
        arguments = "simulate", f"--games={games}", "--seconds=0.05", *SCRIPTED_OPTIONS
        arguments += "--results", tmp_path / f"{games}.csv"
        with mock.patch.object(ResultsTable, "add", side_effect=KeyboardInterrupt):
            cli(*arguments)
        with mock.patch.object(Path, "open", autospec=True, side_effect=Path.open) as opening:
            assert cli(*arguments).status == 0
        return sum(call.args[0].parent == tmp_path for call in opening.call_args_list)

    assert 0 < openings(2) == openings(9)


def test_an_executor_of_one_core_is_used_and_its_failures_are_raised():
    with ThreadPoolExecutor(1) as executor:
        parallel = Parallel(1, ExecutorBackend(executor.submit, 1))
        assert parallel([delayed(threading.get_ident)()]) != [threading.get_ident()]
    with pytest.raises(RuntimeError, match="shutdown"):
        parallel([delayed(int)()])


def test_a_local_worker_that_dies_is_a_sentence():
    with (
        pytest.raises(TouchlineError, match="a worker was killed"),
        Workers(2).map(os._exit, [(1,)]) as results,
    ):
        list(results)


def test_no_more_workers_start_than_there_are_tasks():
    before = len(multiprocessing.active_children())
    with Workers(40).map(abs, [(-1,), (-2,)]) as results:
        assert list(results) == [1, 2]
        assert len(multiprocessing.active_children()) - before <= 2


def test_an_unreachable_scheduler_is_a_clear_error_that_loses_nothing(cli, monkeypatch, tmp_path):
    (table := tmp_path / "results.csv").write_text("earlier")
    monkeypatch.setattr("touchline.engine.runs.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nobody else can be listening there
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = cli("simulate", "--cluster", address, "--results", table)
    assert (ran.status, "no scheduler answered" in ran.err) == (2, True)
    assert (table.read_text(), list(tmp_path.glob("*.resume"))) == ("earlier", [])


def test_a_stopwatch_times_every_system_and_changes_nothing():
    run, stopwatch = RunOptions().prepare(), Stopwatch()
    match = run.match(run.lineup(), 0, None)
    stopwatch.watch(match)
    assert (match.play(), round(match.seconds, 4)) == next(simulate(run, 1))[2:]
    timed = stopwatch.seconds
    assert {"think", "step_ground", "judge_attacks"} <= {entry.name for entry in timed}
    assert min(timed.values()) > 0
    stopwatch.watch(None)
    match.step()
    assert not stopwatch.seconds
