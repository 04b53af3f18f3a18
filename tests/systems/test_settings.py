"""The settings file, keys by their places, and what each platform needs of the window."""

import itertools
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import msgspec
import numpy as np
import pyglet
import pytest

from touchline.systems.app.devices import key_places
from touchline.systems.app.devices.display import fitting_size
from touchline.systems.app.devices.key_places import KeyPlaces
from touchline.systems.app.devices.keyboard import Keyboard
from touchline.systems.app.devices.macos import before_termination
from touchline.systems.app.devices.settings import Settings, load_settings
from touchline.systems.app.render.palette import Kits

PYGLET = Path(pyglet.__file__).parent


def test_settings_are_kept():
    settings = Settings(volume=0.3, colour_blind=True)
    settings.bind_key(0, "a", "Z")
    settings.bind_button(2, "a", "y")
    settings.save()
    assert load_settings(pytest.fail) == settings != Settings()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"volume": 0.3',
        b'{"volume": 7}',
        b'{"dead_zone": "wide"}',
        b'{"keys": [{"up": "W"}]}',
        b'{"buttons": {"1": {"a": "b"}}}',
        b'{"buttons": {"1": {"a": "foo", "foo": "a"}}}',
        msgspec.json.encode(Settings()).replace(b'"W"', b'"w"'),
        b"[" * 100_000,
        bytes(range(256)),
    ],
    ids=range(10),
)
def test_a_damaged_file_is_named_set_aside_and_replaced(home, content):
    home.mkdir()
    for number in (1, 2):
        (home / "settings.json").write_bytes(content)
        told = []
        assert load_settings(told.append) == Settings()
        assert len(told) == 1
        assert str(home / "settings.json") in told[0]
        assert (home / f"settings-damaged-{number}.json").read_bytes() == content
        assert load_settings(pytest.fail) == Settings()


def test_a_file_from_another_release_keeps_what_this_one_knows(home):
    home.mkdir()
    (home / "settings.json").write_text('{"rumble": 0, "weather": "rain"}', "utf-16")
    assert load_settings(pytest.fail) == Settings(rumble=0)


def test_a_key_in_use_changes_places_even_between_seats():
    settings = Settings()
    keyboard = Keyboard(settings)
    settings.bind_key(0, "up", "I")
    keyboard.relabel()
    keyboard.press("I")
    assert [seat.held_direction for seat in keyboard.seats] == [(0, 1), (0, 0), (0, 0)]
    assert [seat.label for seat in keyboard.seats] == ["IASD", "Arrow keys", "WJKL"]
    settings.reset_keys(0)
    assert settings == Settings()


def test_any_series_of_rebindings_leaves_every_control_one_button():
    settings, names = Settings(), ["a", "b", "x", "righttrigger"]
    for control, button in itertools.product(names[:3], names):
        settings.bind_button(1, control, button)
        assert (settings.button_for(1, control), settings.control_of(1, button)) == (
            button,
            control,
        )
        assert sorted(settings.button_for(1, each) for each in names) == sorted(names)


def test_a_mac_gives_places_by_the_codes_in_pyglets_source(monkeypatch):
    source = (PYGLET / "libs/darwin/quartzkey.py").read_text()
    view = SimpleNamespace(getSymbol=lambda event: None)  # as for a Cyrillic letter
    monkeypatch.setitem(sys.modules, "pyglet.window.cocoa.pyglet_view", view)
    places = KeyPlaces(None, "darwin")
    codes = re.findall(r"^QZ_([a-z]|COMMA|PERIOD) = (\w+)", source, re.M)
    assert len(codes) == 28
    for name, code in codes:
        view.getSymbol(SimpleNamespace(keyCode=lambda code=code: int(code, 16)))
        assert (places.take(), places.take()) == (name.upper(), None)


