"""Choosing a body, and shoving it, in the real window."""

from support.desktop import wait_for
from touchline.engine.formats.log_reader import read_log


def test_a_drag_shoves_the_runner_and_the_log_verifies(launch, cli, tmp_path):
    game = launch("watch", "sprint", "--logs", tmp_path)
    game.wait_until_on("Sprint")
    game.do("mousemove", 400, 400, "mousedown", 1, "sleep", 0.2, "mousemove", 700, 400, "sleep", 1)
    game.screenshot("sprint-aiming")
    game.do("mouseup", 1)
    log = next(tmp_path.glob("*.jsonl"))
    wait_for(lambda: '"fallen"' in log.read_text(), "a fall")
    game.screenshot("sprint-fallen")
    game.keys("Escape")
    game.finish()
    events = [event for row in read_log(log).rows for event in row.events]
    assert [(event.name, round(event.strength)) for event in events] == [("shove", 300)]
    assert cli("replay", log, "--verify").status == 0


def test_the_menu_offers_every_body_in_football(launch, home):
    game = launch()
    game.choose_entry("Simulated bodies")
    game.wait_until_on("Bodies")
    game.screenshot("bodies")
    game.keys("Left", "Down", "Down", "Down", "Return")
    game.wait_until_on("Watching")
    game.screenshot("football-hoppers")
