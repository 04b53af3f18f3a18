"""Goals on open chains, and the Coach-Trainee correction."""

from dataclasses import replace

import numpy as np
import pytest

from touchline.engine.animation import coach_trainee, ik
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.coach_trainee import Cylinder, Plane, Sphere
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.errors import InputError
from touchline.systems.app.editor.sources import game_body

FRAME = 1 / 240


def chain_of(base, end):
    skeleton = game_body().skeleton
    return ik.Chain.of(skeleton, skeleton.index(base), skeleton.index(end))


def within_limits(skeleton, rotations):
    turns, (least, most) = quat.to_vector(rotations), skeleton.limits
    return np.all((turns >= least - 1e-6) & (turns <= most + 1e-6))


@pytest.mark.parametrize(
    "ends", [("left_shoulder", "left_wrist"), ("right_hip", "right_toe"), ("spine", "right_wrist")]
)
def test_reachable_places_and_orientations_are_met_within_the_limits(ends):
    chain, random = chain_of(*ends), np.random.default_rng(1)
    skeleton, end = chain.skeleton, chain.joints[-1]
    rest = np.tile(quat.IDENTITY, (len(skeleton), 1))
    for _ in range(6):
        pose = rest.copy()
        pose[chain.joints] = quat.from_vector(0.7 * random.uniform(*chain.bounds()))
        facing, goal = (part[end] for part in skeleton.place(pose, skeleton.offsets))
        solved = ik.solve(chain, rest, skeleton.offsets, goal, facing)
        turned, placed = skeleton.place(solved, skeleton.offsets)
        assert np.linalg.norm(placed[end] - goal) < 0.001
        assert np.linalg.norm(quat.to_vector(quat.relative(turned[end], facing))) < 0.005
        assert within_limits(skeleton, solved)
        assert np.array_equal(np.delete(solved, chain.joints, 0), np.delete(rest, chain.joints, 0))


def test_a_goal_beyond_the_limits_is_approached_and_they_hold():
    chain = chain_of("left_knee", "left_ankle")
    skeleton = chain.skeleton
    rest = np.tile(quat.IDENTITY, (len(skeleton), 1))
    solved = ik.solve(chain, rest, skeleton.offsets, np.array([0.3, 0.09, 0.2]))
    assert np.allclose(solved[chain.joints[0]], quat.IDENTITY)  # a knee does not bend forward


def test_a_dead_straight_leg_folds_without_restarts():
    chain, goal = chain_of("left_hip", "left_ankle"), np.array([0.3, 0.1, 0.4])
    skeleton = chain.skeleton
    rest = np.tile(quat.IDENTITY, (len(skeleton), 1))
    solved = ik.solve(chain, rest, skeleton.offsets, goal, restarts=0)
    assert np.allclose(
        skeleton.place(solved, skeleton.offsets)[1][chain.joints[-1]], goal, atol=1e-3
    )


def test_a_chain_must_be_one_line():
    with pytest.raises(InputError, match="does not hang from"):
        chain_of("left_hip", "right_wrist")


@pytest.fixture(scope="module")
def swing():
    """The left arm rests, swings forward and back, and rests again."""
    body, times = game_body(), np.arange(0, 2.4, FRAME)
    turns = np.zeros((len(times), len(body.skeleton), 3))
    turns[:, body.shoulders[0], 1] = -1.1 * np.sin(np.pi * np.clip((times - 0.1) / 1.3, 0, 1)) ** 2
    turns[:, body.elbows[0], 1] = -0.5
    return SampledMotion.rigid(
        body.skeleton, FRAME, quat.from_vector(turns), body.skeleton.offsets[0]
    )


SPACES = {
    "plane": Plane(np.array([0.38, 0, 0]), -quat.X),
    "sphere": Sphere(np.array([0.5, 0.24, 1.15]), 0.15),
    "cylinder": Cylinder(np.array([0.52, 0, 1.12]), quat.Y, 0.15),
    "within a sphere": Sphere(np.array([0.05, 0.2, 1.0]), -0.35),
}


def sharpest_change_of_velocity(take, chain):
    return (
        quat.length(np.diff(take.world[1][:, chain.joints[-1]], 2, axis=0)).max() / take.frame_time
    )


@pytest.mark.parametrize("name", SPACES)
def test_the_trainee_keeps_out_smoothly_and_is_the_coach_elsewhere(swing, name):
    chain, spaces = chain_of("left_shoulder", "left_wrist"), [SPACES[name]]
    trainee = coach_trainee.correct(swing, chain, spaces, zone=0.1)
    before, after = (coach_trainee.clearances(take, chain, spaces) for take in (swing, trainee))
    assert before.min() < -0.05
    assert after.min() >= 0
    assert within_limits(chain.skeleton, trainee.rotations)

    untouched = (trainee.rotations == swing.rotations).all(axis=(1, 2))
    assert untouched[: np.argmax(before < 0.1)].all()
    assert untouched[-round(0.4 / FRAME) :].all()

    # Where velocity is continuous its change in a frame halves with the frame; a jump does not.
    halved = replace(swing[::2], frame_time=2 * FRAME)
    coarse = coach_trainee.correct(halved, chain, spaces, zone=0.1)
    abrupt = coach_trainee.correct(swing, chain, spaces, zone=1e-4)
    sharpest = sharpest_change_of_velocity(trainee, chain)
    assert sharpest < 0.6 * sharpest_change_of_velocity(coarse, chain)
    assert sharpest < 0.25 * sharpest_change_of_velocity(abrupt, chain)