def test_windows_gives_places_by_scan_code(monkeypatch):
    azerty = {17: "z", 30: "q", 31: "s", 32: "d"}
    monkeypatch.setattr(key_places, "_printed_on_windows", lambda code: ord(azerty.get(code, "\0")))
    native = SimpleNamespace(_get_modifiers=lambda bits=0: 0)
    places = KeyPlaces(native, "win32")
    for bits, place in ((0x00110001, "W"), (0xC0350001, "SLASH"), (0x01350001, None)):
        native._get_modifiers(bits)
        assert places.take() == place
    assert Keyboard(Settings(), places.printed).seats[0].label == "ZQSD"


@pytest.mark.parametrize(
    ("file", "calls"),
    [
        (
            "window/win32/__init__.py",
            r"self\._get_modifiers\(lParam\)\s+if not repeat:\s+self\.disp",
        ),
        ("window/cocoa/pyglet_view.py", r"symbol = getSymbol\(nsevent\)"),
        ("window/xlib/__init__.py", r"symbol = self\._event_text_symbol\(ev\)"),
        ("libs/darwin/cocoapy/cocoalibs.py", r"def get_NSString\("),
    ],
)
def test_pyglet_still_has_what_we_rely_on_for_other_platforms(file, calls):
    assert re.search(calls, (PYGLET / file).read_text("utf-8"))


def test_a_mac_tidies_up_when_it_is_told_that_the_program_will_end():
    cocoapy, tidied = mock.MagicMock(), []
    cocoapy.get_selector = cocoapy.get_NSString = str
    before_termination(lambda: tidied.append(True), cocoapy)
    (method,) = cocoapy.ObjCSubclass().method().call_args.args
    _, selector, name, _ = (
        cocoapy.ObjCClass().defaultCenter().addObserver_selector_name_object_.call_args.args
    )
    assert (selector, name) == (
        method.__name__.replace("_", ":"),
        "NSApplicationWillTerminateNotification",
    )
    method(None, None)
    assert tidied == [True]


@pytest.mark.parametrize(
    ("screen", "scale", "size"),
    [
        ((1920, 1080), 1, (1280, 720)),
        ((3840, 2160), 2, (1280, 720)),
        ((1920, 1080), 1.5, (1126, 634)),
    ],
)
def test_an_enlarged_window_fits_its_screen(screen, scale, size):
    assert fitting_size(screen, scale) == size


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])  # of white


def least_difference(colours):
    """CIE76, between any two of them, to any of the three."""
    linear = (np.array([list(bytes.fromhex(each[1:])) for each in colours]) / 255) ** 2.2
    gaps = []
    for matrix in VISION.values():
        x, y, z = np.cbrt(TO_XYZ @ (matrix @ linear.T).clip(0, 1))
        lab = np.array([116 * y, 500 * (x - y), 200 * (y - z)]).T
        gaps += [np.linalg.norm(one - other) for one, other in itertools.combinations(lab, 2)]
    return min(gaps)


def test_the_colour_blind_kits_differ_from_each_other_and_from_grass():
    grass, usual = "#3f9a45", ["#f0443a", "#2f86f6", "#ffd22e"]
    assert least_difference([*usual, grass]) < 20
    assert least_difference([*Kits.SAFE[:3], grass]) > 30
    assert least_difference([*Kits.SAFE, grass]) > 20
    kits = Kits()
    kits.enabled = True
    kits.show(usual)
    assert kits.substitutes == dict(zip(usual, Kits.SAFE, strict=False))


def test_a_key_whose_release_pyglet_missed_can_be_pressed_again():
    native = SimpleNamespace(_get_modifiers=print, pressed_keys={44, 115})
    with mock.patch.object(key_places, "_printed_on_windows", int):
        places = KeyPlaces(native, "win32")
    places.went_down("COMMA", 44)
    places.went_down("S", 115)
    places.came_up("COMMA")
    assert native.pressed_keys == {115}
    places.came_up(None)
    assert not native.pressed_keys


def test_keys_that_were_saved_without_sprint_gain_a_free_one():
    keys = [{c: key for c, key in seat.items() if c != "righttrigger"} for seat in Settings().keys]
    keys[0]["a"] = "LSHIFT"
    assert [seat["righttrigger"] for seat in Settings(keys=keys).keys] == ["B", "RSHIFT", "N"]
