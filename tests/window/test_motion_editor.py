"""The editor, driven through the real window. Places are pixels of a 1280×720 screen."""

import numpy as np
import pytest

from support.desktop import wait_for
from touchline.engine.formats.plants_file import read_plants
from touchline.systems.app.editor.sources import open_motion

RULER, FLAT_CURVE, FIRST_LANE = 70, 427, 599
RIGHT_HAND = (265, 399)  # of the standing figure


def drag(game, start, end):
    game.do("mousemove", *start, "sleep", 0.1, "mousedown", 1, "mousemove", *end, "sleep", 0.1)
    game.do("mouseup", 1)


def saved(game, path):
    plants = path.with_suffix(".plants.csv")  # which is written last
    plants.unlink(missing_ok=True)
    game.keys("ctrl+s")
    wait_for(plants.exists, "the saved files")
    take = open_motion(str(path)).take
    return take, read_plants(plants, len(take))


@pytest.mark.slow
def test_key_pose_plant_undo_and_walk_a_path(launch, tmp_path):
    output = tmp_path / "edited.bvh"
    game = launch("motion", "edit", "stand", "-o", output)
    game.wait_until_on("Motion editor")
    original, plants = saved(game, output)
    wrist, middle = original.skeleton.index("right_wrist"), len(original) // 2

    game.click(1014, RULER)
    game.keys("k")
    drag(game, (1014, FLAT_CURVE), (1140, FLAT_CURVE - 95))
    roll = saved(game, output)[0].rotations[:, 0, 1]
    assert (roll.argmax(), roll.max()) == (162, pytest.approx(np.sin(np.radians(2.5)), abs=0.003))
    game.keys("Delete")
    assert np.allclose(saved(game, output)[0].rotations, original.rotations)

    game.click(1014, RULER)
    drag(game, RIGHT_HAND, (RIGHT_HAND[0] + 90, RIGHT_HAND[1] - 130))
    game.click(900, FIRST_LANE)
    game.keys("Delete")
    take, fewer = saved(game, output)
    game.screenshot("motion-editor-pose")
    rise = (take.world[1] - original.world[1])[:, wrist, 2]
    assert rise[middle] > 0.4
    assert abs(rise[0]) < 0.005
    assert fewer == plants[1:]

    game.keys("ctrl+z", "ctrl+z")
    take, restored = saved(game, output)
    assert np.allclose(take.world[1], original.world[1])
    assert restored == plants

    game.keys("Tab")
    for place in ((100, 550), (200, 350), (400, 330), (500, 150)):
        game.click(*place)
    game.keys("Tab")
    game.click(200, 350)
    game.keys("Return")
    take, _ = saved(game, output)
    game.screenshot("motion-editor-path")
    assert np.linalg.norm(take.translations[-1, 0] - take.translations[0, 0]) > 5

    game.keys("Escape")
    game.finish()
