"""Join, play, learn and watch in the real window, with simulated pads and synthetic keys."""

import itertools
import time

import pytest

from support.desktop import wait_for
from support.small_window import shrink
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.verify import verify


def finished_logs(home):
    paths = sorted(home.glob("logs/football_arcade/*.jsonl"))
    return [read_log(path) for path in paths if b'"type":"end"' in path.read_bytes()[-80:]]


def test_three_pads_join_play_learn_and_watch(launch, bus, home, app):
    first, second = bus.plug(), bus.plug()
    game = launch(pads=bus)
    shrink(game)
    game.wait_until_on("Menu")
    game.screenshot("menu")
    first.tap("a")
    game.wait_until_on("Players")

    third = bus.plug()  # after the game has started
    for pad in (first, second, third):
        wait_for(lambda pad=pad: pad.rumbles() or pad.tap("a") or time.sleep(1), "a pad to join")
    second.tap("x")
    game.wait_until_on("Name")
    second.flick(1, 0)
    second.tap("a")
    game.screenshot("name")
    second.tap("start")
    game.wait_until_on("Players")
    game.screenshot("lobby")
    for pad in (first, second, third):
        pad.tap("a")
    game.wait_until_on("Playing")

    first.stick(0, 1)
    for step in itertools.count():
        second.stick(0.4 * (-1) ** step, -1)
        third.dpad((-1) ** step, 0)
        time.sleep(0.4)
        if step == 6:
            game.screenshot("playing")
        if step % 8 == 7:
            first.tap("x")
        logs = finished_logs(home)
        if len(logs) >= 2 and sum(len(log.rows) for log in logs) > 400:
            break
        assert step < 300

    third.unplug()
    game.wait_until_on("Waiting for a pad")
    game.screenshot("unplugged")
    third = bus.plug()
    game.wait_until_on("Playing")

    first.stick(0, 0)
    third.tap("start")
    game.wait_until_on("Paused")
    third.flick(0, -1)
    game.screenshot("paused")
    third.tap("a")
    game.wait_until_on("Learning")
    game.screenshot("learning")
    game.wait_until_on("Watching")
    before = game.screenshot("clones")
    wait_for(lambda: game.screenshot("clones") != before, "the clones to move")

    names = {"offence": "Fox", "defence": "B", "keeper": "Hawk"}
    assert logs[0].header.seats == {role: [StoredSeat("pad", name)] for role, name in names.items()}
    assert logs[0].rows[30].state["offence"][4] > 3  # up on the stick is toward the goal
    assert logs[0].rows[30].pads["offence"].stick[1] > 0.99
    assert verify(app, logs[0]) is None
    assert len(first.rumbles()) > 1  # once on joining, then on contact
    for role, name in names.items():
        (path,) = home.glob(f"brains/football_arcade/**/{role}.brain")
        assert read_brain(path).manifest.teachers == [name]


@pytest.mark.slow
def test_the_keyboard_and_mouse_fill_three_seats(launch, home):
    game = launch()
    scale = shrink(game)
    game.wait_until_on("Menu")
    game.click(int(200 * scale), int(226 * scale))
    game.wait_until_on("Players")
    game.screenshot("empty-lobby")
    game.keys("space", "Return", "m", "q")
    game.wait_until_on("Name")
    game.do("type", "--delay", 60, "Zoe M")
    game.keys("Return")
    game.wait_until_on("Players")
    game.click(int(740 * scale), int(656 * scale))
    game.wait_until_on("Playing")
    game.do("keydown", "a", "keydown", "Right", "keydown", "k", "keydown", "Shift_L")
    (log, *_) = wait_for(lambda: finished_logs(home), "a round to end")
    game.do("keyup", "a", "keyup", "Right", "keyup", "k", "keyup", "Shift_L")

    assert log.outcome == "out"
    assert log.header.seats["offence"] == [StoredSeat("keyboard", "Zoe M")]
    intents = log.rows[-1].intents
    assert [intents[role].act for role in ("offence", "defence")] == ["sprint", None]
    assert intents["offence"].velocity == (0, 3.2)
    assert intents["defence"].velocity == (0, -2.8)
    assert intents["keeper"].velocity == (-2.8, 0)

    game.keys("Escape")
    game.wait_until_on("Paused")
    game.keys("Up", "Return")
    game.wait_until_on("Players")
    game.keys("Escape")
    game.wait_until_on("Menu")
    game.keys("Escape", "Return")
    game.finish()
