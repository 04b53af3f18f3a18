"""The side-view rigs: their physics is honest, and their controllers do their jobs."""

import gc
import itertools
import math
import weakref
from functools import partial

import numpy as np
import pymunk
import pytest

from support.rigs import KINDS, drive, library, new_rig, survives
from touchline.engine.dynamics import gains, handles, trials, tuning
from touchline.engine.dynamics.figure import SHIN, THIGH
from touchline.engine.dynamics.kinds import RANGES
from touchline.engine.dynamics.reaction import RECOVERY_TIME, SLACK_TIME, Slackness
from touchline.engine.dynamics.rig import GRAVITY, UnsoundError
from touchline.engine.schedule import TICK
from touchline.systems.bipeds.rig_cache import rig_cache

each_kind = pytest.mark.parametrize("kind", KINDS)


def angular_momentum(rig):
    mass = sum(part.mass for part in rig.parts)
    centre = sum((part.position * (part.mass / mass) for part in rig.parts), start=(0, 0))
    return sum(
        part.mass * (part.position - centre).cross(part.velocity)
        + (part.moment * part.angular_velocity if part.moment < math.inf else 0)
        for part in rig.parts
    )


@each_kind
@pytest.mark.parametrize("strength", [0, 1])
def test_with_its_motors_off_or_with_no_strength_it_collapses(kind, strength):
    rig = new_rig(kind, strength)
    if strength:
        rig.go_limp()
    for _ in range(180):
        rig.step(0.0)
        if rig.toppled:
            rig.go_limp()
    assert 0.05 < rig.height < 0.3


@each_kind
def test_in_free_fall_it_keeps_its_momentum_though_its_motors_work(kind):
    rig = new_rig(kind)
    drive(rig, 3.0, 3)
    for part in rig.parts:
        part.position += (0, 20)
    rig.step(3.0)
    vx, vy, turning, before = rig.vx, rig.vy, angular_momentum(rig), rig.posture()
    for _ in range(30):
        rig.step(-1.0)
    assert rig.vx == pytest.approx(vx, abs=1e-9)
    assert rig.vy == pytest.approx(vy - 30 * TICK * GRAVITY, abs=1e-9)
    assert angular_momentum(rig) == pytest.approx(turning, abs=2.5)  # the solver's own error
    assert np.abs(np.subtract(rig.posture(), before)[3:]).max() > 0.1


@pytest.mark.parametrize(("kind", "within"), [("hopper", 0.03), ("jointed", 0.05)])
@pytest.mark.parametrize("speed", [1, 2.5, 4])
def test_it_holds_its_speed(kind, within, speed):
    places = drive(new_rig(kind), speed, 11)
    assert (places[659] - places[359]) / 5 == pytest.approx(speed, rel=within)


def test_a_slow_walk_keeps_its_pace_over_any_five_seconds():
    places = np.array(drive(new_rig("jointed"), 1, 25)[180:])
    assert (places[300:] - places[:-300]) / 5 == pytest.approx(1, rel=0.04)


@pytest.mark.parametrize(("kind", "least"), [("hopper", 10), ("jointed", 9)])
def test_it_survives_shoves_but_not_any_shove(kind, least):
    shoves = [(speed, impulse) for speed in range(5) for impulse in (100, -100)]
    assert sum(survives(kind, *shove, at=3.3) for shove in shoves) >= least
    assert not survives(kind, 2, 800, at=2)


@pytest.mark.parametrize("speed", [3, 4])
def test_the_jointed_figure_sets_off_briskly_runs_like_its_clip_and_then_stands(speed):
    rig, errors, flights = new_rig("jointed"), [], []
    assert 0.9 * speed / trials.time_to_speed(drive(rig, speed, 4), speed) >= 2
    for _ in range(120):
        rig.step(speed)
        errors.append(rig.joint_errors(speed))
        flights.append(rig.airborne)
    assert math.degrees(np.mean(errors)) <= 10
    assert np.mean(flights) > 0.1
    places = drive(rig, 0, 6)
    assert rig.standing
    assert abs(places[359] - places[299]) < 0.005


@pytest.mark.parametrize("balance", [-1, -0.4, 0.6, 1])
def test_it_stands_over_any_point_of_its_support(balance):
    rig = new_rig("jointed")
    rig.balance = balance
    drive(rig, 0, 3)
    rear, front = rig.support()
    assert front - rear < 0.21  # it has not stepped
    assert rig.x == pytest.approx(np.interp(balance, (-1, 1), (rear, front)), abs=0.02)


def test_standing_it_catches_itself_from_a_backward_shove_of_any_ordinary_size():
    assert all(survives("jointed", 0, -impulse, at=1.5) for impulse in range(60, 101, 8))


@pytest.mark.parametrize(("impulse", "steps"), [(12, False), (-12, False), (80, True), (-80, True)])
def test_it_steps_only_when_it_must(impulse, steps):
    rig = new_rig("jointed")
    drive(rig, 0, 2)
    before = rig.support()
    rig.shove(impulse / 100)
    drive(rig, 0, 5)
    assert rig.standing
    assert (math.dist(before, rig.support()) > 0.05) == steps


