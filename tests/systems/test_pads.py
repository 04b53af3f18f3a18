"""SDL's virtual joysticks, through the real SDL and our real pad code. No hardware."""

import csv
import itertools
import os
import subprocess
import sys

import pytest

from support import virtual_pads
from support.desktop import ROOT, wait_for
from support.virtual_pads import FULL, PLAYSTATION, SWITCH, UNKNOWN, XBOX
from touchline.engine.errors import InputError
from touchline.systems.app.devices.pads import Pads
from touchline.systems.app.devices.settings import Settings
from touchline.systems.app.devices.unmapped_pad import Answers

PLATFORM = {"win32": "Windows", "darwin": "Mac OS X"}.get(sys.platform, "Linux")
GUID = "ff000000efbe0000adde000000007600"  # of an unknown virtual pad, without its name's checksum


class Table:
    """Pads, and the presses that have come from them."""

    def __init__(self):
        self.presses, self.settings, self.pads = [], Settings(), None

    def start(self, mappings=None):
        self.pads = Pads(self._pressed, self.settings, mappings)
        return self.pads.connected

    def pump(self):
        self.pads.update()

    def _pressed(self, pad, button):
        self.presses.append((pad.number, button))


@pytest.fixture
def table(bus, monkeypatch):
    virtual_pads.install(bus.folder, monkeypatch.setattr)
    table = Table()
    yield table
    if table.pads:
        table.pads.close()


def test_stick_dpad_and_buttons_arrive_with_up_positive(bus, table):
    device = bus.plug()
    (pad,) = table.start()
    device.stick(-1, 1)
    table.pump()
    assert pad.held_direction == (-1, 1)
    device.dpad(0, -1)
    device.tap("x")
    table.pump()
    assert pad.held_direction == (0, -1)
    assert pad.read(consume=True)[1] == "x"
    assert pad.values.buttons == ()


def test_identical_pads_are_told_apart(bus, table):
    devices = [bus.plug() for _ in range(3)]
    assert len({(pad.guid, pad.name) for pad in table.start()}) == 1
    for device in devices:
        device.tap("a")
    table.pump()
    assert table.presses == [(1, "a"), (2, "a"), (3, "a")]


def test_an_unplugged_pad_lets_go_and_comes_back(bus, table):
    connected = table.start()
    device, other = bus.plug(), bus.plug()
    device.stick(1, 0)
    table.pump()
    pad = connected[0]
    assert pad.held_direction == (1, 0)
    device.unplug()
    other.tap("b")
    table.pump()
    assert (pad.connected, pad.held_direction, table.presses[-1]) == (False, (0, 0), (2, "b"))
    pad.rumble(1, 0.1)
    assert device.rumbles() == []
    bus.plug()
    for _ in range(5):
        table.pump()
    assert [each.number for each in connected] == [2, 1]


@pytest.mark.parametrize(("setting", "felt"), [(1, [0x8000]), (0.5, [0x4000]), (0, [])])
def test_rumble_reaches_the_device_as_strongly_as_it_is_set(bus, table, setting, felt):
    device, table.settings.rumble = bus.plug(), setting
    table.start()[0].rumble(0.5, 10)
    assert device.rumbles() == felt


def test_rumble_stops_when_the_game_does(bus, table):
    device = bus.plug()
    table.start()[0].rumble(1, 10)
    table.pads.close()
    assert device.rumbles() == [0xFFFF, 0]


def test_the_dead_zone_is_the_one_in_the_settings(bus, table):
    device = bus.plug()
    (pad,) = table.start()
    for dead_zone, direction in ((0.5, (0, 0)), (0.2, (1, 0))):
        table.settings.dead_zone = dead_zone
        device.stick(0, 0)
        device.stick(0.4, 0)
        table.pump()
        assert pad.held_direction == direction


@pytest.mark.parametrize(("model", "printed"), [(XBOX, "AX"), (PLAYSTATION, "✕□"), (SWITCH, "BY")])
def test_a_pad_says_what_is_printed_on_its_buttons(bus, table, model, printed):
    bus.plug(model)
    (pad,) = table.start()
    assert pad.legend("a") + pad.legend("x") == printed


