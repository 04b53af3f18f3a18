"""`render_mode`, with and without a display."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_equal

from support.agents import play_on
from support.children import Child
from touchline.engine.env import parallel_env
from touchline.engine.errors import InputError
from touchline.systems.app.devices import display as displays

SHIRT = 240, 68, 58  # the attacker's


def shirt_across(frame):
    """As a share of the picture's width."""
    pitch = frame[len(frame) // 3 : -len(frame) // 5].astype(int)
    return np.median((np.abs(pitch - SHIRT).sum(axis=2) < 90).nonzero()[1]) / frame.shape[1]


def with_no_display():
    displays.SIZE = 480, 270
    env, plain = parallel_env(render_mode="rgb_array"), parallel_env()
    across = []
    for y in 6, -6:
        assert_equal(*(it.reset(1, {"places": {"offence": (-8, y)}}) for it in (env, plain)))
        frame = env.render()
        across.append(shirt_across(frame))
    assert (frame.shape, frame.dtype) == ((270, 480, 3), np.uint8)
    assert across[0] < 0.4 < 0.6 < across[1]
    assert_equal(play_on(env, 3), play_on(plain, 3))
    assert (env.render() != frame).any()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_frames_show_the_game_and_do_not_change_it(opengl, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    ran = Child(with_no_display).finish()
    assert ran.status == 0, ran.err


def in_a_window():
    displays.SIZE = 320, 180
    env = parallel_env(render_mode="human")
    env.reset(seed=0)
    import pyglet

    (window,) = pyglet.app.windows
    flips, flip = [], window.flip
    window.flip = lambda: flips.append(flip())
    env.step({})
    assert (env.render(), window.visible, bool(flips)) == (None, True, True)
    window.on_close()
    play_on(env, 2)
    assert not pyglet.app.windows
    env.close()


def test_people_can_watch_and_play_goes_on_when_they_close_the_window(visit):
    visit(in_a_window)


def test_an_unknown_mode_is_named():
    with pytest.raises(InputError, match=r"'ansi'.*rgb_array"):
        parallel_env(render_mode="ansi")
