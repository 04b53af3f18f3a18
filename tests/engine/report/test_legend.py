"""Reports and overlays name, colour and place things as the game's screen does."""

import colorsys

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from touchline.engine.games import open_scene
from touchline.engine.report import charts
from touchline.engine.scenes.legend import action_colours, action_labels
from touchline.systems.app.render.camera import Camera


@pytest.mark.parametrize(
    ("scene", "role", "wanted"),
    [
        ("football", "offence", {"run_315": "Run up-right", "shoot_left": "Shoot left"}),
        ("duel", "red", {"none": "Stand", "E": "Run right", "NW_kick": "Kick up-left"}),
    ],
)
def test_actions_have_plain_names_and_runs_are_cool_and_acts_warm(app, scene, role, wanted):
    scene = open_scene(app, scene)
    labels, colours = action_labels(scene, role), action_colours(scene, role)
    assert wanted.items() <= labels.items()
    assert len({*labels.values()}) == len({*colours.values()}) == len(labels)
    for name, action in scene.roles[role].actions.items():
        hue = 360 * colorsys.rgb_to_hsv(*bytes.fromhex(colours[name][1:]))[0]
        assert (170 < hue < 260) == (action.act is None)


@pytest.mark.parametrize("scene", ["football", "duel"])
def test_a_reports_pitch_lies_as_the_games_does(app, monkeypatch, scene):
    scene = open_scene(app, scene)
    left, bottom, right, top = scene.bounds
    camera = Camera(scene.view)
    camera.follow([(left, bottom, 0), (right, top, 0)], 1)
    middle = camera.to_pixels(((left + right) / 2, (bottom + top) / 2, 0))
    monkeypatch.setattr(charts, "svg", lambda axes: axes)
    for cell, corner in (((0, 0), (left, bottom)), ((0, 3), (right, bottom))):
        shares = np.zeros((4, 4))
        shares[cell] = 1
        axes = charts.heat_map(scene, shares, 1, "#ff0000")
        canvas = FigureCanvasAgg(axes.figure)
        canvas.draw()
        red, green, *_ = np.asarray(canvas.buffer_rgba(), int).T
        hot = np.argwhere(red > green + 60).mean(axis=0) - np.array(red.shape) / 2
        seen = np.sign(np.subtract(camera.to_pixels((*corner, 0)), middle))
        assert (np.sign(hot) == seen).all()
        point = charts.as_on_screen(
            scene, np.subtract(corner, np.reshape(scene.bounds, (2, 2)).mean(0))
        )
        assert (np.sign(point) * (1, -1) == seen).all()