def test_one_pads_buttons_can_change_places_with_a_trigger_too(bus, table):
    first, second = bus.plug(rests=[(5, -FULL - 1)]), bus.plug()
    pad = table.start()[0]
    table.settings.bind_button(1, "a", "b")
    table.settings.bind_button(1, "x", "righttrigger")
    first.tap("b")
    first.tap("a")
    for value in (FULL, FULL - 9, -FULL - 1):
        first.set(("Axis", 5, value))
    second.tap("b")
    table.pump()
    assert table.presses == [(1, "a"), (1, "b"), (1, "x"), (2, "b")]
    assert (pad.legend("a"), pad.legend("x"), pad.values.buttons) == ("B", "RT", ())


def test_an_unknown_pad_is_mapped_by_pressing_each_button_and_is_then_remembered(bus, table):
    device = bus.plug(UNKNOWN, "Odd, pad", mapped=False)
    assert table.start() == []
    (unmapped,), answers = table.pads.unmapped, Answers()
    unmapped.note_rests()
    unmapped.on_input = answers.answer
    for button in (7, 3, 3, 2, 7, 7, 7, 9):  # 3 twice counts once; 7 again skips
        device.tap(button)
    for axis, way in ((3, 1), (3, -1), (2, -1), (2, 1)):  # its stick is upside down
        for share in (0.7, 1, 0.9, 0):
            device.set(("Axis", axis, round(way * share * FULL)))
    for mask in (1, 3, 4, 8, 2):
        device.set(("Hat", 0, mask))
    table.pump()
    assert answers.asking is None
    table.pads.adopt(unmapped, answers)
    assert (table.pads.unmapped, len(table.pads.connected)) == ([], 1)

    table.pads.close()
    device = bus.plug(UNKNOWN, "Odd, pad", mapped=False)
    (pad,) = table.start()
    table.presses.clear()
    for button in (7, 3, 2, 9):
        device.tap(button)
    device.set(("Axis", 3, FULL), ("Axis", 2, FULL))
    table.pump()
    assert [name for _, name in table.presses[:4]] == ["a", "b", "x", "start"]
    assert (pad.name, pad.held_direction) == ("Odd  pad", (1, 1))


def test_a_pad_with_no_stick_skips_all_its_directions_at_once():
    answers = Answers()
    for source in ("b0", "b1", *["b0"] * 6):
        answers.answer(source)
    assert answers.asking == "dpup"
    answers.answer("b0")
    assert answers.asking == "dpup"  # since it would then have no way to move
    answers.undo()
    assert answers.asking == "b"


def test_a_known_pad_can_be_set_up_again(bus, table):
    device, answers = bus.plug(), Answers()
    (pad,) = table.start()
    unmapped = table.pads.set_up_again(pad)
    unmapped.on_input = answers.answer
    for button in (3, 2, *[3] * 6, 11, 12, 13, 14):
        device.tap(button)
    table.pump()
    table.pads.adopt(unmapped, answers)
    table.pads.set_up_again(None)
    device.tap(3)
    table.pump()
    assert (answers.asking, table.presses) == (None, [(1, "a")])


def test_a_pad_that_takes_a_number_takes_its_buttons(bus, table):
    first, second = bus.plug(), bus.plug()
    table.settings.bind_button(1, "a", "b")
    pads = table.start()
    table.pads.renumber(pads[1], 1)
    first.tap("b")
    second.tap("b")
    table.pump()
    assert table.presses == [(2, "b"), (1, "a")]
    assert [pad.label for pad in pads] == ["Pad 2", "Pad 1"]


SOURCES = ["home", "file variable", "variable", "option"]


@pytest.mark.parametrize("last", SOURCES)
def test_a_users_own_mappings_are_used_and_the_last_wins(bus, table, home, monkeypatch, last):
    home.mkdir()
    for number, where in enumerate(SOURCES[: SOURCES.index(last) + 1]):
        text = f"""# mine
            {GUID.upper()}, {where}, a: b{number},leftx:a1,platform:{PLATFORM.lower()},
            {GUID},Elsewhere,a:b9,platform:Android,
        """
        file = home / ("gamecontrollerdb.txt" if where == "home" else f"{where}.txt")
        file.write_text(text, "utf-8-sig", newline="\r\n")
        if "variable" in where:
            name, value = ("_FILE", str(file)) if "file" in where else ("", text)
            monkeypatch.setenv(f"SDL_GAMECONTROLLERCONFIG{name}", value)
    device = bus.plug(UNKNOWN, mapped=False)
    (pad,) = table.start(file if last == "option" else None)
    device.tap(number)
    table.pump()
    assert (pad.name, table.presses, table.pads.problems) == (last, [(1, "a")], [])


