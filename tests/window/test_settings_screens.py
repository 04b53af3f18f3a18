"""Settings, an unknown pad and a French keyboard, in the real window with virtual pads."""

import json
import shutil
import subprocess
import time

import pytest

from support.desktop import unavailable, wait_for
from support.virtual_pads import FULL, PLAYSTATION, UNKNOWN
from touchline.engine.formats.log_reader import read_log


def saved(home):
    file = home / "settings.json"
    return json.loads(file.read_text()) if file.exists() else {}


def choose(pad, down):
    for _ in range(abs(down)):
        pad.flick(0, -1 if down > 0 else 1)
    pad.tap("a")


def played(home):
    """What the offence's controls did in the first round."""
    (path,) = wait_for(
        lambda: [p for p in home.glob("logs/*/*.jsonl") if b'"end"' in p.read_bytes()][:1], "a log"
    )
    return [row.pads["offence"] for row in read_log(path).rows]


@pytest.mark.slow
def test_a_pad_changes_every_setting_and_they_are_kept(launch, bus, home):
    pad = bus.plug(PLAYSTATION)
    game = launch(pads=bus)
    game.wait_until_on("Menu")
    choose(pad, 7)
    game.wait_until_on("Settings")
    for steps in (2, -5, -3, 0, 2, 1):  # dead zone, rumble, volume, full screen, text and colours
        pad.flick(0, -1)
        for _ in range(abs(steps)):
            pad.flick(steps // abs(steps), 0)
    wait_for(lambda: saved(home).get("colour_blind"), "the last setting")
    assert pad.rumbles()[-1] == 0x8000
    time.sleep(0.5)
    game.screenshot("settings")
    choose(pad, 2)
    game.wait_until_on("Controls")
    choose(pad, 2)
    pad.tap("y")  # shoots left from now on
    for _ in range(2):
        pad.flick(0, 1)
    for _ in range(3):
        pad.flick(-1, 0)  # to the keyboard's first seat
    choose(pad, 1)
    wait_for(lambda: game.keys("t") or saved(home)["keys"][0]["up"] == "T", "the key")
    game.screenshot("controls")
    settings = saved(home)
    assert settings["buttons"] == {"1": {"x": "y", "y": "x"}}
    levels = [settings[name] for name in ("dead_zone", "rumble", "volume", "text_size")]
    assert levels == [0.4, 0.5, 0.7, 1.25]
    game.keys("Escape", "Escape", "Escape", "Return")
    game.finish()

    game = launch("play", "--seat=offence=keyboard", "--set=time_limit=1")
    game.wait_until_on("Playing")
    game.do("keydown", "t")
    try:
        assert (0, 1) in {values.dpad for values in played(home)}
    finally:
        game.do("keyup", "t")
    game.screenshot("large-text")
    game.keys("Escape")
    game.wait_until_on("Paused")
    game.screenshot("large-pause")
    game.keys("Up", "Up", "Return")
    game.wait_until_on("Settings")
    game.keys(*["Down"] * 4, "Right")
    wait_for(lambda: saved(home)["full_screen"], "full screen")


@pytest.mark.slow
def test_an_unknown_pad_is_set_up_and_then_plays(launch, bus, home):
    pad = bus.plug(UNKNOWN, "Arcade stick", mapped=False)
    game = launch(pads=bus)
    game.wait_until_on("Menu")
    game.screenshot("offer")
    pad.tap(12)
    game.wait_until_on("New pad")
    for button in (5, 4, 3, 2, 5, 5, 9):
        pad.tap(button)
    for axis, way in ((1, -1), (1, 1), (0, -1)):
        for value in (way * FULL, 0):
            pad.set(("Axis", axis, value))
    time.sleep(0.5)
    game.screenshot("new-pad")
    for value in (FULL, 0):
        pad.set(("Axis", 0, value))
    pad.tap(5)  # it has no d-pad
    game.wait_until_on("Menu")
    assert (
        ",Arcade stick,a:b5,b:b4,x:b3,y:b2,start:b9," in (home / "gamecontrollerdb.txt").read_text()
    )
    pad.tap(5)
    game.wait_until_on("Players")
    pad.tap(5)
    wait_for(pad.rumbles, "it to join")
    pad.tap(5)
    game.wait_until_on("Playing")


@pytest.mark.slow
def test_damaged_settings_and_mappings_are_named_and_the_game_starts(launch, bus, home):
    home.mkdir()
    (home / "settings.json").write_text('{"volume": loud}')
    (home / "gamecontrollerdb.txt").write_text("# mine\nnonsense\n")
    game = launch(pads=bus)
    game.wait_until_on("Menu")
    game.screenshot("damaged")
    game.keys("Escape", "Return")
    _, told = game.process.communicate(timeout=60)
    assert game.process.returncode == 0
    assert (told.count("settings-damaged-1.json"), told.count("db.txt, line 2")) == (1, 1)


@pytest.mark.parametrize("layout", ["fr", "ru"])
@pytest.mark.slow
def test_keys_keep_their_places_on_other_keyboards(launch, display, home, layout):
    if not shutil.which("setxkbmap"):
        unavailable("this needs setxkbmap")
    subprocess.run(["setxkbmap", "-display", display, layout], check=True)
    try:
        game = launch("play", "--seat=offence=keyboard", "--set=time_limit=1")
        game.wait_until_on("Playing")
        game.do("keydown", 25, "keydown", 38)  # X11's codes for where W and A are in the US
        held = {values.dpad for values in played(home)}
        game.do("keyup", 25, "keyup", 38)
        game.screenshot(f"keyboard-{layout}")
    finally:
        subprocess.run(["setxkbmap", "-display", display, "us"], check=True)
    assert (-1, 1) in held
