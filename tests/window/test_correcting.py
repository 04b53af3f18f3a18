"""Taking over, rewinding, asking why and dropping rounds, in the real window."""

import shutil
import time

import pytest

from support.desktop import wait_for
from support.small_window import shrink
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.formats.drills import Drill, write_drills
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players.archive import list_rounds
from touchline.engine.runs.rewinding import corrections_in
from touchline.engine.runs.verify import verify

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


@pytest.mark.slow
def test_a_pad_rewinds_corrects_compares_and_undoes(launch, bus, home, app):
    pad = bus.plug()
    game = launch("watch", "--seed=1", pads=bus)
    shrink(game)
    game.wait_until_on("Watching")
    time.sleep(2)  # so that there is something to rewind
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
    game.screenshot("before-and-after")
    pad.tap("b")
    game.wait_until_on("Paused")
    pad.flick(*DOWN)
    pad.tap("a")
    wait_for(lambda: not list(home.glob("brains/football/*/keeper.brain")), "it to be unlearned")
    assert [each.dropped for each in saved(home)] == [True]


@pytest.mark.slow
def test_keys_and_mouse_take_over_and_tend_the_rounds(launch, home, one_log):
    game = launch("menu", "football")
    scale = shrink(game)
    game.wait_until_on("Menu")
    game.screenshot("title")
    game.keys("Down", "Down", "Return")
    game.wait_until_on("Watching")
    game.do("mousemove", 20, int(400 * scale), "mousedown", 1, "sleep", 1, "mouseup", 1)
    game.do("key", "Tab", "keydown", "Right", "sleep", 1)
    game.screenshot("taken-over")
    game.do("keyup", "Right", "key", "Escape")
    game.wait_until_on("Paused")
    game.keys("Up", "Up", "Up", "Return")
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
    game.click(int(1140 * scale), int(159 * scale))
    wait_for(lambda: saved(home)[0].dropped, "the round to be dropped")
    game.screenshot("rounds")
    game.keys("q")
    wait_for(lambda: not saved(home)[0].dropped, "the round to be restored")
    game.keys("Right", "Return")
    game.wait_until_on("Replay")
    game.click(int(800 * scale), int(44 * scale))
    plain = game.screenshot("replay")
    game.keys("q")
    game.wait_until_on("Why")
    assert game.screenshot("why") != plain
    game.keys("Escape", "Escape", "Escape", "Return")
    game.finish()


@pytest.mark.slow
def test_someone_drills_against_their_own_clone_which_goes_on_learning(launch, home, tmp_path):
    drills = tmp_path / "wide.drills.json"
    write_drills(drills, "football", [Drill("Wide", {"offence": (-14.0, -6.0)})])
    game = launch("play", "--drills", drills)
    shrink(game)
    game.wait_until_on("Players")
    game.keys("space", "space")
    game.wait_until_on("Playing")
    game.screenshot("drill")
    game.do("keydown", "a")
    wait_for(lambda: list(home.glob("brains/football/fox*/offence.brain")), "Fox's clone")
    game.do("keyup", "a")
    game.keys("Escape", "Up", "Return")
    game.wait_until_on("Players")
    game.keys("d", "Tab")
    game.wait_until_on("Line-up")
    game.keys("Left", "Return")
    game.wait_until_on("Players")
    game.screenshot("lobby-clone")
    game.keys("space")
    game.wait_until_on("Playing")
    game.do("keydown", "w")

    def against_the_clone():
        latest = list_rounds([home / "logs"], "football")[0]
        return latest.end and latest.players["defence"] == StoredSeat("keyboard", "Fox") and latest

    latest = wait_for(against_the_clone, "a round against the clone")
    game.do("keyup", "w")
    assert latest.players["offence"] == StoredSeat("brain", "Clone of Fox")
    assert read_log(latest.path).rows[0].state["offence"][:2] == (-14, -6)


@pytest.mark.slow
def test_nothing_is_learned_or_played_while_people_are_away(launch, bus, home):
    first, second = bus.plug(), bus.plug()
    game = launch("play", "--set=time_limit=0.5", pads=bus)
    shrink(game)
    game.wait_until_on("Players")
    for pad in (first, second):
        wait_for(lambda pad=pad: pad.rumbles() or pad.tap("a") or time.sleep(1), "a pad to join")
    first.tap("a")
    second.tap("b")  # which leaves only someone who is ready
    game.wait_until_on("Playing")
    game.wait_until_on("Paused")
    game.screenshot("unattended")
    assert [each.dropped for each in saved(home)] == [True]

    first.unplug()
    first = bus.plug()
    first.tap("start")
    game.wait_until_on("Playing")
    game.wait_until_on("Paused")
    first.flick(*DOWN)
    first.tap("a")
    game.wait_until_on("No clones yet")
    first.tap("b")
    game.wait_until_on("Paused")
    assert [each.dropped for each in saved(home)] == [True, True]