def test_a_wrong_mapping_is_named_by_line_and_the_rest_are_used(bus, table, tmp_path, monkeypatch):
    lines = ["# mine", f"{GUID},Mine,a:b4", f"{GUID},Wrong,a:button0", "nonsense"]
    (tmp_path / "mine.txt").write_text("\n".join(lines))
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG_FILE", str(tmp_path / "gone.txt"))
    bus.plug(UNKNOWN, mapped=False)
    assert table.start(tmp_path / "mine.txt")[0].name == "Mine"
    gone, third, fourth = table.pads.problems
    assert ("gone.txt" in gone, "mine.txt, line 3" in third, "line 4" in fourth) == (True,) * 3


def test_a_missing_file_that_was_asked_for_is_an_error(table, tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.txt"):
        table.start(tmp_path / "nowhere.txt")


def test_without_sdl_it_says_so_once_and_carries_on(monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    pads = Pads(print, Settings())
    pads.update()
    pads.update()
    pads.close()
    (problem,) = pads.problems
    assert "keyboard still works" in problem


def outputs_of(pad):
    """In SDL's terms: each d-pad side is a button, and a trigger is not."""
    x, y = pad.values.dpad
    sides = {"dpright": x > 0, "dpleft": x < 0, "dpup": y > 0, "dpdown": y < 0}
    held = [name for name in pad.values.buttons if "trigger" not in name]
    held += [side for side, down in sides.items() if down]
    axes = {name: tilt * FULL for name, tilt in pad.axes.items() if abs(tilt * FULL) > 2}
    return axes | dict.fromkeys(held, 1)


def test_real_pads_mappings_give_the_published_outputs(bus, table, shared_data, home):
    folder = shared_data / "gamepads"
    lines = (folder / "gamecontrollerdb_excerpt.txt").read_text().splitlines()
    rows = csv.DictReader((folder / "expected_outputs.csv").read_text().splitlines())
    by_pad = itertools.groupby(rows, lambda row: row["guid"])
    bindings = {line.split(",")[0]: line.partition(",")[2].split("platform:")[0] for line in lines}
    home.mkdir()
    (home / "gamecontrollerdb.txt").write_text(
        "".join(
            f"{GUID[:16]}{number + 1:02x}00{GUID[20:]},{each}\n"
            for number, each in enumerate(bindings.values())
        )
    )
    connected, checked = table.start(), 0
    for guid, cases in by_pad:
        whole = [
            each.partition(":a")[2] for each in bindings[guid].split(",") if "trigger:a" in each
        ]
        rests = {int(axis.rstrip("~")): -FULL - 1 for axis in whole}
        model = UNKNOWN[0], list(bindings).index(guid) + 1
        device = bus.plug(model, mapped=False, rests=rests.items())
        for row in cases:
            kind = {"a": "Axis", "b": "Button", "h": "Hat"}.get(row["raw_input"][0])
            moved = [(kind, int(row["raw_input"][1:]))] if kind else []
            device.set(*((*each, int(row["raw_value"])) for each in moved))
            table.pump()
            pairs = (each.split("=") for each in row["nonzero_outputs"].replace(";", " ").split())
            expected = {name: int(value) for name, value in pairs if int(value) not in (-1, 0)}
            assert outputs_of(connected[0]) == pytest.approx(expected, abs=2), row
            device.set(*((k, n, rests.get(n, 0) if k == "Axis" else 0) for k, n in moved))
            if "guide" in expected:  # SDL holds this one down for a quarter of a second
                wait_for(lambda: table.pump() or not connected[0].values.buttons, "its release")
            checked += 1
        device.unplug()
    assert (table.pads.problems, checked > 350) == ([], True)


def test_the_pads_command_lists_pads_and_shows_their_input(bus):
    bus.plug(UNKNOWN, "Stranger", mapped=False)
    bus.plug().tap("y")
    command = [sys.executable, "-P", ROOT / "tests/support/virtual_pads.py", bus.folder, "pads"]
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    done = subprocess.run([*command, "--seconds=0.3"], env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    for shown in (b"5e0400008e02", b"Pad 1: y", b"Stranger (unknown)"):
        assert shown in done.stdout