def test_with_one_foot_ahead_the_support_narrows_toward_its_ends():
    rig = new_rig("jointed")
    drive(rig, 0, 0.5)
    assert rig.footing() == pytest.approx((-0.135, 0.135, 0))
    for part in rig.parts[2:5]:  # the left leg
        part.position += (0.3, 0)
    rig.step(0)
    rig.step(0)
    rig.standing, (rear, front) = True, rig.support()
    for rig.x, edges in ((rear, (-0.135, -0.045)), (front, (0.045, 0.135))):
        assert rig.footing()[:2] == pytest.approx(edges)


@pytest.mark.parametrize("speed", [0, 2])
def test_it_kicks(speed):
    def highest_foot_ahead(kick):
        rig, best = new_rig("jointed"), 0.0
        drive(rig, speed, 2)
        if kick:
            rig.kick()
        for _ in range(90):
            assert drive(rig, speed, TICK)
            _, height, _, _, *limbs = rig.posture()
            for thigh, shin in (limbs[:2], limbs[5:7]):
                if THIGH * math.sin(thigh) + SHIN * math.sin(shin) > 0.3:
                    best = max(best, height - THIGH * math.cos(thigh) - SHIN * math.cos(shin))
        return best

    assert highest_foot_ahead(kick=True) > max(0.3, highest_foot_ahead(kick=False) + 0.1)


def test_a_hit_slackens_for_a_time_and_the_stiffness_ramps_back():
    soft, hard = Slackness(), Slackness()
    soft.hit(0.5)
    hard.hit(2.0)
    least = hard.stiffness
    assert least < soft.stiffness < 1
    assert hard.advance(SLACK_TIME) == least
    assert hard.advance(RECOVERY_TIME / 2) == pytest.approx((1 + least) / 2)
    assert hard.advance(RECOVERY_TIME) == 1


def test_the_jointed_figures_arms_give_to_a_hit_and_return_to_the_clip():
    def arm_errors(slackens):
        rig, errors = new_rig("jointed"), []
        drive(rig, 0, 1)
        before = rig.sides[0].angles(rig.state)[3]
        rig.shove(-0.9)
        if not slackens:
            rig.slackness = Slackness()
        for _ in range(240):
            rig.step(0)
            errors.append(abs(rig.sides[0].angles(rig.state)[3] - before))
        return np.array(errors)

    slack, stiff = arm_errors(slackens=True), arm_errors(slackens=False)
    assert slack[:7].mean() > 1.2 * stiff[:7].mean()
    assert slack[-20:].mean() < 0.02


@each_kind
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_nothing_unsound_reaches_pymunk(kind, value):
    for attempt in (
        lambda: new_rig(kind, strength=-1),
        lambda: new_rig(kind, strength=value),
        lambda: new_rig(kind, trim=(value,)),
        lambda: new_rig(kind).step(value),
        lambda: new_rig(kind).shove(value),
        lambda: new_rig("jointed").neck.drive(value, 0, 1),
    ):
        with pytest.raises(UnsoundError):
            attempt()


def test_the_handles_do_as_pymunk_does_and_keep_what_they_point_to():
    def wheel():
        space, body = pymunk.Space(), pymunk.Body(1, 1)
        body.position, body.velocity = (1, 2), (3, 4)
        motor = pymunk.SimpleMotor(body, space.static_body, 0)
        space.add(body, motor)
        return space, body, motor

    space, body, motor = wheel()
    motor.rate, motor.max_force = 9, 5
    space.step(0.1)
    space.step(0.1)
    expected = body.angle, *body.position, *body.velocity, body.angular_velocity

    space, body, motor = wheel()
    set_rate, set_max_force = handles.motor_setters(motor)
    step, read = handles.stepper(space, 0.1), handles.reader(space)
    kept = weakref.ref(body)
    del space, body, motor
    set_rate(9)
    set_max_force(5)
    step()
    step()
    assert read(6) == expected
    del read, set_rate, set_max_force
    gc.collect()
    assert kept() is not None


@each_kind
def test_the_shipped_gains_are_complete_and_in_range(kind):
    assert gains.shipped(kind).keys() == RANGES[kind].keys()
    gains.check(gains.shipped(kind), RANGES[kind])


def test_the_tuner_mends_a_bad_gain(monkeypatch):
    course = [trials.Stretch(0.6, 1.0), trials.Stretch(0.6, 1.0, steady=True)]
    monkeypatch.setattr(trials, "courses", lambda *_: [course])
    start = {"placement": [0.03], "speeding": [0.3]}
    found = tuning.search("hopper", start, rig_cache(library()).reference, 0, 0.15)
    *_, (tuned, _) = itertools.islice(found, 3)
    before, after = (trials.cost(partial(new_rig, "hopper", **g), course) for g in (start, tuned))
    assert after < 0.9 * before
