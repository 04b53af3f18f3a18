"""From sticks and keys to intents."""

import math

import pytest

from support.playing import advance
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Spatial
from touchline.engine.match import Match
from touchline.systems.app.devices.keyboard import Keyboard
from touchline.systems.app.devices.settings import Settings
from touchline.systems.app.render.camera import Camera
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat


@pytest.fixture
def pad():
    return Controls("pad", "Simulated")


@pytest.fixture
def match(app, football, pad):
    return Match(app, football, {"offence": [person_seat(Person("Ada", pad))]})


@pytest.mark.parametrize("degrees", range(0, 360, 15))
def test_the_dead_zone_is_round(pad, degrees):
    x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    pad.move_stick(0.29 * x, 0.29 * y)
    assert pad.held_direction == (0, 0)
    pad.move_stick(0.31 * x, 0.31 * y)
    right, up = pad.held_direction
    assert (right * x + up * y) / math.hypot(right, up) > math.cos(math.radians(22.5))


@pytest.mark.parametrize(
    ("right", "up"), [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
)
def test_directions_match_the_screen_and_diagonals_are_no_faster(match, pad, right, up):
    at, camera = match.get("offence", Spatial), Camera(match.scene.view)
    camera.follow([(at.x, at.y, 0)], 0)
    before = camera.to_pixels((at.x, at.y, 0))
    pad.move_stick(right, up)
    advance(match, 20)
    after = camera.to_pixels((at.x, at.y, 0))
    moved = after[0] - before[0], before[1] - after[1]
    assert [(pixels > 5) - (pixels < -5) for pixels in moved] == [right, up]
    assert math.hypot(at.vx, at.vy) == pytest.approx(3.2)


@pytest.mark.parametrize("tick", range(13))
def test_a_tap_between_two_ticks_is_never_lost(match, pad, tick):
    pad.move_dpad(0, 1)
    advance(match, tick)
    pad.move_dpad(1, 1)
    pad.move_dpad(0, 1)
    start = match.get("offence", Spatial).y
    advance(match, 36)
    assert match.get("offence", Spatial).y == pytest.approx(start - 0.21, abs=0.03)
    pad.press("x")
    pad.release("x")
    assert [event.name for event in advance(match, 18)].count("kick") == 1


def test_two_quick_taps_are_both_played_in_order(match, pad):
    for right in (1, 0, -1, 0):
        pad.move_dpad(right, 0)
    status, speeds = match.get("offence", MotorStatus), []
    for _ in range(3):
        advance(match, 6)
        speeds.append(round(status.root_vy, 1))
    assert speeds == [-3.2, 3.2, 0]


@pytest.mark.parametrize("tick", range(1, 13))
def test_a_body_answers_a_pad_on_the_next_tick(match, pad, tick):
    pad.move_stick(0, 1)
    advance(match, tick)
    pad.move_stick(1, 0)
    advance(match, 1)
    assert match.get("offence", MotorStatus).root_vy == -3.2
    pad.press("x")
    advance(match, 1)
    pad.move_stick(-1, 0)
    advance(match, 10)
    assert match.get("offence", MotorStatus).motion == "shoot"  # which nothing cuts short


def test_a_press_in_a_menu_is_not_a_shot(match, pad):
    pad.press("a")
    pad.forget_taps()
    assert not advance(match, 30)


def test_a_wandering_stick_is_one_press_in_a_menu(pad):
    presses = []
    pad.on_press = lambda controls, button: presses.append(button)
    for x, y in ((0, -0.5), (0.6, -0.8), (0, -1), (0, -0.28), (0, -0.32), (0, 0), (0.9, 0.5)):
        pad.move_stick(x, y)
    assert presses == ["down", "right"]


def test_the_keyboard_is_three_separate_seats():
    keyboard = Keyboard(Settings())
    for key in ("W", "D", "LEFT", "K"):
        keyboard.press(key)
    assert [seat.held_direction for seat in keyboard.seats] == [(1, 1), (-1, 0), (0, -1)]
    keyboard.let_go()
    assert [seat.read(consume=True) for seat in keyboard.seats] == [((0, 0), None)] * 3


def test_the_later_of_two_opposite_keys_wins():
    keyboard = Keyboard(Settings())
    keyboard.press("A")
    keyboard.press("D")
    assert keyboard.seats[0].held_direction == (1, 0)
    keyboard.release("D")
    assert keyboard.seats[0].held_direction == (-1, 0)


def test_one_person_alone_at_the_keyboard_can_use_any_layout():
    keyboard = Keyboard(Settings())
    keyboard.sole = keyboard.seats[0]
    for key in ("UP", "D", "PERIOD"):
        keyboard.press(key)
    assert keyboard.seats[0].read(consume=True) == ((1, 1), "b")


def directions(pad, reads=4):
    return [pad.read(consume=True)[0] for _ in range(reads)]


def test_taps_on_different_axes_stay_separate(pad):
    for right, up in ((0, 1), (1, 0), (-1, 0)):
        pad.move_dpad(right, up)
        pad.move_dpad(0, 0)
    assert directions(pad) == [(0, 1), (1, 0), (-1, 0), (0, 0)]


def test_a_flick_of_the_stick_is_one_tap_in_the_direction_of_its_peak(pad):
    for x, y in ((0.4, 0), (0.7, 0), (0.7, 0.7), (0, 0.7), (0, 0)):
        pad.move_stick(x, y)
    assert directions(pad, 2) == [(1, 1), (0, 0)]


def test_letting_go_of_the_stick_is_no_tap(pad):
    pad.move_stick(0.95, 0.3)
    assert directions(pad, 1) == [(1, 0)]
    for x, y in ((0, 0.3), (0, 0), (-0.4, 0), (0, 0)):  # an axis at a time, then an overshoot
        pad.move_stick(x, y)
    assert directions(pad, 1) == [(0, 0)]


def test_a_key_does_not_stick_when_a_pause_changes_whose_it_is():
    keyboard = Keyboard(Settings())
    keyboard.sole = keyboard.seats[0]
    keyboard.press("LEFT")
    keyboard.sole = None
    keyboard.release("LEFT")
    assert keyboard.seats[0].read(consume=True) == ((0, 0), None)
