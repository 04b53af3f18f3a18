"""From the menu to a duel against a real person's clone, and then against one's own."""

import time

import pytest

from support.desktop import wait_for
from support.small_window import shrink
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.players.archive import list_rounds


@pytest.mark.slow
def test_the_menu_seats_a_real_persons_clone(launch, home):
    game = launch()
    shrink(game)
    game.choose_entry("Duel")
    game.wait_until_on("Players")
    game.keys("space")
    game.screenshot("duel-lobby")
    game.keys("space")
    game.wait_until_on("Playing")
    (point,) = wait_for(lambda: list_rounds([home / "logs"], "duel"), "the kick-off")
    assert point.players["red"] == StoredSeat("keyboard", "Fox")
    assert point.players["blue"].name.startswith("Clone of p")


@pytest.mark.slow
def test_the_final_whistle_offers_ones_own_clone_by_the_chosen_method(launch, home):
    game = launch(
        "play",
        "duel",
        "--seed=1",
        "--set=goals=1",
        "--set=kickoff=blue",
        "--seat=red=keyboard",
        "--seat=blue=scripted",
    )
    shrink(game)
    game.wait_until_on("Playing")
    game.do("keydown", "w", "keydown", "space")
    time.sleep(3)
    game.screenshot("duel")
    game.wait_until_on("Full time")
    game.do("keyup", "w", "keyup", "space", "sleep", 0.7)
    game.screenshot("full-time")
    game.press_to_leave("Full time", "Return")
    game.wait_until_on("Playing")
    rounds = wait_for(lambda: list_rounds([home / "logs"], "duel")[:-1], "the next match")
    assert rounds[0].players["blue"] == StoredSeat("brain", "Clone of Player 1")

    game.do("keydown", "d", "sleep", 2.5, "keyup", "d", "key", "Escape")
    game.wait_until_on("Paused")
    game.screenshot("duel-paused")
    game.keys("Down", "Down", "Return")
    game.wait_until_on("Why")
    game.screenshot("duel-why")
    game.keys("Escape")
    game.wait_until_on("Paused")
    game.keys("Down", "Down", "Return")
    game.wait_until_on("Learning method")
    game.keys("Down")
    game.screenshot("methods")
    game.keys("Return")
    (path,) = home.glob("brains/duel/*/blue.brain")
    wait_for(lambda: read_brain(path).manifest.method == "layered", "the other method")
