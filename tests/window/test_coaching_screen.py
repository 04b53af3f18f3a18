"""Coaching in the real window, with a synthetic mouse and keys."""

from support.desktop import wait_for
from touchline.content.coverage.tracking.learn_from_tracking import open_man_table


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
