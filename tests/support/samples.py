"""Tiny inputs under the names that the manual uses."""

import shutil
from dataclasses import replace

from support.desktop import ROOT
from support.playing import SCRIPTED
from support.tracking import write_play
from touchline.engine.clone import Recorder
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.editor.sources import open_motion


def write_samples(folder):
    run = RunOptions(seats=SCRIPTED).prepare()
    lineup = run.lineup()
    lineup["offence"] = [replace(lineup["offence"][0], source="pad", name="Ada")]
    for game in range(3):
        with run.match(lineup, game, log := LogWriter(folder / "logs")) as match:
            match.play()
    shutil.copy(log.path, folder / "LOG")
    shutil.copy(ROOT / "tests/fixtures/v1.drills.json", folder / "FILE")
    shutil.copy(write_play(folder), folder / "other-games.csv")
    for name in ("Ada", "Bo"):
        with Recorder(folder / "league" / f"{name}.csv", "move,kick") as recorder:
            for row in range(24):
                recorder.add(1, row / 10, {"ball_x": row % 7}, {"move": "NS"[row % 2], "kick": 0})
    with Recorder(folder / "recordings/coins.csv", "across,down") as recorder:
        for row in range(24):
            recorder.add(1, row / 10, {"coin_x": row % 7}, {"across": row % 2, "down": 0})
    (folder / "office.map").write_text(("." * 22 + "\n") * 11)
    (folder / "take.txt").write_text("striker, turn around  # to face the door\n")
    celebration = open_motion("celebrate")
    celebration.save(folder / "volley.bvh", celebration.take)
    (folder / "jib.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
