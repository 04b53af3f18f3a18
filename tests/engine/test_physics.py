import math

import numpy as np
import pytest

from support.playing import advance, puppet
from touchline.components.intent import Intent, Steer
from touchline.components.motor import Motor
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial
from touchline.engine.errors import TouchlineError
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import Stage
from touchline.systems.physics import step_ground


def name(text):
    return Name(text, frozenset())


def ground(bodies, obstacles=()):
    """A match of nothing but these, and physics."""
    app = App()
    app.add_batched_system(Stage.PHYSICS, step_ground)
    match = Match(app, Scene("ground", (0, 0, 1, 1), {}), {})
    for row in (*bodies, *obstacles):
        match.world.spawn(*row)
    return match


def hits_post(speed, start, offset, swept=True):
    ball = Spatial(x=-3 - start, y=offset, vx=speed)
    body = RigidBody(radius=0.11, mass=0.43, bounce=0.9, swept=swept)
    post = (name("post"), Spatial(), Obstacle(radius=0.06, bounce=0.8))
    with ground([(name("ball"), ball, body)], [post]) as match:
        events = advance(match, round(360 / speed))
    return bool(events) and ball.vx < speed


@pytest.mark.parametrize("speed", [8, 11, 30, 120])
def test_a_swept_ball_never_tunnels_even_at_a_glance(speed):
    for start in np.linspace(0, speed / 60, 7):
        assert all(hits_post(speed, start, offset) for offset in np.linspace(-0.16, 0.16, 9))
        assert not hits_post(speed, start, 0.18)


def test_an_unswept_ball_does_tunnel():
    assert not all(hits_post(30, start, 0, swept=False) for start in np.linspace(0, 0.5, 7))


def test_a_runner_cannot_push_through_a_fence(app, football):
    match = Match(app, football, {"keeper": puppet(lambda match: Intent(Steer((0, 2.8))))})
    advance(match, 600)
    assert match.get("keeper", Spatial).y == pytest.approx(12.5 - 0.1 - 0.3, abs=0.01)


def test_a_deleted_body_leaves_the_space(app, football):
    match = Match(app, football, {"keeper": puppet(lambda match: Intent(Steer((-2.8, 0))))})
    keeper, defence = match.get("keeper", Spatial), match.get("defence", Spatial)
    keeper.y = defence.y = 8
    match.step()
    match.world.delete(match.entities["defence"])
    assert not advance(match, 300)
    assert (keeper.y, keeper.x < defence.x) == (8, True)


def test_a_nan_is_refused_with_the_entitys_name(app, football):
    match = Match(app, football, {})
    match.get("keeper", Spatial).vx = math.nan
    with pytest.raises(TouchlineError, match="'keeper'"):
        match.step()


def test_a_carried_body_meets_nothing_until_it_is_let_go():
    events, ball = [], Spatial(x=-1, vx=6)
    body = RigidBody(radius=0.11, mass=0.43, bounce=0.9)
    posts = [(name(f"post_{x}"), Spatial(x=x), Obstacle(radius=0.06, bounce=0.8)) for x in (0, 3)]
    match = ground([(name("ball"), ball, body)], posts)
    for tick in range(45):
        body.carried = tick < 20
        events += advance(match, 1)
    assert [{event.actor, event.other} for event in events] == [{"ball", "post_3"}]
    assert ball.vx < 0


def test_bodies_keep_their_own_masses_as_others_come_go_and_are_carried():
    random = np.random.default_rng(0)
    rows = [(name(str(n)), Spatial(y=n), RigidBody(radius=0.1, mass=n + 1)) for n in range(8)]
    # Along a wall, so that pymunk has them all.
    wall = name("wall"), Spatial(x=-0.2), Obstacle(radius=0.01, points=((0, -1), (0, 200)))
    match = ground(rows, [wall])
    for turn in range(8, 58):
        match.world.delete(match.entities[rows.pop(random.integers(len(rows)))[0].text])
        for n in range(turn * 2, turn * 2 + 1 + (turn % 5 == 0)):
            rows.append((name(str(n)), Spatial(y=n), RigidBody(radius=0.1, mass=n + 1)))
            match.world.spawn(*rows[-1])
        for _, at, body in rows:
            body.carried, body.force_x, at.vx = random.random() < 0.4, 60.0, 0.0
        match.step()
        for _, at, body in rows:
            assert body.carried or at.vx == pytest.approx(1 / body.mass)


