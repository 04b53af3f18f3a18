"""`touchline motion`, and the editor's document."""

import re

import numpy as np
import pybvh
import pytest
from PIL import Image

from support.desktop import ROOT
from support.playing import in_a_process
from touchline.engine.animation import quaternions as quat
from touchline.engine.formats.log_reader import read_log
from touchline.systems.app.editor.document import Document
from touchline.systems.app.editor.sources import open_motion


@pytest.fixture
def motion(cli, tmp_path, monkeypatch):
    """Runs a subcommand in a folder that has `walk.bvh`."""
    monkeypatch.chdir(tmp_path)
    assert cli("motion", "walk", "--path", "0,0 2.5,0", "-o", "walk.bvh").status == 0
    return lambda line: cli("motion", *line.split())


def fastest_joint(name):
    take = open_motion(name).take
    return quat.length(np.diff(take.world[1], axis=0)).max() / take.frame_time


def test_info_reports_what_it_recognises_and_what_it_is_told(motion):
    assert "Units: cm (0.01 m)\nUp: y\nFeet: left_ankle, right_ankle" in motion("info walk.bvh").out
    told = motion("info walk.bvh --units in --up z --feet right_ankle,left_ankle").out
    assert "Units: in (0.0254 m)\nUp: z\nFeet: right_ankle, left_ankle" in told


def test_positions_are_in_the_units_and_axes_of_the_file(motion):
    header, pelvis, *others = motion("positions walk.bvh --frame 0").out.splitlines()
    assert (header, len(others)) == ("joint,x,y,z", 18)
    assert [float(cell) for cell in pelvis.split(",")[1:]] == pytest.approx((0, 96, 0), abs=1.5)


def test_plants_that_info_saves_can_be_given_to_clean(motion, tmp_path):
    motion("info walk.bvh --save-plants plants.csv")
    motion("clean walk.bvh -o found.bvh")
    motion("clean walk.bvh -o given.bvh --plants plants.csv")
    assert (tmp_path / "found.bvh").read_text() == (tmp_path / "given.bvh").read_text()


@pytest.mark.parametrize(("line", "extra"), [("join --gap 0.5", 0.5), ("blend --overlap 1", -1)])
def test_the_second_motion_carries_on_from_the_first(motion, line, extra):
    assert motion(f"{line} walk.bvh walk.bvh -o twice.bvh").status == 0
    once, twice = open_motion("walk.bvh").take, open_motion("twice.bvh").take
    assert twice.duration == pytest.approx(2 * once.duration + extra, abs=0.01)
    assert twice.translations[-1, 0, 0] > 4.5
    assert fastest_joint("twice.bvh") < 1.3 * fastest_joint("walk.bvh")


def test_correct_keeps_a_hand_above_a_table(motion):
    assert motion("correct walk.bvh -o up.bvh --joint left_wrist --plane 0,100,0,0,1,0").status == 0
    takes = [open_motion(name).take for name in ("walk.bvh", "up.bvh")]
    before, after = (take.world[1][:, take.skeleton.index("left_wrist"), 2] for take in takes)
    assert before.min() < 0.95
    assert after.min() > 0.999


def test_a_constraint_that_cannot_hold_fails_and_writes_nothing(motion, tmp_path):
    ran = motion("correct kick -o up.bvh --joint left_wrist --plane 0,300,0,0,1,0")
    assert (ran.status, (tmp_path / "up.bvh").exists()) == (1, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("info gone.bvh", "gone.bvh"),
        ("info kik", "did you mean 'kick'"),
        ("info walk.bvh --units yards", "--units"),
        ("info walk.bvh --feet head,neck", "walk.bvh"),
        ("positions walk.bvh --frame 9999", "from 0 to"),
        ("clean walk.bvh -o out.txt", ".bvh"),
        ("clean walk.bvh -o out.bvh --plants walk.bvh", "line 1"),
        ("join walk.bvh kick -o out.bvh --mode fixed", "motion blend"),
        ("join walk.bvh kick -o out.bvh --gap nan", "--gap"),
        ("blend walk.bvh kick -o out.bvh --overlap 2", "--overlap"),
        ("correct kick -o out.bvh --joint left_wrist", "--plane"),
        ("correct kick -o out.bvh --joint wrist --sphere 0,0,0,1", "did you mean"),
        ("walk --path 0,0", "path"),
    ],
)
def test_wrong_input_exits_2(motion, tmp_path, line, words):
    ran = motion(line)
    assert (ran.status, words in ran.err, list(tmp_path.glob("out.*"))) == (2, True, [])


def test_a_take_from_a_log_follows_the_actor_and_pybvh_reads_it(cli, one_log, tmp_path):
    assert cli("motion", "take", one_log, "--actor", "keeper", "-o", tmp_path / "k.bvh").status == 0
    rows, theirs = read_log(one_log).rows, pybvh.read_bvh_file(tmp_path / "k.bvh")
    y, height, x = theirs.joint_positions(60)[0] / 100
    assert theirs.frame_count == len(rows)
    assert (x, y, height) == pytest.approx((*rows[60].state["keeper"][:2], 0.9), abs=0.12)


def test_a_contact_sheet_needs_no_display(opengl, tmp_path):
    assert in_a_process("motion", "sheet", "kick", "dive", "-o", tmp_path / "s.png").status == 0
    pixels = np.array(Image.open(tmp_path / "s.png"), int).reshape(2, 240, 10, 190, 3)
    shirts = (pixels[..., 0] > 2 * pixels[..., 2] + 30).sum(axis=(1, 3))
    assert shirts.min() > 300


def test_a_dragged_hand_is_keyed_there_and_distant_frames_stay(motion):
    document = Document(open_motion("walk.bvh"), None)
    old = document.draft
    arm = old.source.anatomy.arms[0]
    goal = old.take.world[1][90, arm.end] + (0.2, 0.05, 0.4)
    document.commit(old.with_pose(90, old.reaching(arm, 90, goal)))
    saved = open_motion(str(document.save())).take.world[1][:, arm.end]
    assert document.output.name == "walk-edited.bvh"
    assert np.linalg.norm(saved[90] - goal) < 0.002
    assert np.abs(saved - old.take.world[1][:, arm.end])[:60].max() < 0.005
    document.undo()
    assert document.draft is old
    assert document.unsaved
    assert Document(open_motion("walk.bvh"), None).output.name == "walk-edited-2.bvh"


def test_the_manuals_clips_play(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/motion.md").read_text("utf-8")
    assert cli("motion", "filter", "kick", "-o", "volley.bvh").status == 0
    scene = '[scene.show]\nis_a = "football"\nentities.offence.is_a = "showman"\n'
    (tmp_path / "show.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1] + scene)
    ran = cli("check", "show.toml")
    assert ran.status == 0, ran.err
