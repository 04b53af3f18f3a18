"""The order of a frame's work, and what a frame may leave out."""

import numpy as np
import pytest

from support.children import Child
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.devices.display import open_window
from touchline.systems.app.render.camera import Camera


def print_three_frames():
    native = open_window()
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.screen import Screen

    class Telling(Screen):
        def update(self, seconds):
            print("update", end=" ")

        def draw(self, seconds):
            print("draw", end=" ")

    window = GameWindow(native)
    for window.overlaps in (False, True):
        window.push(Telling(window))
        for _ in range(3):
            window.frame(1 / 60)
        print()


def test_either_way_a_screen_is_updated_once_a_frame_and_before_it_is_seen(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    plain, overlapping = Child(print_three_frames).finish().out.splitlines()
    assert plain == "update draw update draw update draw "
    assert overlapping == "update draw draw update draw update "


@pytest.mark.parametrize("size", [(1280, 720), (600, 900)])
def test_the_sky_is_left_out_only_where_turf_covers_every_corner(app, size):
    camera = Camera(RunOptions().prepare(app).scene.view)
    camera.size = size
    camera.follow([(-10, -5, 0), (0, 5, 2)], 1)
    corners = [camera.to_ground(x, y) for x in (0, size[0]) for y in (0, size[1])]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)

    def fills(west=0.1, south=0.1, east=0.1, north=0.1):
        (x0, y0), (x1, y1) = low - (west, south), high + np.array([east, north])
        return camera.sees_only(
            np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)] * 2)[:5]
        )

    assert fills()
    assert not any(fills(**{side: -0.1}) for side in ("west", "south", "east", "north"))
