"""A crowd's camera rests, and the scenery that is then copied looks as it does when drawn."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from touchline.engine.runs.run import RunOptions
from touchline.systems.app.render.camera import Camera

TWO_PICTURES = """
import sys
from touchline.systems.app.devices.display import SIZE, open_hidden_window
with open_hidden_window():
    from touchline.engine.runs.run import RunOptions
    from touchline.systems.app.render.gpu import capture
    from touchline.systems.app.render.picture import Picture
    from touchline.systems.app.render.renderer import Renderer
    from touchline.systems.app.session.rounds import Rounds

    run = RunOptions("football_crowd").prepare()
    match = Rounds(run, run.lineup()).match
    picture = Picture(Renderer(), match)
    for path in sys.argv[1:]:
        sketch = picture.sketch(match, 1.0)
        sketch.ring((3.5, 0), 3, 1, (1, 0, 1, 1))  # half of it is behind the boards
        picture.follow(SIZE, 1 / 60)
        capture(SIZE, lambda: picture.draw(sketch)).save(path)
"""


def test_copied_scenery_looks_as_drawn_and_still_hides_what_is_behind_it(opengl, tmp_path):
    paths = tmp_path / "drawn.bmp", tmp_path / "copied.bmp"
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    subprocess.run([sys.executable, "-P", "-c", TWO_PICTURES, *paths], env=env, check=True)
    drawn, copied = (np.asarray(Image.open(path), int) for path in paths)
    assert (drawn == (255, 0, 255)).all(axis=2).sum() > 500
    assert (np.abs(drawn - copied).max(axis=2) > 40).sum() < 200  # pixels, along edges


@pytest.mark.parametrize("characters", [5, 22, 60])
def test_a_crowds_camera_rests_until_someone_leaves_the_picture(app, characters):
    scene = RunOptions("football_crowd", settings={"characters": characters}).prepare(app).scene
    home = [(x, y, z) for x, y in scene.view.keep for z in (0, 2)]
    goals = [scene.resolved["entities"][f"goal_{n + 1}"] for n in range(-(-characters // 11))]
    corners = [
        (goal["components"]["Spatial"]["x"] + x, goal["components"]["Spatial"]["y"] + y, 0)
        for goal in goals
        for x in (-23, 0)
        for y in (-10, 10)
    ]
    camera = Camera(scene.view)
    camera.follow(home, 1, home)
    rest = camera.position.copy()
    camera.follow(home + corners, 1, home)
    assert (camera.position == rest).all()
    stray = (-23, 90, 0)
    camera.follow([*home, stray], 10, home)
    assert 0 < camera.to_pixels(stray)[0] < 1280
