"""Coaching in the real window, with a synthetic mouse and keys."""

import os
import shutil

import pytest

from support.desktop import ROOT, wait_for
from support.small_window import shrink
from touchline.content.coverage.tracking.learn_from_tracking import open_man_table


@pytest.mark.slow
def test_drag_undo_draw_and_crash(launch, home):
    game = launch()
    game.choose_entry("Coach defenders")
    game.wait_until_on("Coach defenders")
    game.screenshot("coach-menu")
    game.keys("Return")
    game.wait_until_on("Coaching")
    brain = home / "brains/man_drill/defender.brain"

    def examples():
        return open_man_table(brain).table.coached_count if brain.exists() else 0

    game.keys("Up", "Up")
    game.do("mousemove", 640, 330, "mousedown", 1, "mousemove", 700, 360)
    wait_for(lambda: examples() > 20, "the drag to be saved")
    game.screenshot("coach-dragging")
    game.do("mouseup", 1)
    game.keys("z")
    wait_for(lambda: examples() == 0, "the undo to be saved")

    game.keys("d")
    game.do("sleep", 1, "mousemove", 400, 400, "mousedown", 1, "mousemove", 700, 400)
    game.do("mousemove", 760, 250, "sleep", 0.3)
    game.screenshot("coach-drawing")
    game.do("mouseup", 1)
    wait_for((home / "plays/man_drill/route_1.toml").exists, "the route to be saved")

    game.keys("y")
    wait_for(lambda: examples() > 20, "the redo to be saved")
    game.process.kill()
    game.process.wait()
    assert open_man_table(brain).plays[0].startswith("slant (synthetic")


@pytest.mark.slow
def test_the_oldest_of_many_defenders_can_be_continued(launch, home):
    folder = home / "brains/man_drill"
    folder.mkdir(parents=True)
    for age in range(8):
        path = folder / f"cornerback-{age}.brain"
        shutil.copy(ROOT / "content/coverage/brains/man_drill/defender.brain", path)
        os.utime(path, (1e9 - age, 1e9 - age))
    oldest = path.read_bytes()
    game = launch()
    scale = shrink(game)
    game.choose_entry("Coach defenders")
    game.wait_until_on("Coach defenders")
    game.keys("Up", "Right", *["Down"] * 4)
    game.screenshot("coach-menu-many")
    game.keys("Return")
    game.wait_until_on("Coaching")
    x, y = int(640 * scale), int(330 * scale)
    game.do("mousemove", x, y, "mousedown", 1, "mousemove", x + 30, y + 15)
    wait_for(lambda: path.read_bytes() != oldest, "the oldest to learn")
    game.do("mouseup", 1)
