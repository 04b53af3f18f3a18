"""Simulated Linux devices, through pyglet's real evdev and controller code. No hardware."""

import csv
import itertools
import os
import subprocess
import sys

import pytest

from support import evdev
from support.desktop import ROOT, wait_for
from support.evdev import EV_ABS, EV_KEY, FULL, HAT_X, HAT_Y, XBOX_BUTTONS
from touchline.engine.errors import InputError
from touchline.systems.app.devices.sdl_mapping import parse_mappings, users_mappings

UNKNOWN = "03000000efbe0000adde000001000000"
OTHER_UNKNOWN = "03000000efbe0000aede000001000000"
JOYSTICK_BUTTONS = range(0x120, 0x130)  # pyglet lists such a device as a joystick only
GAMEPAD_BUTTONS = range(0x130, 0x140)


class Rig:
    def __init__(self):
        self.presses = []
        self.pads = None

    def start(self, mappings=None):
        from touchline.systems.app.devices.pads import Pads

        self.pads = Pads(lambda pad, button: self.presses.append((pad.number, button)), mappings)
        return self.pads.connected

    def pump(self):
        import pyglet

        while pyglet.app.platform_event_loop.step(0):
            pass
        pyglet.app.platform_event_loop.dispatch_posted_events()
        self.pads.update(searching=True)

    def until_there_are(self, count):
        wait_for(lambda: self.pump() or len(self.pads.connected) == count, f"{count} pads")


@pytest.fixture
def rig(bus, monkeypatch):
    evdev.install(bus.folder, monkeypatch.setattr)
    from pyglet.input import controller

    monkeypatch.setattr(controller, "mapping_list", list(controller.mapping_list))
    monkeypatch.setattr("touchline.systems.app.devices.pads._SEARCH_EVERY", 0.01)
    rig = Rig()
    yield rig
    if rig.pads:
        rig.pads.close()


def test_stick_dpad_and_buttons_arrive_with_up_positive(bus, rig):
    device = bus.plug()
    (pad,) = rig.start()
    device.stick(-1, 1)
    rig.pump()
    assert pad.held_direction == (-1, 1)
    device.dpad(0, -1)
    device.tap("x")
    rig.pump()
    assert pad.held_direction == (0, -1)
    assert pad.read(consume=True)[1] == "x"


def test_identical_pads_are_told_apart(bus, rig):
    devices = [bus.plug() for _ in range(3)]
    assert len({(pad.guid, pad.controller.name) for pad in rig.start()}) == 1
    for device in devices:
        device.tap("a")
        rig.pump()
    assert sorted(rig.presses) == [(1, "a"), (2, "a"), (3, "a")]


@pytest.mark.parametrize("buttons", [None, JOYSTICK_BUTTONS], ids=["gamepad", "joystick"])
def test_an_unplugged_pad_lets_go_and_comes_back(bus, rig, buttons):
    connected = rig.start()
    device = bus.plug(buttons=buttons)
    rig.until_there_are(1)
    (pad,) = connected
    device.stick(1, 0)
    rig.pump()
    assert pad.held_direction == (1, 0)
    device.unplug()
    rig.until_there_are(0)
    assert (pad.connected, pad.held_direction) == (False, (0, 0))
    pad.rumble(1, 0.1)
    assert device.rumbles() == []
    bus.plug(buttons=buttons)
    rig.until_there_are(1)
    assert connected[0].number == 1


def test_a_backlog_loses_no_release(bus, rig):
    device = bus.plug()
    (pad,) = rig.start()
    for padding in range(58, 68):  # so that the release falls at the end of pyglet's buffer
        device.send((EV_KEY, XBOX_BUTTONS["a"], 1))
        rig.pump()
        device.send(*[(EV_ABS, 3, value) for value in range(padding)], (EV_KEY, 0x130, 0))
        device.send(*[(EV_ABS, 4, value) for value in range(70)])
        rig.pump()
        assert pad.values.buttons == ()


def test_rumble_reaches_the_device(bus, rig):
    device = bus.plug()
    rig.start()[0].rumble(0.5, 0.1)
    assert device.rumbles() == [0x7FFF]


def test_a_pad_whose_effects_fail_still_plays(bus, rig):
    device = bus.plug(effects_fail=True)
    rig.start()[0].rumble(1, 0.1)
    device.tap("a")
    rig.pump()
    assert rig.presses == [(1, "a")]


def test_a_pad_that_cannot_be_opened_is_explained(bus, rig):
    bus.plug(read_only=True)
    assert rig.start() == []
    assert "cannot be opened" in rig.pads.advice()[0]


def test_the_game_starts_without_an_input_folder(bus, rig):
    bus.folder.rename(bus.folder.with_name("gone"))
    assert rig.start() == []


@pytest.mark.parametrize("buttons", [GAMEPAD_BUTTONS, JOYSTICK_BUTTONS])
def test_an_unmapped_pad_is_guessed_and_says_so(bus, rig, buttons):
    device = bus.plug(UNKNOWN, buttons)
    (pad,) = rig.start()
    device.send((EV_KEY, buttons[0], 1), (EV_ABS, 1, -FULL))
    rig.pump()
    assert (pad.guessed, pad.values.buttons, pad.held_direction) == (True, ("a",), (0, 1))


