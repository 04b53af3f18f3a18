"""Choosing a body, and shoving it, in the real window."""

import os
import subprocess
import sys

import pytest

from support.desktop import PATIENCE, wait_for
from support.logs import rows_so_far
from touchline.engine.formats.log_reader import read_log


@pytest.mark.slow
def test_a_drag_shoves_the_runner_and_the_log_verifies(launch, cli, tmp_path):
    game = launch("watch", "sprint", "--logs", tmp_path)
    game.wait_until_on("Sprint")
    game.do("mousemove", 400, 400, "mousedown", 1, "sleep", 0.2, "mousemove", 700, 400, "sleep", 1)
    game.screenshot("sprint-aiming")
    game.do("mouseup", 1)
    log = next(tmp_path.glob("*.jsonl"))
    wait_for(
        lambda: any("fallen" in row.started.values() for row in rows_so_far(tmp_path)), "a fall"
    )
    game.screenshot("sprint-fallen")
    game.keys("Escape")
    game.finish()
    events = [event for row in read_log(log).rows for event in row.events]
    assert [(event.name, round(event.strength)) for event in events] == [("shove", 300)]
    assert cli("replay", log, "--verify").status == 0


@pytest.mark.slow
def test_the_main_menu_leads_to_the_bodies(launch):
    game = launch()
    game.choose_entry("Simulated bodies")
    game.wait_until_on("Bodies")
    game.screenshot("bodies")


WATCH_EACH_BODY = """
from touchline.systems.app.devices.display import open_window
native = open_window()
from pyglet.window import key
from touchline.components.intent import Actor
from touchline.components.motor import Motor
from touchline.systems.app.screens.bipeds.bodies_menu import BodiesMenu
from touchline.systems.app.screens.game_window import GameWindow

def press(*symbols):
    for symbol in symbols:
        window.on_key_press(symbol, 0)
        window.on_key_release(symbol, 0)

window = GameWindow(native)
window.push(menu := BodiesMenu(window))
press(key.DOWN, key.DOWN, key.DOWN)  # to "Watch football"
for _ in range(4):
    press(key.RIGHT, key.RETURN)
    window.frame(0.1)
    match = window.screens[-1].rounds.match
    kinds = [motor.kind for _, motor in match.world.query(Actor, Motor)]
    print(menu.body, match.scene.name, *kinds)
    window.pop()
window.close()
"""


def test_the_menu_offers_every_body_in_football(display):
    command, env = [sys.executable, "-P", "-c", WATCH_EACH_BODY], os.environ | {"DISPLAY": display}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)
    assert sorted(line.split() for line in done.stdout.splitlines()) == [
        [body, "football", body, body, body]
        for body in ("hopper", "jointed", "motion_tree", "point_mass")
    ], done.stderr
