import dataclasses
import math

import numpy as np
import pytest

from touchline.components.sight import Eye
from touchline.engine.navigation.senses import BodyState, Sort, column_rays, object_id
from touchline.engine.navigation.surroundings import Surroundings
from touchline.engine.navigation.vision import Faces, Pillars, faces_of_line, sense

ME, OTHER = object_id(1, Sort.CHARACTER), object_id(2, Sort.CHARACTER)
WALL, BENCH, BALL = object_id(3, Sort.WALL), object_id(4, Sort.FURNITURE), object_id(5, Sort.ITEM)


def across(id_, x, height, half_length=2):
    line = [complex(x, -half_length), complex(x, half_length)]
    return Faces.of(height, [(id_, face) for face in faces_of_line(line, 0.1)])


def pillar(id_, centre, radius=0.25, height=1.8):
    return Pillars(
        height, np.array([id_], np.int32), np.array([centre], complex), np.array([radius])
    )


def look(*solids, time=0.0, heading=0.0, **eye):
    return sense(time, Eye(**eye), BodyState(ME, 0j, heading, 0j, 0.25), solids)


def seen(*solids, **options):
    return set(look(*solids, **options).image.ids.flat) - {0}


def test_one_sees_over_a_bench_but_not_through_a_wall():
    assert seen(across(BENCH, 2, 0.45), pillar(OTHER, 4)) == {BENCH, OTHER}
    assert seen(across(WALL, 2, 2.6), pillar(OTHER, 4)) == {WALL}


def test_a_bench_hides_a_ball_that_lies_just_behind_it():
    ball = pillar(BALL, 4.3, 0.11, 0.22)
    assert seen(ball) == {BALL}
    assert seen(across(BENCH, 4, 0.45), ball) == {BENCH}


def test_a_tall_wall_shows_above_a_person_and_the_order_of_solids_is_of_no_account():
    solids = [pillar(OTHER, 3), across(WALL, 4, 2.6)]
    column = look(*solids).image.ids[:, 48]
    assert [id_ for id_ in dict.fromkeys(column) if id_] == [WALL, OTHER]
    assert (look(*solids[::-1]).image.ids == look(*solids).image.ids).all()


def test_depth_is_the_distance_along_each_ray():
    image = look(across(WALL, 3, 2.6, half_length=4)).image
    depth = image.depth.min(axis=0)
    hit = np.isfinite(depth)
    assert hit.sum() > 40
    assert (depth * column_rays(image.eye))[hit].real == pytest.approx(2.9)


def test_range_field_of_view_and_blindfold():
    assert seen(pillar(OTHER, 9)) == {OTHER}
    assert not seen(pillar(OTHER, 11))
    assert seen(pillar(OTHER, 3j)) == {OTHER}
    assert not seen(pillar(OTHER, 3j), field_of_view=2.0)
    assert not seen(pillar(OTHER, -3))
    assert seen(pillar(OTHER, -3), heading=math.pi) == {OTHER}
    assert not seen(pillar(OTHER, 3), blindfolded=True)


def test_left_is_on_the_left_and_nobody_sees_themselves():
    assert look(pillar(OTHER, 2 + 2j)).image.ids.nonzero()[1].max() < 48
    assert not seen(pillar(ME, 0))


def test_touch_needs_no_sight():
    senses = look(pillar(OTHER, -0.5), across(WALL, 0.35, 2.6), blindfolded=True)
    assert {touch.id: touch.direction for touch in senses.touches} == pytest.approx(
        {OTHER: -1, WALL: 1}
    )
    assert not look(pillar(OTHER, -0.6)).touches


def test_place_size_and_speed_of_a_person_come_from_images_alone():
    around = Surroundings(look(pillar(OTHER, 3 + 1j, 0.3)))
    for step in range(1, 8):
        around.notice(look(pillar(OTHER, 3 + 1j - 0.1j * step, 0.3), time=0.1 * step))
    person = around.people[OTHER]
    assert (person.position, person.radius) == pytest.approx((3 + 0.3j, 0.3), abs=1e-6)
    assert person.velocity == pytest.approx(-1j, abs=0.01)


def test_senses_are_plain_values_that_lead_nowhere():
    def leaves(value):
        if dataclasses.is_dataclass(value):
            assert value.__dataclass_params__.frozen
            value = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
        return (
            [leaf for item in value for leaf in leaves(item)] if type(value) is tuple else [value]
        )

    for leaf in leaves(look(pillar(OTHER, 0.5), across(WALL, 3, 2.6))):
        if isinstance(leaf, np.ndarray):
            assert (leaf.base, leaf.flags.writeable, leaf.dtype.hasobject) == (None, False, False)
        else:
            assert type(leaf) in (int, float, complex, bool)
