"""Finding plants, and cleaning feet."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_opening, minimum_filter1d

from support import mocap
from touchline.engine.animation import footskate
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import recognise
from touchline.engine.animation.plants import BALL, HEEL, Floor, Plant, find_plants, sole_points
from touchline.engine.animation.walking import perform, plan_walk
from touchline.systems.app.editor.sources import game_body, open_motion


def assert_clean(before, after, anatomy):
    figures = mocap.judge_cleaning(before, after, anatomy)
    assert figures["before"] > 5
    assert figures["after"] <= 1
    assert figures["root cm"] <= 5
    assert figures["stretch %"] <= 3
    assert figures["added knee jolt"] < 1
    assert figures["fastest knee ratio"] < 1.15


@pytest.fixture(scope="module")
def skating():
    """A generated walk whose root travels a tenth too far."""
    take = perform(plan_walk(game_body(), [(0, 0), (5, 0)], [1.1]), 1 / 120)
    take = take.moved(quat.IDENTITY, take.translations[:, 0] * (0.1, 0, 0))
    return take, recognise(take, 1.0, "z")


@pytest.mark.parametrize("name", mocap.SKATING)
def test_captured_feet_stop_sliding(shared_data, cli, tmp_path, name):
    path, output = shared_data / "mocap" / "cmu" / f"{name}.bvh", tmp_path / "clean.bvh"
    assert cli("motion", "clean", path, "-o", output).status == 0
    before, after = open_motion(str(path)), open_motion(str(output))
    assert_clean(before.take, after.take, before.anatomy)
    assert after.take.skeleton.names == before.take.skeleton.names
    assert after.take.frame_time == before.take.frame_time
    assert np.allclose(after.take.world[1][0], before.take.world[1][0], atol=0.06)
    layouts = enumerate(zip(before.layout.channels, after.layout.channels, strict=True))
    stretchy = {joint for leg in before.anatomy.legs for joint in (leg.middle, leg.end)}
    assert {joint for joint, (old, new) in layouts if old != new} <= stretchy


@pytest.mark.parametrize("degrees", [0, 6])
def test_plants_and_the_floor_are_found_on_a_slope(skating, degrees):
    take, anatomy = skating
    take = take.moved(quat.about(quat.Y, np.radians(-degrees)), np.zeros(3))
    plants = find_plants(take, anatomy)
    floor = Floor.under(sole_points(take, anatomy), plants)
    assert np.degrees(np.arctan(floor.slope[0])) == pytest.approx(degrees, abs=0.3)
    cleaned = footskate.clean(take, anatomy, plants)
    assert_clean(take, cleaned, anatomy)
    soles = sole_points(cleaned, anatomy)
    assert floor.clearance(soles).min() > -0.01
    for plant in plants:
        assert np.ptp(soles[plant.frames, plant.side, plant.part], axis=0).max() < 0.01
    assert {plant.part for plant in plants} == {HEEL, BALL}


def test_feet_are_still_to_the_edges_of_their_plants_at_30_hz(shared_data):
    source = open_motion(str(shared_data / "mocap" / "cmu" / "131_01.bvh"))
    take, anatomy = replace(source.take[::4], frame_time=1 / 30), source.anatomy
    cleaned = footskate.clean(take, anatomy, find_plants(take, anatomy))
    before, after = (
        np.linalg.norm(balls[4:, :, :2] - balls[:-4, :, :2], axis=-1) * 7.5
        for balls in map(anatomy.balls, (take, cleaned))
    )
    heights = anatomy.balls(take)[..., 2]
    low = (heights - minimum_filter1d(heights, 31, axis=0) < 0.025)[2:-2]
    planted = binary_opening(low & (before < 0.3), np.ones((3, 1)))
    assert before[planted].mean() > 0.05
    assert after[planted].mean() < 0.003


def test_only_the_plants_given_are_held_and_distant_frames_are_untouched(skating):
    take, anatomy = skating
    plant = [p for p in find_plants(take, anatomy) if p.part == BALL][2]
    cleaned = footskate.clean(take, anatomy, [plant])
    assert np.ptp(anatomy.balls(cleaned)[plant.frames, plant.side], axis=0).max() < 1e-4
    assert np.allclose(cleaned.world[1][:60], take.world[1][:60], atol=0.003)


def test_a_swinging_foot_is_lifted_out_of_the_floor(skating):
    take, anatomy = skating
    plants = find_plants(take, anatomy)
    first, second = [p for p in plants if p[:2] == (0, BALL)][2:4]
    dip = 0.11 * np.exp(-(((np.arange(len(take)) - (first.last + second.first) / 2) / 7) ** 2))
    translations = take.translations.copy()
    translations[:, anatomy.legs[0].top, 2] -= dip
    sunk = take.changed(take.rotations, translations)
    heights = [
        anatomy.balls(t)[:, 0, 2].min() for t in (sunk, footskate.clean(sunk, anatomy, plants))
    ]
    assert heights[0] < game_body().sole - 0.03
    assert heights[1] > game_body().sole - 0.01


def test_impossible_plants_still_respect_the_root_and_the_bones(skating):
    take, anatomy = skating
    cleaned = footskate.clean(take, anatomy, [Plant(0, BALL, 0, len(take) - 1)])
    figures = mocap.judge_cleaning(take, cleaned, anatomy)
    assert figures["root cm"] <= 5
    assert figures["stretch %"] <= 3