@pytest.mark.parametrize("where", ["option", "home", "variable", "file variable"])
def test_a_users_own_mapping_is_used(bus, rig, home, monkeypatch, where):
    text = f"""# mine
        {OTHER_UNKNOWN},Another,a:b1,
        {UNKNOWN[:4]}abcd{UNKNOWN[8:].upper()},Mine,a:b5,leftx:a1,platform:Linux,
        {UNKNOWN},Mine on Windows,a:b0,platform:Windows,
    """
    home.mkdir()
    file = home / ("gamecontrollerdb.txt" if where == "home" else "mine.txt")
    file.write_text(text, "utf-8-sig", newline="\r\n")
    if "variable" in where:
        name, value = ("_FILE", str(file)) if "file" in where else ("", text)
        monkeypatch.setenv(f"SDL_GAMECONTROLLERCONFIG{name}", value)
    device = bus.plug(UNKNOWN, GAMEPAD_BUTTONS)
    (pad,) = rig.start(file if where == "option" else None)
    device.send((EV_KEY, GAMEPAD_BUTTONS[5], 1))
    rig.pump()
    assert (pad.controller.name, pad.guessed, rig.presses) == ("Mine", False, [(1, "a")])


def test_a_keyboard_like_button_does_not_shift_the_others(bus, rig):
    record_key = 167  # the Xbox Series pad's Share button, which SDL numbers last
    device = bus.plug(buttons=[record_key, *XBOX_BUTTONS.values()])
    rig.start()
    device.tap("a")
    rig.pump()
    assert rig.presses == [(1, "a")]


def test_a_wrong_mapping_is_named_by_line(tmp_path):
    (tmp_path / "mine.txt").write_text(f"# mine\n{UNKNOWN},Mine,a:button0\n")
    with pytest.raises(InputError, match=r"mine\.txt, line 2: 'a:button0'"):
        users_mappings(tmp_path / "mine.txt")


def outputs_of(pad):
    """In SDL's terms: sticks with y down, and each d-pad side a button."""
    (x, y), (right_x, right_y), (dpad_x, dpad_y) = (
        pad.values.stick,
        pad.right_stick,
        pad.values.dpad,
    )
    axes = {"leftx": x, "lefty": -y, "rightx": right_x, "righty": -right_y, **pad.triggers}
    sides = {"dpright": dpad_x > 0, "dpleft": dpad_x < 0, "dpup": dpad_y > 0, "dpdown": dpad_y < 0}
    held = [*pad.values.buttons, *(side for side, down in sides.items() if down)]
    return {name: v * FULL for name, v in axes.items() if abs(v * FULL) > 2} | dict.fromkeys(
        held, 1
    )


def events_for(row, buttons):
    kind, value = row["raw_input"][0], int(row["raw_value"] or 0)
    if kind == "h":
        x, y = bool(value & 2) - bool(value & 8), bool(value & 4) - bool(value & 1)
        return [(EV_ABS, HAT_X, x), (EV_ABS, HAT_Y, y)]
    if kind == "a":
        return [(EV_ABS, int(row["raw_input"][1:]), value)]
    return [(EV_KEY, buttons[int(row["raw_input"][1:])], value)] if kind == "b" else []


@pytest.mark.parametrize("buttons", [GAMEPAD_BUTTONS, JOYSTICK_BUTTONS])
def test_every_linux_pad_answers_as_sdl_does(bus, rig, shared_data, buttons):
    database = shared_data / "gamepads/gamecontrollerdb_excerpt.txt"
    mappings = {mapping.guid: mapping for mapping in parse_mappings(database.read_text(), "")}
    rows = csv.DictReader((shared_data / "gamepads/expected_outputs.csv").read_text().splitlines())
    connected, checked = rig.start(database), 0
    for guid, cases in itertools.groupby(rows, lambda row: row["guid"]):
        if guid not in mappings:
            continue
        rests = {
            binding.index: -FULL - 1
            for binding in mappings[guid].bindings
            if "trigger" in binding.output and binding.kind == "a" and not binding.half
        }
        device = bus.plug(guid, buttons, rests=rests)
        rig.until_there_are(1)
        for row in cases:
            events = events_for(row, buttons)
            device.send(*events)
            rig.pump()
            pairs = (
                output.split("=") for output in row["nonzero_outputs"].replace(";", " ").split()
            )
            expected = {name: int(value) for name, value in pairs if int(value) not in (-1, 0)}
            assert outputs_of(connected[0]) == pytest.approx(expected, abs=2), row
            device.send(*[(t, c, rests.get(c, 0) if t == EV_ABS else 0) for t, c, _ in events])
            checked += 1
        device.unplug()
        rig.until_there_are(0)
    assert (len(mappings), checked > 350) == (12, True)


def test_the_pads_command_lists_pads_and_shows_their_input(bus):
    bus.plug().tap("y")
    command = [sys.executable, "-P", ROOT / "tests/support/evdev.py", bus.folder, "pads"]
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    done = subprocess.run([*command, "--seconds=0.3"], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert evdev.XBOX_GUID in done.stdout
    assert "Pad 1: y" in done.stdout
