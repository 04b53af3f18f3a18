import math

import pytest

from support.playing import advance, puppet
from touchline.components.intent import IDLE, Act, Intent, Seek, Steer
from touchline.components.motor import Motion, MotionTree, Motor, MotorStatus
from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.games import open_scene
from touchline.engine.match import Match

YARD = """
[scene.yard]
bounds = [-99, -99, 99, 99]
roles.it = "@role.runner"
entities.it = { is_a = "point_mass", components.Actor.role = "it" }
"""


@pytest.fixture
def alone(app, tmp_path):
    (tmp_path / "yard.toml").write_text(YARD)
    scene = open_scene(app, str(tmp_path / "yard.toml"))
    return lambda decide: Match(app, scene, {"it": puppet(decide)})


def test_the_point_mass_has_the_papers_spring(alone):
    match = alone(lambda match: Intent(Seek((0.5, 0))))
    at, body = match.get("it", Spatial), match.get("it", RigidBody)
    at.vx = 1
    match.step()
    assert (body.mass, body.force_x) == (100, pytest.approx(7000 * 0.5 - 700 * 1))


def test_the_point_mass_tops_out_at_ten_metres_a_second(alone):
    match = alone(lambda match: Intent(Seek((60, 80))))
    advance(match, 60)
    at = match.get("it", Spatial)
    assert (at.vx, at.vy) == pytest.approx((6, 8))


def test_the_point_mass_can_have_its_acceleration_capped(alone):
    match = alone(lambda match: Intent(Seek((90, 0))))
    match.get("it", Motor).max_acceleration = 4
    advance(match, 60)
    assert match.get("it", Spatial).vx == pytest.approx(4)


@pytest.mark.parametrize(("told", "lag"), [(8, 0), (0, 0.8)])
def test_a_moving_target_is_trailed_unless_its_velocity_is_given(alone, told, lag):
    match = alone(lambda match: Intent(Seek((8 * match.seconds, 0), (told, 0))))
    advance(match, 240)
    assert 8 * match.seconds - match.get("it", Spatial).x == pytest.approx(lag, abs=0.02)


def test_an_act_waits_for_its_legal_transition(alone):
    ahead = Intent(Steer((3, 0)))
    match = alone(lambda match: Intent(act=Act("sit")) if match.tick == 12 else ahead)
    match.get("it", Motor).tree = MotionTree(
        {
            "stand": Motion(0.1, ("stand", "run", "sit")),
            "run": Motion(0.2, ("run", "stand")),
            "sit": Motion(0.5, ("stand",)),
        }
    )
    status, started = match.get("it", MotorStatus), []
    for _ in range(60):
        match.step()
        started += [status.motion] * (status.elapsed == 1)
    assert started == ["run", "stand", "sit", "stand", "run"]


@pytest.mark.parametrize("change_at", range(20, 33))
def test_running_and_standing_change_within_a_fifth_of_a_second(app, football, change_at):
    for before, after, motion in (
        (IDLE, Intent(Steer((3, 0))), "run"),
        (Intent(Steer((3, 0))), IDLE, "stand"),
    ):
        seat = puppet(lambda m, a=before, b=after: a if m.tick < change_at else b)
        match = Match(app, football, {"offence": seat})
        advance(match, change_at + 12)
        assert match.get("offence", MotorStatus).motion == motion


def test_facing_answers_in_the_middle_of_a_motion_but_the_root_does_not(app, football):
    seat = puppet(lambda match: Intent(Steer((3, 0) if match.tick < 14 else (0, 3))))
    match = Match(app, football, {"offence": seat})
    at = match.get("offence", Spatial)
    advance(match, 15)
    assert at.heading > 0.2
    advance(match, 6)
    assert (at.heading, at.vy) == (math.pi / 2, 0)
