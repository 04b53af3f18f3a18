"""Kills and Ctrl-C, sent to real processes at seeded moments."""

import contextlib
import itertools
import shutil
import signal
import sys
import time
from random import Random

import pytest
from msgspec.structs import replace

from support import children, glancing
from support.children import Child, command, in_a_terminal
from support.desktop import PATIENCE, ROOT, wait_for
from support.playing import SCRIPTED, SCRIPTED_OPTIONS
from support.tracking import write_play
from touchline.content.coverage.brain import TICKS_A_SAMPLE
from touchline.content.coverage.coaching.session import CoachingSession, open_table
from touchline.content.coverage.tracking.learn_from_tracking import open_man_table
from touchline.engine.formats import log_writer
from touchline.engine.formats.brain_file import brains_in, read_brain
from touchline.engine.formats.log_reader import read_log, read_logs
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import UNSEEN
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.training import Trained
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import TICK, TICK_RATE
from touchline.systems.app.cli.main import main


def counter():
    return children.context().RawValue("i", 0)


def record(folder, played):
    run = RunOptions(seats=SCRIPTED).prepare()
    for game in range(1000):
        with run.match(run.lineup(), game, LogWriter(folder)) as match:
            while match.outcome is None:
                match.step()
                played.value += 1


@pytest.mark.parametrize("seed", range(3))
def test_a_kill_while_recording_loses_at_most_a_second(app, tmp_path, seed):
    played, moment = counter(), Random(seed).randrange(100, 900)
    child = Child(record, tmp_path, played)
    child.wait_for(lambda: played.value > moment, "play")
    child.kill()
    logs = list(read_logs([tmp_path], lambda warning: None))
    assert played.value - sum(len(log.rows) for log in logs) <= TICK_RATE
    assert all(log.outcome for log in logs[:-1])
    assert verify(app, logs[-1]) is None


def coach(path, dragged):
    run = RunOptions("man_drill").prepare()
    session = CoachingSession(run, open_table(run, path), path, stages=UNSEEN)
    session.speed, session.ready = 1.0, 0.0
    session.press((5.0, 5.0))
    while True:
        time.sleep(TICK)  # saving races against real time
        session.advance(TICK)
        dragged.value = session.tick


def test_a_kill_while_coaching_loses_at_most_a_second(tmp_path):
    earlier, random = ROOT / "tests/fixtures/coverage-man-v1.brain", Random(0)
    before, coaches = open_man_table(earlier).table, []
    for moment in sorted(random.randrange(65, 85) for _ in range(3)):
        path, dragged = shutil.copy(earlier, tmp_path / f"{len(coaches)}.brain"), counter()
        coaches.append((Child(coach, path, dragged), path, dragged, moment))
    for child, _, dragged, moment in coaches:
        child.wait_for(lambda: dragged.value > moment, "a drag")  # noqa: B023
        child.kill()
    for _, path, dragged, _ in coaches:
        after = open_man_table(path).table
        assert len(after.recorded) == len(before.recorded)
        assert dragged.value - after.coached_count * TICKS_A_SAMPLE <= TICK_RATE


def save_for_ever(source, folder, saves):
    trained = Trained({role: read_brain(path) for role, path in brains_in(source).items()})
    while True:
        saves.value += 1
        trained.save(folder)


def test_a_kill_while_training_leaves_every_brain_whole(cli, football, scripted_logs, tmp_path):
    folder, random = shutil.copytree(football.bundled_brains, tmp_path / "brains"), Random(0)
    child = command("train", scripted_logs, "-o", folder)
    child.wait_until_it_says("Learning")
    time.sleep(random.uniform(0, 0.05))
    child.kill()
    while not list(folder.glob(".*")):  # until a kill has fallen in the middle of a file
        saves = counter()
        child = Child(save_for_ever, football.bundled_brains, folder, saves)
        child.wait_for(lambda: saves.value, "saving")  # noqa: B023
        time.sleep(random.uniform(0, 0.05))
        child.kill()
    assert list(brains_in(folder)) == list(brains_in(football.bundled_brains))
    for path in brains_in(folder).values():
        assert read_brain(path).manifest == read_brain(football.bundled_brains / path.name).manifest
    assert cli("check", folder).status == 0


def test_the_window_hears_if_learning_is_killed(tmp_path):
    trainer = BackgroundTrainer(RunOptions(), [tmp_path])
    trainer.refresh()
    trainer._job[0].kill()
    trainer.poll(PATIENCE)
    assert (trainer.busy, "stopped early" in trainer.error) == (False, True)


@pytest.mark.parametrize(
    ("words", "under_way"),
    [
        ("train {logs} -o {out}", "Learning"),
        ("compare {logs} --brains {brains} -o {out}/kept", "Reading"),
        ("export {many} -o {out}/kept", "Exporting"),
        ("tune hopper -o {out}/kept", "Tuning"),
        ("coach learn {pairs} -o {out}/offence.brain", "%"),
        ("coach test {table} {pairs} -o {out}/kept", "%"),
        ("watch --seconds 600 --video {out}/kept.gif", "%"),
    ],
)
def test_ctrl_c_ends_a_job_quietly_and_spares_its_earlier_output(
    words, under_way, football, scripted_logs, tmp_path, monkeypatch, request
):
    if words.startswith("watch"):
        request.getfixturevalue("opengl")
        monkeypatch.delenv("DISPLAY", raising=False)
    out, many, pairs = tmp_path / "out", tmp_path / "many", write_play(tmp_path)
    pairs.write_text(pairs.read_text() + f"{pairs.read_text().splitlines()[1]}\n" * 3000)
    for folder in (out, many):
        folder.mkdir()
    for number in range(200):
        (many / f"{number}.jsonl").hardlink_to(min(scripted_logs.iterdir()))
    earlier = dict.fromkeys(("kept", "kept.gif", "offence.brain"), "earlier")
    for name, text in earlier.items():
        (out / name).write_text(text)
    places = {"logs": scripted_logs, "many": many, "out": out, "pairs": pairs}
    places |= {"brains": football.bundled_brains}
    places |= {"table": ROOT / "tests/fixtures/coverage-man-v1.brain"}
    child = command(*(word.format(**places) for word in words.split()))
    child.wait_until_it_says(under_way)
    ran = child.interrupt()
    assert (ran.status, "Traceback" in ran.err) == (130, False)
    assert {path.name: path.read_text() for path in out.iterdir()} == earlier


