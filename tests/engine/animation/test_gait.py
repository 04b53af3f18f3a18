"""The walking model, and walks along paths."""

import numpy as np
import pytest

from support import mocap
from touchline.engine.animation.gait import Gait
from touchline.engine.animation.walking import perform, plan_walk
from touchline.engine.errors import InputError
from touchline.systems.app.editor.sources import game_body, open_motion

FRAME = 1 / 60


def cycle(speed, leg=0.93):
    phases = np.linspace(0, 1, 100, endpoint=False)
    return Gait.at(np.full(len(phases), speed), leg).stance(game_body(), phases)


def feet_down(stance):
    return (stance.points[:, 1:, 2] < 1e-6).sum(axis=1)


def test_walking_keeps_a_foot_near_the_ground_and_running_flies():
    assert (feet_down(cycle(0.0)) == 2).all()
    assert cycle(1.3).points[:, 1:, 2].min(axis=1).max() < 0.02
    assert (cycle(4.0).points[:, 1:, 2].min(axis=1) > 0.02).mean() > 0.25


def test_the_pose_is_continuous_in_speed_from_standing_to_sprinting():
    speeds = np.arange(0, 9, 0.005)
    for phase in (0.1, 0.35, 0.6):
        stance = Gait.at(speeds, 0.93).stance(game_body(), np.full(len(speeds), phase))
        assert np.abs(np.diff(stance.points, axis=0)).max() < 0.01
        assert np.abs(np.diff(stance.rotations, axis=0)).max() < 0.02


def test_a_child_runs_at_a_speed_at_which_an_adult_walks():
    adult, child = Gait.at(np.array([1.7, 1.7]), np.array([0.93, 0.4])).style.duty[:, 0]
    assert adult > 0.5 > child
    assert np.allclose(cycle(1.0, leg=0.25).points, cycle(2.0, leg=1.0).points)


@pytest.mark.parametrize("name", mocap.WALKS)
def test_stride_cadence_and_knee_are_like_a_captured_walk(shared_data, name):
    source = open_motion(str(shared_data / "mocap" / "cmu" / f"{name}.bvh"))
    real = mocap.measure_walk(source.motion, source.anatomy)
    model = mocap.model_walk(game_body(), real["leg"], real["speed"])
    assert model["stride"] == pytest.approx(real["stride"], rel=0.1)
    assert model["cadence"] == pytest.approx(real["cadence"], rel=0.1)
    assert np.sqrt(np.mean((model["knee"] - real["knee"]) ** 2)) < 12


def test_permitted_speeds_fall_in_a_bend_and_the_profile_is_held_to_them():
    walk = plan_walk(game_body(), [(0, 0), (9, 0), (10, 1), (9, 2), (0, 2)], [5.0])
    bend, straight = len(walk.path) // 2, len(walk.path) // 4
    assert walk.permitted[bend, 1] < 2.5 < walk.permitted[straight, 1]
    assert np.all(walk.speeds <= walk.permitted[:, 1] + 1e-6)
    assert np.abs(np.diff(walk.speeds) / np.diff(walk.times)).max() < 2.01


@pytest.mark.parametrize(("speed", "scale"), [(0.7, 1.0), (1.4, 1.0), (1.1, 0.6), (3.5, 1.1)])
def test_feet_rest_on_every_stone_and_every_print_shown(speed, scale):
    body, random = game_body(), np.random.default_rng(2)
    route = [(0, 0), (4, 0.5), (7, 3), (8, 7)]
    line = plan_walk(body, route, [speed]).path[60:-60:53, :2]
    stones = line + random.uniform(-0.12, 0.12, line.shape) * scale
    walk = plan_walk(body, route, [speed], stones.tolist(), scale)
    toes = perform(walk, FRAME).world[1][:, body.toes]
    down = toes[..., 2] < (body.sole + 0.002) * scale
    resting = down[1:] & down[:-1] & (np.linalg.norm(np.diff(toes, axis=0), axis=2) < 0.02 * FRAME)
    rests = toes[1:][resting][:, :2]
    for place in (*stones, *walk.prints[:, :2]):
        assert np.linalg.norm(rests - place, axis=1).min() < 0.005


@pytest.mark.parametrize(
    ("stones", "remedy"),
    [([(2, 1)], "nearer"), ([(0, 0)], "longer"), ([(2, 0), (2, 0.1)], "another")],
)
def test_a_stone_that_cannot_be_stepped_on_is_refused(stones, remedy):
    with pytest.raises(InputError, match=remedy):
        plan_walk(game_body(), [(0, 0), (4, 0)], [1.3], stones)
