"""Taking over, rewinding, asking why and dropping rounds, in the real window."""

import shutil
import time

from support.desktop import wait_for
from touchline.engine.archive import list_rounds
from touchline.engine.formats.log_reader import read_log
from touchline.engine.rewinding import corrections_in
from touchline.engine.verify import verify

DOWN = (0, -1)


def saved(home, count=1):
    """The rounds, once there are as many and all have ended."""

    def whole():
        rounds = list_rounds([home / "logs"], "football")
        return len(rounds) >= count and all(each.end for each in rounds) and rounds

    return wait_for(whole, "a corrected round")


def choose(game, pad, row):
    pad.tap("start")
    game.wait_until_on("Paused")
    for _ in range(row):
        pad.flick(*DOWN)
    game.screenshot("watch-menu")
    pad.tap("a")


def test_a_pad_rewinds_corrects_compares_and_undoes(launch, bus, home, app):
    pad = bus.plug()
    game = launch("watch", "--seed=1", pads=bus)
    game.wait_until_on("Watching")
    time.sleep(2)
    game.screenshot("watching")
    choose(game, pad, 1)
    game.wait_until_on("Rewind")
    for _ in range(2):
        pad.flick(1, 0)
    pad.tap("y")
    pad.tap("y")
    game.screenshot("rewind")
    pad.tap("x")
    game.wait_until_on("Why")
    game.screenshot("why-keeper")
    pad.tap("a")
    game.wait_until_on("Watching")
    pad.stick(1, 0)
    (corrected,) = saved(home)
    pad.stick(0, 0)
    game.screenshot("corrected")

    log = read_log(corrected.path)
    assert log.rows[0].intents["keeper"].source == "replay"
    assert list(corrections_in(log)) == ["keeper"]
    assert verify(app, log) is None

    choose(game, pad, 3)
    game.wait_until_on("Before and after")
    assert len(list(home.glob("brains/football/*/keeper.brain"))) == 1
    time.sleep(2)
    game.screenshot("before-and-after")
    pad.tap("b")
    game.wait_until_on("Paused")
    pad.flick(*DOWN)
    pad.tap("a")
    wait_for(lambda: not list(home.glob("brains/football/*/keeper.brain")), "it to be unlearned")
    assert [each.dropped for each in saved(home)] == [True]


def test_keys_and_mouse_take_over_and_tend_the_rounds(launch, home, one_log):
    game = launch()
    game.wait_until_on("Menu")
    game.screenshot("title")
    game.keys("Down", "Down", "Return")
    game.wait_until_on("Watching")
    game.do("mousemove", 20, 400, "mousedown", 1, "sleep", 1, "mouseup", 1)
    game.do("key", "Tab", "keydown", "Right", "sleep", 1)
    game.screenshot("taken-over")
    game.do("keyup", "Right", "key", "Escape")
    game.wait_until_on("Paused")
    game.keys("Up", "Up", "Return")
    game.wait_until_on("Line-up")
    game.keys("Down", "Right")
    game.screenshot("line-up")
    game.keys("Return")
    game.wait_until_on("Watching")
    steered = {
        (actor, intent.velocity)
        for each in saved(home)
        for row in read_log(each.path).rows
        for actor, intent in row.intents.items()
        if intent.source == "correction"
    }
    assert ("defence", (0, -2.8)) in steered
    assert any(actor == "offence" and velocity[1] > 2 for actor, velocity in steered)

    shutil.copy(one_log, home / "logs/football")
    game.keys("Escape", "Up", "Return")
    game.wait_until_on("Menu")
    game.keys("Down", "Return")
    game.wait_until_on("Recorded rounds")
    game.click(1140, 159)
    wait_for(lambda: saved(home)[0].dropped, "the round to be dropped")
    game.screenshot("rounds")
    game.keys("q")
    wait_for(lambda: not saved(home)[0].dropped, "the round to be restored")
    game.keys("Right", "Return")
    game.wait_until_on("Replay")
    game.click(800, 44)
    plain = game.screenshot("replay")
    game.keys("q")
    game.wait_until_on("Why")
    assert game.screenshot("why") != plain
    game.keys("Escape", "Escape", "Escape", "Return")
    game.finish()
