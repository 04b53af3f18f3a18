"""BVH in and out, and what is recognised in it."""

import csv
import itertools

import numpy as np
import pybvh
import pytest

from support import mocap
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import recognise
from touchline.engine.animation.retarget import retarget
from touchline.engine.errors import InputError
from touchline.engine.formats.bvh import POSITIONS, ROTATIONS, BvhLayout, read_bvh
from touchline.engine.formats.bvh_writer import write_bvh
from touchline.systems.app.editor.sources import game_body, open_motion

ARM = """HIERARCHY
ROOT base
{
  OFFSET 7 7 7
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT upper arm {
    OFFSET 2 0 0
    CHANNELS 4 Yrotation Xposition Yposition Zposition
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .5
1 0 0 0 0 0 0 2 0 0
1 0 0 90 0 0 0 3 0 0
"""


def saved(tmp_path, text):
    path = tmp_path / "arm.bvh"
    path.write_bytes(text.encode())
    return path


def test_positions_replace_offsets_whatever_the_line_endings(tmp_path):
    file = read_bvh(saved(tmp_path, ARM.replace("\n", "\r\n", 9) + "\n1 0 0 0 0 0 0 2 0 0\n"))
    assert file.take.skeleton.names == ("base", "upper arm")
    assert np.allclose(file.take.world[1], [[[1, 0, 0], [3, 0, 0]], [[1, 0, 0], [1, 3, 0]]])
    assert "declares 2 frames" in file.warnings[0]


def test_positions_that_would_collapse_the_skeleton_are_added_and_written_back_so(tmp_path):
    file = read_bvh(saved(tmp_path, ARM.replace("0 2 0 0\n", "0 0 0 0\n")))
    assert np.allclose(file.take.world[1][:, 1], [[3, 0, 0], [1, 5, 0]])
    write_bvh(tmp_path / "again.bvh", file.take, file.layout)
    assert np.allclose(read_bvh(tmp_path / "again.bvh").take.world[1], file.take.world[1])


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("HIERARCHY", "", 2),
        ("OFFSET 2 0 0", "OFFSET 2 0", 7),
        ("4 Yrotation", "4 Wrotation", 8),
        ("CHANNELS 6", "CHANNELS 5", 5),
        ("  }\n}", "  }", 14),
        ("Frames: 2", "Frames: 99999999999", 16),
        ("Frames: 2", "Frames: 3", 19),
        ("Time: .5", "Time: 0", 17),
        ("0 90 0", "0 nan 0", 19),
        ("0 90 0", "0 9o 0", 19),
        ("0 3 0 0\n", "0 3", 19),
        (ARM, "", 1),
    ],
)
def test_damage_gets_its_line(tmp_path, old, new, line):
    with pytest.raises(InputError, match=rf"arm.bvh, line {line}: .*; "):
        read_bvh(saved(tmp_path, ARM.replace(old, new)))


@pytest.mark.parametrize(
    "ending",
    ["", "MOTION\n", "MOTION\nFrames: 0\n", "MOTION\nFrames: 0\nFrame Time: 0.0\n"],
)
def test_a_skeleton_with_no_frames_is_a_rest_pose(cli, tmp_path, ending):
    path = saved(tmp_path, ARM.partition("MOTION")[0] + ending)
    file = read_bvh(path)
    assert np.allclose(file.take.world[1], [[[7, 7, 7], [9, 7, 7]]])
    assert "rest pose" in file.warnings[0]
    assert cli("motion", "filter", path, "-o", tmp_path / "again.bvh").status == 0
    assert np.allclose(read_bvh(tmp_path / "again.bvh").take.world[1], file.take.world[1])


@pytest.mark.parametrize("order", list(itertools.permutations(ROTATIONS)))
def test_every_rotation_order_is_written_so_that_pybvh_agrees(tmp_path, order):
    take = open_motion("dive").take[::12]
    rotations = take.rotations.copy()
    rotations[0, 1:4] = quat.about(np.eye(3), [np.pi / 2] * 3)  # gimbal lock, whatever the order
    take = take.changed(rotations, take.translations)
    layout = BvhLayout((POSITIONS + order,) + (order,) * (len(take.skeleton) - 1))
    write_bvh(tmp_path / "dive.bvh", take, layout)
    theirs, ours = pybvh.read_bvh_file(tmp_path / "dive.bvh"), read_bvh(tmp_path / "dive.bvh")
    assert theirs.joint_count == len(take.skeleton)
    for frame in (0, 2):
        for number, name in enumerate(theirs.joint_names):
            expected = take.world[1][frame, take.skeleton.index(name)]
            assert np.allclose(theirs.joint_positions(frame)[number], expected, atol=1e-3)
            assert np.allclose(ours.take.world[1][frame, number], expected, atol=1e-5)


RECOGNISED = {
    "cmu/walk_01.bvh": ("cmu", "y", "LeftUpLeg LeftLeg LeftFoot"),
    "cmu/scaled_131_01.bvh": ("m", "y", "LeftHip LeftKnee LeftAnkle"),
    "cmu/10_03.bvh": ("cm", "y", "lThigh lShin lFoot"),
    "other/tpose.bvh": ("dm", "z", "upperleg01.L lowerleg01.L foot.L"),
    "other/walk1.bvh": ("dm", "z", "UpLeg_L LoLeg_L Foot_L"),
    "other/bvh_test3.bvh": ("in", "z", "LeftUpLeg LeftLeg LeftFoot"),
    "restricted/dataset-1_run_normal_001.bvh": ("cm", "y", "UpperLeg_L LowerLeg_L Foot_L"),
}


def test_captures_are_where_other_libraries_put_them(shared_data):
    with (shared_data / "mocap" / "expected_positions.csv").open() as table:
        files = itertools.groupby(list(csv.DictReader(table)), lambda row: row["file"])
    checked = 0
    for name, rows in files:
        take, checked = read_bvh(shared_data / "mocap" / name).take, checked + 1
        for row in rows:
            place = take.world[1][int(row["frame"]), take.skeleton.index(row["joint"])]
            assert np.abs(place - [float(row[axis]) for axis in "xyz"]).max() < 0.001
    assert checked == 18
    pose = read_bvh(shared_data / "mocap/other/tpose.bvh").take.world[1][0]
    assert np.ptp(pose[1:], axis=0) == pytest.approx((16.4, 2.2, 16.6), abs=0.1)


@pytest.mark.parametrize("name", RECOGNISED)
def test_units_up_and_legs_are_recognised_and_retargeted(shared_data, name):
    source, body = open_motion(str(shared_data / "mocap" / name)), game_body()
    anatomy, names = source.anatomy, source.take.skeleton.names
    leg = " ".join(names[joint] for joint in anatomy.legs[0])
    assert (anatomy.unit, anatomy.up, leg) == RECOGNISED[name]

    take = retarget(source.take, anatomy, body)
    ours = recognise(take, 1.0, "z")
    for theirs, limb in zip(anatomy.legs + anatomy.arms, ours.legs + ours.arms, strict=True):
        for old, new in zip(
            mocap.bones(source.motion, theirs), mocap.bones(take, limb), strict=True
        ):
            assert quat.dot(quat.unit(old), quat.unit(new)).min() > np.cos(np.radians(5))
    assert take.world[1][:, body.toes, 2].min() == pytest.approx(body.sole, abs=0.02)
