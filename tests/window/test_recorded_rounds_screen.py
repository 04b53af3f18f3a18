"""Cutting and pooling in Recorded rounds, by the window's own keys."""

import shutil
import time

from support.visitor import Visitor
from touchline.engine.formats.control_log import Cut
from touchline.engine.players.home import home, logs_folder
from touchline.engine.runs.run import RunOptions


def cut_and_pool(logs):
    first, *others = sorted(logs.iterdir())[:3]
    logs_folder("football").mkdir(parents=True)
    shutil.copy(first, logs_folder("football"))
    visitor = Visitor(RunOptions())
    visitor.session.trainer.refresh = lambda: refreshes.append(True)
    refreshes = []
    visitor.choose("Recorded rounds")
    listing = visitor.screen
    visitor.keys("TAB")
    visitor.screen.stop_at(60)
    visitor.keys("Q")
    visitor.screen.stop_at(31)
    assert "Cutting 0.52 to 1.02 s, for everyone" in visitor.reads("cutting")
    visitor.keys("Q")
    visitor.screen.stop_at(90)
    visitor.keys("Q", "RIGHT", "Q")
    assert listing.rounds[0].cuts() == [Cut(31, 61), Cut(90, 92)]
    visitor.keys("Q", "ESCAPE")
    assert "0.5 s cut" in visitor.reads("cut")
    assert refreshes

    visitor.window.on_file_drop(0, 0, [str(first), *map(str, others)])
    visitor.until_unseen(lambda: time.sleep(0.05) or len(listing.rounds) == 3)
    assert "Added 2 rounds of football. 1 round was here already." in listing.notice
    visitor.keys("P")
    visitor.until_unseen(lambda: time.sleep(0.05) or listing.notice.startswith("Saved 3 rounds"))
    assert (home() / "exports/football-rounds.zip").exists()
    visitor.window.close()


def test_a_stretch_is_cut_and_rounds_are_pooled(visit, scripted_logs):
    visit(cut_and_pool, scripted_logs)