@pytest.mark.parametrize(
    "words",
    [
        ["simulate", "--games=100000", *SCRIPTED_OPTIONS],
        ["tournament", "scripted", "bundled", "--games=100000"],
        ["direct", "clubhouse", *["striker, wait for 60 seconds"] * 9, "--headless"],
    ],
    ids=lambda words: words[0],
)
def test_ctrl_c_keeps_the_log_under_way(words, tmp_path):
    child = command(*words, "--logs", tmp_path / "logs")
    child.wait_for(lambda: any(p.stat().st_size > 7_000 for p in tmp_path.glob("logs/*")), "a log")
    ran = child.interrupt()
    assert (ran.status, "Traceback" in ran.err) == (130, False)
    logs = [read_log(path) for path in tmp_path.glob("logs/*") if path.stat().st_size]
    assert sum(len(log.rows) for log in logs) >= TICK_RATE


def test_ctrl_c_ends_tuning_though_the_optimiser_swallows_it(cli, tmp_path, monkeypatch):
    from cma import CMAEvolutionStrategy

    def ask(strategy, ask=CMAEvolutionStrategy.ask):
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        return ask(strategy)

    monkeypatch.setattr(CMAEvolutionStrategy, "ask", ask)
    assert cli("tune", "hopper", "--rounds=1", "-o", tmp_path / "gains.toml").status == 130


def play_until_ctrl_c():
    def enough(window):
        rounds = window.screens[0].rounds
        window.keyboard.press("W")
        rounds.waiting = 0
        if rounds.match.tick > 10:
            signal.raise_signal(signal.SIGINT)

    glancing.close_after(enough)
    main(["play", "--seat=offence=keyboard"])


def test_ctrl_c_closes_the_window_and_keeps_the_round(display, home, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    ran = Child(play_until_ctrl_c).finish()
    assert (ran.status, "Traceback" in ran.err) == (130, False)
    (log,) = map(read_log, home.glob("logs/football/*.jsonl"))
    assert (log.outcome, len(log.rows) > 10) == ("abandoned", True)


def test_ctrl_c_at_any_line_of_the_writer_leaves_a_log_that_reads(tmp_path):
    log = read_log(ROOT / "tests/fixtures/take-v1.jsonl")
    rows = [replace(log.rows[0], tick=tick) for tick in range(TICK_RATE + 1)]

    def interrupt(frame, event, argument):
        if event == "line" and next(lines) == moment:
            raise KeyboardInterrupt
        return interrupt if frame.f_globals is vars(log_writer) else None

    for moment in itertools.count():
        writer, lines = LogWriter(tmp_path), itertools.count()
        writer.begin(log.header)
        for row in rows[:-2]:
            writer.write(row)
        sys.settrace(interrupt)
        with contextlib.suppress(KeyboardInterrupt):
            for row in rows[-2:]:
                writer.write(row)
            writer.end("done")
        sys.settrace(None)
        writer.end("abandoned")  # as closing the match does
        kept = read_log(writer.path).rows
        assert kept == rows[: len(kept)]
        if next(lines) <= moment:
            break
    assert (moment > 20, kept) == (True, rows)


CTRL_C_AT_THE_FIRST_IMPORT_OF = """
import signal, sys, time
def press(): signal.raise_signal(signal.SIGINT)
def disguise():
    try: press()
    except KeyboardInterrupt: raise ImportError("as a compiled module reports it") from None
def lose():
    type("Finalized", (), {"__del__": lambda self: press()})()
    for _ in range(1000): time.sleep(0.01)
def watch(event, arguments):
    if event == "import" and arguments[0] == sys.argv[1]: globals()[sys.argv[2]]()
sys.addaudithook(watch)
from touchline.systems.app.cli.main import main
main(["--version"])
"""


@pytest.mark.parametrize(
    ("module", "how"),
    [("touchline.systems.app.cli.interrupts", "press"), ("rich", "disguise"), ("rich", "lose")],
)
def test_ctrl_c_in_the_first_moments_is_quiet(module, how):
    with in_a_terminal("-c", CTRL_C_AT_THE_FIRST_IMPORT_OF, module, how) as (process, _):
        assert (process.communicate(timeout=PATIENCE), process.returncode) == (("", ""), 130)


@pytest.mark.slow
def test_ctrl_c_stops_every_job_of_a_batch(tmp_path):
    table = tmp_path / "results.csv"
    words = ["simulate", "--games=5000", "--seconds=0.5", "--jobs=2", f"--results={table}"]
    with in_a_terminal(ROOT / "run_game.py", *words, *SCRIPTED_OPTIONS) as (process, press_ctrl_c):
        wait_for(lambda: table.exists() and table.read_text().count("\n") > 1, "results")
        press_ctrl_c()
        _, errors = process.communicate(timeout=PATIENCE)  # which waits for the workers too
    assert (process.returncode, "Traceback" in errors) == (130, False), errors
    assert table.with_name("results.csv.resume").exists()