@pytest.mark.parametrize("radius", [0.1, 1.5])
@pytest.mark.parametrize("when", [0, 60], ids=["before it touches", "while it touches"])
def test_a_disc_stops_where_its_new_radius_says(radius, when):
    at, body = Spatial(x=-2), RigidBody(radius=0.3, mass=1.0)
    wall = name("wall"), Spatial(), Obstacle(radius=0.1, points=((0, -9), (0, 9)))
    with ground([(name("disc"), at, body)], [wall]) as match:
        body.force_x = 5.0
        advance(match, 1 + when)
        body.radius, reached = radius, []
        for _ in range(120):
            match.step()
            reached.append(at.x)
    assert at.x == pytest.approx(-0.1 - radius, abs=0.01)
    assert when or max(reached) < at.x + 0.1


def test_a_disc_has_its_new_mass_beside_a_wall_too():
    at, body = Spatial(x=-0.39), RigidBody(radius=0.3, mass=1.0)
    wall = name("wall"), Spatial(), Obstacle(radius=0.1, points=((0, -9), (0, 9)))
    with ground([(name("disc"), at, body)], [wall]) as match:
        match.step()
        body.mass, body.force_y = 4.0, 240.0
        match.step()
        assert at.vy == pytest.approx(1.0)
        body.mass = 0
        with pytest.raises(TouchlineError, match=r"'disc'.*mass above 0"):
            match.step()


def test_a_disc_that_becomes_solid_is_met():
    at, body = Spatial(x=-1, vx=2), RigidBody(radius=0.3, mass=1.0, hits_bodies=False)
    other = name("other"), Spatial(), RigidBody(radius=0.3, mass=1.0)
    with ground([(name("disc"), at, body), other]) as match:
        match.step()
        body.hits_bodies = True
        assert [event.name for event in advance(match, 30)] == ["contact"]


@pytest.mark.parametrize("few", [0, 10])
def test_a_motor_may_have_no_limits(app, football, monkeypatch, few):
    monkeypatch.setattr("touchline.engine.kernels.FEW", few)
    with Match(app, football, {"keeper": puppet(lambda _: Intent(Steer((0, 9))))}) as match:
        motor = match.get("keeper", Motor)
        motor.max_speed = motor.max_acceleration = math.inf
        match.step()
        assert match.get("keeper", Spatial).vy == pytest.approx(9)


@pytest.mark.parametrize(
    "values",
    [{"mass": math.inf}, {"mass": math.nan}, {"bounce": -0.1}, {"radius": math.inf}],
    ids=str,
)
def test_a_disc_that_would_abort_pymunk_is_refused(values):
    disc = name("disc"), Spatial(), RigidBody(**{"radius": 0.3, "mass": 1.0} | values)
    with (
        ground([disc], [(name("post"), Spatial(), Obstacle(0.1))]) as match,
        pytest.raises(TouchlineError, match="'disc' has an impossible RigidBody"),
    ):
        match.step()


@pytest.mark.parametrize(
    "values",
    [{"bounce": -0.1}, {"friction": -1.0}, {"friction": math.nan}, {"points": ((math.inf, 0),)}],
    ids=str,
)
def test_so_is_such_an_obstacle(values):
    disc = name("disc"), Spatial(), RigidBody(0.3, 1.0)
    with (
        ground([disc], [(name("post"), Spatial(), Obstacle(0.1, **values))]) as match,
        pytest.raises(TouchlineError, match="'post' has an impossible Obstacle"),
    ):
        match.step()


def test_a_disc_that_is_given_drag_slows_unless_it_is_carried():
    discs = [(name(str(n)), Spatial(y=n, vx=2), RigidBody(0.1, 1.0)) for n in range(24)]
    with ground(discs) as match:
        match.step()
        for n, (_, _, body) in enumerate(discs):
            body.rolling_drag, body.carried = 6.0 * (n < 16), n < 4
        advance(match, 10)
        assert [at.vx for _, at, _ in discs] == pytest.approx([2] * 4 + [1] * 12 + [2] * 8)


@pytest.mark.parametrize("swept", [False, True])
def test_a_disc_that_becomes_swept_meets_another_that_it_would_skip(swept):
    at, body = Spatial(x=-4.5, vx=60), RigidBody(radius=0.1, mass=1.0)
    other = name("other"), Spatial(), RigidBody(radius=0.1, mass=1.0)
    with ground([(name("disc"), at, body), other]) as match:
        match.step()
        body.swept = swept
        assert bool(advance(match, 8)) == swept
