"""Made-up skeletons of other builds and names, mirrored and retargeted."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from touchline.engine.animation import compose
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import recognise
from touchline.engine.animation.retarget import retarget
from touchline.engine.animation.skeleton import SampledMotion, Skeleton
from touchline.engine.formats.bvh import read_bvh
from touchline.engine.formats.bvh_writer import write_bvh
from touchline.systems.app.editor.sources import game_body

# Centimetres, with y up and the left at +x. Each joint has a parent, an offset and perhaps a tip.
TRUNK = {
    "Hips": (None, (0, 0, 0)),
    "Chest": ("Hips", (0, 30, 0)),
    "Skull": ("Chest", (0, 30, 0), (0, 20, 0)),
}
PLAIN = {
    "shoulder": ("Chest", (18, 20, 0)),
    "elbow": ("shoulder", (29, 0, 0)),
    "wrist": ("elbow", (26, 0, 0), (12, 0, 0)),
    "hip": ("Hips", (9, -4, 0)),
    "knee": ("hip", (0, -43, 0)),
    "ankle": ("knee", (0, -42, 0), (0, -6, 14)),
}
RICH = {
    "collar": ("Chest", (0, 18, 0)),
    "shoulder": ("collar", (17, 2, 0)),
    "biceps": ("shoulder", (15, 0, 0)),
    "elbow": ("biceps", (15, 0, 0)),
    "ulna": ("elbow", (12, 0, 0)),
    "wrist": ("ulna", (12, 0, 0)),
    "index": ("wrist", (9, 0, 2), (8, 0, 0)),
    "ring": ("wrist", (9, 0, -2), (8, 0, 0)),
    "thumb": ("wrist", (3, 0, 3), (3, 0, 4)),
    "eye": ("Skull", (3, 8, 8), (0, 0, 1)),
    "coat": ("Hips", (15, 0, 0), (0, -20, 0)),
    "socket": ("Hips", (0, 0, 0)),
    "hip": ("socket", (13, -6, 0)),
    "knee": ("hip", (0, -47, 0)),
    "ankle": ("knee", (0, -38, 0)),
    "toes": ("ankle", (0, -6, 13), (0, 0, 6)),
}
CENTRED = {
    "CoatFront": ("Hips", (0, 0, 15), (0, -20, 0)),
    "CoatBack": ("Hips", (0, 0, -15), (0, -20, 0)),
    "Tail": ("Hips", (0, 0, -10), (0, 0, -60)),
}
STYLES = {
    "lower": lambda side, part, n: "lr"[side] + part,
    "capitals": lambda side, part, n: f"{part.upper()}_{'LR'[side]}",
    "short": lambda side, part, n: f"rig:{('Lt', 'Rt')[side]}_{part}",
    "biped": lambda side, part, n: f"Bip01 {'LR'[side]} Bone{n}",
    "french": lambda side, part, n: f"os{n}_{('gauche', 'droit')[side]}",
    "japanese": lambda side, part, n: f"{'左右'[side]}{n}",
    "numbered": lambda side, part, n: f"joint{2 * n + 1 - side}",
}


def figure(parts, style="lower", right=None, frames=5):
    """A take at rest, and the number of each joint by side and part. The right comes first."""
    rows = {(None, name): row for name, row in (TRUNK | (CENTRED if parts is RICH else {})).items()}
    rows |= {(1, name): row for name, row in (right or parts).items()}
    rows |= {(0, name): row for name, row in parts.items()}
    at = {key: number for number, key in enumerate(rows)}
    names, parents, offsets, tips = [], [], [], {}
    for (side, part), (parent, offset, *tip) in rows.items():
        flip = (-1.0 if side else 1.0, 1, 1)
        number = list(dict.fromkeys([*parts, part])).index(part)
        names.append(part if side is None else STYLES[style](side, part, number))
        parents.append(at.get((side, parent), at.get((None, parent), -1)))
        offsets.append(np.multiply(offset, flip))
        if tip:
            tips[at[side, part]] = np.multiply(tip[0], flip)
    skeleton = Skeleton(tuple(names), tuple(parents), np.array(offsets), tips)
    rotations = np.tile(quat.IDENTITY, (frames, len(names), 1))
    return SampledMotion.rigid(skeleton, 1 / 30, rotations, np.array([0, 95.0, 0])), at


def stirred(take):
    turns = np.random.default_rng(0).normal(0, 0.3, take.translations.shape[1:])
    turns[[j for j, n in enumerate(take.skeleton.names) if "biceps" in n or "ulna" in n], 1:] = 0
    growing = np.linspace(0, 1, len(take))[:, None, None] * turns
    return take.changed(quat.from_vector(growing), take.translations)


def along_bones(take):
    """The same motion, with other axes in every joint, so that its rest pose is no figure."""
    skeleton = take.skeleton
    axes = quat.unit(np.random.default_rng(1).normal(size=(len(skeleton), 4)))
    above = np.vstack([quat.IDENTITY, axes[list(skeleton.parents[1:])]])
    skeleton = replace(
        skeleton,
        offsets=quat.rotate(quat.inverse(above), skeleton.offsets),
        tips={j: quat.rotate(quat.inverse(axes[j]), tip) for j, tip in skeleton.tips.items()},
    )
    rotations = quat.multiply(quat.relative(above[None], take.rotations), axes[None])
    return SampledMotion.rigid(skeleton, take.frame_time, rotations, take.translations[:, 0])


def assert_mirrored(before, after, at):
    for (side, part), joint in at.items():
        if (twin := at.get((side if side is None else 1 - side, part))) is not None:
            assert np.allclose(after[:, joint], before[:, twin] * (-1, 1, 1), atol=1e-3), part


def mirror(take):
    anatomy = recognise(take)
    return anatomy.native(compose.mirrored(anatomy.standard(take), anatomy))


@pytest.mark.parametrize("parts", [PLAIN, RICH], ids=["plain", "rich"])
@pytest.mark.parametrize("style", STYLES)
def test_limbs_and_twins_are_found_whatever_their_names(parts, style):
    take, at = figure(parts, style)
    anatomy = recognise(take)
    for side in (0, 1):
        assert anatomy.legs[side] == tuple(at[side, p] for p in ("hip", "knee", "ankle"))
        assert anatomy.arms[side] == tuple(at[side, p] for p in ("shoulder", "elbow", "wrist"))
    assert anatomy.head == at[None, "Skull"]
    take = stirred(take)
    assert_mirrored(take.world[1], mirror(take).world[1], at)


@pytest.mark.parametrize("style", ["lower", "numbered"])
def test_the_rest_pose_need_not_be_a_figure(style):
    take, at = figure(PLAIN, style)
    take = along_bones(stirred(take))
    assert recognise(take).legs[0].end == at[0, "ankle"]
    assert_mirrored(take.world[1], mirror(take).world[1], at)


def test_joints_that_one_side_lacks_are_named_and_the_rest_are_mirrored(cli, tmp_path):
    right = {"shoulder": PLAIN["shoulder"], "biceps": ("shoulder", (14, 0, 0))} | PLAIN
    right |= {"elbow": ("biceps", (15, 0, 0)), "racket": ("wrist", (8, 0, 0), (50, 0, 0))}
    take, _ = figure(PLAIN, right=right)
    write_bvh(tmp_path / "in.bvh", stirred(take))
    result = cli("motion", "mirror", tmp_path / "in.bvh", "-o", tmp_path / "out.bvh")
    assert "no twin, so they move as before: rbiceps, rracket" in result.err
    before, after = (read_bvh(tmp_path / name).take for name in ("in.bvh", "out.bvh"))
    at = {(s, p): before.skeleton.index("lr"[s] + p) for s in (0, 1) for p in PLAIN}
    assert_mirrored(before.world[1], after.world[1], at)


def worst_pointing(take):
    """Degrees, of the legs' bones and of the arms'."""
    anatomy = recognise(take, up="y")
    take = anatomy.standard(take)
    ours = retarget(take, replace(anatomy, lead=0), game_body())
    found = recognise(ours, 1.0, "z")
    old, new = (
        quat.unit(np.diff(each.world[1][:, np.array(parts.legs + parts.arms)], axis=2))
        for each, parts in ((take, anatomy), (ours, found))
    )
    errors = np.degrees(np.arccos(np.clip(quat.dot(old, new), -1, 1)))
    return errors[:, :2].max(), errors[:, 2:].max()


@pytest.mark.parametrize("parts", [PLAIN, RICH], ids=["plain", "rich"])
@pytest.mark.parametrize("bend", [0, -0.1, 0.05, 1.5, 2.7])
def test_every_limb_points_as_it_did(parts, bend):
    take, at = figure(parts, frames=200)
    square = Rotation.create_group("O").as_rotvec()  # along each axis, where sums are singular
    turns = np.vstack([square, Rotation.random(176, np.random.default_rng(2)).as_rotvec()])
    take.rotations[:, at[0, "shoulder"]] = quat.from_vector(turns)
    take.rotations[:, at[1, "shoulder"]] = quat.from_vector(turns[::-1])
    take.rotations[:, at[0, "hip"]] = quat.from_vector(0.8 * turns)
    for joint, axis in (
        (at[0, "elbow"], -quat.Y),
        (at[1, "elbow"], quat.Y),
        (at[0, "knee"], quat.X),
    ):
        take.rotations[:, joint] = quat.about(axis, bend)
    legs, arms = worst_pointing(take)
    assert (legs, arms) == (pytest.approx(0, abs=5), pytest.approx(0, abs=0.01))


@pytest.mark.parametrize("turn", [(-1.6, 0, 0), (0, 0, 1.6), (-2.8, 0, 0), (1.2, 0, 0)])
def test_a_leg_that_is_held_up_stays_up(turn):
    take, at = figure(PLAIN, frames=30)
    take.rotations[:, at[0, "hip"]] = quat.from_vector(np.array(turn, float))
    assert worst_pointing(take)[0] < 0.1


def test_a_straight_arm_does_not_spin_as_it_circles():
    take, at = figure(PLAIN, frames=120)
    circle = quat.about(quat.X, np.linspace(0, 2 * np.pi, 120))
    take.rotations[:, at[0, "shoulder"]] = quat.multiply(circle, quat.about(quat.Z, [-np.pi / 2]))
    anatomy = recognise(take)
    turns = retarget(anatomy.standard(take), anatomy, game_body()).rotations
    assert np.degrees(quat.length(quat.to_vector(quat.relative(turns[:-1], turns[1:])))).max() < 4


@pytest.mark.parametrize(
    ("leans", "heights", "up"),
    [
        ([0, 0.5, 1] + [1.57] * 20, [95] * 23, "y"),  # lies down
        ([3.1] * 20 + [2, 1, 0], [95] * 23, "y"),  # comes down from a handstand
        ([1.57] * 9, [15] * 9, "y"),  # lies on the floor throughout
        ([1.57] * 9, [0] * 9, "z"),  # is stood up by its root
    ],
)
def test_up_is_found_for_someone_who_is_not_standing(leans, heights, up):
    take, _ = figure(PLAIN, frames=len(leans))
    take.rotations[:, 0] = quat.about(quat.X, np.array(leans))
    roots = np.array([(0, height, 95 * (up == "z")) for height in heights], float)
    take = SampledMotion.rigid(take.skeleton, take.frame_time, take.rotations, roots)
    assert recognise(take).up == up
